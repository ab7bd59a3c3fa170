"""Results with their pictures, in the one shape that pages, reports and tables draw."""

import base64
import hashlib
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from sourceprint.core.findings import Box, Claim, Corners, Finding, Moment, Patch, Placement, Stamp
from sourceprint.core.inspections import Inspection
from sourceprint.media import thumbnail
from sourceprint.media.orientation import orient
from sourceprint.media.pictures import Picture
from sourceprint.media.private_tags import private_tags
from sourceprint.media.video import Clip
from sourceprint.report import wording
from sourceprint.report.methods import BLUE, GREY, LOOKS, VIOLET, Look

_PREVIEW, _THUMBNAIL = 1200, 300  # pixels along the longer side
_PANELS = {"match": ("Match", BLUE), "inconclusive": ("Not confirmed", GREY)}


def _address(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=82)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


@dataclass(frozen=True)
class Preview:
    """Small JPEGs with no metadata, as `data:` addresses. Positions on them count `size` pixels.

    Attributes:
        grey: to go under a heatmap, where a blue sky or an orange wall would pass for a reading.
    """

    source: str
    grey: str
    thumbnail: str
    size: tuple[int, int]

    @classmethod
    def of(cls, image: Image.Image, size: tuple[int, int]) -> Preview:
        source, small = _address(image), image.copy()
        small.thumbnail((_THUMBNAIL, _THUMBNAIL))
        grey = source if image.mode == "L" else _address(image.convert("L"))
        return cls(source, grey, _address(small), size)

    @classmethod
    def of_picture(cls, picture: Picture) -> Preview:
        return cls.of(picture.preview(_PREVIEW), picture.size)

    @classmethod
    def of_frame(cls, clip: Clip, seconds: float) -> Preview:
        return cls.of(clip.preview_at(seconds, _PREVIEW), clip.size)


@dataclass(frozen=True)
class Exhibit:
    """One answer: about a photo, or about one code of a scan.

    Attributes:
        claim: None when there is no score that means anything.
        caption: how to read the heatmap.
        facts: what identifies the exhibit within its file.
        columns: its row of a batch's table, after the file and the verdict.
        number: a code's, counted through its file.
        outlines: of panels and of a chosen region, each with its label and colour.
        frame: gives a clip's picture at a time, where the clip is still at hand.
    """

    heading: wording.Heading
    reasons: tuple[str, ...]
    stamp: Stamp
    look: Look
    claim: Claim | None
    preview: Preview
    patches: Sequence[Patch]
    caption: str
    facts: Mapping[str, str]
    columns: Mapping[str, object]
    number: int | None = None
    expected: float | None = None
    regions: Sequence[Box] = ()
    outlines: Sequence[tuple[Box, str, str]] = ()
    placement: Placement | None = None
    probabilities: Mapping[str, float] = field(default_factory=dict)
    timeline: Sequence[Moment] = ()
    frame: Callable[[float], Preview] | None = None


@dataclass(frozen=True)
class Sheet:
    """A page of a scan. `outlines` holds each code's corners, by its number in the file."""

    number: int
    preview: Preview
    outlines: Mapping[int, Corners]


@dataclass(frozen=True)
class Case:
    """One file: its exhibits, or else why it has none.

    Attributes:
        notes: what concerns the file as a whole.
        second_opinion: the network's answer, where a page shows it beside the fingerprint's.
        private: its GPS position and serial numbers, which a report shows only when asked.
        preview, embedded: the picture, and the thumbnail that the file holds of it.
    """

    file: str
    exhibits: Sequence[Exhibit] = ()
    error: str | None = None
    notes: Sequence[str] = ()
    stamp: Stamp | None = None
    sheets: Sequence[Sheet] = ()
    second_opinion: Exhibit | None = None
    private: Mapping[str, str] = field(default_factory=dict)
    sha256: str | None = None
    inspection: Inspection | None = None
    preview: Preview | None = None
    embedded: Preview | None = None

    @property
    def answers(self) -> list[Exhibit]:
        return [*self.exhibits, *filter(None, [self.second_opinion])]


def of_failure(file: str, error: str, data: bytes | None) -> Case:
    return Case(
        file, error=error, sha256=None if data is None else hashlib.sha256(data).hexdigest()
    )


def of_file(file: str, picture: Picture, inspection: Inspection | None = None) -> Case:
    """With no answer of its own."""
    small = thumbnail.embedded(picture)
    upright = small and Image.fromarray(orient(np.asarray(small), picture.orientation))
    return Case(
        file,
        private=private_tags(picture),
        sha256=picture.sha256,
        inspection=inspection,
        preview=Preview.of_picture(picture),
        embedded=Preview.of(upright, upright.size) if upright else None,
    )


def of_photo(
    file: str, picture: Picture, finding: Finding, inspection: Inspection | None = None
) -> Case:
    return answered(of_file(file, picture, inspection), finding)


def answered(case: Case, finding: Finding) -> Case:
    assert case.preview
    width, height = finding.size
    measured = wording.is_measured(finding)
    expected = finding.expected_score or None  # which is 0 where it is unknown
    exhibit = Exhibit(
        heading=wording.of_finding(finding),
        reasons=finding.reasons,
        stamp=finding,
        look=LOOKS[finding.method],
        claim=finding if measured else None,
        preview=case.preview,
        patches=finding.patches if measured else (),
        caption=wording.heatmap_caption(finding),
        facts={"Size": f"{width:,} × {height:,} pixels"},
        columns={
            "Expected score": expected if measured else None,
            "Edits found": finding.placement.description if finding.placement else None,
            "Scope": finding.scope,
            "Coverage": finding.coverage if finding.basis == "fingerprint_found" else None,
        },
        expected=expected,
        regions=finding.foreign_regions,
        outlines=[(finding.region, "Chosen region", VIOLET)]
        if finding.region
        else [(each, *_PANELS[each.verdict]) for each in finding.panels],
        placement=finding.placement,
        timeline=finding.timeline,
    )
    return replace(case, exhibits=[exhibit], stamp=finding)
