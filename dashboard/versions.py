"""Two versions of a model side by side: their ROCs on one condition, and their cards."""

from collections.abc import Sequence

import streamlit as st

from sourceprint.core.calibration import Roc
from sourceprint.core.models import Card
from sourceprint.printer.details import Details
from sourceprint.report import figures
from sourceprint.report.layout import RateAxis, ScoreAxis
from sourceprint.report.methods import LOOKS
from sourceprint.report.wording import count, remarks
from sourceprint.store import Entry

from . import page


def summary(card: Card) -> str:
    made = f"Made {card.created:%Y-%m-%d %H:%M} UTC from {count(len(card.sources), 'file')}."
    return f"{made} {card.note}"


def side_by_side(cards: Sequence[Card], entry: Entry) -> None:
    """`cards` come newest first. The version in use is shown beside the newest other one."""
    page.section("Versions side by side" if len(cards) > 1 else "Its card")
    shown = sorted(cards, key=lambda card: card.version != entry.active)[:2]
    conditions = dict.fromkeys(each for card in cards for each in card.calibration.conditions)
    label = "Trials" if entry.subject == "camera" else "Claimed printer"
    condition = st.selectbox(label, conditions, width=420)
    columns = st.columns(2, gap="large")
    if len(cards) > 2:
        by_version = {card.version: card for card in cards}
        for side, name in enumerate(("Left", "Right")):
            index = cards.index(shown[side])
            shown[side] = by_version[columns[side].selectbox(f"{name}: version", by_version, index)]
    rocs = [card.calibration.roc(condition) if condition else None for card in shown]
    for side, (card, roc) in enumerate(zip(shown, rocs, strict=True)):
        with columns[side]:
            if len(shown) > 1:
                tags = [card.version == entry.active and "In use", card.simulated and "Simulated"]
                page.draw("title", f"Version {card.version}", tags)
            if roc:
                _roc(card, roc, ScoreAxis(filter(None, rocs)), side)
            else:
                page.draw("notice", "This version has no trials of that kind.")
        with columns[side if len(shown) > 1 else 1]:
            _card(card)


def _roc(card: Card, roc: Roc, axis: ScoreAxis, side: int) -> None:
    look = LOOKS[card.method]
    figure = figures.roc_curve(roc, look, RateAxis())
    page.chart(figure, f"version-roc-{side}", height=300, alt="The ROC curve")
    page.draw("strip", roc, look, axis=axis)
    genuine = count(roc.genuine.photos, f"genuine {look.unit}")
    page.draw("text", f"Area under the curve: {roc.auc:.3f}, from {genuine}.")
    page.draw("trials", roc, look, card.simulated, probe=False)


def _card(card: Card) -> None:
    page.draw("model", card)
    if LOOKS[card.method].subject == "printer":
        page.draw("confusion", Details.of(card))
    page.draw("sentences", remarks(card))
    with st.expander("The files that it was made from"):
        page.draw("sources", card)
