"""One photo under both camera methods. The fingerprint decides."""

import streamlit as st

from sourceprint.report import figures
from sourceprint.report.cases import Case, Exhibit
from sourceprint.report.layout import RateAxis

from . import page, result

_OPACITY = 0.55


def show(case: Case, fingerprint: Exhibit, network: Exhibit) -> None:
    about = (case.file, fingerprint.stamp, None, fingerprint.preview)
    page.draw("verdict", fingerprint.heading, fingerprint.reasons[0], *about)
    page.section("Both methods side by side")
    page.draw(
        "text",
        "The fingerprint decides. The network knows a camera’s model better than the camera "
        "itself, so its answer never changes the verdict. The two scores are on different scales.",
    )
    sides = ((fingerprint, "Decides"), (network, "For comparison"))
    for column, (exhibit, role) in zip(st.columns(2, gap="large"), sides, strict=True):
        with column:
            _method(exhibit, role)
    result.show_file(case, fingerprint)


def _method(exhibit: Exhibit, role: str) -> None:
    source, look, claim = exhibit.stamp, exhibit.look, exhibit.claim
    page.draw("title", f"{look.title}, version {source.version}", [role])
    page.draw("text", f"{exhibit.heading.verdict}: {exhibit.heading.summary}.")
    heatmap = figures.heatmap(exhibit, _OPACITY)
    result.framed(heatmap, exhibit.preview, f"both-{source.method}", exhibit.caption)
    page.draw("legend", exhibit)
    if claim:
        page.draw("scores", claim, exhibit.expected)
    if claim and claim.roc and claim.rates:
        curve = figures.roc_curve(claim.roc, look, axis := RateAxis())
        figures.mark(curve, claim.rates, axis, "This photo", "diamond")
        page.chart(curve, f"both-roc-{source.method}", height=280, alt="The ROC curve")
        page.draw("trials", claim.roc, look, source.simulated)
        page.draw("lookup", claim, look)
    else:
        page.draw("no_rate", look)
    page.draw("sentences", exhibit.reasons)
