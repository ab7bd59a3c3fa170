"""Choosing a model, and uploading files."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sourceprint.core.errors import DamagedArchiveError
from sourceprint.core.models import METHODS, Subject
from sourceprint.core.spelling import printable
from sourceprint.media import files
from sourceprint.report.methods import LOOKS
from sourceprint.report.wording import count
from sourceprint.store import Entry, Store

from . import page, quota
from .tray import Tray

_NOUNS = {"camera": "camera", "printer": "printer set"}
_NAMED = 3  # of the files from an earlier box


class Picked(NamedTuple):
    """Uploads to try, and a folder's files that are plainly not pictures, each with what it is."""

    kept: list[UploadedFile]
    left_out: list[tuple[str, str]]


def is_simulated(store: Store, entry: Entry) -> bool:
    version = entry.active or entry.versions[-1]
    try:
        return _is_simulated(store.digest(entry, version), store, entry, version)
    except DamagedArchiveError:
        return False  # using it reports the damage


@st.cache_data(show_spinner=False, max_entries=10_000)
def _is_simulated(digest: str, _store: Store, _entry: Entry, version: int) -> bool:
    """Kept by the archive's content, since a restore can bring its name back."""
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


def uploads(label: str, name: str, *, folders: bool = True, videos: bool = False) -> Picked:
    """Files, or a whole folder, for the tray of this name.

    No ending is refused, since files are often misnamed.
    """
    tray, folder = Tray.named(name), False
    with st.container(gap="xsmall"):
        box = st.container()
        if folders:
            with page.after_uploads(name):
                folder = st.toggle(
                    "Upload a whole folder", key=f"{name}-whole", persist_state="session"
                )
        with box:
            tray.box(label, folder=folder)
        _show_earlier(tray, name)
    wanted = (None, files.VIDEO) if videos else (None,)
    return Picked(
        [upload for upload, kind in tray.held if kind in wanted],
        [(upload.name, kind) for upload, kind in tray.held if kind and kind not in wanted],
    )


def upload(label: str, name: str) -> UploadedFile | None:
    """One file. Where another page has handed over several, the visitor says which."""
    tray = Tray.named(name)
    with st.container(gap="xsmall"):
        tray.box(label, many=False)
        _show_earlier(tray, name)
    held = {each.upload.file_id: each.upload for each in tray.held}
    if len(held) < 2:
        return next(iter(held.values()), None)
    chosen = st.selectbox(
        "Which one?",
        held,
        format_func=lambda each: printable(held[each].name),
        key=f"{name}-which",
        persist_state="session",
    )
    return held[chosen]


def _show_earlier(tray: Tray, name: str) -> None:
    if names := [each.upload.name for each in tray.earlier]:
        more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
        with st.container(horizontal=True, vertical_alignment="center"):
            page.draw("text", f"Uploaded earlier: {', '.join(names[:_NAMED])}{more}", "sp-earlier")
            label = "Remove it" if len(names) == 1 else "Remove them"
            st.button(label, key=f"{name}-drop", on_click=tray.drop_earlier)
    if page.is_for_strangers():
        st.caption(quota.SENTENCE)


def show_left_out(picked: Picked) -> None:
    if picked.left_out:
        title = f"Left out: {count(len(picked.left_out), 'file')}"
        with st.expander(title, expanded=len(picked.left_out) <= 5):
            page.draw("sentences", [f"{name}: {kind}." for name, kind in picked.left_out])
