"""Which of these photos did one camera take?"""

import hashlib
from collections.abc import Sequence

import streamlit as st

from sourceprint.core.errors import BadInputError, SourceprintError
from sourceprint.core.sets import Grouping, Member
from sourceprint.demo import guard
from sourceprint.report import answers, cases, custody
from sourceprint.report.cases import Case
from sourceprint.screening.tasks import GROUP
from sourceprint.service.jobs import Upload
from sourceprint.store import checked_name

from .. import checks, hand_over, inputs, job_list, page, result


def show() -> None:
    page.heading("Sort by camera", "Which photos did one camera take? Nothing has to be enrolled.")
    if page.visitor().is_operator:
        with st.container():
            job_list.current()
    picked = inputs.uploads("Photos", "unsorted")
    inputs.show_left_out(picked)
    if len(picked.kept) < 2:
        checks.forget()
        page.empty(
            "Upload the photos of a leak or a folder",
            "Camera originals link best. It takes about a second a photo. Uploads are not kept.",
        )
        return
    question = tuple(each.file_id for each in picked.kept)
    if st.session_state.get("sorting") != question:
        with page.after_uploads("sort"):
            label, asked = f"Sort {len(question):,} files", {"sorting": question}
            st.button(label, type="primary", on_click=st.session_state.update, args=(asked,))
        return
    uploads = [Upload(each.name, each.getvalue()) for each in picked.kept]
    show_sorted(*checks.once(question, lambda: ask(uploads)), uploads)


def ask(uploads: Sequence[Upload]) -> tuple[Grouping, list[Case]]:
    return checks.about_all(GROUP, uploads), [_case(each) for each in uploads]


def _case(upload: Upload) -> Case:
    try:
        return checks.pictured(*upload)
    except BadInputError as error:
        return cases.of_failure(upload.name, str(error), upload.data)


def show_sorted(grouping: Grouping, found: list[Case], uploads: Sequence[Upload] = ()) -> None:
    """With the `uploads`, an operator can enroll a group."""
    answer = answers.of_grouping(grouping, {each.sha256: each.preview for each in found})
    result.show_answer(answer)
    for (number, members), sheet in zip(grouping.groups.items(), answer.sheets, strict=True):
        with st.container(border=True):
            page.draw("contact_sheet", sheet)
            if number and uploads and not members[0].camera and page.visitor().is_operator:
                _offer_enrollment(number, members, uploads)
    hand_over.offer(found, [custody.command("camera group", found)], answer)


def _offer_enrollment(number: int, members: list[Member], uploads: Sequence[Upload]) -> None:
    form = st.form(f"enroll-{members[0].sha256}", border=False)
    with form, st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(f"A name for the camera of group {number}", width=320)
        pressed = st.form_submit_button(f"Enroll group {number}")
    if not pressed:
        return
    own = {each.sha256 for each in members}
    photos = [each for each in uploads if hashlib.sha256(each.data).hexdigest() in own]
    try:
        guard.check_name(checked_name(name))
        note = "Sorted into one group by their fingerprint. Whose camera it is was not verified."
        job_list.watch(page.visitor().jobs().enroll_camera(name, photos, note=note))
    except SourceprintError as error:
        page.error(str(error))
    else:
        st.rerun()
