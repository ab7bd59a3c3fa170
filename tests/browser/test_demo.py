from playwright.sync_api import expect
from servers import serving

from sourceprint.demo import tour
from sourceprint.store import Store

HEADINGS = {
    "genuine": "Match Fingerprint found",
    "borrowed": "Mismatch An original without the fingerprint",
    "degraded": "Inconclusive Too degraded to tell",
    "shared": "Match Fingerprint found",
    "suspect": "Inconclusive Fingerprint expected, but not found",
    "pasted": "Partial match A region lacks the fingerprint",
    "swap": "Match Fingerprint found",
    "label": "Match Printed like the claimed printer",
    "forged": "Mismatch Not printed like the claimed printer",
}


def test_the_tour_and_then_a_room(home, visitor):
    assert HEADINGS.keys() == tour.STOPS.keys()
    with serving(home, "--no-browser", command="demo") as server:
        visit = visitor(server).open()
        for name, heading in HEADINGS.items():
            visit.tick(tour.STOPS[name].title)
            expect(visit.verdict).to_contain_text(tour.STOPS[name].file)
            expect(visit.verdict).to_contain_text(f"{heading} Simulated")
            if name == "swap":
                expect(visit.verdict).to_contain_text("version 2")
                visit.press("Swap to version 1")
                expect(visit.verdict).to_contain_text("version 1")
        assert "example=forged" in visit.page.url
    assert not Store(home).entries()

    with serving(home, "--no-browser", "--read-only", command="demo") as server:
        assert "Making the demo" not in server.output()
        phone = visitor(server, width=375).open("demo", example="pasted")
        assert "Absent where it should show" in phone.readings()
        too_wide = """() => [...document.querySelectorAll('.stHtml *, .js-plotly-plot')]
            .filter(each => each.getBoundingClientRect().right > innerWidth).length"""
        assert phone.page.evaluate(too_wide) == 0
        phone.open("models", model=tour.REPORTER).sees("Versions side by side")
        for change in ("Activate", "Export", "Remove all versions…", "Stop sharing"):
            expect(phone.button(change)).to_have_count(0)
