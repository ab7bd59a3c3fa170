"""The form that trains a set of printers."""

from collections.abc import Callable

import streamlit as st

from sourceprint.core import spelling
from sourceprint.core.errors import BadInputError
from sourceprint.report.wording import count
from sourceprint.service.jobs import Job, Upload, mistakes
from sourceprint.service.jobs.printers import Arrangement, Places, counted
from sourceprint.service.jobs.uploads import is_picture, listing

from .. import page
from ..form import Form

# The scans, and whether the outer folders are the printers. Asking may raise a mistake.
Scans = Callable[[], tuple[list[Upload], bool]]


def show() -> None:
    form = Form("printer")
    name = form.name("Name of the set", "Such as: Ticket office")
    ways = {"Printer by printer": _printer_by_printer, "A folder or zips": _in_folders}
    with page.after_uploads("way"):
        way = st.radio("Upload the scans", ways, horizontal=True, **form.field("way"))
    with st.container():
        read = ways[way](form)
    note, twins = form.note(), _twins(form)

    def queue() -> Job:
        scans, outer = read()
        mistakes.check_printers(counted(Arrangement(listing(scans)).chosen(outer=outer)), twins)
        return page.visitor().jobs().train_printer(name, scans, outer=outer, twins=twins, note=note)

    form.submit("Train the set", queue)


def _twins(form: Form) -> list[str]:
    with form.more_options():
        typed = st.text_area(
            "Twins: printers that are units of one model, a group on each line",
            placeholder="Front desk / Back office",
            **form.field("twins"),
        )
        st.caption("Training then says whether it can tell these units apart.")
    return [line for line in typed.splitlines() if line.strip()]


def _printer_by_printer(form: Form) -> Scans:
    with page.after_uploads("count"):
        printers = st.number_input("Printers", 1, 50, 2, width=160, **form.field("count"))
    given = []
    for number in range(1, printers + 1):
        left, right = st.columns([1, 2])
        name = left.text_input(f"Name of printer {number}", **form.field(f"printer-{number}"))
        with right:
            scans = form.uploads(f"Scans of printer {number}", f"scans-{number}", folders=False)
        given.append((name.strip().replace("/", "-").replace("\\", "-"), scans))

    def read() -> tuple[list[Upload], bool]:
        if not all(name.strip(".") and scans for name, scans in given):
            raise BadInputError("Give every printer a name and its scans.")
        if len({spelling.folded(name) for name, _ in given}) < len(given):
            raise BadInputError("Two printers have the same name.")
        return [Upload(f"{name}/{s.name}", s.data) for name, scans in given for s in scans], True

    return read


def _in_folders(form: Form) -> Scans:
    scans = form.uploads("A zip or folder with a folder for each printer", "sheets")
    outer = False
    try:
        found = Arrangement(listing(scans))
    except BadInputError as error:
        page.error(str(error))
    else:
        if found.inner:
            readings = ["The folders inside the zips or folders", "The zips or folders themselves"]
            outer = st.radio("The printers are", readings, **form.field("outer")) == readings[1]
        if scans:
            _show_found(found.chosen(outer=outer))
    return lambda: (scans, outer)


def _show_found(places: Places) -> None:
    printers = counted(places)
    page.draw("title", f"Found {count(len(printers), 'printer')}")
    lines = [f"{name}: {count(files, 'file')}" for name, files in printers.items()]
    if loose := sum(map(is_picture, places.values())) - sum(printers.values()):
        lines.append(f"In no printer’s folder, and so left out: {count(loose, 'file')}")
    page.draw("sentences", lines)
