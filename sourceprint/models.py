"""What every method's model has in common, and the table of methods."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from datetime import UTC, datetime
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple, Self

from numpy.typing import NDArray
from pydantic import Field

from sourceprint import __version__
from sourceprint.calibration import Calibration
from sourceprint.findings import Provenance
from sourceprint.records import Record

FORMAT_VERSION = 1

Arrays = Mapping[str, NDArray[Any]]
Subject = Literal["camera", "printer"]


class Method(NamedTuple):
    subject: Subject
    model_class: str  # imported on first use, so that one method never pays for another's imports


# A subject's default method comes first.
METHODS = {
    "fingerprint": Method("camera", "sourceprint.camera.model:Camera"),
    "psinet": Method("printer", "sourceprint.printer.model:PrinterSet"),
}


class Source(Record):
    """A file that a model was made from. The file itself is not kept."""

    name: str
    sha256: str


class Card(Record):
    """All that an archive says about its model.

    Attributes:
        version: given by the store when it publishes.
        note: who supplied the sources, in the user's words.
        remarks: what training found that a user should know, in plain sentences.
        details: the method's own record, which its model class validates.
    """

    format_version: int = FORMAT_VERSION
    name: str
    method: str
    version: int = 0
    created: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    software: str = __version__
    simulated: bool = False
    note: str = ""
    sources: tuple[Source, ...]
    remarks: tuple[str, ...] = ()
    calibration: Calibration
    details: dict[str, Any]

    def provenance(self, sha256: str) -> Provenance:
        return Provenance(
            sha256=sha256,
            model=self.name,
            method=self.method,
            version=self.version,
            simulated=self.simulated,
        )


class Model(ABC):
    """A card and its arrays. Each method's subclass adds the way to score a picture."""

    def __init__(self, card: Card, arrays: Arrays) -> None:
        self.card = card
        self.arrays = arrays

    @abstractmethod
    def objection_to(self, successor: Self) -> str | None:
        """Why `successor` should not replace this version unasked, in a sentence, if at all."""


def build(card: Card, arrays: Arrays) -> Model:
    """The model of the card's method."""
    model: Model = resolve_name(METHODS[card.method].model_class)(card, arrays)
    return model
