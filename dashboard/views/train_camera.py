"""The form that enrolls a camera."""

import streamlit as st

from sourceprint.camera.vgg16.details import PATCH_COUNTS
from sourceprint.core.models import METHODS
from sourceprint.report.methods import LOOKS
from sourceprint.service.jobs import Job, mistakes

from .. import page
from ..form import Form


def show() -> None:
    form = Form("camera")
    name = form.name("Camera name", "Such as: Amira’s phone")
    photos = form.uploads("Reference photos or clips, or a zip of them", "references", videos=True)
    note = form.note()
    methods = [each for each, method in METHODS.items() if method.subject == "camera"]
    with form.more_options():
        method = st.selectbox(
            "Method", methods, format_func=lambda each: LOOKS[each].title, **form.field("method")
        )
        with st.container():
            recipe = _OPTIONS[method](form) if method in _OPTIONS else []
        others = form.uploads("Photos from other cameras, or a zip of them", "others")
        st.caption("With these, error rates are measured on real photos.")

    def queue() -> Job:
        mistakes.check_camera(photos, others, method)
        jobs = page.visitor().jobs()
        return jobs.enroll_camera(
            name, photos, others=others, note=note, method=method, recipe=recipe
        )

    form.submit("Enroll the camera", queue)


def _network_options(form: Form) -> list[str]:
    st.caption(
        "The network tells camera models apart better than it tells two cameras of one model "
        "apart. It needs eight references and eight photos from other cameras, all of ordinary "
        "scenes rather than blank walls, and the server downloads its weights (553 MB) the first "
        "time."
    )
    patches = st.radio(
        "Patches in each photo", PATCH_COUNTS, index=1, horizontal=True, **form.field("patches")
    )
    tuned = st.checkbox("Fine-tune the whole network (hours without a GPU)", **form.field("tuned"))
    return [f"--patches={patches}", *(["--fine-tune"] if tuned else [])]


_OPTIONS = {"vgg16": _network_options}
