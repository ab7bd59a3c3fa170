"""One exhibit: the verdict, then where the evidence lies, then how often such a score is wrong."""

from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st

from sourceprint.core.findings import Claim, Moment
from sourceprint.core.spelling import clock
from sourceprint.report import figures, plain, wording
from sourceprint.report.answers import Answer
from sourceprint.report.cases import Case, Exhibit, Preview
from sourceprint.report.layout import RateAxis
from sourceprint.report.methods import Look

from . import page

_OPACITY = 55
_TALLEST = 32  # rem
# The browser moves it alone: it sets a variable, which style.css applies to the figure.
_SLIDER = f"""
<div class="sp-opacity">
  <label for="sp-opacity">Heatmap opacity (0 shows the picture alone)</label>
  <input id="sp-opacity" type="range" min="0" max="100" step="5"><span aria-hidden="true"></span>
</div>
<script>
  for (const slider of document.querySelectorAll(".sp-opacity input")) {{
    const style = document.documentElement.style;
    slider.value = parseInt(style.getPropertyValue("--sp-opacity") || "{_OPACITY}");
    slider.oninput = () => {{
      slider.nextElementSibling.textContent = slider.value + "%";
      style.setProperty("--sp-opacity", slider.value + "%");
    }};
    slider.oninput();
  }}
</script>
"""


def show(case: Case, exhibit: Exhibit) -> None:
    source = exhibit.stamp
    about = (case.file, source, exhibit.number, exhibit.preview)
    page.draw("verdict", exhibit.heading, exhibit.reasons[0], *about)
    sheet = next((each for each in case.sheets if exhibit.number in each.outlines), None)
    left, *middle, right = st.columns([7, 5, 8] if sheet else [3, 2], gap="medium")
    if sheet:
        with middle[0]:
            page.section(f"Page {sheet.number}")
            figure = figures.page(sheet, exhibit.number)
            framed(figure, sheet.preview, "page", "The page, with each code outlined")
    with right:
        page.section("Why")
        if exhibit.claim:
            page.draw("scores", exhibit.claim, exhibit.expected)
        page.draw("sentences", plain.why(exhibit))
        if exhibit.placement:
            page.section("Edits and place on the sensor")
            page.draw("placement", exhibit.placement)
        if exhibit.probabilities:
            page.section("Among the known printers")
            page.draw("probabilities", exhibit)
    with left:
        page.section("Where the evidence lies")
        (_timeline if exhibit.timeline else _heatmap)(exhibit)
    page.section("How often the method has been wrong")
    page.draw("sentences", plain.errors([exhibit]))
    if not exhibit.timeline:
        _trials(exhibit)
    show_file(case, exhibit)


def _trials(exhibit: Exhibit) -> None:
    source = exhibit.stamp
    page.section("How the score compares")
    if (claim := exhibit.claim) and claim.roc:
        page.draw("trials", claim.roc, exhibit.look, source.simulated)
        page.draw("strip", claim.roc, exhibit.look, claim)
        _roc(claim, exhibit.look, f"{source.sha256}-{exhibit.number}-{claim.score}")
    else:
        page.draw("no_rate", exhibit.look)


def show_file(case: Case, exhibit: Exhibit | None = None) -> None:
    if case.inspection:
        page.section("What the file says of itself")
        page.draw("inspection", case)
    page.section("What was checked")
    page.draw("identity", case, exhibit)


def show_inspection(case: Case) -> None:
    assert case.inspection
    found = case.inspection
    first = found.reasons[0] if found.credentials.state == "none" else found.credentials.reasons[0]
    page.draw("verdict", wording.of_inspection(found), first, case.file, preview=case.preview)
    private = st.toggle("Show GPS position and serial numbers", key=f"private-{case.sha256}")
    page.draw("inspection", case, private)
    page.draw("identity", case)


def show_answer(answer: Answer) -> None:
    page.draw("verdict", answer.heading, answer.reasons[0], answer.about)
    page.draw("sentences", answer.reasons[1:])


@st.fragment
def _timeline(exhibit: Exhibit) -> None:
    """The heatmap of the whole clip, or of one stretch over its best frame."""
    bars, moments = st.container(), exhibit.timeline
    chosen = st.selectbox(
        "Show the heatmap of",
        [None, *range(len(moments))],
        format_func=lambda at: "The whole clip" if at is None else _span(moments[at]),
        key=f"moment-{exhibit.stamp.sha256}",
    )
    moment = None if chosen is None else moments[chosen]
    with bars:
        page.draw("timeline", exhibit, moment)
    if moment and exhibit.frame:
        caption = f"The frame at {clock(moment.frame)}, with the cells of its stretch."
        preview = exhibit.frame(moment.frame)
        exhibit = replace(exhibit, preview=preview, patches=moment.patches, caption=caption)
    _heatmap(exhibit)


def _span(moment: Moment) -> str:
    return f"{clock(moment.start)} to {clock(moment.end)}: {moment.reading}, {moment.score:z.1f}"


def framed(figure: go.Figure, preview: Preview, key: str, description: str) -> None:
    """A figure over a picture, which keeps the picture's shape at any width."""
    width, height = preview.size
    shape = f"aspect-ratio: {width} / {height}; max-width: {_TALLEST * width / height:.1f}rem"
    st.html(f"<style>.st-key-frame-{key} {{ {shape} }}</style>")
    with st.container(key=f"frame-{key}"):
        page.chart(figure, key, zoom=True, height="stretch", alt=description)


def _heatmap(exhibit: Exhibit) -> None:
    framed(figures.heatmap(exhibit, _OPACITY / 100), exhibit.preview, "heatmap", exhibit.caption)
    page.draw("legend", exhibit)
    if exhibit.patches:
        st.html(_SLIDER, unsafe_allow_javascript=True)


@st.fragment
def _roc(claim: Claim, look: Look, identity: str) -> None:
    """The curve and its lookup. The ROC came with the result, so neither asks the server."""
    assert claim.roc and claim.rates
    typed, curve = f"lookup-{identity}", f"roc-{identity}"

    def take_click() -> None:
        for point in st.session_state[curve].selection.points:
            st.session_state[typed] = point["customdata"][0]

    left, right = st.columns([3, 2], gap="medium")
    with right:
        own = wording.rounded(claim.score, claim)
        st.session_state.setdefault(typed, own)
        score = st.number_input(
            "Look up a score: type one, or click the curve",
            step=1.0 if look.subject == "camera" else 0.05,
            format="%g",
            key=typed,
        )
        point = claim.rates if score == own else claim.roc.lookup(score)
        page.draw("lookup", claim, look, None if score == own else score)
    with left:
        scale = st.segmented_control(
            "FPR axis",
            ["Linear", "Log"],
            default="Linear",
            required=True,
            key="axis",
            bind="query-params",
            label_visibility="collapsed",
        )
        axis = RateAxis.logarithmic(claim.roc) if scale == "Log" else RateAxis()
        figure = figures.roc_curve(claim.roc, look, axis)
        figures.mark(figure, claim.rates, axis, f"This {look.unit}", "diamond")
        if score != own:
            figures.mark(figure, point, axis, "Looked up", "circle-open")
        figures.shade_intervals(figure, point, axis)
        options = {"on_select": take_click, "selection_mode": "points", "alt": "The ROC curve"}
        page.chart(figure, curve, zoom=False, height=330, **options)
