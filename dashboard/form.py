"""What the two training forms share. Each keeps its fields and uploads until its job starts."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sourceprint.core import spelling
from sourceprint.core.errors import BadInputError, SourceprintError
from sourceprint.core.models import Subject
from sourceprint.demo import guard
from sourceprint.service.jobs import Job, Upload
from sourceprint.store import checked_name

from . import inputs, job_list, page
from .tray import Tray


@dataclass
class _Round:
    """One filling-in of a form. A second click can start a run while the first still queues."""

    id: str = field(default_factory=lambda: secrets.token_hex(4))
    trays: set[str] = field(default_factory=set)
    job: Job | None = None
    queueing: threading.Lock = field(default_factory=threading.Lock)


class Form:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._round: _Round = st.session_state.setdefault(f"form-{subject}", _Round())
        self._name = ""
        self._clear_if_started()

    def field(self, name: str) -> dict[str, Any]:
        """A widget's options. New keys after each start are what empties the form."""
        return {"key": self._key(name), "persist_state": "session"}

    def more_options(self) -> DeltaGenerator:
        return st.expander("More options", key=self._key("more"))

    def name(self, label: str, example: str) -> str:
        with st.container():  # so that a notice does not move, and reset, the fields below
            self._name = str(st.text_input(label, placeholder=example, **self.field("name")))
            if self._name.strip():
                self._comment_on_name()
        return self._name

    def note(self) -> str:
        label = "Who supplied these files, and how? Operators’ reports quote this."
        return str(st.text_input(label, **self.field("note")))

    def uploads(self, label: str, name: str, **options: bool) -> list[Upload]:
        self._round.trays.add(self._key(name))
        with st.container():
            picked = inputs.uploads(label, self._key(name), **options)
            inputs.show_left_out(picked)
        return [Upload(file.name, file.getvalue()) for file in picked.kept]

    def submit(self, label: str, queue: Callable[[], Job]) -> None:
        """A mistake that `queue` raises is shown, and leaves the form as it was filled in."""
        with page.after_uploads("submit"):
            pressed = st.button(label, type="primary", key=self._key("submit"))
        if not pressed:
            st.caption(
                "You can close this tab once it has started. Uploads are deleted when it ends."
            )
            return
        try:
            self._checked_name()
            with self._round.queueing:
                self._round.job = self._round.job or queue()
        except SourceprintError as error:
            with page.revealed(secrets.token_hex(4)):
                page.error(str(error))
        self._clear_if_started()

    def _clear_if_started(self) -> None:
        if job := self._round.job:
            for name in self._round.trays:
                Tray.named(name).replace()
            job_list.watch(job)
            del st.session_state[f"form-{self._subject}"]
            st.rerun()

    def _key(self, name: str) -> str:
        return f"{name}-{self._round.id}"

    def _checked_name(self) -> str:
        if not self._name.strip():
            raise BadInputError("Give it a name first.")
        guard.check_name(name := checked_name(self._name))
        return name

    def _comment_on_name(self) -> None:
        try:
            name = self._checked_name()
        except BadInputError as error:
            page.error(str(error))
            return
        entries = page.visitor().store().active(self._subject)
        if same := spelling.matching(name, (each.name for each in entries)):
            notice = (
                f"“{same[0]}” already exists, so this adds a version. A version that is worse, or "
                "is of another device, waits until you activate it on the Models page."
            )
            page.draw("notice", notice, "caution")
