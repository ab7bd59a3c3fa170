"""What `serve` is asked to do, and the refusals that keep it safe."""

import errno
import ipaddress
import secrets
import socket
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from sourceprint.core.errors import BadInputError
from sourceprint.core.home import home
from sourceprint.service.serving.access import Access

LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8501
_AUTH_KEYS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_MIN_COOKIE_SECRET = 32


@dataclass(frozen=True)
class SignIn:
    """A TOML file with Streamlit's `[auth]` table and Sourceprint's `[access]` table."""

    text: str = field(repr=False)  # without a byte-order mark, which Streamlit would not take
    access: Access
    url: str  # where visitors find the dashboard

    @classmethod
    def read(cls, file: Path) -> Self:
        try:
            text = file.read_text(encoding="utf-8-sig")
            tables = tomllib.loads(text)
        except OSError as error:
            raise BadInputError(f"{file} cannot be read: {error.strerror}.") from error
        except ValueError as error:
            raise BadInputError(f"{file} is not TOML in plain UTF-8: {error}.") from error
        auth, lists = _table(tables, "auth", file), _table(tables, "access", file)
        if missing := [key for key in _AUTH_KEYS if not isinstance(auth.get(key), str)]:
            raise BadInputError(f"The [auth] table of {file} lacks {', '.join(missing)}.")
        if len(auth["cookie_secret"]) < _MIN_COOKIE_SECRET:
            raise BadInputError(
                f"The cookie_secret in {file} needs {_MIN_COOKIE_SECRET} or more random "
                "characters, since whoever guesses it can sign in as anyone."
            )
        url = auth["redirect_uri"].removesuffix("/oauth2callback")
        if url == auth["redirect_uri"] or not urlsplit(url).hostname:
            raise BadInputError(
                f"The redirect_uri in {file} must be the dashboard's URL plus /oauth2callback."
            )
        return cls(text, _access(lists, file), url)


def _table(tables: dict[str, Any], name: str, file: Path) -> dict[str, Any]:
    if not isinstance(table := tables.get(name), dict):
        raise BadInputError(f"{file} has no [{name}] table.")
    return table


def _access(table: dict[str, Any], file: Path) -> Access:
    lists = dict(table)
    if not isinstance(assume_verified := lists.pop("assume_verified", False), bool):
        raise BadInputError(f"assume_verified in {file} must be true or false, without quotes.")
    for name, people in lists.items():
        if name not in ("allowed", "operators") or not isinstance(people, list):
            raise BadInputError(
                f"[access] in {file} takes the lists `allowed` and `operators`, "
                "and the switch `assume_verified`."
            )
        for person in people:
            user, _, domain = str(person).strip().rpartition("@")
            if not (user and domain) or "*" in domain or ("*" in user and user != "*"):
                raise BadInputError(
                    f"“{person}” in {file} is neither an email address nor like *@example.org."
                )
    if not any(lists.values()):
        raise BadInputError(f"[access] in {file} names nobody who may enter.")
    return Access(mode="sign_in", assume_verified=assume_verified, **lists)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Ports left as None are chosen from the free ones, the dashboard's from 8501 up.

    Attributes:
        address: the dashboard's. TorchServe always listens on loopback.
        read_only: everyone is a guest, who sees the shared models alone and changes nothing.
        published_on_loopback: a container's port is published on its host's loopback only.
        browser: open the dashboard there once all is ready, unless people must sign in.
        secret: what the dashboard asks for when it is neither read-only nor behind sign-in.
    """

    home: Path = field(default_factory=home)
    address: str = LOOPBACK
    port: int | None = None
    sign_in: SignIn | None = None
    read_only: bool = False
    published_on_loopback: bool = False
    dashboard: bool = True
    browser: bool = False
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)
    workers: int = 2
    inference_port: int | None = None
    management_port: int | None = None
    token_minutes: float = 60

    def __post_init__(self) -> None:
        if not (self.on_loopback or self.sign_in or self.read_only or self.published_on_loopback):
            raise BadInputError(
                f"Others can reach {self.address or 'every address'}, so the dashboard starts "
                "there only with --sign-in FILE, which names an OIDC provider and who may enter."
            )

    @property
    def on_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.address).is_loopback
        except ValueError:
            return self.address == "localhost"

    @property
    def access(self) -> Access:
        if self.sign_in:
            return self.sign_in.access
        return Access(mode="read_only") if self.read_only else Access(secret=self.secret)

    @property
    def hosts(self) -> list[str]:
        """The names that browsers may call the dashboard by, which stops DNS rebinding."""
        local = ["localhost", LOOPBACK, "::1", *([self.address] if self.on_loopback else [])]
        if self.sign_in:
            return [*local, str(urlsplit(self.sign_in.url).hostname)]
        return ["*"] if self.read_only and not self.on_loopback else local

    def dashboard_port(self) -> int:
        """The provider returns visitors to one URL, so with sign-in the port never moves."""
        if self.port or self.sign_in:
            return claim(self.port or _USUAL_PORT, self.address, "--port")
        ports = range(_USUAL_PORT, _USUAL_PORT + 100)
        port = next((each for each in ports if not _obstacle(each, self.address)), _USUAL_PORT)
        return claim(port, self.address, "--port")


def claim(port: int | None, address: str, option: str) -> int:
    """`port` if it is free, or for None any free one."""
    if port is None:
        with socket.create_server((address, 0)) as probe:
            return int(probe.getsockname()[1])
    if not (error := _obstacle(port, address)):
        return port
    if error.errno == errno.EADDRINUSE:
        raise BadInputError(f"Port {port} is already in use: choose another with {option}.")
    raise BadInputError(f"Nothing can listen on {address}, port {port}: {error.strerror}.")


def _obstacle(port: int, address: str) -> OSError | None:
    try:
        with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((address, port))
    except OSError as error:
        return error
    return None
