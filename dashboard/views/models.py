"""Every model and its versions, and the changes that an operator can make to them."""

import secrets
import threading
from collections.abc import Callable

import streamlit as st

from sourceprint.core.errors import DamagedArchiveError, SourceprintError
from sourceprint.core.models import Card
from sourceprint.report.methods import LOOKS
from sourceprint.store import Entry, Store

from .. import downloads, inputs, page, versions
from ..tray import Tray

_LOG_SHOWN = 200
_OVERTAKEN = "This model has changed since the page was drawn, so nothing was done: look again."
_changing = threading.Lock()  # so that no other tab comes between a check and its change


def show() -> None:
    visitor = page.visitor()
    store = visitor.store()
    page.heading("Models", "The cameras and printer sets that Sourceprint knows, by version.")
    # Each part has a container, so that one which comes or goes does not reset those below it.
    with st.container():
        if said := st.session_state.pop("said", None):
            occasion, *notice = said
            with page.revealed(occasion):
                page.draw("notice", *notice)
    with st.container():
        _models(store)
    if visitor.is_operator:
        page.section("Import and history")
        _import(store)
        _log(store)


def _models(store: Store) -> None:
    if entries := store.entries():
        left, _ = st.columns([2, 3], gap="large")
        with left:
            entry = inputs.model(entries, "model", "Model")
        if entry:
            _model(store, entry)
        else:
            page.draw("table", [_summary(store, each) for each in entries])
    elif store.guest:
        page.empty("No model has been shared", "Ask an operator to share one.")
    else:
        page.empty("There are no models yet", "Train one, or import one that was exported.")
        page.link("train", "Enroll a camera or train a printer set")


def _summary(store: Store, entry: Entry) -> dict[str, object]:
    return {
        "Name": entry.name + (" (simulated)" if inputs.is_simulated(store, entry) else ""),
        "Kind": "Camera" if entry.subject == "camera" else "Printer set",
        "Method": LOOKS[entry.method].title,
        "In use": f"Version {entry.active}" if entry.active else "None",
        "Versions": len(entry.versions),
        "Who can use it": "Everyone who may enter" if entry.shared else "Operators",
    }


def _change(action: Callable[[], object], done: str) -> None:
    """Make a change, and leave word of it for the top of the page."""
    try:
        with _changing:
            action()
        _say(done, "match")
    except SourceprintError as error:
        _say(str(error), "error")


def _say(sentence: str, tone: str) -> None:
    st.session_state["said"] = (secrets.token_hex(4), sentence, tone)


def _roll_back(store: Store, seen: Entry) -> None:
    """Go to the version that the button named, even if another tab has been quicker."""
    now = store.named(seen.name, seen.method)
    if now.active == seen.previous:
        return
    if (now.active, now.previous) != (seen.active, seen.previous):
        raise SourceprintError(_OVERTAKEN)
    store.roll_back(now)


def _remove(store: Store, seen: Entry, version: int | None) -> None:
    if version is None and store.named(seen.name, seen.method).versions != seen.versions:
        raise SourceprintError(_OVERTAKEN)
    store.remove(seen, version)


def _button(label: str, action: Callable[[], object], done: str, key: str) -> None:
    st.button(label, key=key, on_click=_change, args=(action, done))


def _model(store: Store, entry: Entry) -> None:
    simulated = inputs.is_simulated(store, entry)
    page.draw("title", entry.name, [simulated and "Simulated", entry.shared and "Shared"])
    if not store.guest:
        _model_actions(store, entry)
    cards: list[Card] = []
    for version in reversed(entry.versions):
        with st.container(border=True, key=f"version-{version}", gap="xsmall"):
            if card := _version(store, entry, version):
                cards.append(card)
    if cards:
        versions.side_by_side(cards, entry)


def _model_actions(store: Store, entry: Entry) -> None:
    key = entry.served_name
    with st.container(horizontal=True):
        if previous := entry.previous:
            done = f"Rolled back: version {previous} is in use."
            label = f"Roll back to version {previous}"
            _button(label, lambda: _roll_back(store, entry), done, f"back-{key}-{previous}")
        if entry.shared:
            done = "Only operators can now see and use it."
            _button("Stop sharing", lambda: store.share(entry, False), done, f"unshare-{key}")
        else:
            done = "Everyone who may enter can now see it and check evidence against it."
            _button("Share with guests", lambda: store.share(entry), done, f"share-{key}")
        if st.button("Remove all versions…", key=f"remove-{key}"):
            _confirm_removal(store, entry, None)
    if entry.subject == "camera":
        st.caption("A fingerprint can unmask a source: share or export it only with that in mind.")


def _version(store: Store, entry: Entry, version: int) -> Card | None:
    in_use = version == entry.active
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        page.draw("title", f"Version {version}", [in_use and "In use"])
    card = None
    try:
        card = store.card(entry, version)
        page.draw("text", versions.summary(card), "sp-small")
    except DamagedArchiveError as error:
        page.error(str(error))
    if not store.guest:
        with row:
            _version_actions(store, entry, version, whole=card is not None)
    return card


def _version_actions(store: Store, entry: Entry, version: int, *, whole: bool) -> None:
    archive = entry.file_name(version)
    if whole and version != entry.active:
        done = f"Version {version} is in use."
        _button("Activate", lambda: store.activate(entry, version), done, f"activate-{archive}")
    if whole:
        downloads.button(
            "Export",
            lambda: store.export(entry, version)[1],
            archive,
            "application/octet-stream",
            key=f"export-{archive}",
        )
    if version != entry.active and st.button("Remove…", key=f"remove-{archive}"):
        _confirm_removal(store, entry, version)


@st.dialog("Remove for good?")
def _confirm_removal(store: Store, entry: Entry, version: int | None) -> None:
    what = f"{f'version {version}' if version else 'every version'} of “{entry.name}”"
    which = "" if version else f" ({', '.join(map(str, entry.versions))})"
    page.draw(
        "text",
        f"This deletes {what}{which}. It cannot be undone, and the files that it was made from "
        "were not kept. Export it first if you may need it again.",
    )
    with st.container(horizontal=True):
        if st.button("Remove", type="primary"):
            _change(lambda: _remove(store, entry, version), f"Removed {what}.")
            if version is None or entry.versions == (version,):
                st.query_params.clear()
            st.rerun()
        if st.button("Keep it"):
            st.rerun()


def _import(store: Store) -> None:
    with st.expander("Import a model"):
        upload = inputs.upload("An exported .mar file", "archive")
        st.caption("It is read as data: no code in it ever runs.")
        if upload:
            with page.after_uploads("import"):
                st.button("Import", type="primary", on_click=_take_in, args=(store,))


def _take_in(store: Store) -> None:
    """The tray is emptied first, so that a second click finds nothing to import."""
    tray = Tray.named("archive")
    held = tray.held
    tray.replace()
    for upload, _ in held:
        try:
            outcome = store.import_archive(upload.getvalue(), upload.name)
        except SourceprintError as error:
            _say(str(error), "error")
        else:
            _say(outcome.summary, "caution" if outcome.objection else "match")
            st.query_params.from_dict({"model": outcome.name, "method": outcome.method})


def _log(store: Store) -> None:
    if not (changes := store.changes()):
        return
    rows = [
        {"When (UTC)": f"{change.when:%Y-%m-%d %H:%M:%S}", "Who": change.who, "What": change.what}
        for change in changes[:_LOG_SHOWN]
    ]
    with st.expander("Changes, newest first"):
        page.draw("table", rows)
        if len(changes) > _LOG_SHOWN:
            st.caption(f"These are the last {_LOG_SHOWN} of {len(changes):,}.")
