"""The calm parts of a picture, where only a sensor can make two pictures agree.

Whatever else pictures share, a watermark or a view, is made of edges.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.fingerprint.evidence import BLOCK
from sourceprint.camera.residual.denoising import Plane
from sourceprint.media.pictures import Grey
from sourceprint.media.sizes import Size

_SHARE = 0.6  # of the picture's weight


def smooth_blocks(luma: Grey, size: Size, weights: Plane) -> NDArray[np.bool_]:
    """The flattest blocks that hold most of `weights`, with the picture brought to `size`."""
    small = cv2.resize(luma, (max(size[0] // 4, 1), max(size[1] // 4, 1)))
    per_block = BLOCK // 4
    below, beside = np.multiply(weights.shape, per_block) - small.shape
    small = cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    around = np.ones((per_block + 2, per_block + 2))
    relief = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, around)[2::per_block, 2::per_block]
    held = np.bincount(relief.ravel().astype(np.intp), weights.ravel()).cumsum()
    return np.asarray(relief <= np.searchsorted(held, _SHARE * held[-1]))
