"""Frozen results. Commands, handlers, pages and reports only render these.

Positions are pixels of the picture as a viewer shows it, after its orientation tag.
"""

import re
from typing import Literal, Self

from pydantic import computed_field

from sourceprint.core.calibration import Lookup, Roc, Verdict
from sourceprint.core.errors import BadInputError
from sourceprint.core.records import Record

Point = tuple[float, float]
Corners = tuple[Point, Point, Point, Point]
Reading = Literal["present", "absent", "unclear"]


def decimals(score: float | None, threshold: float | None, fewest: int = 1, most: int = 2) -> int:
    """How many to show: more than the fewest only if the score would pass for its threshold."""
    if score is None or threshold is None:
        return fewest
    return next((n for n in range(fewest, most) if round(score, n) != round(threshold, n)), most)


class Box(Record):
    x: int
    y: int
    width: int
    height: int

    @staticmethod
    def parse(text: str) -> Box:
        """From "X,Y,WIDTH,HEIGHT", as a user types it."""
        numbers = re.findall(r"[^\s,;x×]+", text)
        if len(numbers) != 4 or not all(re.fullmatch(r"[0-9]{1,6}", each) for each in numbers):
            raise BadInputError("A region is four whole numbers of pixels: X,Y,WIDTH,HEIGHT.")
        return Box(**dict(zip(Box.model_fields, map(int, numbers), strict=True)))


class Panel(Box):
    """One picture of a collage, story or screenshot. A panel alone never rules a camera out."""

    verdict: Literal["match", "inconclusive"]
    score: float


class Patch(Box):
    """One cell of a heatmap.

    Attributes:
        score: on the method's scale. For the fingerprint, a z-score.
        expected: what a genuine picture should score here, where that is known.
        reading: `present` where the device's trace shows; `absent` where it should show and does
            not; `unclear` where the picture is too dark, bright or busy to tell.
    """

    score: float
    expected: float | None = None
    reading: Reading


class Placement(Record):
    """Where on the sensor a matched probe came from.

    Attributes:
        description: the edits found, such as "cropped to 45%, then shrunk to 57%".
        sensor: `(width, height)` in pixels.
        box: the part of the sensor that the probe shows.
        scale: probe pixels per sensor pixel.
        orientation: the EXIF orientation that turns the sensor's picture into the one shown.
        turn: of `box` about its centre, in degrees clockwise.
    """

    description: str
    sensor: tuple[int, int]
    box: Box
    scale: float
    orientation: int
    turn: float = 0


class Moment(Record):
    """One stretch of a clip, in seconds.

    Attributes:
        frame: the time of its best frame.
        reading: as for a `Patch`.
    """

    start: float
    end: float
    frame: float
    score: float
    reading: Reading
    patches: tuple[Patch, ...]


class PageInfo(Record):
    """What is known of a page besides its pixels.

    Attributes:
        size: `(width, height)` in pixels.
        dpi: as the file states it. None for a photo, whose tag says nothing about the paper.
        scanner: the device that the file names, which may be a camera or, in a PDF, a program.
            It is users' text.
        born_digital: a PDF page that holds no scan, or a picture tagged as a screenshot.
    """

    number: int
    size: tuple[int, int]
    dpi: float | None = None
    scanner: str | None = None
    born_digital: bool = False


class Claim(Record):
    """The answer to "did this device make this picture?", with its error rates.

    Attributes:
        reasons: plain sentences. The first states the verdict, and can be quoted alone.
        score: higher means more like the claimed device.
        threshold: the score that a match had to exceed, if a match was possible.
        roc: the trials that fit this probe; None when no measured rate applies.
    """

    verdict: Verdict
    reasons: tuple[str, ...]
    score: float
    threshold: float | None
    roc: Roc | None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rates(self) -> Lookup | None:
        return self.roc.lookup(self.score) if self.roc else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def tpr(self) -> float | None:
        return rates.tpr.value if (rates := self.rates) else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def fpr(self) -> float | None:
        return rates.fpr.value if (rates := self.rates) else None


class Stamp(Record):
    """Which file was examined, and by which version of which model."""

    sha256: str
    model: str
    method: str
    version: int
    simulated: bool


LOW_COVERAGE = 0.6  # below this, a match is headed as one of part of the picture

Scope = Literal["device", "model"]

Basis = Literal[
    "fingerprint_found",  # match
    "fingerprint_absent",  # mismatch: an original, where a genuine one would have shown it
    "other_model",  # mismatch: an original with several signs of another camera
    "should_have_shown",  # an edited file, though an ordinary copy like it would show it
    "too_degraded",
    "borderline",  # too high for another camera's usual score, too low for a match
    "other_mode",  # a lens, zoom or resolution that the references do not cover
    "shared_pattern",  # it agrees, but another unit of the model might agree as well
    "shared_processing",  # it agrees with edited references, as a filter would make it
    "is_reference",
    "blank",
    "cut_short",
    # The VGG16 method's own:
    "told_from_twins",  # match
    "unlike_and_other_model",  # mismatch
    "like_the_references",
    "unlike_the_references",
    "not_an_original",
]

VERDICTS: dict[Basis, Verdict] = {
    "fingerprint_found": "match",
    "fingerprint_absent": "mismatch",
    "other_model": "mismatch",
    "told_from_twins": "match",
    "unlike_and_other_model": "mismatch",
}
# With these, the score and the patches would mislead; with the further ones, a rate would.
UNSCORED: frozenset[Basis] = frozenset(["is_reference", "other_mode", "cut_short", "blank"])
UNRATED = UNSCORED | {"shared_pattern", "shared_processing", "not_an_original"}


class Finding(Claim, Stamp):
    """Whether a camera took a photo.

    Attributes:
        basis: why the verdict is what it is, for programs. Most are `inconclusive`.
        expected_score: of a genuine photo in this state.
        scope: of a match. `model` when no second unit of the model has been told apart.
        coverage: the share of the frame that a match positively vouches for.
        size: the probe's `(width, height)`.
        foreign_regions: parts of a matched photo that lack the fingerprint and should have it.
        panels: where the match is of a picture within the picture, each of those.
        region: the only part that was checked, if the user chose one.
        timeline: of a clip, whose `coverage` is a share of its length and whose `expected_score`
            is 0, for unknown.
    """

    basis: Basis
    expected_score: float
    size: tuple[int, int]
    patches: tuple[Patch, ...]
    foreign_regions: tuple[Box, ...] = ()
    placement: Placement | None = None
    scope: Scope | None = None
    coverage: float = 0
    panels: tuple[Panel, ...] = ()
    region: Box | None = None
    timeline: tuple[Moment, ...] = ()

    @classmethod
    def blank(cls, source: Stamp, size: tuple[int, int], reasons: tuple[str, ...]) -> Self:
        """For a picture with nothing to measure."""
        return cls(
            **dict(source),
            verdict="inconclusive",
            basis="blank",
            reasons=reasons,
            score=0,
            expected_score=0,
            threshold=None,
            roc=None,
            size=size,
            patches=(),
        )


class Failure(Record):
    """Stands in a batch for the result of a file that could not be used."""

    error: str

    def __str__(self) -> str:
        return self.error


class Candidate(Record):
    """`score` is None for one of the camera's own references, where it would mislead."""

    camera: str
    version: int
    simulated: bool
    verdict: Verdict
    score: float | None
    threshold: float | None


class Identification(Record):
    """Which enrolled camera took a photo, if any. `finding` is that camera's, in full."""

    camera: str | None
    reasons: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    finding: Finding | None
    sha256: str


class Comparison(Record):
    """Whether one sensor took two photos. Two photos alone can never rule that out."""

    verdict: Literal["match", "inconclusive"]
    reasons: tuple[str, ...]
    score: float
    threshold: float | None
    same_exposure: bool
    shared_pattern: bool = False
    scope: Scope | None = None
    sha256: tuple[str, str]
