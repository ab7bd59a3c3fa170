"""Everything that a file says of itself, for a person to read."""

import re
from collections.abc import Iterator

from PIL import ExifTags, JpegImagePlugin

from sourceprint.core.inspections import Inspection
from sourceprint.core.spelling import clock
from sourceprint.media import metadata, thumbnail
from sourceprint.media.credentials import credentials
from sourceprint.media.metadata import Metadata
from sourceprint.media.pictures import Picture
from sourceprint.media.private_tags import private_tags
from sourceprint.media.video import Clip

_TAG = ExifTags.Base
_SAMPLINGS = {0: "4:4:4", 1: "4:2:2", 2: "4:2:0"}
_ONLY_CLAIMS = "Metadata is easily changed. None of this shows which camera took the picture."


def inspect(picture: Picture, *, private: bool = False) -> Inspection:
    """With `private`, it also gives the position and the serial numbers."""
    meta, agrees = Metadata.of(picture), thumbnail.agrees(picture)
    signs = list(metadata.signs_of_editing(picture)) if meta.kind == "photo" else []
    signs += [thumbnail.DISAGREES] if agrees is False else []
    found = credentials(picture.encoded)
    return Inspection(
        sha256=picture.sha256,
        format=str(picture.header.format).replace("MPO", "JPEG"),
        size=picture.size,
        make=meta.make or None,
        model=meta.model or None,
        lens=_lens(picture, meta),
        taken=_date(picture, _TAG.DateTimeOriginal, _TAG.OffsetTimeOriginal),
        changed=_date(picture, _TAG.DateTime, _TAG.OffsetTime),
        software=metadata.text(picture.tags.get(_TAG.Software)) or None,
        encoding=_encoding(picture, meta),
        thumbnail_agrees=agrees,
        signs_of_editing=tuple(signs),
        credentials=found,
        reasons=(*_reasons(meta, signs, agrees), *found.reasons, _ONLY_CLAIMS),
        private=private_tags(picture) if private else None,
    )


def _reasons(meta: Metadata, signs: list[str], agrees: bool | None) -> Iterator[str]:
    if meta.kind == "video":
        yield "The file is a video, and is not examined for signs of editing."
    elif not signs:
        yield "The file shows no sign of editing."
    yield from (f"The file {each}." for each in signs)
    if agrees:
        yield "Its embedded thumbnail shows the same picture."
    if meta.computed:
        yield "It states a portrait, night or panorama mode, in which a phone redraws the picture."


def _lens(picture: Picture, meta: Metadata) -> str | None:
    lens = meta.lens
    parts = [
        metadata.text(picture.tags.get(_TAG.LensModel)),
        lens.focal and f"{lens.focal:.3g} mm",
        lens.equivalent and f"as {lens.equivalent:.0f} mm on film",
        lens.zoom > 1 and f"digital zoom {lens.zoom:.2g}",
    ]
    return ", ".join(map(str, filter(None, parts))) or None


def _date(picture: Picture, tag: int, zone: int) -> str | None:
    stated, offset = (metadata.text(picture.tags.get(each)) for each in (tag, zone))
    return re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", f"{stated} {offset}").strip() if stated else None


def _encoding(picture: Picture, meta: Metadata) -> str:
    header = picture.header
    if isinstance(picture, Clip):
        return f"{picture.codec.upper()} video, {clock(picture.duration)} long"
    if not isinstance(header, JpegImagePlugin.JpegImageFile):
        return str(header.format)
    sampling = _SAMPLINGS.get(JpegImagePlugin.get_sampling(header))
    parts = [
        f"JPEG of quality {meta.quality:.0f}",
        header.info.get("progressive") and "progressive",
        sampling and f"colour at {sampling}",
        "laid out as cameras write" if meta.camera_encoding else "laid out as most programs write",
    ]
    return ", ".join(filter(None, parts))
