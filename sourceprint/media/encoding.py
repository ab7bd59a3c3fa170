"""How a picture was encoded, which changes when another program saves it."""

import io
from functools import cache
from typing import Any

from PIL import ExifTags, Image

_STANDARD_TABLE_MEAN = 57.625  # of the luminance table that the JPEG standard gives for quality 50
_ASSUMED_QUALITY = {
    "WEBP": 70,
    "AVIF": 70,
    "JXL": 70,
    "GIF": 45,
}  # these formats do not state theirs


def layout(header: Image.Image, tags: dict[int, Any]) -> str:
    first = _first_marker(header)
    sampling = [f"{across}x{down}" for _, across, down, _ in getattr(header, "layer", [])]
    notes = ["notes"] if ExifTags.Base.MakerNote in tags else []
    # Editors' libraries start with APP0, or use the standard's own tables at a quality of their
    # choosing. Where a camera does too, only that quality sets it apart.
    quality = quality_of(header)
    generic = first == ["APP0"] or _has_standard_table(header)
    tables = [f"{quality:g}"] if generic else []
    kind = str(header.format).replace("MPO", "JPEG")
    return " ".join([kind, *first, *sampling, *notes, *tables])


def is_unlike_an_editors(header: Image.Image) -> bool:
    return _first_marker(header) != ["APP0"] or not _has_standard_table(header)


def _first_marker(header: Image.Image) -> list[str]:
    return [marker for marker, _ in getattr(header, "applist", [])][:1]


def _has_standard_table(header: Image.Image) -> bool:
    return _table(header) == _standard_table(round(quality_of(header)))


def _table(header: Image.Image) -> list[int]:
    """A JPEG's quantisation steps for brightness. Other formats have none."""
    tables = getattr(header, "quantization", None)
    return list(tables[min(tables)]) if tables else []


@cache
def _standard_table(quality: int) -> list[int]:
    Image.new("L", (8, 8)).save(file := io.BytesIO(), "JPEG", quality=quality)
    return _table(Image.open(file))


def quality_of(header: Image.Image) -> float:
    if not (table := _table(header)):
        return _ASSUMED_QUALITY.get(str(header.format), 95)
    percent = 100 * sum(table) / len(table) / _STANDARD_TABLE_MEAN
    return round(100 - percent / 2 if percent <= 100 else 5000 / percent, 1)
