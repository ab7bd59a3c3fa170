import re

from browser.visiting import file, zipped
from networks import shot, shots
from playwright.sync_api import expect
from servers import publish


def test_train_a_network_and_see_it_beside_the_fingerprint(server, visitor, tmp_path):
    own = shots(tmp_path / "own", 1, 8)
    publish(server.home, "both", own)
    visit = visitor(server).open("train")
    visit.type("Camera name", "both")
    visit.upload("Reference photos", zipped(own))
    visit.tick("More options")
    visit.choose("Method", "VGG16 network")
    visit.page.get_by_test_id("stRadio").get_by_text("1", exact=True).click()
    visit.upload("Photos from other cameras", zipped(shots(tmp_path / "others", 2, 8, "soft")))
    visit.start_job("Enroll the camera")
    visit.sees("This model cannot give a match")
    visit.sees("VGG16 network · started by")
    visit.tick("More options")
    expect(visit.page.get_by_role("combobox", name="Method")).to_have_value("Sensor fingerprint")

    twin = file("twin.jpg", shot(9, 100))
    visit.open("verify", camera="both", method="vgg16").upload("Photos", twin)
    expect(visit.verdict).to_contain_text(re.compile("Inconclusive.*Like this camera", re.S))
    assert visit.readings() == ["Like the references"]
    expect(visit.lookup).to_contain_text("100% of other cameras’ photos (TPR)")

    visit.open("verify", camera="both", both="true").upload("Photos", file("own.jpg", shot(1, 100)))
    expect(visit.badge).to_have_text("Match")
    visit.sees("Inconclusive: Like this camera’s model.")
    expect(visit.page.locator(".js-plotly-plot")).to_have_count(4)
    assert b"For comparison: the VGG16 network" in visit.download("Download the report")
    assert b'"vgg16"' in visit.download("Download as CSV")
