"""Choosing a model, and uploading files."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sourceprint import files
from sourceprint.errors import DamagedArchiveError
from sourceprint.models import METHODS, Subject
from sourceprint.report.methods import LOOKS
from sourceprint.report.wording import count
from sourceprint.store import Entry, Store

from . import page

_NOUNS = {"camera": "camera", "printer": "printer set"}


class Picked(NamedTuple):
    """Uploads to try, and a folder's files that are plainly not pictures, each with what it is."""

    kept: list[UploadedFile]
    left_out: list[tuple[str, str]]


def is_simulated(store: Store, entry: Entry) -> bool:
    version = entry.active or entry.versions[-1]
    try:
        return _is_simulated(entry.file_name(version), store, entry, version)
    except DamagedArchiveError:
        return False  # using it reports the damage


@st.cache_data(show_spinner=False, max_entries=10_000)
def _is_simulated(archive: str, _store: Store, _entry: Entry, version: int) -> bool:
    """Kept by the archive's name, which is never reused."""
    return _store.card(_entry, version).simulated


def available(subject: Subject) -> list[Entry]:
    """The models in use. With none, says what to do about it."""
    visitor, noun = page.visitor(), _NOUNS[subject]
    if entries := visitor.store().active(subject):
        return entries
    if not visitor.is_operator:
        page.empty(f"No {noun} has been shared", "Ask an operator to share one on the Models page.")
    elif subject == "camera":
        advice = "Sourceprint first learns a camera’s fingerprint from about ten of its photos."
        page.empty("No camera is enrolled yet", advice)
        page.link("train", "Enroll a camera")
    else:
        advice = "Sourceprint first learns your printers from a few scanned sheets of each."
        page.empty("No printer set is trained yet", advice)
        page.link("train", "Train a printer set", subject="Printers")
    return []


def model(entries: Sequence[Entry], parameter: str, label: str) -> Entry | None:
    """One of `entries`. Nothing is chosen for the visitor unless there is no choice."""
    store = page.visitor().store()
    by_name: dict[str, dict[str, Entry]] = {}
    for entry in sorted(entries, key=lambda each: list(METHODS).index(each.method)):
        by_name.setdefault(entry.name, {})[entry.method] = entry

    def shown(name: str) -> str:
        simulated = any(is_simulated(store, entry) for entry in by_name[name].values())
        return f"{name} (simulated)" if simulated else name

    names = sorted(by_name, key=str.casefold)
    only = names[0] if len(names) == 1 else None
    name = page.choose(label, names, parameter, default=only, shown=shown, placeholder="Choose one")
    if name is None:
        return None
    methods = list(by_name[name])
    method: str | None = methods[0]
    if len(methods) > 1:
        method = page.choose("Method", methods, "method", default=method, shown=_title)
    return by_name[name][method] if method else None


def _title(method: str) -> str:
    return LOOKS[method].title


def uploads(label: str, key: str) -> Picked:
    """Files, or a whole folder. No ending is refused, since files are often misnamed."""
    with st.container(gap="xsmall"):
        box = st.container()
        folder = st.toggle("Upload a whole folder", key=f"{key}-whole")
    given = box.file_uploader(
        label, accept_multiple_files="directory" if folder else True, key=f"{key}-{folder}"
    )
    if not folder:
        return Picked(given, [])
    in_order = sorted(given, key=lambda file: file.name)  # browsers hand a folder over in none
    kinds = [(file, files.clutter(file.name)) for file in in_order]
    return Picked(
        [file for file, kind in kinds if not kind],
        [(file.name, kind) for file, kind in kinds if kind],
    )


def show_left_out(picked: Picked) -> None:
    if picked.left_out:
        title = f"Left out: {count(len(picked.left_out), 'file')}"
        with st.expander(title, expanded=len(picked.left_out) <= 5):
            page.draw("sentences", [f"{name}: {kind}." for name, kind in picked.left_out])
