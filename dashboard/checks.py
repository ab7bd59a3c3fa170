"""Asking TorchServe once for each upload, and keeping the answers in this visitor's session."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sourceprint.errors import DamagedArchiveError, SourceprintError, UnknownModelError
from sourceprint.images import Picture
from sourceprint.qr.pages import count_pages
from sourceprint.report import cases, scans
from sourceprint.report.cases import Case
from sourceprint.serving.client import ServerBusyError, ServerStoppedError
from sourceprint.store import Entry

from . import page

Answer = TypeVar("Answer")


def _kept(question: Hashable) -> dict[Hashable, object]:
    """The answers to the question that is on screen. Those to any earlier one are dropped."""
    if st.session_state.get("question") != question:
        st.session_state.update(question=question, answers={})
    answers: dict[Hashable, object] = st.session_state["answers"]
    return answers


def forget() -> None:
    st.session_state.update(question=None, answers={})


def once(question: Hashable, ask: Callable[[], Answer]) -> Answer:
    answers = _kept(question)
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
            except (DamagedArchiveError, ServerBusyError, ServerStoppedError, UnknownModelError):
                raise  # no other file would fare better
            except SourceprintError as error:
                answers[upload.file_id] = Case(upload.name, error=str(error))
    finally:
        status.empty()
    return [answers[upload.file_id] for upload in uploads]  # type: ignore[misc]


def photo(camera: Entry, file: str, data: bytes) -> Case:
    finding = page.visitor().client().verify(camera.name, data, method=camera.method)
    return cases.of_photo(file, Picture(data), finding)


def scan(printers: Entry, claimed: str | None, file: str, data: bytes) -> Case:
    """One request a page, so that a long file neither runs out of time nor holds others up."""
    client = page.visitor().client()
    findings = [
        client.identify_printer(printers.name, data, claimed=claimed, page=number)
        for number in range(1, count_pages(data) + 1)
    ]
    return scans.of_scan(file, data, findings)
