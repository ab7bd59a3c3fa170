"""What is known of camera models: whose units were told apart, and whose share one pattern."""

import re

from sourceprint.media.generations import CAN_SAVE_24_MP
from sourceprint.media.sizes import Size

# A second unit of each was tried at its usual 12 megapixels, and did not match.
_TOLD_APART = {"iphone xr", "iphone 12", "iphone 13", "iphone 14 pro max", "pixel 5", "pixel 6"}
_USUAL = (3024, 4032)

# A second unit of each did match, through a pattern that does not repeat.
_APPLE_24_MP = (4284, 5712)
_S21_ULTRA = re.compile(r"^(sm-g998|sc-52b)|galaxy s21 ultra", re.IGNORECASE)


def was_told_apart(model: str, size: Size) -> bool:
    return model.casefold() in _TOLD_APART and tuple(sorted(size)) == _USUAL


def known_sharing(model: str, size: Size, *, resized: bool) -> str | None:
    """The name of the pipeline, if it may be one that is known to share a pattern.

    Args:
        resized: whether `size` may not be the one that the camera saved.
    """
    if tuple(sorted(size)) == _APPLE_24_MP or (resized and CAN_SAVE_24_MP.search(model)):
        return "iPhones’ 24-megapixel photos"
    return "Galaxy S21 Ultra photos" if _S21_ULTRA.search(model) else None
