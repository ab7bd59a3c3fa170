"""What a file says about how it was made. It can explain a verdict, and never makes a match."""

import io
import math
import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any, Self

from PIL import ExifTags, Image

from sourceprint.camera import pipelines
from sourceprint.images import Picture
from sourceprint.records import Record

_TAG = ExifTags.Base
_EDITORS = re.compile(
    r"adobe|photoshop|lightroom|gimp|snapseed|picasa|paint|pixelmator|affinity|darktable|luminar"
    r"|rawtherapee|capture one|dxo|acdsee|irfanview|xnview|faststone|magick|instagram|vsco|canva"
    r"|picsart|^photos|^preview|^google|photo ?editor|photo viewer|shotwell|digikam|topaz",
    re.IGNORECASE,
)
# Modes that redraw a picture: Apple's values of CustomRendered, the standard's portrait and night
# scenes, Google's and Xiaomi's XMP, and the names in Samsung's trailer.
_APPLE_MODES = (6, 7, 8, 9)
_SCENE_MODES = (2, 3)
_XMP_MODES = re.compile(
    rb"GPano:|GDepth:|GFocus:|depthmap|PortraitVersion|SpecialType-(PORTRAIT|NIGHT|PANO|LONG|ACTION)",
    re.IGNORECASE,
)
_SAMSUNG_MODES = re.compile(rb"DualShot_|Panorama_(Shot_)?Info")
_STANDARD_TABLE_MEAN = 57.625  # of the luminance table that the JPEG standard gives for quality 50
_ASSUMED_QUALITY = {
    "WEBP": 70,
    "AVIF": 70,
    "JXL": 70,
    "GIF": 45,
}  # these formats do not state theirs


class Lens(Record):
    """`equivalent` is the focal length on 35 mm film, which digital zoom may lengthen."""

    focal: float | None
    equivalent: float | None
    zoom: float

    @property
    def on_large_sensor(self) -> bool:
        """Whether it is a system camera's, whose one sensor serves every focal length."""
        if self.focal and self.equivalent:
            return self.equivalent / self.focal < 2.2
        return (self.focal or 0) >= 10

    def same_focal(self, other: "Lens") -> bool:
        return _alike(self.focal, other.focal)

    def same_optics(self, other: "Lens") -> bool:
        both_large = self.on_large_sensor and other.on_large_sensor
        return both_large or self.same_focal(other)

    def same_framing(self, other: "Lens") -> bool:
        """Whether both use the same part of the same sensor."""
        if not (self.same_optics(other) and _alike(self.zoom, other.zoom)):
            return False
        return self.on_large_sensor or _alike(self.equivalent, other.equivalent)


class Shot(Record):
    """A file's account of itself. It holds no position and no serial number.

    Attributes:
        edited: why the file is not a camera original, as the end of "the file ...".
        single_frame: whether it names a camera, or a phone from before phones merged frames.
        computed: whether a portrait, night or panorama mode redrew it.
        encoder: the file's layout, which changes when another program saves it.
        camera_encoding: whether that layout is one that editors seldom write.
        notes: the maker's name that opens its maker notes, if it has any. Some have no name.
        states_zoom: many phones do not, zoomed or not.
        quality: on the usual JPEG scale.
    """

    make: str
    model: str
    lens: Lens
    iso: float | None
    taken: str
    edited: str | None
    single_frame: bool
    computed: bool
    encoder: str
    camera_encoding: bool
    notes: str | None
    states_size: bool
    states_zoom: bool
    quality: float

    @classmethod
    def of(cls, picture: Picture) -> Self:
        tags = picture.tags
        lens = Lens(
            focal=_number(tags.get(_TAG.FocalLength)),
            equivalent=_number(tags.get(_TAG.FocalLengthIn35mmFilm)),
            zoom=max(_number(tags.get(_TAG.DigitalZoomRatio)) or 1, 1),
        )
        make, model = _text(tags.get(_TAG.Make)), _text(tags.get(_TAG.Model))
        taken = _time(tags.get(_TAG.DateTimeOriginal))
        # Phones that state a time zone are recent, whatever their clocks say.
        year = taken.year if taken and _TAG.OffsetTimeOriginal not in tags else None
        single_frame = pipelines.is_single_frame(make, model, year)
        header = picture.header
        return cls(
            make=make,
            model=model,
            single_frame=single_frame,
            lens=lens,
            iso=_number(tags.get(_TAG.ISOSpeedRatings)),
            taken=_text(tags.get(_TAG.DateTimeOriginal)) + _text(tags.get(_TAG.SubsecTimeOriginal)),
            edited=_sign_of_editing(picture, tags),
            computed=_is_computed(picture, single_frame),
            encoder=_encoder(header, tags),
            camera_encoding=_first_marker(header) != ["APP0"] or not _has_standard_table(header),
            notes=_notes(tags.get(_TAG.MakerNote)),
            states_size=_TAG.ExifImageWidth in tags,
            states_zoom=_TAG.DigitalZoomRatio in tags,
            quality=_quality(header),
        )

    @property
    def is_only_tagged(self) -> bool:
        """Whether nothing but tags, which are easily copied, says that it is an original."""
        return not (self.edited or self.camera_encoding)

    def names(self, model: str) -> bool:
        return bool(model) and self.model.casefold() == model.casefold()

    def names_another_model_than(self, model: str) -> bool:
        return bool(self.model and model) and self.model.casefold() != model.casefold()


def _alike(first: float | None, second: float | None) -> bool:
    return math.isclose(first or 0, second or 0, rel_tol=0.015)


def _text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return " ".join(str(value or "").partition("\0")[0].split())[:80]


def _time(value: object) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(_text(value), "%Y:%m:%d %H:%M:%S")
    return None


def _number(value: Any) -> float | None:
    with suppress(TypeError, ValueError, ZeroDivisionError):
        if 0 < float(value) < math.inf:
            return float(value)
    return None


def _notes(value: object) -> str | None:
    if not (isinstance(value, bytes) and value):
        return None
    name = re.match(rb"[A-Za-z]{4,12}", value)
    return name[0].decode().casefold() if name else ""


def _is_computed(picture: Picture, single_frame: bool) -> bool:
    tags, data = picture.tags, picture.data
    return bool(
        tags.get(_TAG.CustomRendered) in _APPLE_MODES
        or (tags.get(_TAG.SceneCaptureType) in _SCENE_MODES and not single_frame)
        or _XMP_MODES.search(picture.header.info.get("xmp") or b"")
        or (data.endswith(b"SEFT") and _SAMSUNG_MODES.search(data))
    )


def _sign_of_editing(picture: Picture, tags: dict[int, Any]) -> str | None:
    header = picture.header
    stated = {_number(tags.get(tag)) for tag in (_TAG.ExifImageWidth, _TAG.ExifImageHeight)}
    # A few phones leave out their model, and a name alone is no camera's metadata.
    kinds = [
        bool(_text(tags.get(_TAG.Model))),
        None not in stated,
        any(tag in tags for tag in (_TAG.ExposureTime, _TAG.FocalLength, _TAG.MakerNote)),
    ]
    if sum(kinds) < 2:
        return "has no camera metadata"
    if header.format not in ("JPEG", "MPO", "HEIF"):
        return f"is a {header.format} file, which cameras do not save"
    if None not in stated and stated != set(picture.stored_size):
        return "is not the size that its metadata states"
    if _EDITORS.search(software := _text(tags.get(_TAG.Software))):
        return f"was saved by “{software}”"
    if header.info.get("progressive") or b"xmpMM:History" in (header.info.get("xmp") or b""):
        return "was saved again by an editor"
    taken, saved = (_time(tags.get(tag)) for tag in (_TAG.DateTimeOriginal, _TAG.DateTime))
    if taken and saved and abs((saved - taken).total_seconds()) > 120:
        return "was changed after it was taken"
    return None


def _encoder(header: Image.Image, tags: dict[int, Any]) -> str:
    first = _first_marker(header)
    sampling = [f"{across}x{down}" for _, across, down, _ in getattr(header, "layer", [])]
    notes = ["notes"] if _TAG.MakerNote in tags else []
    # Editors' libraries start with APP0, or use the standard's own tables at a quality of their
    # choosing. Where a camera does too, only that quality sets it apart.
    quality = _quality(header)
    generic = first == ["APP0"] or _has_standard_table(header)
    tables = [f"{quality:g}"] if generic else []
    kind = str(header.format).replace("MPO", "JPEG")
    return " ".join([kind, *first, *sampling, *notes, *tables])


def _first_marker(header: Image.Image) -> list[str]:
    return [marker for marker, _ in getattr(header, "applist", [])][:1]


def _has_standard_table(header: Image.Image) -> bool:
    return _table(header) == _standard_table(round(_quality(header)))


def _table(header: Image.Image) -> list[int]:
    """A JPEG's quantisation steps for brightness. Other formats have none."""
    tables = getattr(header, "quantization", None)
    return list(tables[min(tables)]) if tables else []


@cache
def _standard_table(quality: int) -> list[int]:
    Image.new("L", (8, 8)).save(file := io.BytesIO(), "JPEG", quality=quality)
    return _table(Image.open(file))


def _quality(header: Image.Image) -> float:
    if not (table := _table(header)):
        return _ASSUMED_QUALITY.get(str(header.format), 95)
    percent = 100 * sum(table) / len(table) / _STANDARD_TABLE_MEAN
    return round(100 - percent / 2 if percent <= 100 else 5000 / percent, 1)
