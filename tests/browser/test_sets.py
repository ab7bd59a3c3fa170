import signing
from browser.visiting import file, photo
from photos import opened, resized, saved
from playwright.sync_api import expect
from report import made_up
from servers import publish


def test_inspect_a_signed_file_and_hand_it_over(server, visitor):
    visit = visitor(server).open("inspect")
    visit.upload("Photos", file("signed.jpg", signing.signed(made_up.photo())))
    expect(visit.verdict).to_contain_text("Intact credentials The signer is unknown")
    expect(visit.page.get_by_text("SN-4815162342")).to_have_count(0)
    visit.tick("Show GPS position and serial numbers")
    visit.sees("SN-4815162342")
    visit.type("Case number", "27/14")
    report = visit.download("Download the report")
    assert b"27/14" in report and b"Test newsroom" in report and b"4815162342" not in report
    assert b"Intact credentials" in visit.download("Download as CSV")


def test_a_batch_of_faint_copies_offers_to_pool_them(server, visitor, references):
    publish(server.home, "pooled", references(1))
    copies = (resized(opened(photo(1, shot=shot)["buffer"]), 400) for shot in (100, 101))
    visit = visitor(server).open("verify", camera="pooled")
    visit.upload("Photos", [file("copy.jpg", saved(each, quality=50)) for each in copies])
    visit.tick("They are all said to come from this camera: check them together")
    visit.sees("the 2 photos together score")
    assert b"--together" in visit.download("Download the report")


def test_sort_a_folder_and_enroll_a_group(server, visitor):
    visit = visitor(server).open("group")
    visit.upload("Photos", [photo(98, shot=100), photo(98, shot=101), photo(97)])
    visit.press("Sort 3 files")
    expect(visit.verdict).to_contain_text("1 group, and 1 file in none")
    expect(visit.page.locator(".sp-contact img")).to_have_count(3)
    assert b"Link strength" in visit.download("Download the report")
    visit.page.get_by_label("A name for the camera of group 1").fill("leaker")
    visit.press("Enroll group 1")
    visit.sees("Published “leaker” version 1")
