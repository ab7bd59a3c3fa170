"""Jobs as a visitor does them in the dashboard, in a real Chromium."""

import re
import secrets
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

from playwright.sync_api import BrowserContext, Page, WebSocket

from tests.browser.chromium import launched

from .jobs import PAGE, Job, verdicts
from .measuring import Measure, Runs, Work, timed_on
from .served import Server

_PATHS = {
    "identify": "identify",
    "compare": "compare",
    "printer": "printer?printers={model}",
    "enroll": "train",
    "train": "train?subject=Printers",
}
_IDLE, _HEATMAP = "[data-test-script-state=notRunning]", ".st-key-heatmap .hm image"
_ERROR = "[role=alert]"


class Dashboard:
    def __init__(self, server: Server, stack: ExitStack) -> None:
        self._server = server
        self._stack = stack

    @cached_property
    def _profile(self) -> BrowserContext:
        browser = self._stack.enter_context(launched())
        return browser.new_context(viewport={"width": 1366, "height": 900})

    def measure(self, job: Job, runs: Runs, home: Path) -> Measure:
        server = self._server.idle(home)
        path = _PATHS.get(job.feature, "verify?camera={model}" if job.model else "compare")
        self._profile.request.get(server.link)  # for the cookie with its secret
        with self._profile.new_page() as page:
            visit = _Visit(page, f"{server.url}/{path.format(model=job.model)}", job)
            return timed_on(server.process.pid, visit.prepare, runs[:3])


class _Visit:
    def __init__(self, page: Page, url: str, job: Job) -> None:
        self._page, self._url, self._job = page, url, job
        self._sent = 0
        page.set_default_timeout(240_000)
        page.on("request", self._note_request)
        page.on("websocket", self._watch)

    def prepare(self, files: list[Path]) -> Work:
        """Every run has a session of its own, so that no answer is remembered."""
        if self._job == PAGE:
            return self._open
        self._open()
        self._settle()
        match self._job.feature:
            case "enroll" | "train":
                return self._fill_form(files)
            case "report" | "slider":
                self._check(files, _HEATMAP)
                self._settle()
                return self._download if self._job.feature == "report" else self._slide
        return partial(self._check, files, _HEATMAP if self._job.feature == "heatmap" else "")

    def _open(self) -> str:
        self._page.goto(self._url)
        self._wait("h1")
        self._wait("input[type=file], [role=radiogroup]")
        return ""

    def _check(self, files: list[Path], until: str) -> str:
        boxes = self._page.locator("input[type=file]")
        groups = [[path] for path in files] if self._job.feature == "compare" else [files]
        for box, given in enumerate(groups):
            boxes.nth(box).set_input_files(given)
        if len(groups[0]) > 1:  # the page also answers while some are still on their way
            self._wait(f"text={len(files)} results")
        self._wait(until or ".sp-verdict")
        text = self._page.get_by_test_id("stMain").text_content() or ""
        tally = re.search(r"(\d+) results: ((?:\d+ [a-z ]+?(?:, |(?=[^a-z ])))+)", text)
        if self._job.feature == "printer":
            return f"{tally[1] if tally else 1} found"
        badge = self._page.locator(".sp-badge").text_content() or ""
        return verdicts(self._job, re.findall("[a-z]+", tally[2]) if tally else [badge.lower()])

    def _fill_form(self, files: list[Path]) -> Work:
        page, camera = self._page, self._job.feature == "enroll"
        name = f"job-{secrets.token_hex(4)}"
        page.get_by_label("Camera name" if camera else "Name of the set").fill(name)
        for label in () if camera else ("A folder or zips", "Upload a whole folder"):
            page.get_by_text(label, exact=True).click()
            self._settle()

        def start() -> str:
            box = page.locator(f"input[type=file]{'' if camera else '[webkitdirectory]'}").first
            box.set_input_files(files if camera else files[0].parents[1])
            self._wait("[data-testid=stFileChip]")
            page.get_by_test_id("stFileChipIconSpinner").first.wait_for(state="detached")
            self._settle()
            page.get_by_role("button", name="Enroll the" if camera else "Train the").click()
            self._wait(f"text=Published “{name}”")
            return ""

        return start

    def _download(self) -> str:
        with self._page.expect_download() as started:
            self._page.get_by_role("button", name="Download the report").click()
        started.value.path()
        return ""

    def _slide(self) -> str:
        """A page that sends the dashboard nothing cannot have caused a request to TorchServe."""
        before = self._sent
        self._page.get_by_role("slider").press("End")
        opacity = f"getComputedStyle(document.querySelector('{_HEATMAP}')).opacity"
        self._page.wait_for_function(f"{opacity} == 1")
        return "no request" if self._sent == before else "asks the server"

    def _settle(self) -> None:
        self._page.wait_for_timeout(300)
        self._wait(_IDLE)

    def _wait(self, what: str) -> None:
        """Polled at a steady rate: Playwright's own waits back off, and so overshoot."""
        test = f"document.querySelector({what!r})"
        if what.startswith("text="):
            test = f"document.body.textContent.includes({what.removeprefix('text=')!r})"
        self._page.wait_for_function(f"{test} || document.querySelector({_ERROR!r})", polling=20)
        if errors := self._page.locator(_ERROR).all_inner_texts():
            raise RuntimeError(errors[0])

    def _watch(self, socket: WebSocket) -> None:
        socket.on("framesent", self._note_request)

    def _note_request(self, _: object) -> None:
        self._sent += 1
