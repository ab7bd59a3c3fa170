"""The paper's tables, and the pooled DET curve."""

import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import plotly.graph_objects as go
from scipy.special import ndtri

from sourceprint.camera.evaluation.scoring import Scores
from sourceprint.camera.evaluation.study import Pairing
from sourceprint.core.calibration import Calibration, Roc, Trial
from sourceprint.media.spreadsheets import Row

FPR = 0.002
AGAINST: dict[str, Callable[[Pairing], bool]] = {
    "all others": lambda pairing: True,
    "other models": lambda pairing: not pairing.twin,
    "twins": lambda pairing: pairing.twin,
}
MEASURES: dict[str, Callable[[Roc], float]] = {
    "AUC": lambda roc: roc.auc,
    f"TPR at {FPR:.1%} FPR": lambda roc: roc.tpr_at(FPR),
}
_TICKS = (0.001, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95)

Answered = tuple[Pairing, float | None]


def roc(answered: Iterable[Answered], against: str = "all others") -> Roc | None:
    """A trial that could not be run stays in, with the score 0 that NIST's table gives it."""
    return Calibration.of(
        Trial(photo=q.probe, kind="genuine" if q.genuine else "other", condition="", score=s or 0)
        for q, s in answered
        if q.genuine or (q.genuine is False and AGAINST[against](q))
    ).roc("")


def per_camera(pairings: Sequence[Pairing], scores: Scores, against: str) -> dict[str, Roc]:
    answered: dict[str, list[Answered]] = {}
    for pairing, score in zip(pairings, scores, strict=True):
        answered.setdefault(pairing.camera, []).append((pairing, score))
    return {camera: found for camera, each in answered.items() if (found := roc(each, against))}


def mean_and_spread(values: Sequence[float]) -> str:
    """As the paper writes them, with the sample's standard deviation."""
    spread = statistics.stdev(values) if len(values) > 1 else 0
    return f"{100 * statistics.fmean(values):.1f}±{spread:.1%}"


def tables(pairings: Sequence[Pairing], runs: Mapping[str, Scores]) -> tuple[list[Row], list[Row]]:
    """Each camera's figures, and their means. Each run is a column."""
    cameras: list[Row] = []
    means: list[Row] = []
    for against in AGAINST if any(each.twin for each in pairings) else ["all others"]:
        rocs = {run: per_camera(pairings, scores, against) for run, scores in runs.items()}
        if not (first := next(iter(rocs.values()))):
            continue
        for name, measure in MEASURES.items():
            values = {run: {c: measure(r) for c, r in each.items()} for run, each in rocs.items()}
            cameras += [
                {"Camera": camera, "Against": against, "Measure": name}
                | {"Genuine photos": each.genuine.photos, "Other photos": each.other.photos}
                | {run: values[run][camera] for run in runs}
                for camera, each in first.items()
            ]
            means.append(
                {"Against": against, "Measure": f"Mean {name}", "Cameras": len(first)}
                | {run: mean_and_spread(list(values[run].values())) for run in runs}
            )
    return cameras, means


def det_rows(pooled: Mapping[str, Roc]) -> list[Row]:
    return [
        {"Run": run, "Threshold": point.score}
        | {"Genuine flagged": point.fpr.value, "Others passed": 1 - point.tpr.value}
        for run, each in pooled.items()
        for point in each.curve()
    ]


def det_page(pooled: Mapping[str, Roc]) -> bytes:
    """The curves on normal-deviate axes, as a page that opens offline."""
    ends = _TICKS[0] / 2, 0.99
    axis = {"tickvals": ndtri(_TICKS), "ticktext": [f"{100 * each:g}%" for each in _TICKS]}
    axis["range"] = ndtri(ends) + np.array([-0.05, 0.05])
    figure = go.Figure(layout={"template": "plotly_white", "width": 820, "height": 640})
    figure.update_layout(title="DET, all cameras pooled. A rate of 0 is drawn at the edge.")
    figure.update_xaxes(axis, title="Other cameras’ photos passed")
    figure.update_yaxes(axis, title="Genuine photos flagged")
    for run, each in pooled.items():
        rates = np.array([(1, 0), *((1 - at.tpr.value, at.fpr.value) for at in each.curve())])
        x, y = ndtri(rates.clip(*ends)).T
        figure.add_scatter(x=x, y=y, name=f"{run}: AUC {each.auc:.1%}", showlegend=True)
    figure.update_traces(mode="lines", hoverinfo="name")
    return str(figure.to_html(config={"displaylogo": False})).encode()
