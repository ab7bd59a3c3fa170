"""Positions and serial numbers, which `Metadata` leaves out since they can unmask a source."""

import math
import struct
from collections.abc import Mapping, Sequence

from PIL import ExifTags

from sourceprint.media.pictures import Picture
from sourceprint.media.video import Clip

_SERIALS = {
    "Camera serial number": ExifTags.Base.BodySerialNumber,
    "Lens serial number": ExifTags.Base.LensSerialNumber,
}
_PLACES = ("location", "location.iso6709")  # as a video names its position


def private_tags(picture: Picture) -> dict[str, str]:
    if isinstance(picture, Clip):
        places = (text for name, text in picture.stated.items() if name.endswith(_PLACES))
        return {"GPS position": _stated(next(places, None))}
    serials = {name: _stated(picture.tags.get(tag)) for name, tag in _SERIALS.items()}
    try:
        position = _stated(_position(picture.exif.get_ifd(ExifTags.IFD.GPSInfo)))
    except LookupError, OSError, SyntaxError, TypeError, ValueError, struct.error:
        position = "The metadata is damaged"
    return {"GPS position": position, **serials}


def _stated(value: object) -> str:
    return f"{str(value).strip(chr(0))} (as the file states it)" if value else "Not in the file"


def _position(gps: Mapping[int, Sequence[float]]) -> str | None:
    tag = ExifTags.GPS
    axes = ((tag.GPSLatitude, tag.GPSLatitudeRef), (tag.GPSLongitude, tag.GPSLongitudeRef))
    if any(angle not in gps for angle, _ in axes):
        return None
    angles = [
        (sum(float(part) / 60**place for place, part in enumerate(gps[angle])), gps.get(side, ""))
        for angle, side in axes
    ]
    if not all(math.isfinite(degrees) for degrees, _ in angles):  # 0/0: the phone had no fix
        return None
    return ", ".join(f"{degrees:.5f}° {side}" for degrees, side in angles)
