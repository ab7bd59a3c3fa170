"""Telling a code that software drew from one that was printed, by its pixels alone."""

import numpy as np

from sourceprint.media.pictures import Grey
from sourceprint.media.projection import Points

_ROWS = 7  # of modules along the top, where no logo sits
_FLAWLESS = 0.005  # of the contrast: a little over the rounding to 256 levels


def is_flawless(pixels: Grey, corners: Points, modules: int) -> bool:
    """Whether the code is a perfect grid, as in a screenshot or an exported picture."""
    return roughness(pixels, corners, modules) < _FLAWLESS


def roughness(pixels: Grey, corners: Points, modules: int) -> float:
    """What no drawing of square modules explains, as a share of the code's contrast.

    However software scales a level code, each row of pixels is a blend of rows of modules. A strip
    of the picture then has no higher rank than it has such rows. Grain and ragged edges add rank.
    """
    left, top = np.maximum(np.ceil(corners.min(0)), 0).astype(int)
    right, bottom = np.maximum(corners.max(0), 0).astype(int)
    strip = pixels[top : top + (bottom - top) * _ROWS // modules, left:right]
    rank = _ROWS + 2  # the paper above, and the next row of modules
    strip = strip[:: len(strip) // 200 + 1, :: len(strip) // 200 + 1]
    if min(strip.shape) < rank + 3:
        return 0 if len(np.unique(strip)) == 2 else np.inf  # about a pixel a module
    # The squares of its singular values. An SVD's threads stall on a busy machine
    rows = strip.astype(float)
    rest = max(np.linalg.eigvalsh(np.einsum("ij,kj", rows, rows))[:-rank].sum(), 0)
    freedom = (strip.shape[0] - rank) * (strip.shape[1] - rank)
    return float(np.sqrt(rest / freedom) / max(1, int(np.ptp(strip))))
