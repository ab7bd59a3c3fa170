"""How well a residual agrees with a fingerprint, cell by cell."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from sourceprint.camera.residual.denoising import Noise, Pixels, Plane

BLOCK = 16  # pixels; wide enough that neighbouring blocks' sums are nearly independent
CELL = 4 * BLOCK

# Other cameras' scores spread a little wider than theory says, and at full resolution a twin's
# lie a little above 0. The `tail` row of the camera benchmark measures both.
NULL_SPREAD = 1.05
TWIN_LEAD = 0.5

Cells = NDArray[np.float64]


def block_sums(first: Noise, second: Noise) -> Plane:
    """The sum of the two planes' product in each block, padded to whole cells."""
    rows, columns = first.shape
    sums = np.zeros((-(-rows // CELL) * 4, -(-columns // CELL) * CELL), np.float32)
    for row, top in enumerate(range(0, rows, BLOCK)):
        strip = np.s_[top : top + BLOCK]
        product = cv2.multiply(first[strip], second[strip], dtype=cv2.CV_32F)
        product.sum(axis=0, out=sums[row, :columns])
    return np.asarray(sums.reshape(len(sums), -1, BLOCK) @ np.ones(BLOCK, np.float32))


def z_scores(sums: Pixels, variances: Pixels) -> Cells:
    return np.asarray(sums / np.sqrt(np.maximum(variances, 1)))


@dataclass(frozen=True)
class Evidence:
    """Each cell's correlation, and the variance that it would have under another camera.

    The variance comes from the scatter of the cell's own blocks, so it assumes nothing about the
    picture's texture or compression. For a genuine photo a cell's mean is proportional to that
    variance, and `strength` is the ratio.
    """

    sums: Cells
    variances: Cells
    widening: float = 1  # of the score's spread, by texture coarser than a block

    @classmethod
    def of(cls, residual: Noise, fingerprint: Noise) -> Self:
        return cls.from_blocks(block_sums(residual, fingerprint))

    @classmethod
    def from_blocks(cls, blocks: Plane) -> Self:
        cells = blocks.astype(np.float64).reshape(len(blocks) // 4, 4, -1, 4)
        variances = cells.var(axis=(1, 3), ddof=1) * 16
        # Coarse texture ties neighbouring blocks together. How much more the cells' quarters
        # scatter than their blocks says how much more again the whole sum does.
        quarters = cells.reshape(len(cells), 2, 2, -1, 2, 2).sum(axis=(2, 5))
        growth = quarters.var(axis=(1, 3), ddof=1).sum() * 4 / max(variances.sum(), 1)
        return cls(cells.sum(axis=(1, 3)), variances, min(max(growth, 1), 1.5) ** 1.25)

    def within(self, chosen: NDArray[np.bool_]) -> Evidence:
        return Evidence(self.sums * chosen, self.variances * chosen)

    @cached_property
    def deviation(self) -> float:
        return float(np.sqrt(max(self.variances.sum(), 1)))

    @cached_property
    def score(self) -> float:
        """A z-score: near 0, give or take 1, for another camera."""
        return float(self.sums.sum() / self.deviation)

    @property
    def strength(self) -> float:
        return self.score / self.deviation

    def threshold(self, chance: float, scale: float) -> float:
        """The score that another camera passes with this chance. Few useful cells raise it.

        `scale` is the residual's pixels per sensor pixel. What twins share is fine-grained.
        """
        cells = self.deviation**4 / max(np.square(self.variances).sum(), 1)
        return float(
            -stdtrit(8 * cells, chance) * NULL_SPREAD * self.widening
            + TWIN_LEAD * min(scale, 1) ** 2
        )

    def is_local(self) -> bool:
        """Whether the agreement is all in a few spots, as a shared watermark or border makes it."""
        nearby = z_scores(cv2.blur(self.sums, (2, 2)) * 4, cv2.blur(self.variances, (2, 2)) * 4)
        hot = cv2.dilate((nearby > 4).astype(np.uint8), np.ones((3, 3))) > 0
        spots, rest = self.within(hot), self.within(~hot)
        few = hot.any() and spots.deviation < rest.deviation / 2
        return bool(few and rest.score < 4 and rest.strength < spots.strength / 5)

    def is_central(self) -> bool:
        """Whether the agreement fades towards the edges, as a wrong zoom or turn makes it."""
        down, across = (np.abs(np.linspace(-1, 1, count)) for count in self.sums.shape)
        inner = np.hypot(down[:, None], across) < 0.5
        return self.within(inner).strength > 2.5 * self.within(~inner).strength

    def is_lopsided(self) -> bool:
        """Whether it is clearly stronger in one half, as a change of perspective makes it."""
        down, across = np.indices(self.sums.shape) < np.reshape(self.sums.shape, (2, 1, 1)) / 2
        pairs = ((self.within(half), self.within(~half)) for half in (down, ~down, across, ~across))
        return any(one.score > 8 and one.strength > 2 * other.strength for one, other in pairs)
