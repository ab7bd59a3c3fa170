"""Which enrolled camera took this photo, if any?"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from sourceprint.core.errors import BadInputError
from sourceprint.core.findings import Candidate, Identification
from sourceprint.core.models import METHODS
from sourceprint.report import wording
from sourceprint.report.cases import Case, Preview
from sourceprint.screening.tasks import IDENTIFY
from sourceprint.store import Entry

from .. import batch, checks, inputs, page, result
from ..tray import Tray

Lineup = frozenset[tuple[str, int | None]]  # each camera's name and version


class _Search(NamedTuple):
    answer: Identification
    shown: Case | Preview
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
    answer, shown = search.answer, search.shown
    if isinstance(shown, Case):
        result.show(shown, shown.exhibits[0])
    else:
        heading = wording.of_search(answer)
        page.draw("verdict", heading, answer.reasons[0], upload.name, preview=shown)
        page.draw("sentences", answer.reasons[1:])
    if answer.candidates:
        _candidates(answer)
    if isinstance(shown, Case):
        batch.hand_over([shown])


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
        return _Search(answer, checks.preview(data), _lineup(cameras))
    case = checks.illustrated(file, data, answer.finding)
    case = replace(case, exhibits=[replace(case.exhibits[0], reasons=answer.reasons)])
    return _Search(answer, case, _lineup(cameras))


def _note_changes(searched: Lineup) -> None:
    now = _lineup(page.visitor().store().active("camera"))
    if changed := sorted({name for name, _ in searched ^ now}):
        names = ", ".join(f"“{name}”" for name in changed[:3])
        more = f" and {len(changed) - 3} more" if len(changed) > 3 else ""
        checks.offer_again(f"The cameras have changed since this photo was checked: {names}{more}.")


def _candidates(answer: Identification) -> None:
    """In name order: a ranking would make a suspect of whichever camera came first."""
    page.section("The cameras searched")
    rows = [_row(each) for each in sorted(answer.candidates, key=lambda c: c.camera.casefold())]
    with st.container(height=400 if len(rows) > 10 else "content", border=False):
        page.draw("table", rows)


def _row(candidate: Candidate) -> dict[str, object]:
    """A camera that was only screened has no threshold, and one of its references no score."""
    screened = candidate.threshold is None and candidate.score is not None
    scored = candidate.threshold is not None and candidate.score is not None
    return {
        "Camera": candidate.camera + (" (simulated)" if candidate.simulated else ""),
        "Verdict": "Not examined in full" if screened else candidate.verdict.capitalize(),
        "Score": wording.rounded(candidate.score, candidate) if scored else None,
        "Needed for a match": wording.rounded(candidate.threshold, candidate) if scored else None,
        "Version": candidate.version,
    }
