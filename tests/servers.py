"""A real `sourceprint serve`, or `sourceprint demo`, for any test or benchmark.

with serving(home) as server:
    page.goto(server.link)
"""

import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil
from requests import Response
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from sourceprint.core import programs
from sourceprint.service.children import end_all
from sourceprint.service.serving.client import Client, direct_session
from sourceprint.service.serving.runtime import Api, Runtime
from sourceprint.store import Entry, Store

if TYPE_CHECKING:
    from sourceprint.camera.fingerprint.model import Camera


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def eventually[Value](check: Callable[[], Value | None], seconds: float = 60) -> Value:
    """Wait until `check()` is true, and return it."""
    give_up = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < give_up, "gave up waiting"
        time.sleep(0.05)
    return value


def sign_in_file(
    folder: Path,
    *,
    provider: str,
    port: int,
    allowed: Iterable[str] = (),
    operators: Iterable[str] = (),
    scheme: str = "http",
) -> Path:
    """The file for `--sign-in`, given the URL of a local OIDC provider and the dashboard's port."""
    path = Path(folder) / "sign-in.toml"
    path.write_text(
        f"""
        [auth]
        redirect_uri = "{scheme}://127.0.0.1:{port}/oauth2callback"
        cookie_secret = "{os.urandom(24).hex()}"
        client_id = "sourceprint"
        client_secret = "for-tests"
        server_metadata_url = "{provider}/.well-known/openid-configuration"
        [access]
        allowed = {list(allowed)}
        operators = {list(operators)}
        """
    )
    return path


@cache
def _enrolled(references: Path) -> Camera:
    from sourceprint.camera.enroll.enrollment import enroll

    return enroll("camera", [references], simulated=True)


def publish(home: Path, name: str, *references: Path) -> Entry:
    """Publish a version of `name` from each folder of references. The last one is active."""
    store = Store(home)
    for camera in map(_enrolled, references):
        store.publish(camera.card.model_copy(update={"name": name}), camera.arrays)
    return store.named(name)


class Running:
    """`url` is the dashboard's, `process` the command's, and `client` asks its TorchServe."""

    def __init__(self, home: Path, process: subprocess.Popen[bytes], port: int, log: Path) -> None:
        self.home = Path(home)
        self.process = process
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self._log = log

    @property
    def runtime(self) -> Runtime:
        return Runtime(self.home)

    @property
    def client(self) -> Client:
        return Client(self.home)

    @property
    def link(self) -> str:
        """What the command printed for a browser to open, with its secret."""
        return str(re.findall(r"is ready at (\S+)", self.output())[0])

    def output(self) -> str:
        return self._log.read_text()

    def descendants(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def call(
        self, api: Api, verb: str, path: str, timeout: float = 120, **options: Any
    ) -> Response:
        """A request to TorchServe's `inference` or `management` API, with the present key."""
        url = getattr(self.runtime.server(), api) + path

        def attempt() -> list[Response] | None:
            headers = {"Authorization": f"Bearer {self.runtime.key(api)}"}
            with direct_session() as session:
                reply = session.request(verb, url, headers=headers, timeout=timeout, **options)
            return None if "InvalidKeyException" in reply.text else [reply]

        return eventually(attempt)[0]

    def default_version(self, name: str) -> int | None:
        """The version that TorchServe has as the model's default, if any."""
        reply = self.call("management", "GET", f"/models/{name}")
        return int(reply.json()[0]["modelVersion"]) if reply.ok else None

    def lets_in(self, host: str | None = None, cookies: str = "") -> bool:
        """Whether the dashboard opens a session for a browser that calls it `host`."""
        host = host or f"127.0.0.1:{self.port}"
        headers = {"Origin": f"http://{host}", "Cookie": cookies}
        with socket.create_connection(("127.0.0.1", self.port)) as link:
            try:
                with connect(f"ws://{host}/_stcore/stream", sock=link, additional_headers=headers):
                    return True
            except InvalidStatus:
                return False

    def program(self, word: str) -> psutil.Process:
        """The descendant with `word` in its command line, such as "java"."""
        return next(each for each in self.descendants() if word in " ".join(each.cmdline()))


@contextmanager
def serving(
    home: Path,
    *options: object,
    command: str = "serve",
    port: int | None = None,
    variables: Mapping[str, str] | None = None,
    workers: int = 1,
    browser: bool = False,
) -> Iterator[Running]:
    """Start the command with `options`, wait until it is ready, and stop it afterwards."""
    port = port or free_port()
    if not browser:
        options = ("--no-browser", *options)
    if command == "serve":
        options = ("--workers", workers, *options)
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch) / "output.txt"
        with log.open("w") as output:
            process = subprocess.Popen(
                programs.command("sourceprint", command, "--port", str(port), *map(str, options)),
                env={**os.environ, "SOURCEPRINT_HOME": str(home), **(variables or {})},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        server = Running(home, process, port, log)
        try:
            eventually(lambda: "is ready at" in server.output() or process.poll() is not None, 300)
            assert process.poll() is None, server.output()
            yield server
        finally:
            process.terminate()
            try:
                process.wait(60)
            finally:
                process.kill()
                end_all(server.home.resolve())  # in case the test killed the supervisor
        assert "Traceback" not in server.output(), server.output()
