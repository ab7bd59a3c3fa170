"""The results of one upload or many: a table, the chosen result, and the files to hand over."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

import streamlit as st

from sourceprint.errors import SourceprintError
from sourceprint.report import document, table
from sourceprint.report.cases import Case
from sourceprint.report.wording import count
from sourceprint.store import Entry

from . import both, checks, page, result


def show(cases: Sequence[Case], model: Entry) -> None:
    _note_swap(cases, model)
    entries = list(table.entries(cases))
    case, exhibit = entries[_choose(cases) if len(entries) > 1 else 0]
    if case.error:
        page.error(case.error, case.file)
    for note in case.notes:
        page.draw("notice", note, title=f"{case.file}:")
    if exhibit and case.second_opinion:
        both.show(case, exhibit, case.second_opinion)
    elif exhibit:
        result.show(case, exhibit)
    if any(each.provenance for each in cases):
        downloads(cases)


def _note_swap(cases: Sequence[Case], model: Entry) -> None:
    if any(case.provenance and case.provenance.version != model.active for case in cases):
        sentence = f"Version {model.active} has come into use since these files were checked."
        page.draw("notice", sentence, "caution")
        st.button("Check again", on_click=checks.forget)


def _choose(cases: Sequence[Case]) -> int:
    """The table of results. Returns the chosen row."""
    rows = table.overview(cases)
    tally = Counter(str(row["Verdict"]).lower() for row in rows)
    summary = ", ".join(f"{amount} {verdict}" for verdict, amount in tally.most_common())
    page.draw("title", f"{count(len(rows), 'result')}: {summary}")
    if comparisons := table.comparisons(cases):
        page.draw("text", comparisons)
    score = st.column_config.NumberColumn(format="%.2f")
    event = st.dataframe(
        rows,
        hide_index=True,
        placeholder="–",
        column_config={"Score": score, "Needed for a match": score},
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"results-{hash(tuple(map(id, cases)))}",
        alt="One row for each result",
    )
    st.caption("Tick a row to see its result below. Click a heading to sort.")
    return next(iter(event.selection.rows), 0)


@st.fragment
def downloads(cases: Sequence[Case]) -> None:
    page.section("Hand it over")
    try:
        cards = document.cards_behind(cases, page.visitor().store())
    except SourceprintError as error:
        page.error(str(error), "There can be no report")
        return
    stem = PurePosixPath(cases[0].file).stem if len(cases) == 1 else f"{len(cases)}-files"
    with st.container(horizontal=True, vertical_alignment="center"):
        buttons = st.container(horizontal=True, width="content")
        private = any(case.private for case in cases) and st.checkbox(
            "Include GPS position and serial numbers in the report"
        )
    buttons.download_button(
        "Download the report",
        lambda: document.render(cases, cards, private=private),
        f"sourceprint-{stem}.html",
        "text/html",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )
    buttons.download_button(
        "Download as CSV",
        lambda: table.as_csv(cases),
        f"sourceprint-{stem}.csv",
        "text/csv",
        on_click="ignore",
    )
    st.caption("The report is one file that opens offline and prints well. It shows the pictures.")
