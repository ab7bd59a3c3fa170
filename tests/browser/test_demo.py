import sys

import pytest
from browser.visiting import file
from playwright.sync_api import expect
from servers import eventually, serving
from sourceprint.dashboard import quota

from sourceprint.demo import tour
from sourceprint.store import Store

HEADINGS = {
    "genuine": "Match Fingerprint found",
    "borrowed": "Mismatch No sign of editing, and no fingerprint",
    "degraded": "Inconclusive Too degraded to tell",
    "shared": "Match Fingerprint found",
    "suspect": "Inconclusive Fingerprint expected, but not found",
    "pasted": "Partial match A region lacks the fingerprint",
    "video": "Partial match A stretch lacks the fingerprint",
    "swap": "Match Fingerprint found",
    "label": "Match Printed like the claimed printer",
    "forged": "Mismatch Not printed like the claimed printer",
}


def noting_browser(folder):
    """The variables that name a browser which only notes its address, and a way to read that."""
    script, note = folder / "browser", folder / "opened.txt"
    script.write_text(
        f"#!{sys.executable}\nimport sys\nopen({str(note)!r}, 'w').write(sys.argv[1])"
    )
    script.chmod(0o700)
    note.write_text("")
    return {"BROWSER": str(script)}, lambda: eventually(note.read_text)


@pytest.mark.xdist_group("own-servers")
def test_the_tour_and_then_a_room(home, visitor, tmp_path):
    assert {*HEADINGS, "leak"} == tour.STOPS.keys()
    variables, opened = noting_browser(tmp_path)
    with serving(home, command="demo", browser=True, variables=variables) as server:
        assert server.link.partition("=")[2] not in opened()  # where `ps` would show it
        visit = visitor(server, person="the presenter")
        visit.page.goto(opened())
        expect(visit.badge).to_have_text("Match")
        visit.tick("A leak")
        expect(visit.verdict).to_contain_text("2 groups, and 1 file in none")
        visit.sees(f": {tour.REPORTER}")
        for name, heading in HEADINGS.items():
            visit.tick(tour.STOPS[name].title)
            expect(visit.verdict).to_contain_text(tour.STOPS[name].file)
            expect(visit.verdict).to_contain_text(f"{heading} Simulated")
            if name == "video":
                visit.choose("Show the heatmap of", "0:03.5 to 0:04: absent")
                visit.sees("with the cells of its stretch")
            if name == "swap":
                expect(visit.verdict).to_contain_text("version 2")
                visit.press("Swap to version 1")
                expect(visit.verdict).to_contain_text("version 1")
        assert "example=forged" in visit.page.url
    assert not Store(home).entries()

    variables, opened = noting_browser(tmp_path)
    with serving(home, "--read-only", command="demo", browser=True, variables=variables) as server:
        assert opened() == server.url
        assert "Making the demo" not in server.output()
        store = Store(home / "demo")
        real = store.load(store.named(tour.COLLEAGUE))
        changes = {"name": tour.REPORTER, "simulated": False}
        store.publish(real.card.model_copy(update=changes), real.arrays)
        phone = visitor(server, width=375, person="a stranger").open("demo", example="pasted")
        assert "Absent where it should show" in phone.readings()
        too_wide = """() => [...document.querySelectorAll('.stHtml *, .js-plotly-plot')]
            .filter(each => each.getBoundingClientRect().right > innerWidth).length"""
        assert phone.page.evaluate(too_wide) == 0
        phone.open("models", model=tour.REPORTER).sees("Versions side by side")
        for change in ("Activate", "Export", "Remove all versions…", "Stop sharing"):
            expect(phone.button(change)).to_have_count(0)
        expect(phone.page.get_by_text("Version 3")).to_have_count(0)
        assert phone.page.request.get(f"{server.url}/_stcore/metrics").status == 403

        phone.open("verify").sees(quota.SENTENCE)
        phone.upload("Photos", [file(f"{n}.jpg", b"x") for n in range(quota.FILES + 2)])
        expect(phone.page.locator("[data-testid=stFileChip][aria-invalid]")).to_have_count(2)
        phone.open("verify", camera=tour.REPORTER)  # a closed session's files give way
        phone.upload("Photos", file("one-more.jpg", b"x"))
        phone.sees("one-more.jpg: The file is damaged")
