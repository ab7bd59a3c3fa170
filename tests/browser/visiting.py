"""What a person does in the dashboard, in their words."""

import io
import zipfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect

from sourceprint.camera.simulation import Sensor

PATIENCE = 300_000  # milliseconds, in which a training job ends


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


@cache
def photo(seed, name="photo.jpg", shot=100):
    return file(name, Sensor(seed).photograph(shot=shot))


def zipped(folder):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        for path in sorted(folder.rglob("*.*")):
            writing.write(path, path.relative_to(folder))
    return file(f"{folder.name}.zip", archive.getvalue())


@contextmanager
def torchserve_paused(server):
    """Any request to TorchServe hangs meanwhile, and so would the page that made it."""
    [java] = [process for process in server.descendants() if process.name() == "java"]
    java.suspend()
    try:
        yield
    finally:
        java.resume()


def kept_on_disk(server, uploads):
    """The files of the server's home that hold a piece of any of these."""
    pieces = [data[len(data) // 2 :][:64] for data in uploads]
    contents = {path: path.read_bytes() for path in server.home.rglob("*") if path.is_file()}
    return [path for path, held in contents.items() if any(piece in held for piece in pieces)]


class Visit:
    def __init__(self, page, url):
        self.page, self._url = page, url
        self.verdict = page.locator(".sp-verdict")
        self.badge = page.locator(".sp-badge").first  # the old one stays while a page is redrawn
        self.lookup = page.locator(".sp-lookup")
        # While a figure is redrawn, the old one is briefly there as well.
        self.heatmap = page.locator(".st-key-heatmap .js-plotly-plot").last
        self.curve = page.locator("[class*=st-key-roc-] .js-plotly-plot").last

    def open(self, path="", **query):
        self.page.goto(f"{self._url}/{path}?{urlencode(query)}")
        expect(self.page.locator("h1")).to_be_visible()
        return self.settled()

    def settled(self):
        """Wait until the page has caught up with the last thing done to it."""
        self.page.wait_for_timeout(150)
        idle = """document.querySelector("[data-test-script-state=notRunning]")
            || document.querySelector("body > h1")"""  # the door runs no script
        self.page.wait_for_function(idle, polling=25)  # `expect` backs off, and so overshoots
        return self

    def go(self, title):
        self.page.get_by_test_id("stHeader").get_by_role("link", name=title, exact=True).click()
        expect(self.page.locator("h1")).to_have_text(title)
        self.settled()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def button(self, label):
        return self.page.get_by_role("button", name=label, exact=True)

    def press(self, label):
        self.button(label).first.click()
        self.settled()

    def start_job(self, label):
        self.button(label).click()
        named = self.page.locator('input[placeholder^="Such as"]:not([value=""])')
        expect(named).to_have_count(0)  # the form starts afresh
        self.settled()

    def tick(self, label):
        self.page.get_by_text(label, exact=True).click()
        self.settled()

    def type(self, label, text):
        box = self.page.get_by_label(label).and_(self.page.locator("input"))
        box.fill(text)
        box.press("Enter")
        self.settled()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).click()
        self.settled()

    def upload(self, label, files):
        box = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        # The box for a folder may still be replacing the one for files.
        kind = "[webkitdirectory]" if isinstance(files, Path) and files.is_dir() else ""
        box.locator(f"input[type=file]{kind}").set_input_files(files)
        expect(box.get_by_test_id("stFileChip").first).to_be_visible()
        expect(box.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
        self.settled()

    def download(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).first.click()
        return Path(started.value.path()).read_bytes()

    def point_at(self, figure, across, down):
        """Move the pointer to a place given in shares of the figure's width and height."""
        figure.scroll_into_view_if_needed()
        box = figure.bounding_box()
        x, y = box["x"] + across * box["width"], box["y"] + down * box["height"]
        self.page.mouse.move(x, y, steps=3)

    def readings(self):
        """What the heatmap says of each cell."""
        expect(self.heatmap.locator(".hm image").last).to_be_attached()
        notes = self.heatmap.evaluate("plot => plot.data[0].text.flat()")
        return [note.removeprefix("<b>").partition("</b>")[0] for note in notes if note]
