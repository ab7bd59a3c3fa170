"""What every method's model has in common, and the table of methods."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from numpy.typing import NDArray
from pydantic import Field

from sourceprint import __version__
from sourceprint.core.calibration import Calibration
from sourceprint.core.findings import Finding, Stamp
from sourceprint.core.records import Record

if TYPE_CHECKING:
    from sourceprint.media.pictures import Picture

FORMAT_VERSION = 2

Arrays = Mapping[str, NDArray[Any]]
Subject = Literal["camera", "printer"]


class Method(NamedTuple):
    """Its code is imported on first use, so that one method never pays for another's imports.

    Attributes:
        trainer: the function that makes a model from a name and files.
        verifier: for a camera method, the function behind `verify`.
        identifies: whether it can pick one camera out of many. Such a method is given the enrolled
            cameras when it trains, and decides where a camera has two.
        fewest: references, and photos from other cameras, that it can learn from.
    """

    subject: Subject
    model_class: str
    trainer: str = ""
    verifier: str = ""
    identifies: bool = False
    takes_video: bool = False
    fewest: tuple[int, int] = (0, 0)


# A subject's default method comes first.
METHODS = {
    "fingerprint": Method(
        "camera",
        "sourceprint.camera.fingerprint.model:Camera",
        "sourceprint.camera.enroll.enrollment:enroll",
        "sourceprint.camera.verification:verify",
        identifies=True,
        takes_video=True,
        fewest=(1, 0),
    ),
    "vgg16": Method(
        "camera",
        "sourceprint.camera.vgg16.model:NetworkCamera",
        "sourceprint.camera.vgg16.enrollment:enroll",
        "sourceprint.camera.vgg16.verification:verify",
        fewest=(8, 8),
    ),
    "psinet": Method(
        "printer", "sourceprint.printer.model:PrinterSet", "sourceprint.printer.training:train"
    ),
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
        needs: what the model needs besides its archive, in a sentence.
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
    needs: str = ""
    calibration: Calibration
    details: dict[str, Any]

    def stamp(self, sha256: str) -> Stamp:
        return Stamp(
            sha256=sha256,
            model=self.name,
            method=self.method,
            version=self.version,
            simulated=self.simulated,
        )


class Model(ABC):
    """A card and its arrays. Each method's subclass adds the way to score a picture.

    Attributes:
        neighbours: reads the active models of its method, in the store that it came from.
    """

    def __init__(self, card: Card, arrays: Arrays) -> None:
        self.card = card
        self.arrays = arrays
        self.neighbours: Callable[[], Sequence[Model]] = tuple

    def relatives(self) -> Sequence[Model]:
        """The neighbours that its answers depend on."""
        return ()

    def check_claim(self, claimed: str | None) -> None:
        """Refuse the name of a device that it should know, and does not."""
        return

    def conflict_with(self, other: Model) -> str | None:
        """Why it cannot be of the same device as `other`, of any method, if it can tell."""
        return None

    @abstractmethod
    def objection_to(self, successor: Self) -> str | None:
        """Why `successor` should not replace this version unasked, in a sentence, if at all."""


def build(card: Card, arrays: Arrays) -> Model:
    """The model of the card's method."""
    model: Model = resolve_name(METHODS[card.method].model_class)(card, arrays)
    return model


def verify(camera: Model, picture: Picture, **options: object) -> Finding:
    """The model's own method answers. `options` are `region`, `deadline` and `progress`."""
    finding: Finding = resolve_name(METHODS[camera.card.method].verifier)(
        camera, picture, **options
    )
    return finding
