"""What a file says about how it was made. It can explain a verdict, and never makes a match."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, Self

from PIL import ExifTags

from sourceprint.core.records import Record
from sourceprint.media import encoding
from sourceprint.media.generations import is_single_frame
from sourceprint.media.pictures import Picture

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
_LEAST_DPI = 99.5  # programs write 72 or 96 when they do not know
_SCREENSHOT = b"ASCII\0\0\0Screenshot"  # the EXIF comment that Apple's devices write

Kind = Literal["photo", "raw", "video"]
_KINDS: dict[str | None, Kind] = {"RAW": "raw", "video": "video"}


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

    def same_focal(self, other: Lens) -> bool:
        return _alike(self.focal, other.focal)

    def same_optics(self, other: Lens) -> bool:
        both_large = self.on_large_sensor and other.on_large_sensor
        return both_large or self.same_focal(other)

    def same_framing(self, other: Lens) -> bool:
        """Whether both use the same part of the same sensor."""
        if not (self.same_optics(other) and _alike(self.zoom, other.zoom)):
            return False
        return self.on_large_sensor or _alike(self.equivalent, other.equivalent)


class Metadata(Record):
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
        dpi: of a scan. A photo's tag says nothing about the paper.
        scanner: the make and model, exactly as written.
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
    dpi: float | None
    scanner: str | None
    screenshot: bool
    kind: Kind

    @classmethod
    def of(cls, picture: Picture) -> Self:
        tags = picture.tags
        lens = Lens(
            focal=_number(tags.get(_TAG.FocalLength)),
            equivalent=_number(tags.get(_TAG.FocalLengthIn35mmFilm)),
            zoom=max(_number(tags.get(_TAG.DigitalZoomRatio)) or 1, 1),
        )
        make, model = text(tags.get(_TAG.Make)), text(tags.get(_TAG.Model))
        taken = _time(tags.get(_TAG.DateTimeOriginal))
        # Phones that state a time zone are recent, whatever their clocks say.
        year = taken.year if taken and _TAG.OffsetTimeOriginal not in tags else None
        single_frame = is_single_frame(make, model, year)
        header, names = picture.header, map(tags.get, (_TAG.Make, _TAG.Model))
        return cls(
            make=make,
            model=model,
            single_frame=single_frame,
            lens=lens,
            iso=_number(tags.get(_TAG.ISOSpeedRatings)),
            taken=text(tags.get(_TAG.DateTimeOriginal)) + text(tags.get(_TAG.SubsecTimeOriginal)),
            edited=next(signs_of_editing(picture), None),
            computed=_is_computed(picture, single_frame),
            encoder=encoding.layout(header, tags),
            camera_encoding=encoding.is_unlike_an_editors(header),
            notes=_notes(tags.get(_TAG.MakerNote)),
            states_size=_TAG.ExifImageWidth in tags,
            states_zoom=_TAG.DigitalZoomRatio in tags,
            quality=encoding.quality_of(header),
            dpi=_dpi(picture),
            scanner=" ".join(str(name).strip("\0 ") for name in names if name).strip() or None,
            screenshot=tags.get(_TAG.UserComment) == _SCREENSHOT,
            kind=_KINDS.get(header.format, "photo"),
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


def text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return " ".join(str(value or "").partition("\0")[0].split())[:80]


def _time(value: object) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text(value), "%Y:%m:%d %H:%M:%S")
    return None


def _number(value: Any) -> float | None:
    with suppress(TypeError, ValueError, ZeroDivisionError):
        if 0 < float(value) < math.inf:
            return float(value)
    return None


def _dpi(picture: Picture) -> float | None:
    with suppress(TypeError, ValueError):  # a tag may hold anything
        dpi = math.sqrt(abs(math.prod(map(float, picture.header.info.get("dpi", [0])))))
        if _LEAST_DPI <= dpi < math.inf and _TAG.ExposureTime not in picture.tags:
            return round(dpi)
    return None


def _notes(value: object) -> str | None:
    if not (isinstance(value, bytes) and value):
        return None
    name = re.match(rb"[A-Za-z]{4,12}", value)
    return name[0].decode().casefold() if name else ""


def _xmp(picture: Picture) -> bytes:
    """A TIFF's is a tag, which may hold anything."""
    packet = picture.header.info.get("xmp")
    return packet if isinstance(packet, bytes) else b""


def _is_computed(picture: Picture, single_frame: bool) -> bool:
    tags, data = picture.tags, picture.data
    return bool(
        tags.get(_TAG.CustomRendered) in _APPLE_MODES
        or (tags.get(_TAG.SceneCaptureType) in _SCENE_MODES and not single_frame)
        or _XMP_MODES.search(_xmp(picture))
        or (data.endswith(b"SEFT") and _SAMSUNG_MODES.search(data))
    )


def signs_of_editing(picture: Picture) -> Iterator[str]:
    """Each as the end of "the file ..."."""
    header, tags = picture.header, picture.tags
    if header.format in _KINDS:
        yield from ["is a video"] if header.format == "video" else []
        return
    stated = {_number(tags.get(tag)) for tag in (_TAG.ExifImageWidth, _TAG.ExifImageHeight)}
    # A few phones leave out their model, and a name alone is no camera's metadata.
    kinds = [
        bool(text(tags.get(_TAG.Model))),
        None not in stated,
        any(tag in tags for tag in (_TAG.ExposureTime, _TAG.FocalLength, _TAG.MakerNote)),
    ]
    if sum(kinds) < 2:
        yield "has no camera metadata"
    if header.format not in ("JPEG", "MPO", "HEIF"):
        yield f"is a {header.format} file, which cameras do not save"
    if None not in stated and stated != set(picture.stored_size):
        yield "is not the size that its metadata states"
    if _EDITORS.search(software := text(tags.get(_TAG.Software))):
        yield f"was saved by “{software}”"
    if header.info.get("progressive") or b"xmpMM:History" in _xmp(picture):
        yield "was saved again by an editor"
    taken, saved = (_time(tags.get(tag)) for tag in (_TAG.DateTimeOriginal, _TAG.DateTime))
    if taken and saved and abs((saved - taken).total_seconds()) > 120:
        yield "was changed after it was taken"
