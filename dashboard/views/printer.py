"""Which printer printed this QR code?"""

from functools import partial

import streamlit as st

from sourceprint.printer.details import Details
from sourceprint.report import custody

from .. import batch, checks, inputs, page


def show() -> None:
    page.heading("Check a QR code", "Which printer printed it, and was that the official one?")
    if not (sets := inputs.available("printer")):
        return
    page.recall("printers", "claimed")
    left, right = st.columns([2, 3], gap="large")
    claimed = None
    with left:
        if printers := inputs.model(sets, "printers", "Printer set"):
            names = Details.of(page.visitor().store().card(printers)).real_names
            claimed = page.choose(
                "Said to be printed by", names, "claimed", placeholder="No claim: name the printer"
            )
    with right:
        picked = inputs.uploads("Scans or PDFs", "scans")
    inputs.show_left_out(picked)
    if printers and picked.kept:
        question = ("printer", printers.name, claimed)
        ask = partial(checks.scan, printers, claimed)
        cases = checks.each(question, picked.kept, ask)
        command = custody.command("printer identify", cases, printers.name, claimed=claimed)
        batch.show(cases, [command], printers)
        return
    checks.forget()
    if picked.kept:
        page.empty("Now choose the printer set", "It holds the printers that can be named.")
    else:
        page.empty(
            "Upload a scan of the label, ticket or page",
            "Use the scanner and resolution that the set was trained with. Every code on every "
            "page is checked. Uploads are not kept.",
        )
