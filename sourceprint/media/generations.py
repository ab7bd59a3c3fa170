"""Which cameras merge several frames into one photo, by their names and dates."""

import re

# Makers and model names of cameras that are not phones, and of phones that merge no frames.
_SINGLE_FRAME = re.compile(
    r"^(canon|nikon|coolpix|fujifilm|finepix|olympus|om digital|panasonic|pentax|ricoh|kodak|casio"
    r"|leica camera|hasselblad|sigma|konica|minolta|dji|parrot|gopro|sourceprint|dsc-|dslr-|ilce-"
    r"|ilca-|nex-|slt-|zv-|dmc-|dc-)|^iphone (3gs?|4s?|5[cs]?|6s?|7|8|se)( plus)?$",
    re.IGNORECASE,
)
_MERGING_SINCE = 2018
_OLDEST_CLOCK = 2002  # a clock that was never set says 1970 or 2000
CAN_SAVE_24_MP = re.compile(r"^iphone (air|1[5-9]|[2-9]\d)\b", re.IGNORECASE)


def is_single_frame(make: str, model: str, year: int | None = None) -> bool:
    """Whether it is known to be a camera, or a phone from before phones merged frames."""
    named = any(_SINGLE_FRAME.search(each) for each in (make, model))
    dated = year is not None and _OLDEST_CLOCK <= year < _MERGING_SINCE
    return named or (dated and not CAN_SAVE_24_MP.search(model))
