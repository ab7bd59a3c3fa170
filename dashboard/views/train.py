"""Enrolling a camera or training a printer set, as a job in the background."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sourceprint.errors import BadInputError, SourceprintError
from sourceprint.jobs import Job, Upload
from sourceprint.models import METHODS, Subject
from sourceprint.qr.sheet import PAPERS, make_sheets
from sourceprint.report.methods import LOOKS
from sourceprint.vgg.details import PATCH_COUNTS

from .. import inputs, job_list, page

_CAMERA_TIPS = (
    "Bring ten photos or more; five is the least. Use the files straight from the camera, never "
    "copies from a messenger or an editor.",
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
    subject = st.segmented_control(
        "What to train",
        ["Camera", "Printers"],
        default="Camera",
        required=True,
        key="subject",
        bind="query-params",
        label_visibility="collapsed",
    )
    form, tips = st.columns([3, 2], gap="large")
    # New keys after each start empty the form, which also frees its uploads.
    key = f"{subject}-{st.session_state.get('started', 0)}"
    with tips, st.container(border=True):
        page.draw("title", "Shooting tips" if subject == "Camera" else "Printing and scanning tips")
        page.draw("sentences", _CAMERA_TIPS if subject == "Camera" else _PRINTER_TIPS)
        if subject == "Printers":
            _sheets()
    with form:
        (_camera if subject == "Camera" else _printers)(key)
    job_list.earlier()


def _sheets() -> None:
    with st.container(horizontal=True):
        for paper in PAPERS:
            st.download_button(
                f"Sheets to print ({paper.capitalize()})",
                partial(_sheets_pdf, paper),
                f"training-sheets-{paper}.pdf",
                on_click="ignore",
                icon=":material/download:",
            )


def _sheets_pdf(paper: str) -> bytes:
    return make_sheets(count=5, paper=paper, size=22)[0]


def _camera(key: str) -> None:
    name = _name("Camera name", "Such as: Amira’s phone", "camera", key)
    picked = inputs.uploads("Reference photos, or a zip of them", f"references-{key}")
    inputs.show_left_out(picked)
    note = _note(key)
    methods = [each for each, method in METHODS.items() if method.subject == "camera"]
    with st.expander("More options"):
        method = st.selectbox("Method", methods, format_func=lambda each: LOOKS[each].title)
        recipe = _network_options() if method == "vgg16" else []
        others = inputs.uploads("Photos from other cameras, or a zip of them", f"others-{key}")
        st.caption("With these, error rates are measured on real photos.")
    inputs.show_left_out(others)
    jobs = page.visitor().jobs()
    _start(
        "Enroll the camera",
        lambda: jobs.enroll_camera(
            name,
            _read(picked.kept),
            others=_read(others.kept),
            note=note,
            method=method,
            recipe=recipe,
        ),
        name,
    )


def _network_options() -> list[str]:
    with st.container():
        st.caption(
            "The network tells camera models apart better than it tells two cameras of one model "
            "apart. It needs eight references and eight photos from other cameras, all of ordinary "
            "scenes rather than blank walls, and the server "
            "downloads its weights (553 MB) the first time."
        )
        patches = st.radio("Patches in each photo", PATCH_COUNTS, index=1, horizontal=True)
        tuned = st.checkbox("Fine-tune the whole network (hours without a GPU)")
    return [f"--patches={patches}", *(["--fine-tune"] if tuned else [])]


def _printers(key: str) -> None:
    name = _name("Name of the set", "Such as: Ticket office", "printer", key)
    ways = ["Printer by printer", "A folder or zips"]
    if st.radio("Upload the scans", ways, horizontal=True, key=f"way-{key}") == ways[0]:
        read = _printer_by_printer(key)
    else:
        picked = inputs.uploads("A zip or folder with a folder for each printer", f"sheets-{key}")
        inputs.show_left_out(picked)

        def read() -> list[Upload]:
            return _read(picked.kept)

    note, twins, jobs = _note(key), _twins(key), page.visitor().jobs()
    _start("Train the set", lambda: jobs.train_printer(name, read(), twins=twins, note=note), name)


def _twins(key: str) -> list[str]:
    with st.expander("More options"):
        typed = st.text_area(
            "Twins: printers that are units of one model, a group on each line",
            placeholder="Front desk / Back office",
            key=f"twins-{key}",
        )
        st.caption("Training then says whether it can tell these units apart.")
    return [line for line in typed.splitlines() if line.strip()]


def _printer_by_printer(key: str) -> Callable[[], list[Upload]]:
    given = []
    for number in range(1, st.number_input("Printers", 2, 50, key=f"count-{key}", width=160) + 1):
        left, right = st.columns([1, 2])
        name = left.text_input(f"Name of printer {number}", key=f"printer-{number}-{key}")
        scans = right.file_uploader(
            f"Scans of printer {number}", accept_multiple_files=True, key=f"scans-{number}-{key}"
        )
        given.append((name.strip().replace("/", "-").replace("\\", "-"), scans))

    def read() -> list[Upload]:
        if not all(name.strip(".") and scans for name, scans in given):
            raise BadInputError("Give every printer a name and its scans.")
        if len({name.casefold() for name, _ in given}) < len(given):
            raise BadInputError("Two printers have the same name.")
        return [upload for name, scans in given for upload in _read(scans, f"{name}/")]

    return read


def _name(label: str, example: str, subject: Subject, key: str) -> str:
    with st.container():  # so that the notice does not move, and reset, the fields below
        name = st.text_input(label, placeholder=example, key=f"name-{key}")
        tidy = unicodedata.normalize("NFC", name.strip())
        if any(entry.name == tidy for entry in page.visitor().store().active(subject)):
            notice = (
                f"“{tidy}” already exists, so this adds a version. A version that is worse, or is "
                "of another device, waits until you activate it on the Models page."
            )
            page.draw("notice", notice, "caution")
    return name


def _note(key: str) -> str:
    label = "Who supplied these files, and how? Reports quote this."
    return st.text_input(label, key=f"note-{key}")


def _read(files: Iterable[UploadedFile], folder: str = "") -> list[Upload]:
    return [Upload(folder + file.name, file.getvalue()) for file in files]


def _start(label: str, queue: Callable[[], Job], name: str) -> None:
    if not st.button(label, type="primary"):
        st.caption("You can close this tab once it has started. Uploads are deleted when it ends.")
        return
    try:
        if not name.strip():
            raise BadInputError("Give it a name first.")
        job = queue()
    except SourceprintError as error:
        page.error(str(error))
        return
    st.session_state["started"] = st.session_state.get("started", 0) + 1
    st.session_state["watched"].add(job.id)
    st.rerun()
