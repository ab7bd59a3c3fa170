"""The results of one upload or many: a table, the chosen result, and the files to hand over."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from sourceprint.report import table
from sourceprint.report.answers import Answer
from sourceprint.report.cases import Case
from sourceprint.report.methods import LOOKS
from sourceprint.report.wording import count
from sourceprint.store import Entry

from . import checks, hand_over, page, result, side_by_side


def show(
    cases: Sequence[Case], commands: Sequence[str], *models: Entry, answer: Answer | None = None
) -> None:
    """`models` are those that were asked, and `commands` would ask them again."""
    _note_swap(cases, models)
    entries = list(table.entries(cases))
    case, exhibit = entries[_choose(cases) if len(entries) > 1 else 0]
    if case.error:
        page.error(case.error, case.file)
    for note in case.notes:
        page.draw("notice", note, title=f"{case.file}:")
    if exhibit and case.second_opinion:
        side_by_side.show(case, exhibit, case.second_opinion)
    elif exhibit:
        result.show(case, exhibit)
    elif case.inspection:
        result.show_inspection(case)
    if any(each.stamp or each.inspection for each in cases):
        hand_over.offer(cases, commands, answer)


def _note_swap(cases: Sequence[Case], models: Sequence[Entry]) -> None:
    """The store is read afresh, since a swap may have come while the files were being checked."""
    sources = [case.stamp for case in cases]
    sources += [case.second_opinion.stamp for case in cases if case.second_opinion]
    in_use = {(e.name, e.method): e.active for e in page.visitor().store().entries()}
    sentences = []
    for model in models:
        active = in_use.get((model.name, model.method))
        answered = [each.version for each in sources if each and each.method == model.method]
        if stale := [version for version in answered if version != active]:
            which = f" of the {LOOKS[model.method].title}" if len(models) > 1 else ""
            now = f"Version {active}" if active else "No version"
            old = " and ".join(f"version {each}" for each in sorted(set(stale)))
            share = f"{len(stale):,} of these files" if len(cases) > 1 else "this file"
            sentences.append(f"{now}{which} is now in use, and {old} checked {share}.")
    if sentences:
        checks.offer_again(" ".join(sentences))


def _choose(cases: Sequence[Case]) -> int:
    """The table of results. Returns the chosen row."""
    rows = table.overview(cases)
    tally = Counter(str(row["Verdict"]).lower() for row in rows)
    summary = ", ".join(f"{amount} {verdict}" for verdict, amount in tally.most_common())
    page.draw("title", f"{count(len(rows), 'result')}: {summary}")
    if comparisons := table.comparisons(cases):
        page.draw("text", comparisons)
    key = f"results-{hash(tuple(map(id, cases)))}"

    def follow_click() -> None:
        selection = st.session_state[key]["selection"]
        chosen = [row for row, _ in selection["cells"]] or selection["rows"]
        st.session_state[key] = {"selection": {"rows": chosen, "cells": []}}
        st.session_state[f"{key}-row"] = next(iter(chosen), 0)

    row: int = st.session_state.get(f"{key}-row", 0)
    st.dataframe(
        rows,
        hide_index=True,
        placeholder="–",
        column_order=sorted(rows[0], key=lambda name: name != "Verdict"),  # a name can be long
        on_select=follow_click,
        selection_mode=["single-row-required", "single-cell"],
        selection_default={"selection": {"rows": [row]}},
        key=key,
        alt="One row for each result",
    )
    st.caption("Click a row to see its result below. Click a heading to sort.")
    return row
