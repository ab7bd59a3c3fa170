"""The guided demo: one example for each kind of answer, checked live."""

from dataclasses import replace

import streamlit as st
from filelock import Timeout

from sourceprint.core.errors import UnknownModelError
from sourceprint.core.models import Subject
from sourceprint.demo import tour
from sourceprint.demo.tour import STOPS, Stop
from sourceprint.media import files
from sourceprint.report import custody
from sourceprint.report.cases import Case
from sourceprint.service.jobs import Upload
from sourceprint.store import Entry

from .. import checks, hand_over, page, result
from . import group


def show() -> None:
    purpose = "Pick an example. The cameras and printers are simulated; each check runs live."
    page.heading("A guided demo", purpose)
    name = _choose()
    stop = STOPS[name]
    page.draw("text", stop.story, "sp-story")
    if name == "leak":
        leak = [Upload(each.name, each.read()) for each in files.in_zip(tour.evidence(stop))]
        group.show_sorted(*checks.once(name, lambda: group.ask(leak)))
        page.draw("text", tour.CREDIT, "sp-small")
        return
    if not (model := _model(stop)):
        return
    if name == "swap":
        _swap(model)
    case = checks.once((name, model.active), lambda: _ask(stop, model))
    for exhibit in case.exhibits:
        result.show(case, exhibit)
    words = "printer identify" if model.subject == "printer" else "camera verify"
    claimed = tour.OFFICIAL if model.subject == "printer" else None
    hand_over.offer([case], [custody.command(words, [case], model.name, claimed=claimed)])
    for note in case.notes:
        page.draw("text", note, "sp-small")


def _choose() -> str:
    def keep() -> None:
        st.query_params["example"] = st.session_state["example"]

    wanted = st.query_params.get("example", "")
    st.session_state["example"] = wanted if wanted in STOPS else next(iter(STOPS))
    chosen = st.pills(
        "Example",
        list(STOPS),
        format_func=lambda name: STOPS[name].title,
        required=True,
        key="example",
        on_change=keep,
        label_visibility="collapsed",
        wrap=True,
    )
    return str(chosen)


def _model(stop: Stop) -> Entry | None:
    subject: Subject = "printer" if stop.model == tour.PRINTERS else "camera"
    training = subject == "printer" and _training()
    try:
        return page.visitor().store().find(subject, stop.model, tour.MODELS[stop.model])
    except UnknownModelError:
        if training:
            advice = "That happens on the first start only. The result will appear here."
            page.empty("The demo’s printer set is still being trained", advice)
            _await_training()
        else:
            page.empty(f"“{stop.model}” is not in use", "Start the demo again to bring it back.")
        return None


def _training() -> bool:
    try:
        with tour.training_lock().acquire(timeout=0):
            return False
    except Timeout:
        return True


@st.fragment(run_every=2)
def _await_training() -> None:
    if not _training():
        st.rerun()


def _swap(model: Entry) -> None:
    visitor = page.visitor()
    other = next((each for each in reversed(model.versions) if each != model.active), None)
    if visitor.is_operator and other:

        def swap() -> None:
            visitor.store().activate(model, other)

        st.button(f"Swap to version {other}", type="primary", on_click=swap)
    else:
        st.button("Check again", on_click=checks.forget)
        st.caption(
            "When the presenter has swapped versions, check again to see the other one answer."
        )


def _ask(stop: Stop, model: Entry) -> Case:
    if model.subject == "printer":
        return checks.scan(model, tour.OFFICIAL, stop.file, tour.evidence(stop))
    return replace(checks.photo(model, stop.file, tour.evidence(stop)), notes=[tour.CREDIT])
