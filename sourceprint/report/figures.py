"""The interactive figures: a heatmap over its picture, and ROCs."""

import html
from collections.abc import Iterable, Sequence

import plotly.graph_objects as go

from sourceprint.core.calibration import Lookup, Roc
from sourceprint.core.findings import Patch, Point
from sourceprint.report.cases import Exhibit, Preview, Sheet
from sourceprint.report.layout import RateAxis, corners, whole_curve
from sourceprint.report.methods import BLUE, GREY, INK, ORANGE, VIOLET, Look
from sourceprint.report.wording import exact, number, percent

_GRID = "#e6e9ee"
_FONT = {"color": INK, "family": "Source Sans, sans-serif", "size": 14}


def _picture(source: str, size: tuple[int, int], cover: str | None = None) -> go.Figure:
    width, height = size
    place = {"xref": "x", "yref": "y", "y": 0, "sizex": width, "sizey": height}
    image = place | {"layer": "below", "sizing": "stretch"}
    images = [image | {"source": source, "x": 0}]
    if cover:  # hung from the other corner, since Plotly draws one image for each position
        images.append(image | {"source": cover, "x": width, "xanchor": "right"})
    axis = {"visible": False, "constrain": "domain"}
    layout = {
        "template": "none",
        "images": images,
        "xaxis": axis | {"range": [0, width], "constraintoward": "left"},
        "yaxis": axis | {"range": [height, 0], "scaleanchor": "x"},
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "showlegend": False,
        "dragmode": False,  # so that a finger on the picture scrolls the page
        "hoverlabel": {"bgcolor": "white", "font": {"color": INK, "size": 14}},
    }
    return go.Figure(layout=layout)


def heatmap(exhibit: Exhibit, opacity: float) -> go.Figure:
    """Each patch in its band's colour over the picture, with foreign regions outlined.

    A grey copy covers the picture, so that a page can show either without a new figure.
    """
    preview, patches, look = exhibit.preview, exhibit.patches, exhibit.look
    figure = _picture(preview.source, preview.size, preview.grey if patches else None)
    if patches:
        figure.add_trace(_cells(patches, look, opacity))
    if unclear := [patch for patch in patches if look.bands[look.band(patch)].hatched]:
        stripes = {"shape": "/", "fgcolor": "white", "bgcolor": "rgba(0,0,0,0)", "solidity": 0.15}
        hatching = _shapes(map(corners, unclear), line={"width": 0}, opacity=opacity)
        figure.add_trace(hatching.update(fill="toself", fillpattern=stripes, name="unclear"))
    for region in exhibit.regions:
        _outline(figure, corners(region), "No fingerprint", ORANGE)
    for box, label, colour in exhibit.outlines:
        _outline(figure, corners(box), label, colour)
    return figure


def to_choose_from(preview: Preview) -> go.Figure:
    """A picture on which a box can be dragged. Plotly selects only where there is a marker."""
    figure = _picture(preview.source, preview.size).update_layout(dragmode="select")
    return figure.add_scatter(x=[0], y=[0], mode="markers", opacity=0, hoverinfo="none")


def page(sheet: Sheet, chosen: int | None) -> go.Figure:
    """A scanned page with every code outlined and numbered, the `chosen` one in violet."""
    figure = _picture(sheet.preview.source, sheet.preview.size)
    for code, points in sheet.outlines.items():
        _outline(figure, points, str(code), VIOLET if code == chosen else GREY)
    return figure


def _outline(figure: go.Figure, points: Sequence[Point], label: str, colour: str) -> None:
    """Draw a labelled shape that stands out on any picture. `label` is never a user's text."""
    figure.add_trace(_shapes([points], line={"color": "white", "width": 6}))
    figure.add_trace(_shapes([points], line={"color": colour, "width": 3}, name="outline"))
    x, y = min(points, key=sum)
    figure.add_annotation(
        x=x,
        y=y,
        text=label,
        showarrow=False,
        xanchor="left",
        yanchor="top",
        bgcolor="white",
        bordercolor=colour,
        font=_FONT,
    )


def _shapes(shapes: Iterable[Sequence[Point]], **style: object) -> go.Scatter:
    path = [point for shape in shapes for point in (*shape, shape[0], (None, None))]
    xs, ys = zip(*path, strict=True)
    return go.Scatter(x=xs, y=ys, mode="lines", hoverinfo="skip", **style)


def _cells(patches: Sequence[Patch], look: Look, opacity: float) -> go.Heatmap:
    """A grid on the patches' own edges, so that they need not be of one size."""
    xs = sorted({edge for patch in patches for edge in (patch.x, patch.x + patch.width)})
    ys = sorted({edge for patch in patches for edge in (patch.y, patch.y + patch.height)})
    bands: list[list[int | None]] = [[None] * (len(xs) - 1) for _ in ys[1:]]
    notes = [[""] * (len(xs) - 1) for _ in ys[1:]]
    for patch in patches:
        for row in range(ys.index(patch.y), ys.index(patch.y + patch.height)):
            for column in range(xs.index(patch.x), xs.index(patch.x + patch.width)):
                bands[row][column], notes[row][column] = look.band(patch), _note(patch, look)
    last = len(look.bands) - 1
    return go.Heatmap(
        x=xs,
        y=ys,
        z=bands,
        text=notes,
        zmin=0,
        zmax=last,
        colorscale=[(index / last, band.colour) for index, band in enumerate(look.bands)],
        showscale=False,
        opacity=opacity,
        xgap=1,
        ygap=1,
        hoverongaps=False,
        hovertemplate="%{text}<extra></extra>",
    )


def _note(patch: Patch, look: Look) -> str:
    reading = html.escape(look.bands[look.band(patch)].label, quote=False)  # may name a printer
    note = f"<b>{reading}</b><br>{look.score.capitalize()}: {number(patch.score)}"
    if patch.expected is None:
        return note
    return f"{note}<br>Expected if genuine: {number(patch.expected)}"


def roc_curve(roc: Roc, look: Look, axis: RateAxis) -> go.Figure:
    """Each point carries its score, for a click to look up."""
    points = whole_curve(roc)
    curve = go.Scatter(
        x=[axis.position(point.fpr.value) for point in points],
        y=[point.tpr.value for point in points],
        customdata=[[point.score] for point in points],
        text=[_rates(point) for point in points],
        hovertemplate="%{text}<extra></extra>",
        mode="lines+markers",  # a bare line takes no clicks
        line={"color": BLUE, "width": 2.5},
        marker={"size": 4},
        unselected={"marker": {"opacity": 1}},
        showlegend=False,
    )
    return go.Figure(curve, _roc_layout(look, axis))


def training_curve(stage: str, metric: str, points: Sequence[tuple[int, float]]) -> go.Figure:
    steps, values = zip(*points, strict=True)
    axis = {"gridcolor": _GRID, "zeroline": False, "fixedrange": True, "automargin": True}
    layout = {
        "template": "none",
        "xaxis": axis | {"title": stage},
        "yaxis": axis | {"title": metric.replace("_", " ").capitalize()},
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "font": _FONT,
    }
    return go.Figure(go.Scatter(x=steps, y=values, line={"color": BLUE}), layout)


def mark(figure: go.Figure, point: Lookup, axis: RateAxis, name: str, symbol: str) -> None:
    """Mark a point of an ROC."""
    figure.add_scatter(
        name=name,
        x=[axis.position(point.fpr.value)],
        y=[point.tpr.value],
        mode="markers",
        marker={"symbol": symbol, "size": 14, "color": INK},
        unselected={"marker": {"opacity": 1}},
        hoverinfo="skip",
        showlegend=True,
    )


def shade_intervals(figure: go.Figure, point: Lookup, axis: RateAxis) -> None:
    figure.add_shape(
        name="95% intervals",
        x0=axis.position(point.fpr.low),
        x1=axis.position(point.fpr.high),
        y0=point.tpr.low,
        y1=point.tpr.high,
        type="rect",
        layer="below",
        fillcolor="rgba(139,147,158,0.25)",
        opacity=1,
        line={"width": 0},
        showlegend=True,
    )


def _rates(point: Lookup) -> str:
    rates = f"TPR {percent(point.tpr.value)}, FPR {percent(point.fpr.value)}"
    return f"Score {exact(point.score)}<br>{rates}"


def _roc_layout(look: Look, axis: RateAxis) -> dict[str, object]:
    def rate_axis(title: str, along: RateAxis) -> dict[str, object]:
        return {
            "title": {"text": title, "font": _FONT, "standoff": 12},
            "tickvals": [tick.position for tick in along.ticks],
            "ticktext": [tick.label for tick in along.ticks],
            "range": [-0.04, 1.04],
            "gridcolor": _GRID,
            "zeroline": False,
            "fixedrange": True,
            "automargin": True,
        }

    return {
        "template": "none",
        "xaxis": rate_axis(f"FPR: genuine {look.unit}s flagged", axis),
        "yaxis": rate_axis(f"TPR: other {look.subject}s’ {look.unit}s flagged", RateAxis()),
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "legend": {"x": 0.96, "y": 0.06, "xanchor": "right", "itemclick": False},
        "font": _FONT,
        "hovermode": "closest",
        "hoverdistance": -1,  # a click anywhere takes the nearest point of the curve
    }
