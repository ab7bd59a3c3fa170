"""The fingerprint of a group of references, with or without some of them."""

from collections.abc import Iterable

import numpy as np

from sourceprint.camera import patterns
from sourceprint.camera.evidence import block_sums
from sourceprint.camera.geometry import Fingerprint
from sourceprint.camera.references import Reference, Spool
from sourceprint.camera.residual import to_noise

_SPREAD = 28  # of the stored 8-bit values, which clips only a few hot pixels


class Estimate:
    """The sum of the residuals. A sum, unlike a mean, stays small where the references are poor."""

    def __init__(self, spool: Spool, references: list[Reference]) -> None:
        self._spool = spool
        self._total = np.zeros(spool.size[::-1], np.float32)
        apart = np.zeros((), np.float32)
        for reference in references:
            pattern = spool.pattern(reference)
            self._total += pattern
            apart = apart + block_sums(pattern, pattern)
        self._gain = _SPREAD / max(float(self._total[::7].std()), 1)
        rounded = to_noise(self._total, self._gain)
        together = block_sums(rounded, rounded) / np.float32(self._gain**2)
        rows, columns = self._total.shape
        self._kept = patterns.overlays(together, apart, len(references))[:rows, :columns]

    def fingerprint(self) -> Fingerprint:
        """Of them all. The sum shows faint repeating patterns that no single photo did."""
        cleaned = patterns.without_repeats(self._total * self._kept)
        return Fingerprint.of(to_noise(cleaned, self._gain))

    def without(self, held_out: Iterable[Reference]) -> Fingerprint:
        total = self._total.copy()
        for reference in held_out:
            total -= self._spool.pattern(reference)
        total *= self._kept
        return Fingerprint.of(to_noise(total, self._gain))
