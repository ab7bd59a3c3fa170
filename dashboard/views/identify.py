"""Which enrolled camera took this photo, if any?"""

from collections.abc import Iterable
from typing import NamedTuple

import streamlit as st

from sourceprint.core.errors import BadInputError
from sourceprint.core.findings import Identification
from sourceprint.core.models import METHODS
from sourceprint.report import answers, custody, wording
from sourceprint.report.cases import Case
from sourceprint.screening.tasks import IDENTIFY
from sourceprint.store import Entry

from .. import checks, hand_over, inputs, page, result
from ..tray import Tray

Lineup = frozenset[tuple[str, int | None]]  # each camera's name and version


class _Search(NamedTuple):
    answer: Identification
    case: Case
    lineup: Lineup


def show() -> None:
    which = "enrolled" if page.visitor().is_operator else "shared"
    page.heading("Identify a camera", f"Which of the {which} cameras took this photo, if any?")
    if not (cameras := inputs.available("camera")):
        return
    if st.query_params.pop("take", None):
        _take_from_verify()
    if not (upload := inputs.upload("Photo", "unknown")):
        checks.forget()
        searched = wording.count(len(_lineup(cameras)), "fingerprint")
        page.empty("Upload a photo", f"It is checked against {searched}. Uploads are not kept.")
        return
    try:
        search = checks.once(upload.file_id, lambda: _ask(upload.name, upload.getvalue(), cameras))
    except BadInputError as error:
        page.error(str(error), upload.name)
        return
    _note_changes(search.lineup)
    found, case, answer = search.answer, search.case, None
    if found.finding:
        result.show(case, case.exhibits[0])
    else:
        answer = answers.of_search(found, case)
        page.draw("verdict", answer.heading, found.reasons[0], case.file, preview=case.preview)
        page.draw("sentences", found.reasons[1:])
    if rows := answers.candidates(found):
        page.section("The cameras searched")
        with st.container(height=400 if len(rows) > 10 else "content", border=False):
            page.draw("table", rows)
    if answer:
        result.show_file(case)
    hand_over.offer([case], [custody.command("camera identify", [case])], answer)


def _take_from_verify() -> None:
    if photos := [each for each in Tray.named("photos").held if not each.clutter]:
        Tray.named("unknown").replace(photos)


def _lineup(cameras: Iterable[Entry]) -> Lineup:
    return frozenset(
        (each.name, each.active) for each in cameras if METHODS[each.method].identifies
    )


def _ask(file: str, data: bytes, cameras: Iterable[Entry]) -> _Search:
    answer = checks.asked(IDENTIFY, data)
    if answer.finding is None:
        return _Search(answer, checks.inspected(file, data), _lineup(cameras))
    case = answers.identified(answer, checks.illustrated(file, data, answer.finding))
    return _Search(answer, case, _lineup(cameras))


def _note_changes(searched: Lineup) -> None:
    now = _lineup(page.visitor().store().active("camera"))
    if changed := sorted({name for name, _ in searched ^ now}):
        names = ", ".join(f"“{name}”" for name in changed[:3])
        more = f" and {len(changed) - 3} more" if len(changed) > 3 else ""
        checks.offer_again(f"The cameras have changed since this photo was checked: {names}{more}.")
