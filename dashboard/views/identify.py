"""Which enrolled camera took this photo, if any?"""

from dataclasses import replace

import streamlit as st

from sourceprint.errors import BadInputError
from sourceprint.findings import Identification
from sourceprint.report import wording
from sourceprint.report.cases import Case, Preview

from .. import batch, checks, inputs, page, result


def show() -> None:
    page.heading("Identify a camera", "Which of the enrolled cameras took this photo, if any?")
    if not (cameras := inputs.available("camera")):
        return
    if not (upload := st.file_uploader("Photo", key="unknown")):
        checks.forget()
        searched = wording.count(sum(e.method == "fingerprint" for e in cameras), "fingerprint")
        page.empty("Upload a photo", f"It is checked against {searched}. Uploads are not kept.")
        return
    try:
        answer, shown = checks.once(upload.file_id, lambda: _ask(upload.name, upload.getvalue()))
    except BadInputError as error:
        page.error(str(error), upload.name)
        return
    if isinstance(shown, Case):
        result.show(shown, shown.exhibits[0])
    else:
        page.draw("verdict", wording.NOT_IDENTIFIED, answer.reasons[0], upload.name, preview=shown)
        page.draw("sentences", answer.reasons[1:])
    _candidates(answer)
    if isinstance(shown, Case):
        batch.downloads([shown])


def _ask(file: str, data: bytes) -> tuple[Identification, Case | Preview]:
    answer = page.visitor().client().identify(data)
    if answer.finding is None:
        return answer, checks.preview(data)
    case = checks.illustrated(file, data, answer.finding)
    return answer, replace(case, exhibits=[replace(case.exhibits[0], reasons=answer.reasons)])


def _candidates(answer: Identification) -> None:
    """In name order: a ranking would make a suspect of whichever camera came first."""
    page.section("Every enrolled camera")
    rows = [
        {
            "Camera": each.camera + (" (simulated)" if each.simulated else ""),
            "Version": each.version,
            "Verdict": each.verdict.capitalize() if each.threshold else "Not examined in full",
            "Score": each.score if each.threshold else None,
            "Needed for a match": each.threshold,
        }
        for each in sorted(answer.candidates, key=lambda each: each.camera.casefold())
    ]
    with st.container(height=400 if len(rows) > 10 else "content", border=False):
        page.draw("table", rows)
