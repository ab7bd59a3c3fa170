"""Remake the manual's pictures from the demo.

Run as `PYTHONPATH=tests python -m benchmarks.screenshots`.
"""

import io
import tempfile
from pathlib import Path
from pkgutil import resolve_name

from PIL import Image
from playwright.sync_api import expect

from sourceprint.demo import tour

_IMAGES = Path(__file__).parents[1] / "docs" / "images"
_EXAMPLES = {"video": "video", "leak": "leak", "label": "forged", "verify": "shared"}
_PATIENCE = 300_000  # milliseconds, in which the demo trains its printers


def main() -> None:
    serving, launched, visiting = map(
        resolve_name, ("servers:serving", "browser.chromium:launched", "browser.visiting:Visit")
    )
    with (
        tempfile.TemporaryDirectory() as home,
        serving(Path(home), command="demo") as server,
        launched() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.request.get(server.link)
        visit = visiting(page, server.url)

        def save(name: str) -> None:
            page.wait_for_timeout(1500)  # for the figures
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            picture.save(_IMAGES / f"{name}.webp", quality=80)

        visit.open("train")
        save("train")
        photo = Path(home, "demo", tour.EVIDENCE, tour.STOPS["genuine"].file)
        visit.open("inspect").upload("Photos", photo)
        save("inspect")
        for name, example in _EXAMPLES.items():
            expect(visit.open("demo", example=example).verdict).to_be_visible(timeout=_PATIENCE)
            save(name)
        page.set_content(visit.download("Download the report").decode())
        page.set_viewport_size({"width": 900, "height": 1000})
        save("report")


if __name__ == "__main__":
    main()
