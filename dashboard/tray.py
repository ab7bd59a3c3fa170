"""A visitor's uploads, kept for as long as their tab.

Streamlit forgets what an upload box held as soon as a run does not draw it. A tray then goes on
holding those files, beside whatever is put in the new box.
"""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sourceprint.media import files


class Held(NamedTuple):
    """`clutter` says what it is, if it came in a folder and is plainly not a picture."""

    upload: UploadedFile
    clutter: str | None = None


class Tray:
    """`boxed` are the files in the box on screen, and `earlier` those from boxes before it."""

    def __init__(self) -> None:
        self.earlier: list[Held] = []
        self.boxed: list[Held] = []
        self._folder = False
        self._key = _new_key()

    @classmethod
    def named(cls, name: str) -> Tray:
        return _trays().setdefault(name, cls())

    @property
    def held(self) -> list[Held]:
        return [*self.earlier, *self.boxed]

    def box(self, label: str, *, many: bool = True, folder: bool = False) -> None:
        """Draw the upload box. Without `many`, a new file replaces the earlier ones."""
        if self._key not in st.session_state or folder != self._folder:
            self.earlier, self.boxed = self.held, []
            self._folder, self._key = folder, _new_key()
        st.file_uploader(
            label,
            accept_multiple_files="directory" if folder else many,
            key=self._key,
            on_change=self._take,  # first of all, since the run may never get as far as the box
            args=(self._key,),
        )

    def replace(self, held: Sequence[Held] = ()) -> None:
        """Hold these alone, and empty the box."""
        self._hold(list(held), [])
        self._key = _new_key()

    def drop_earlier(self) -> None:
        self._hold([], self.boxed)

    def _take(self, key: str) -> None:
        if key != self._key:
            return
        given = st.session_state[key]
        many = isinstance(given, list)
        uploads = [each for each in (given if many else [given]) if isinstance(each, UploadedFile)]
        if self._folder:
            uploads.sort(key=lambda each: each.name)  # browsers hand a folder over in no order
        boxed = [Held(each, files.clutter(each.name) if self._folder else None) for each in uploads]
        again = {(each.name, each.getvalue()) for each in uploads} if self.earlier else set()
        earlier = [e for e in self.earlier if (e.upload.name, e.upload.getvalue()) not in again]
        self._hold(earlier if many or not boxed else [], boxed)

    def _hold(self, earlier: list[Held], boxed: list[Held]) -> None:
        """Streamlit would keep the bytes of a file that no tray holds until the tab closes."""
        before = _ids()
        self.earlier, self.boxed = earlier, boxed
        if context := get_script_run_ctx():
            for file_id in before - _ids():
                context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def any_held() -> bool:
    return bool(_ids())


def _trays() -> dict[str, Tray]:
    trays: dict[str, Tray] = st.session_state.setdefault("trays", {})
    return trays


def _ids() -> set[str]:
    return {each.upload.file_id for tray in _trays().values() for each in tray.held}


def _new_key() -> str:
    """Random, so that after a restart no box goes on showing files that the server has lost."""
    return f"box-{secrets.token_hex(4)}"
