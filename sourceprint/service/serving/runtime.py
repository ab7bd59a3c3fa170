"""The home's `run` folder, where a running server leaves its ports and keys."""

import json
import shutil
from datetime import datetime
from pathlib import Path
from typing import Literal

import psutil
from pydantic import ValidationError

from sourceprint.core.errors import SourceprintError
from sourceprint.core.home import private_folder
from sourceprint.core.records import Record
from sourceprint.store import disk
from sourceprint.store.store import UNPACKED

Api = Literal["inference", "management"]


class ServerStoppedError(SourceprintError):
    """No server runs in this home."""


class ServerBusyError(SourceprintError):
    """The server runs but cannot answer now. Asking again later may work."""


class Server(Record):
    """A running `serve`. Its process's id and start time tell it from one that crashed.

    Attributes:
        link: what opens the dashboard in a browser, with its secret if it has one.
    """

    format_version: int = 1
    pid: int
    started: float
    dashboard: str | None
    inference: str
    management: str
    link: str | None = None


def start_time(process: psutil.Process) -> float:
    """Seconds after boot, which stay the same when the clock is set."""
    return process.create_time() - psutil.boot_time()


class Runtime:
    def __init__(self, home: Path | None = None) -> None:
        self.folder = private_folder("run", home)
        self.home = self.folder.parent
        self.server_file = self.folder / "server.json"
        self.key_file = self.folder / "key_file.json"  # TorchServe chooses this name
        self.link_page = self.folder / "open.html"
        self.sign_in_file = self.folder / "sign-in.toml"
        self.uploads = self.folder / "uploads"
        self.unpacked = self.home / UNPACKED

    def announce(self, server: Server) -> None:
        disk.save(server, self.server_file)

    def withdraw(self) -> None:
        """Delete the announcement, and the dashboard's secrets."""
        for path in (self.server_file, self.link_page, self.sign_in_file):
            path.unlink(missing_ok=True)

    def clear_uploads(self) -> None:
        """Delete what a client that was killed had handed over."""
        shutil.rmtree(self.uploads, ignore_errors=True)
        self.uploads.mkdir(mode=0o700, exist_ok=True)

    def server(self) -> Server:
        """The running server. A crashed one's ports may be anyone's by now, so get no evidence."""
        try:
            server = Server.model_validate_json(self.server_file.read_bytes())
            process = psutil.Process(server.pid)
            if process.status() != "zombie" and abs(start_time(process) - server.started) < 2:
                return server
        except FileNotFoundError, ValidationError, psutil.Error:
            pass
        raise ServerStoppedError("The server is not running: start it with `sourceprint serve`.")

    def key(self, name: Api | Literal["API"]) -> str:
        """Empty while TorchServe has yet to write the file, or is rewriting it."""
        return self._field(name, "key") or ""

    def expiry(self, api: Api) -> float:
        """When the key expires, as a `time.time()` value; 0 if that is not known."""
        text = self._field(api, "expiration time")
        return datetime.fromisoformat(text).timestamp() if text else 0

    def _field(self, name: str, field: str) -> str | None:
        try:
            return str(json.loads(self.key_file.read_bytes())[name][field])
        except FileNotFoundError, ValueError:
            return None
