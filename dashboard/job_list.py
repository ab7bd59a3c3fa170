"""Training jobs, live: progress, curves, the log, and what each one published."""

import streamlit as st

from sourceprint.core.errors import SourceprintError
from sourceprint.core.models import Card
from sourceprint.report import figures
from sourceprint.report.methods import LOOKS
from sourceprint.report.wording import count, left_out, remarks
from sourceprint.service.jobs import Job, Jobs
from sourceprint.store import Publication

from . import page

_ENDED_SHOWN = 10
_UNUSED_SHOWN = 8


def current() -> None:
    """The jobs that are under way, and those that this visitor has seen end."""
    waiting = {job.id for job in page.visitor().jobs().all() if not job.ended}
    st.session_state["watched"] = waiting | st.session_state.get("watched", set())
    st.fragment(_watched, run_every=1 if waiting else None)(waiting)


def watch(job: Job) -> None:
    """Show a job that this visitor has just started, and bring it into view."""
    st.session_state["watched"].add(job.id)
    st.session_state["started"] = job.id


def _watched(waiting: set[str]) -> None:
    jobs = page.visitor().jobs()
    watched = [job for job in jobs.all() if job.id in st.session_state["watched"]]
    if any(job.ended and job.id in waiting for job in watched):
        st.rerun()  # what it published bears on the whole page, and the timer may now stop
    for job in watched:
        is_new = job.id == st.session_state.get("started")
        place = page.revealed(job.id) if is_new else st.container()
        with place, st.container(border=True, key=f"job-{job.id}"):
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
        started = f"started by {job.who}, {job.created:%Y-%m-%d %H:%M} UTC"
        page.draw("text", f"{LOOKS[job.method].title} · {started}", "sp-small")
    if job.state == "queued":
        page.draw("text", "Waiting for its turn: jobs run one at a time.")
    elif job.state == "running":
        step = jobs.progress(job)
        page.draw("text", f"{step.stage}: {step.done} of {step.total}" if step else "Starting…")
        st.progress(min(1.0, step.done / max(1, step.total)) if step else 0.0)
    elif job.outcome:
        _outcome(job, job.outcome)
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


def _outcome(job: Job, outcome: Publication) -> None:
    """What the job published, and where that version stands now."""
    store, version = page.visitor().store(), outcome.version
    entry = store.index().entry(outcome.name, outcome.method)
    published = f"Published “{outcome.name}” version {version}"
    if version not in entry.versions:
        page.draw("notice", f"{published}, which has since been removed.")
        return
    try:
        card = store.card(entry, version)
    except SourceprintError as error:
        page.error(str(error))
        return
    in_use = entry.active == version
    if entry.active == (outcome.predecessor if outcome.objection else version):
        said = outcome.summary
    elif in_use:
        said = f"{published}, which was held back and has since been activated."
    else:
        said = (
            f"{published}. {f'Version {entry.active}' if entry.active else 'None'} is now in use."
        )
    if unused := left_out(card):
        said += " Not all of the upload was used: see below."
    doubtful = unused or (outcome.objection and not in_use)
    page.draw("notice", said, "caution" if doubtful else "match" if in_use else "neutral")
    _remarks(card)
    with st.container(horizontal=True, gap="medium"):
        if in_use and job.subject == "camera":
            page.link("verify", "Verify a photo with it", camera=entry.name, method=entry.method)
        elif in_use:
            page.link("printer", "Check a code with it", printers=entry.name)
        label = "See its versions" if in_use else "See its versions, to activate this one"
        page.link("models", label, model=entry.name, method=entry.method)


def _remarks(card: Card) -> None:
    """What was left out comes first. What the model needs of another machine is no news here."""
    unused = left_out(card)
    rest = [each for each in remarks(card) if each not in unused and each != card.needs]
    page.draw("sentences", unused[:_UNUSED_SHOWN])
    if more := unused[_UNUSED_SHOWN:]:
        with st.expander(f"{len(more):,} more left out"):
            page.draw("sentences", more)
    page.draw("sentences", [f"Made from {count(len(card.sources), 'file')}.", *rest])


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
