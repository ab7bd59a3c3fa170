"""Who may enter the dashboard, and what they may do there.

`serve` hands the dashboard an `Access`. The dashboard turns it and `st.user` into a `Visitor`,
whose store, client and jobs enforce the role, so a page cannot leak a model by forgetting to.
"""

import hmac
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from sourceprint.core.errors import SourceprintError
from sourceprint.core.records import Record
from sourceprint.service.jobs import Jobs
from sourceprint.service.serving.client import Client
from sourceprint.store import Store

VARIABLE = "SOURCEPRINT_ACCESS"
SECRET_PARAMETER = "token"  # in the link that `serve` prints

Role = Literal[
    "signed_out",  # must sign in first
    "refused",  # signed in, and not on the list
    "guest",  # checks evidence against the shared models
    "operator",  # also sees the rest, and trains, changes and exports
]


@dataclass(frozen=True)
class Visitor:
    """`name` is an email address, or None where nobody signs in."""

    role: Role
    name: str | None = None

    @property
    def may_enter(self) -> bool:
        return self.role in ("guest", "operator")

    @property
    def is_operator(self) -> bool:
        return self.role == "operator"

    def store(self) -> Store:
        from sourceprint.service.serving.guests import GuestStore

        return GuestStore(self.name) if self._is_guest() else Store(who=self.name)

    def client(self) -> Client:
        from sourceprint.service.serving.guests import GuestClient

        return GuestClient() if self._is_guest() else Client()

    def jobs(self) -> Jobs:
        return Jobs(who=self.name, guest=self._is_guest())

    def _is_guest(self) -> bool:
        if not self.may_enter:
            raise SourceprintError("Sign in with an address that is on the list first.")
        return not self.is_operator


class Access(Record):
    """The rules of one running dashboard.

    Attributes:
        mode: `open` makes an operator of everyone who has `secret`. `sign_in` goes by the lists.
            `read_only` makes everyone a guest, who sees only the models marked as shared.
        allowed, operators: email addresses, or `*@example.org` for a whole domain. Operators may
            enter without being in `allowed`.
        assume_verified: accept an address that the provider marks neither way. Some providers let
            people type any address, and mark none.
    """

    mode: Literal["open", "sign_in", "read_only"] = "open"
    secret: str = ""
    allowed: tuple[str, ...] = ()
    operators: tuple[str, ...] = ()
    assume_verified: bool = False

    @classmethod
    def current(cls) -> Access:
        """The rules that `serve` gave this process."""
        if VARIABLE not in os.environ:
            raise SourceprintError("Start the dashboard with `sourceprint serve`.")
        return cls.model_validate_json(os.environ[VARIABLE])

    def environment(self) -> dict[str, str]:
        """The variables that make `current` return these rules."""
        return {VARIABLE: self.model_dump_json()}

    def opens_with(self, secret: str) -> bool:
        given = secret.strip().encode(errors="replace")
        return bool(self.secret) and hmac.compare_digest(given, self.secret.encode())

    def visitor(self, user: Mapping[str, object]) -> Visitor:
        """The role of `user`, which is `st.user`: `is_logged_in` and the provider's claims.

        The dashboard's gate has by then checked the secret, or that the sign-in still counts.
        """
        if self.mode != "sign_in":
            return Visitor("operator" if self.mode == "open" else "guest")
        if not user.get("is_logged_in"):
            return Visitor("signed_out")
        email = user.get("email")
        if not isinstance(email, str):
            return Visitor("refused")
        if str(user.get("email_verified", self.assume_verified)).lower() != "true":
            return Visitor("refused", email)
        if _listed(email, self.operators):
            return Visitor("operator", email)
        return Visitor("guest" if _listed(email, self.allowed) else "refused", email)


def _listed(email: str, patterns: tuple[str, ...]) -> bool:
    """Only ASCII letters are folded: the Kelvin sign must not pass for a K."""
    address = email.encode(errors="replace").lower()
    _, at, domain = address.rpartition(b"@")
    return any(each.strip().encode().lower() in (address, b"*" + at + domain) for each in patterns)
