"""The report and the CSV of whatever a page has answered."""

from collections.abc import Sequence
from pathlib import PurePosixPath

import streamlit as st

from sourceprint.core.errors import SourceprintError
from sourceprint.report import custody, document, table
from sourceprint.report.answers import Answer
from sourceprint.report.cases import Case

from . import downloads, page

_CUSTODY = ("Case number", "Examiner", "The files came from")


@st.fragment
def offer(cases: Sequence[Case], commands: Sequence[str], answer: Answer | None = None) -> None:
    """`commands` repeat the check."""
    page.section("Hand it over")
    store = page.visitor().store()
    try:
        cards = document.cards_behind(cases, store)
    except SourceprintError as error:
        page.error(str(error), "There can be no report")
        return
    stated = [
        str(column.text_input(f"{label} (optional)", key=label, persist_state="session"))
        for label, column in zip(_CUSTODY, st.columns(len(_CUSTODY)), strict=True)
    ]

    def report() -> bytes:
        case, examiner, source = stated
        kept = custody.Custody(case, examiner, source, commands, custody.archives(cards, store))
        return document.render(cases, cards, answer=answer, custody=kept, private=private)

    stem = PurePosixPath(cases[0].file).stem if len(cases) == 1 else f"{len(cases)}-files"
    with st.container(horizontal=True, vertical_alignment="center"):
        buttons = st.container(horizontal=True, width="content")
        private = any(case.private for case in cases) and st.checkbox(
            "Include GPS position and serial numbers in the report"
        )
    with buttons:
        downloads.button(
            "Download the report",
            report,
            f"sourceprint-{stem}.html",
            "text/html",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )
        downloads.button(
            "Download as CSV",
            lambda: table.as_csv(cases, answer.lines if answer else ()),
            f"sourceprint-{stem}.csv",
            "text/csv",
            on_click="ignore",
        )
    st.caption("The report is one file that opens offline and prints well. It shows the pictures.")
