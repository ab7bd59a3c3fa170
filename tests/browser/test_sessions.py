"""Getting a session with the printed link, and what a session holds on to."""

from browser.visiting import file, photo, torchserve_paused
from playwright.sync_api import expect
from servers import eventually, publish

from sourceprint.service.jobs import Jobs


def test_the_dashboard_wants_the_links_secret(server, visitor):
    visit = visitor(server, person="another account").open("train", subject="Printers")
    expect(visit.page.locator("h1")).to_have_text("Open your link")
    assert not server.lets_in()
    assert visit.page.request.get(f"{server.url}/_stcore/metrics").status == 403
    visit.type("Paste the link", "a guess")
    visit.sees("That is not the present secret")
    visit.type("Paste the link", server.link)
    visit.sees("Printing and scanning tips")
    assert visit.page.url == f"{server.url}/train?subject=Printers"
    elsewhere = f"{server.url}//elsewhere.invalid/?{server.link.partition('?')[2]}"
    assert visit.page.request.get(elsewhere, max_redirects=0).headers["location"] == "/"


def test_uploads_and_results_stay_until_a_restart_which_is_said(server, visitor, references):
    publish(server.home, "keeper", references(1))
    publish(server.home, "another", references(3))
    visit = visitor(server).open("verify")
    visit.upload("Photos", photo(1, "kept.jpg"))
    visit.page.get_by_role("link", name="Or search every enrolled camera").click()
    expect(visit.verdict).to_contain_text("kept.jpg")
    visit.go("Verify a photo")
    visit.choose("Camera", "keeper")
    expect(visit.badge).to_have_text("Match")
    with torchserve_paused(server):
        visit.tick("Upload a whole folder")
        expect(visit.verdict).to_contain_text("kept.jpg")
        for title in ("Identify a camera", "Verify a photo"):
            visit.go(title)
            expect(visit.verdict).to_contain_text("kept.jpg")
    visit.press("Remove it")
    visit.sees("Upload one photo or many")

    visit.tick("Upload a whole folder")
    visit.upload("Photos", photo(1))
    expect(visit.badge).to_have_text("Match")
    server.program("app.py").kill()
    visit.sees("upload them again")
    expect(visit.page.get_by_test_id("stFileChip")).to_have_count(0)
    expect(visit.verdict).to_have_count(0)
    visit.settled().upload("Photos", photo(1))
    expect(visit.badge).to_have_text("Match")


def test_a_form_outlasts_other_tabs_and_waits_for_its_uploads(server, visitor):
    visit = visitor(server).open("train")
    visit.type("Camera name", "patient")
    visit.upload("Reference photos", [file(f"{number}.jpg", b"x") for number in range(5)])
    visit.tick("Printers")
    visit.sees("Printing and scanning tips")
    visit.tick("Camera")
    visit.go("Compare two photos")
    visit.go("Train")
    expect(visit.page.get_by_label("Camera name")).to_have_value("patient")
    visit.sees("Uploaded earlier: 0.jpg, 1.jpg, 2.jpg and 2 more")

    held_up = []
    visit.page.route("**/upload_file/**", lambda route: held_up.append(route))
    visit.page.locator("input[type=file]").first.set_input_files(file("late.jpg", b"y"))
    eventually(lambda: visit.page.wait_for_timeout(20) or held_up)
    visit.page.get_by_text("Enroll the camera").first.click(force=True)
    held_up[0].continue_()
    visit.start_job("Enroll the camera")
    expect(visit.page.get_by_role("alert").filter(has_text="late.jpg").first).to_be_visible()
    assert [job.name for job in Jobs(server.home).all()].count("patient") == 1
