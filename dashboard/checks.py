"""Asking TorchServe once for each upload, and keeping the answers in this visitor's session."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sourceprint.core.errors import (
    DamagedArchiveError,
    SourceprintError,
    TooLargeError,
    UnknownModelError,
)
from sourceprint.core.findings import Finding
from sourceprint.core.inspections import Inspection
from sourceprint.core.parallel import Allowance
from sourceprint.core.records import Record
from sourceprint.media import zips
from sourceprint.media.pages import count_pages
from sourceprint.media.video import Clip, opened
from sourceprint.printer.identification import by_page
from sourceprint.report import cases, scans
from sourceprint.report.cases import Case, Preview
from sourceprint.screening.tasks import INSPECT, PRINTER, VERIFY, Task
from sourceprint.service.serving.client import ServerBusyError, ServerStoppedError
from sourceprint.store import Entry

from . import page, quota

# Pixels that all visitors together may be decoding for display, at some 5 bytes each
_decoding = Allowance(150_000_000)
_BYTES_A_PAGE = 16 * 1024**2  # that take less time to send and hash than a page takes to check


def _kept(question: Hashable, slot: str = "answers") -> dict[Hashable, object]:
    """The answers to this page's question. Those to any earlier one in its slot are dropped."""
    key = f"{slot}-{page.here()}"
    if key not in st.session_state or st.session_state[key][0] != question:
        st.session_state[key] = (question, {})
    answers: dict[Hashable, object] = st.session_state[key][1]
    return answers


def forget() -> None:
    for slot in ("answers", "answer"):
        st.session_state.pop(f"{slot}-{page.here()}", None)


def offer_again(sentence: str) -> None:
    """Say why the answers on this page are out of date."""
    page.draw("notice", sentence, "caution")
    st.button("Check again", on_click=forget)


def once[Answer](question: Hashable, ask: Callable[[], Answer]) -> Answer:
    answers = _kept(question, "answer")
    if not answers:
        with st.spinner("Checking…"):
            answers[None] = ask()
    return answers[None]  # type: ignore[return-value]


def each(
    question: Hashable, uploads: Sequence[UploadedFile], ask: Callable[[str, bytes], Case]
) -> list[Case]:
    """A case for every upload. One that cannot be used says why, and the rest go on."""
    answers = _kept(question)
    for gone in set(answers) - {upload.file_id for upload in uploads}:
        del answers[gone]
    status = st.empty()
    try:
        for done, upload in enumerate(uploads):
            if upload.file_id in answers:
                continue
            status.progress(done / len(uploads), f"Checking {done + 1} of {len(uploads)}…")
            try:
                answers[upload.file_id] = ask(upload.name, upload.getvalue())
            except DamagedArchiveError, ServerBusyError, ServerStoppedError, UnknownModelError:
                raise  # no other file would fare better
            except SourceprintError as error:
                answers[upload.file_id] = cases.of_failure(
                    upload.name, str(error), upload.getvalue()
                )
    finally:
        status.empty()
    return [answers[upload.file_id] for upload in uploads]  # type: ignore[misc]


def asked[Result: Record](task: Task[Result], *files: bytes, **fields: Any) -> Result:
    """The server's answer. A long search shows which stage it is at."""
    bar = st.empty()

    def show(stage: str, done: int, total: int, **_: float) -> None:
        bar.progress(
            done / total, f"Working on {stage[:1].lower()}{stage[1:]} ({done + 1} of {total})…"
        )

    try:
        return page.visitor().client().ask(task, *files, progress=show, **fields)
    finally:
        bar.empty()


def photo(camera: Entry, file: str, data: bytes, region: str | None = None) -> Case:
    finding = asked(VERIFY, data, model=camera.name, method=camera.method, region=region)
    return illustrated(file, data, finding)


def about_all[Result: Record](
    task: Task[Result], named: Iterable[tuple[str, bytes]], **fields: Any
) -> Result:
    return asked(task, zips.packed(named), **fields)


def illustrated(file: str, data: bytes, finding: Finding) -> Case:
    case = cases.answered(inspected(file, data), finding)
    if not finding.timeline:
        return case
    frame = lru_cache(4)(partial(Preview.of_frame, Clip(data)))
    return replace(case, exhibits=[replace(case.exhibits[0], frame=frame)])


def inspected(file: str, data: bytes) -> Case:
    return pictured(file, data, page.visitor().client().ask(INSPECT, data))


def pictured(file: str, data: bytes, inspection: Inspection | None = None) -> Case:
    picture = opened(data)
    with _decoding.taken(math.prod(picture.size)):
        return cases.of_file(file, picture, inspection)


def scan(printers: Entry, claimed: str | None, file: str, data: bytes) -> Case:
    """Short requests, so that a long file neither runs out of time nor holds others up.

    Each one carries the whole file, so a large file is asked about several pages at a time.
    """
    client, length = page.visitor().client(), count_pages(data)
    if length > quota.PAGES and page.is_for_strangers():
        raise TooLargeError(f"This demo checks files of up to {quota.PAGES} pages.")
    findings = by_page(
        lambda pages: client.ask(PRINTER, data, model=printers.name, claimed=claimed, page=pages),
        length,
        run=1 + len(data) // _BYTES_A_PAGE,
    )
    sizes = [math.prod(info.size) for finding in findings for info in finding.pages]
    with _decoding.taken(max(sizes)):
        return scans.of_scan(file, data, findings)
