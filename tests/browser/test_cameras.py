import csv
import hashlib
import io
import re
import shutil
import time

from browser.visiting import file, kept_on_disk, photo, torchserve_paused, zipped
from photos import opened, saved
from PIL import Image
from playwright.sync_api import expect
from servers import publish

from sourceprint.store import Store

NAME = "Amira’s <b>phone & *co*"


def check(visit, device):
    """Upload the device's first probe. `pytest -s` shows how long its verdict took."""
    visit.open("verify", camera="Nikon")
    start = time.monotonic()
    visit.page.locator("input[type=file]").set_input_files(min((device / "probe").iterdir()))
    visit.page.wait_for_function("document.querySelector('.sp-verdict')")
    print(f"{device.name}: {time.monotonic() - start:.2f} s from upload to verdict")


def test_a_real_nikon_and_its_twin(server, visitor, data):
    own, twin = (data / "cameras" / f"Nikon_D70s_{unit}" for unit in (0, 1))
    publish(server.home, "Nikon", own / "enroll")
    visit = visitor(server)
    check(visit, own)
    expect(visit.badge).to_have_text("Match")
    assert set(visit.readings()) - {"Cannot tell"} == {"Fingerprint present"}
    visit.type("Look up a score", "10000")
    expect(visit.lookup).to_contain_text("100% of genuine photos (FPR)")

    check(visit, twin)
    expect(visit.badge).to_have_text("Mismatch")
    readings = visit.readings()
    assert readings.count("Fingerprint present") < len(readings) / 50
    expect(visit.lookup).to_contain_text(re.compile(r"\s0% of genuine photos \(FPR\)"))


def test_exploring_a_result_asks_torchserve_nothing(server, visitor, references):
    publish(server.home, "desk", references(1))
    visit = visitor(server).open("verify", camera="desk")
    visit.upload("Photos", photo(1))
    expect(visit.heatmap.locator(".hm image").last).to_have_css("opacity", "0.55")
    with torchserve_paused(server):
        grey = visit.heatmap.locator(".imagelayer image").nth(1)
        visit.page.get_by_role("slider").press("Home")
        expect(grey).to_have_css("opacity", "0")
        visit.page.get_by_role("slider").press("End")
        expect(grey).to_have_css("opacity", "1")
        expect(visit.heatmap.locator(".hm image").last).to_have_css("opacity", "1")
        visit.point_at(visit.heatmap, 0.52, 0.52)
        expect(visit.heatmap.locator(".hovertext")).to_contain_text("Score")
        visit.type("Look up a score", "-100")
        expect(visit.lookup).to_contain_text(re.compile(r"-100.0 or less.*\s0% of genuine", re.S))
        visit.type("Look up a score", "5.267")
        expect(visit.lookup).to_contain_text("scored 5.267 or less")
        visit.point_at(visit.curve, 0.96, 0.07)
        expect(visit.curve.locator(".hovertext")).to_contain_text("FPR 100%")
        visit.page.mouse.down()
        visit.page.mouse.up()
        expect(visit.lookup).to_contain_text("100% of genuine photos (FPR)")
        visit.tick("Log")
        expect(visit.curve.locator(".xtick", has_text="10%")).to_be_visible()
    assert "axis=Log" in visit.page.url


def test_enroll_verify_retrain_roll_back_and_report(server, visitor, references):
    visit = visitor(server).open("train")
    visit.type("Camera name", NAME)
    visit.upload("Reference photos", zipped(references(1)))
    visit.type("Who supplied", "Shot at the desk")
    visit.start_job("Enroll the camera")
    visit.sees(f"Published “{NAME}” version 1, now active")

    visit.type("Camera name", NAME)
    visit.sees("already exists, so this adds a version")
    visit.upload("Reference photos", sorted(references(2).iterdir()))
    visit.start_job("Enroll the camera")
    visit.page.close()
    visit = visitor(server).open("train")
    visit.sees("version 1 stays active")  # it is of another sensor

    visit.page.get_by_role("link", name="See its versions").first.click()
    visit.sees("Versions side by side")
    expect(visit.page.locator(".js-plotly-plot")).to_have_count(2)
    probe = photo(1)
    checking = visitor(server).open("verify", camera=NAME)
    visit.press("Activate")
    visit.sees("Version 2 is in use")
    checking.upload("Photos", probe)
    expect(checking.verdict).to_contain_text(re.compile(r"Mismatch.*version 2", re.S))
    visit.press("Roll back to version 1")
    visit.sees("Rolled back")
    checking.open("verify", camera=NAME).upload("Photos", probe)
    expect(checking.badge).to_have_text("Match")
    expect(checking.verdict).to_contain_text(f"{NAME}, version 1")

    report = checking.download("Download the report").decode()
    originals = [probe["buffer"], *(path.read_bytes() for path in references(1).iterdir())]
    assert all(hashlib.sha256(data).hexdigest() in report for data in originals)
    assert "Shot at the desk" in report
    assert "Camera serial number" not in report
    checking.tick("Include GPS position and serial numbers in the report")
    assert b"Camera serial number" in checking.download("Download the report")
    assert not kept_on_disk(server, originals)


def test_export_remove_and_import(server, visitor, references):
    publish(server.home, "spare", references(2))
    visit = visitor(server, height=500).open("models", model="spare")
    archive = visit.download("Export")
    visit.press("Remove all versions…")
    visit.sees("It cannot be undone")
    assert Store(server.home).named("spare").versions == (1,)
    visit.press("Remove")
    visit.sees("Removed every version of “spare”")
    visit.tick("Import a model")
    visit.upload("An exported", file("spare.mar", archive))
    visit.press("Import")
    expect(visit.page.get_by_text("Published “spare” version 2, now active")).to_be_in_viewport()
    expect(visit.button("Import")).to_have_count(0)
    visit.tick("Changes, newest first")
    visit.sees("exported version 1 of “spare”")


def test_a_double_click_rolls_back_once(server, visitor, references):
    publish(server.home, "thrice", *[references(1)] * 3)
    visit = visitor(server).open("models", model="thrice")
    visit.press("Roll back to version 2")
    visit.button("Roll back to version 1").hover()
    visit.page.mouse.down(click_count=2)  # the second half, on the button that the first drew
    visit.page.mouse.up(click_count=2)
    visit.press("Share with guests")
    visit.sees("can now see it")
    assert Store(server.home).named("thrice").active == 2


def test_on_a_phone_the_menu_closes_and_verdicts_stay_on_screen(server, visitor, references):
    publish(server.home, "Long_" * 16, references(2))
    visit = visitor(server, width=375).open("compare")
    visit.page.get_by_test_id("stExpandSidebarButton").click()
    link = visit.page.get_by_test_id("stSidebarNavLink").filter(has_text="Identify a camera")
    link.click()
    expect(link).not_to_be_in_viewport()
    expect(visit.page.locator("h1")).to_have_text("Identify a camera")
    visit.settled().upload("Photo", photo(2))
    verdict = visit.page.locator("tr", has_text="Long_Long_").locator("td").nth(1)
    box = verdict.bounding_box()
    assert box["x"] + box["width"] <= 375


def test_a_failed_enrollment_says_why(server, visitor):
    visit = visitor(server, height=400).open("train")
    visit.type("Camera name", "too few")
    visit.upload("Reference photos", [file(f"{number}.jpg", b"junk") for number in range(5)])
    visit.start_job("Enroll the camera")
    expect(visit.page.get_by_role("alert").first).to_contain_text("needs a usable reference")
    expect(visit.page.get_by_text("too few", exact=True).first).to_be_in_viewport()
    assert "too few" not in [entry.name for entry in Store(server.home).entries()]


def test_a_folder_gives_a_table_a_csv_and_a_report(server, visitor, references, tmp_path):
    publish(server.home, "batch", references(1))
    folder = tmp_path / "drop"
    (folder / "more").mkdir(parents=True)
    own = photo(1)["buffer"]
    cropped = Image.open(io.BytesIO(own)).crop((200, 100, 1400, 900))
    cropped.save(folder / "a-copy.jpg", quality=92)
    (folder / "more" / "twin.JPG").write_bytes(photo(2)["buffer"])
    (folder / "cut.jpg").write_bytes(own[:9000])
    shutil.copy(folder / "cut.jpg", folder / "clip.avi")
    visit = visitor(server).open("verify", camera="batch")
    visit.tick("Upload a whole folder")
    visit.upload("Photos", folder)
    visit.sees("drop/clip.avi: sound, or a video")
    visit.sees("3 results")
    expect(visit.page.locator(".sp-edits")).to_contain_text("Cropped")
    rows = csv.DictReader(visit.download("Download as CSV").decode("utf-8-sig").splitlines())
    assert [(row["File"], row["Verdict"]) for row in rows] == [
        ("drop/a-copy.jpg", "Match"),
        ("drop/cut.jpg", "Not checked"),
        ("drop/more/twin.JPG", "Mismatch"),
    ]
    table = visit.page.get_by_test_id("stDataFrame")
    visit.point_at(table, 0.2, 0.87)  # the last file's name
    visit.page.mouse.down()
    visit.page.mouse.up()
    expect(visit.badge).to_have_text("Mismatch")

    (tmp_path / "report.html").write_bytes(visit.download("Download the report"))
    visit.page.context.set_offline(True)
    visit.page.goto((tmp_path / "report.html").as_uri())
    expect(visit.page.locator("svg.heatmap")).to_have_count(2)
    visit.page.get_by_role("button", name="Score").click()
    expect(visit.page.locator("#overview td:nth-child(2)")).to_have_text(
        ["Not checked", "Mismatch", "Match"]
    )


def test_a_box_drawn_on_the_picture_limits_the_check(server, visitor, references):
    publish(server.home, "boxed", references(1))
    halves = opened(photo(1)["buffer"])
    halves.paste(opened(photo(2)["buffer"]).crop((768, 0, 1536, 1024)), (768, 0))
    visit = visitor(server).open("verify", camera="boxed")
    visit.upload("Photos", file("halves.jpg", saved(halves)))
    expect(visit.badge).to_have_text("Partial match")
    visit.page.get_by_text("Check only part of the picture").click()
    picture = visit.page.locator("[class*=st-key-box-] .nsewdrag")
    picture.hover()
    visit.settled().point_at(picture, 0.55, 0.1)
    visit.page.mouse.down()
    visit.point_at(picture, 0.95, 0.9)
    visit.page.mouse.up()
    expect(visit.badge).to_have_text("Inconclusive")
    visit.sees("Only the chosen region was checked")
    visit.type("Or type its pixels", "0,0,760,1024")
    expect(visit.verdict).to_contain_text("The chosen region was taken with")
    visit.press("Check the whole picture")
    expect(visit.verdict).to_contain_text("A region lacks the fingerprint")


def test_identify_and_compare(server, visitor, references):
    publish(server.home, "third", references(3))
    visit = visitor(server).open("identify")
    visit.upload("Photo", photo(3))
    expect(visit.verdict).to_contain_text(re.compile(r"Match.*against third", re.S))
    visit.upload("Photo", photo(99))
    expect(visit.badge).to_have_text("Not identified")
    assert b"Not identified" in visit.download("Download the report")

    visit.go("Compare two photos")
    visit.upload("First photo", photo(99))
    visit.upload("Second photo", photo(99, shot=101))
    expect(visit.badge).to_have_text("Match")
    assert b"One camera took both photos" in visit.download("Download the report")
    assert b"One sensor took both" in visit.download("Download as CSV")
    visit.upload("Second photo", photo(99))
    expect(visit.verdict).to_contain_text("Two copies of one photo")
    visit.upload("Second photo", file("notes.jpg", b"not a picture"))
    expect(visit.page.get_by_role("alert")).to_contain_text("notes.jpg: The file is damaged")
