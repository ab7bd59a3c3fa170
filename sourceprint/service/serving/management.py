"""TorchServe's management API."""

from typing import Any, NamedTuple

import requests

from sourceprint.core.errors import SourceprintError
from sourceprint.service.serving.client import direct_session
from sourceprint.service.serving.protocol import ENGINE
from sourceprint.service.serving.runtime import Api, Runtime


class UnreachableError(SourceprintError):
    """TorchServe is starting, or has died."""


class RefusedError(SourceprintError):
    def __init__(self, reply: requests.Response) -> None:
        super().__init__(f"TorchServe answered {reply.status_code}: {' '.join(reply.text.split())}")
        self.status = reply.status_code


class Registered(NamedTuple):
    """One version of a model. `url` is a file name in the store."""

    url: str
    workers: int
    ready: bool


class Management:
    def __init__(self, url: str, runtime: Runtime) -> None:
        self._url = url
        self._runtime = runtime
        self._session = direct_session()
        # It never changes, and a full disk may cost the file that holds it.
        self._api_key = ""

    def defaults(self) -> dict[str, str]:
        """The archive of each model's default version."""
        found: dict[str, str] = {}
        token: str | None = "0"
        while token:
            page = self._call("GET", "/models", limit=100, next_page_token=token)
            found |= {model["modelName"]: model["modelUrl"] for model in page["models"]}
            token = page.get("nextPageToken")
        return found

    def versions(self, name: str) -> dict[str, Registered]:
        try:
            described = self._call("GET", f"/models/{name}/all")
        except RefusedError as error:
            if error.status == 404:
                return {}
            raise
        return {
            each["modelVersion"]: Registered(
                url=each["modelUrl"],
                workers=each["minWorkers"],
                ready=any(worker["status"] == "READY" for worker in each["workers"]),
            )
            for each in described
        }

    def engine(self) -> Registered | None:
        return next(iter(self.versions(ENGINE).values()), None)

    def register(self, url: str, workers: int = 0) -> None:
        self._call("POST", "/models", url=url, initial_workers=workers, synchronous="false")

    def unregister(self, name: str, version: int | str) -> None:
        self._call("DELETE", f"/models/{name}/{version}")

    def set_default(self, name: str, version: int) -> None:
        self._call("PUT", f"/models/{name}/{version}/set-default")

    def scale(self, name: str, version: int | str, workers: int) -> None:
        """Return once the workers are ready."""
        self._call("PUT", f"/models/{name}/{version}", min_worker=workers, synchronous="true")

    def renew(self, api: Api) -> None:
        """Replace a key. The old one stops working at once."""
        self._call("GET", "/token", type=api)

    def _call(self, verb: str, path: str, **query: int | str) -> Any:
        self._api_key = self._runtime.key("API") or self._api_key
        key = self._api_key if path == "/token" else self._runtime.key("management")
        try:
            reply = self._session.request(
                verb,
                self._url + path,
                params=query,
                headers={"Authorization": f"Bearer {key}"},
                timeout=(5, 20 if verb == "GET" else 150),
            )
        except requests.RequestException as error:
            raise UnreachableError("TorchServe does not answer.") from error
        if reply.status_code == 400 and "InvalidKeyException" in reply.text:
            raise UnreachableError("TorchServe does not accept the key in its key file.")
        if not reply.ok:
            raise RefusedError(reply)
        return reply.json() if path.startswith("/models") else None
