"""A model's three names: the user's, TorchServe's, and its archive's."""

import hashlib
import re
import unicodedata

from sourceprint.core import spelling
from sourceprint.core.errors import BadInputError
from sourceprint.core.spelling import printable

MAX_NAME = 80


def is_name(name: str) -> bool:
    plain = all(spelling.is_text(each) and each not in "/\\" for each in name)
    return plain and len(name.strip()) <= MAX_NAME and bool(spelling.folded(name))


def checked_name(name: str) -> str:
    """A model's name in the form that the store keeps."""
    name = unicodedata.normalize("NFC", name.strip())
    if not is_name(name):
        raise BadInputError(
            f"A name needs 1 to {MAX_NAME} printable characters and no slash, "
            f"which rules out “{printable(name[: MAX_NAME + 1])}”."
        )
    return name


def served_name(name: str, method: str) -> str:
    """The model's name in TorchServe, which allows fewer characters than users type.

    A plain camera name stays as it is. TorchServe misroutes names that start with "token".
    """
    if not re.fullmatch(r"(?!token|sourceprint-)[A-Za-z0-9][A-Za-z0-9_-]*", name):
        slug = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")
        name = f"m.{slug}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return name if method == "fingerprint" else f"{name}.{method}"


def file_name(name: str, method: str, version: int) -> str:
    return f"{served_name(name, method)}-v{version}.mar"


def version_in(file: str, served: str) -> int | None:
    """The version that an archive's name gives, if it is named after this served name."""
    found = re.fullmatch(rf"{re.escape(served)}-v([0-9]+)\.mar", file)
    return int(found[1]) if found else None
