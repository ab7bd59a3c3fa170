"""Did one camera take both photos?"""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sourceprint.core.errors import BadInputError
from sourceprint.core.findings import Comparison
from sourceprint.report import wording
from sourceprint.report.cases import Preview
from sourceprint.screening.tasks import COMPARE

from .. import checks, inputs, page


def show() -> None:
    page.heading("Compare two photos", "Did one camera take both? Nothing has to be enrolled.")
    left, right = st.columns(2, gap="large")
    with left:
        first = inputs.upload("First photo", "first")
    with right:
        second = inputs.upload("Second photo", "second")
    if not (first and second):
        checks.forget()
        page.empty(
            "Upload two photos",
            "Bright, sharp camera originals work best. Two photos can show that one camera took "
            "both, and can never show that it did not. Uploads are not kept.",
        )
        return
    answer, previews = checks.once((first.file_id, second.file_id), lambda: _ask(first, second))
    both = f"{first.name} and {second.name}"
    page.draw("verdict", wording.of_comparison(answer), answer.reasons[0], both)
    *pictures, why = st.columns([3, 3, 4], gap="medium")
    shown = zip(pictures, previews, (first, second), answer.sha256, strict=True)
    for column, preview, upload, sha256 in shown:
        with column:
            page.draw("photo", preview)
            page.draw("facts", {"File": upload.name, "SHA-256": sha256})
    with why:
        if answer.verdict == "match":
            page.draw("scores", answer)
        page.draw("sentences", answer.reasons[1:])


def _ask(first: UploadedFile, second: UploadedFile) -> tuple[Comparison, list[Preview]]:
    previews = [_preview(first), _preview(second)]
    return checks.asked(COMPARE, first.getvalue(), second.getvalue()), previews


def _preview(upload: UploadedFile) -> Preview:
    try:
        return checks.preview(upload.getvalue())
    except BadInputError as error:
        raise BadInputError(f"{upload.name}: {error}") from error
