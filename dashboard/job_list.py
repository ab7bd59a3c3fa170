"""Training jobs, live: progress, curves, the log, and what each one published."""

from contextlib import suppress

import streamlit as st

from sourceprint.errors import SourceprintError
from sourceprint.jobs import Job, Jobs
from sourceprint.report import figures
from sourceprint.report.wording import count, remarks
from sourceprint.store import Outcome

from . import page

_ENDED_SHOWN = 10


def current() -> None:
    """The jobs that are under way, and those that this visitor has seen end."""
    waiting = {job.id for job in page.visitor().jobs().all() if not job.ended}
    st.session_state["watched"] = waiting | st.session_state.get("watched", set())
    st.fragment(_watched, run_every=1 if waiting else None)(waiting)


def _watched(waiting: set[str]) -> None:
    jobs = page.visitor().jobs()
    watched = [job for job in jobs.all() if job.id in st.session_state["watched"]]
    if waiting and all(job.ended for job in watched):
        st.rerun()  # which stops the timer
    for job in watched:
        with st.container(border=True, key=f"job-{job.id}"):
            _job(jobs, job, in_full=job is watched[0] or not job.ended)


def earlier() -> None:
    jobs = page.visitor().jobs()
    ended = [job for job in jobs.all() if job.ended and job.id not in st.session_state["watched"]]
    if ended:
        page.section("Earlier jobs")
    for job in ended[:_ENDED_SHOWN]:
        with st.container(border=True, key=f"job-{job.id}"):
            _job(jobs, job, in_full=job is ended[0])


def _job(jobs: Jobs, job: Job, *, in_full: bool) -> None:
    with st.container(gap=None):
        page.draw("title", job.name, [job.state.capitalize()])
        page.draw("text", f"Started by {job.who}, {job.created:%Y-%m-%d %H:%M} UTC", "sp-small")
    if job.state == "queued":
        page.draw("text", "Waiting for its turn: jobs run one at a time.")
    elif job.state == "running":
        step = jobs.progress(job)
        page.draw("text", f"{step.stage}: {step.done} of {step.total}" if step else "Starting…")
        st.progress(min(1.0, step.done / max(1, step.total)) if step else 0.0)
    elif job.outcome:
        _outcome(job, job.outcome, in_full=in_full)
    elif job.error:
        page.error(f"{job.error} Nothing was published.")
    else:
        page.draw("text", "Nothing was published.")
    if in_full:
        _curves(jobs, job)
    if not job.ended:
        st.button("Cancel", key=f"cancel-{job.id}", on_click=jobs.cancel, args=(job,))
    log = st.expander("Log", key=f"log-{job.id}", on_change="rerun")
    if log.open:
        log.code(jobs.log(job) or "Nothing yet.", language=None, wrap_lines=True, height=260)


def _outcome(job: Job, outcome: Outcome, *, in_full: bool) -> None:
    page.draw("notice", outcome.summary, "caution" if outcome.objection else "match")
    store = page.visitor().store()
    if in_full:
        with suppress(SourceprintError):  # removed since
            card = store.card(store.named(outcome.name, outcome.method), outcome.version)
            page.draw(
                "sentences", [f"Made from {count(len(card.sources), 'file')}.", *remarks(card)]
            )
    with st.container(horizontal=True, gap="medium"):
        if job.subject == "camera":
            page.link("verify", "Verify a photo with it", camera=job.name, method=outcome.method)
        else:
            page.link("printer", "Check a code with it", printers=job.name)
        page.link("models", "See its versions", model=job.name, method=outcome.method)


def _curves(jobs: Jobs, job: Job) -> None:
    curves = [
        (stage, metric, points)
        for stage, metrics in jobs.curves(job).items()
        for metric, points in metrics.items()
    ]
    for column, curve in zip(st.columns(len(curves)) if curves else [], curves, strict=True):
        with column:
            key = f"curve-{job.id}-{curve[0]}-{curve[1]}"
            page.chart(figures.training_curve(*curve), key, height=220, alt="A training curve")
