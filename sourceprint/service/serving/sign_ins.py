"""The sign-ins that still count. A cookie alone proves only that there once was one."""

import hashlib
import json
import shutil
import time
from collections.abc import Mapping
from pathlib import Path

from sourceprint.core.home import private_folder

LIFE = 12 * 3600  # seconds, after which the provider is asked again

Claims = Mapping[str, object]


class SignIns:
    """An empty file for each, in a folder for each person, so that they outlast a restart.

    The provider's claims tell one sign-in from another, as they include its time and a nonce.
    """

    def __init__(self, home: Path | None = None) -> None:
        self._folder = private_folder("run", home) / "sign-ins"

    def begin(self, claims: Claims) -> None:
        for path in self._folder.glob("*/*"):
            if not _is_recent(path):
                path.unlink(missing_ok=True)
        self._path(claims).parent.mkdir(parents=True, exist_ok=True)
        self._path(claims).touch()

    def counts(self, claims: Claims) -> bool:
        return _is_recent(self._path(claims))

    def end(self, claims: Claims) -> None:
        """Sign this person out, in every tab and on every device."""
        if self.counts(claims):
            shutil.rmtree(self._path(claims).parent)

    def _path(self, claims: Claims) -> Path:
        return self._folder / _digest(claims.get("email")) / _digest(claims)


def _is_recent(path: Path) -> bool:
    try:
        return time.time() - path.stat().st_mtime < LIFE
    except FileNotFoundError:
        return False


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
