"""Did one camera take both photos?"""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sourceprint.core.errors import BadInputError
from sourceprint.core.findings import Comparison
from sourceprint.report import answers, custody
from sourceprint.report.cases import Case
from sourceprint.screening.tasks import COMPARE

from .. import checks, hand_over, inputs, page, result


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
    found, cases = checks.once((first.file_id, second.file_id), lambda: _ask(first, second))
    answer = answers.of_comparison(found, *cases)
    result.show_answer(answer)
    if found.verdict == "match":
        page.draw("scores", found)
    for column, case in zip(st.columns(2, gap="large"), cases, strict=True):
        with column:
            page.draw("photo", case.preview)
            result.show_file(case)
    hand_over.offer(cases, [custody.command("camera compare", cases)], answer)


def _ask(first: UploadedFile, second: UploadedFile) -> tuple[Comparison, list[Case]]:
    cases = [_case(first), _case(second)]
    return checks.asked(COMPARE, first.getvalue(), second.getvalue()), cases


def _case(upload: UploadedFile) -> Case:
    try:
        return checks.inspected(upload.name, upload.getvalue())
    except BadInputError as error:
        raise BadInputError(f"{upload.name}: {error}") from error
