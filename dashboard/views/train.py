"""Enrolling a camera or training a printer set, as a job in the background."""

from functools import partial

import streamlit as st

from sourceprint.qr.sheet import PAPERS, make_sheets

from .. import downloads, job_list, page
from . import train_camera, train_printers

_CAMERA_TIPS = (
    "Bring ten photos or more. With under five, a camera can match and never be ruled out. Use "
    "the files straight from the camera, never copies from a messenger or an editor.",
    "To check videos, add a few clips filmed in the same mode, with the camera held still.",
    "Best are bright, smooth subjects: a cloudy sky or a plain wall, out of focus and not burnt "
    "out. Ordinary daylight photos work too.",
    "Shoot at full resolution and low ISO, with no digital zoom, filter, portrait or night mode.",
    "Move between shots. On a phone, shoot five or more with each lens that matters.",
    "Take them yourself, or watch them being taken: every later verdict rests on these photos.",
)
_PRINTER_TIPS = (
    "Print the sheets below on each printer, at actual size. Three pages a printer or more give "
    "honest error rates.",
    "Scan every page on the same scanner, at the same resolution: 300 dpi or more, in grey. "
    "Otherwise the model learns the scanner in place of the printer.",
    "Switch off the scanner’s sharpening and text enhancement.",
    "In a folder or zip, give each printer a folder of its own, named after it.",
    "Train again after a new cartridge or a service: printers drift.",
)


def show() -> None:
    page.heading("Train", "Teach Sourceprint a camera, or a set of printers.")
    with st.container():
        job_list.current()
    with page.after_uploads("subject"):
        subject = st.segmented_control(
            "What to train",
            ["Camera", "Printers"],
            default="Camera",
            required=True,
            key="subject",
            bind="query-params",
            persist_state="session",
            label_visibility="collapsed",
        )
    form, tips = st.columns([3, 2], gap="large")
    with tips, st.container(border=True):
        page.draw("title", "Shooting tips" if subject == "Camera" else "Printing and scanning tips")
        page.draw("sentences", _CAMERA_TIPS if subject == "Camera" else _PRINTER_TIPS)
        if subject == "Printers":
            _sheets()
    with form:
        (train_camera if subject == "Camera" else train_printers).show()
    job_list.earlier()


def _sheets() -> None:
    with st.container(horizontal=True):
        for paper in PAPERS:
            downloads.button(
                f"Sheets to print ({paper.capitalize()})",
                partial(_sheets_pdf, paper),
                f"training-sheets-{paper}.pdf",
                "application/pdf",
                on_click="ignore",
                icon=":material/download:",
            )


def _sheets_pdf(paper: str) -> bytes:
    return make_sheets(count=5, paper=paper, size=22)[0]
