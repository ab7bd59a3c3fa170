"""What is known of camera models: which merge frames, and which give every unit one pattern."""

import re

from sourceprint.camera.geometry import Size

# Makers and model names of cameras that are not phones, and of phones that merge no frames.
_SINGLE_FRAME = re.compile(
    r"^(canon|nikon|coolpix|fujifilm|finepix|olympus|om digital|panasonic|pentax|ricoh|kodak|casio"
    r"|leica camera|hasselblad|sigma|konica|minolta|dji|parrot|gopro|sourceprint|dsc-|dslr-|ilce-"
    r"|ilca-|nex-|slt-|zv-|dmc-|dc-)|^iphone (3gs?|4s?|5[cs]?|6s?|7|8|se)( plus)?$",
    re.IGNORECASE,
)
_MERGING_SINCE = 2018
_OLDEST_CLOCK = 2002  # a clock that was never set says 1970 or 2000

# A second unit of each was tried at its usual 12 megapixels, and did not match.
_TOLD_APART = {"iphone xr", "iphone 12", "iphone 13", "iphone 14 pro max", "pixel 5", "pixel 6"}
_USUAL = (3024, 4032)

# A second unit of each did match, through a pattern that does not repeat.
_APPLE_24_MP = (4284, 5712)
_CAN_SAVE_24_MP = re.compile(r"^iphone (air|1[5-9]|[2-9]\d)\b", re.IGNORECASE)
_S21_ULTRA = re.compile(r"^(sm-g998|sc-52b)|galaxy s21 ultra", re.IGNORECASE)


def is_single_frame(make: str, model: str, year: int | None = None) -> bool:
    """Whether it is known to be a camera, or a phone from before phones merged frames."""
    named = any(_SINGLE_FRAME.search(each) for each in (make, model))
    dated = year is not None and _OLDEST_CLOCK <= year < _MERGING_SINCE
    return named or (dated and not _CAN_SAVE_24_MP.search(model))


def was_told_apart(model: str, size: Size) -> bool:
    return model.casefold() in _TOLD_APART and tuple(sorted(size)) == _USUAL


def known_sharing(model: str, size: Size, *, resized: bool) -> str | None:
    """The name of the pipeline, if it may be one that is known to share a pattern.

    Args:
        resized: whether `size` may not be the one that the camera saved.
    """
    if tuple(sorted(size)) == _APPLE_24_MP or (resized and _CAN_SAVE_24_MP.search(model)):
        return "iPhones’ 24-megapixel photos"
    return "Galaxy S21 Ultra photos" if _S21_ULTRA.search(model) else None
