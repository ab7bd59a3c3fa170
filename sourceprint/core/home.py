"""The home folder, which holds all state."""

import os
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path


def home() -> Path:
    """`SOURCEPRINT_HOME`, or else the user's data directory."""
    named = os.environ.get("SOURCEPRINT_HOME")
    return Path(named).expanduser().resolve() if named else user_data_path("sourceprint")


def private_folder(
    name: Literal["model_store", "weights", "jobs", "run"], root: Path | None = None
) -> Path:
    """A folder of the home, made if need be, that only its owner can enter.

    One that cannot be written is left as it is: nothing new will go into it.
    """
    folder = (root or home()) / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077 and os.access(folder, os.W_OK):
        folder.chmod(0o700)
    return folder
