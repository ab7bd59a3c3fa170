"""The fingerprint of a group of references, with or without some of them."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import cv2
import numpy as np

from sourceprint.camera.enroll.references import Reference, Spool
from sourceprint.camera.fingerprint import artefacts
from sourceprint.camera.fingerprint.evidence import block_sums
from sourceprint.camera.fingerprint.kinship import LEAST_PURITY
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.residual.denoising import Noise, Pixels, Plane, to_noise

SameView = Mapping[Reference, Sequence[Reference]]

_SPREAD = 28  # of the stored 8-bit values, which clips only a few hot pixels
_BLURS = (0.7, 1.6)  # pixels; they part a pattern's fine, middle and coarse grain
_DOUBT = 0.5  # how far a grain's weight is expected to lie from 1


def as_noise(plane: Pixels) -> Noise:
    return to_noise(plane, _gain(plane))


def _gain(plane: Pixels) -> float:
    return _SPREAD / max(float(plane[::7].std()), 1)


class Sum:
    """The weighted sum of some residuals. Unlike a mean, it stays small where they are poor."""

    def __init__(self, spool: Spool, weights: Mapping[Reference, float]) -> None:
        self.spool = spool
        self.weights = weights
        self.total = np.zeros(spool.size[::-1], np.float32)
        self._add(self.total, weights, 1)

    @classmethod
    def plain(cls, spool: Spool, references: Iterable[Reference]) -> Sum:
        return cls(spool, dict.fromkeys(references, 1))

    def without(self, held_out: Collection[Reference]) -> Plane:
        rest = self.total.copy()
        self._add(rest, (each for each in self.weights if each in held_out), -1)
        return rest

    def _add(self, total: Plane, references: Iterable[Reference], sign: int) -> None:
        for each in references:
            weight = sign * self.weights[each]
            cv2.addWeighted(total, 1, self.spool.pattern(each), weight, 0, total, cv2.CV_32F)


class Estimate:
    """The sum, without overlays, and with each grain weighted by how well the references agree.

    `unusual` references have a pattern of their mode, and no say in the grains' weights.

    Attributes:
        purity: the share of the fingerprint's energy that is pattern and not noise.
    """

    def __init__(
        self,
        spool: Spool,
        weights: Mapping[Reference, float],
        same_view: SameView,
        unusual: Collection[Reference] = (),
    ) -> None:
        self._sum = Sum(spool, weights)
        apart = sum(w * w * block_sums(p := spool.pattern(r), p) for r, w in weights.items())
        total = self._sum.total
        gain = _gain(total)
        rounded = to_noise(total, gain)
        together = block_sums(rounded, rounded) / np.float32(gain**2)
        rows, columns = total.shape
        kept = artefacts.overlays(together, np.asarray(apart), max(len(weights), 2))
        self._kept = kept[:rows, :columns]
        self._grains, self.purity = np.ones(len(_BLURS) + 1), 0.0

        def halves(references: list[Reference], views: SameView) -> list[Sum]:
            sides = _halves(references, views)
            return [Sum(spool, {each: weights[each] for each in side}) for side in sides]

        # A single scene passes for pattern. That overstates the purity, and so cancels the more.
        scenes = halves(list(weights), same_view)
        if not (both := scenes or halves(list(weights), {})):
            return
        usual = halves([e for e in weights if e not in unusual], same_view) if unusual else scenes
        if usual := usual or scenes:
            self._grains = _grain_weights(*(each.total * self._kept for each in usual))
        first, second = (self._weighted(each.total * self._kept) for each in both)
        energies = [sum(weight**2 for weight in each.weights.values()) for each in both]
        self.purity = purity(first, second, energies[0] / sum(energies))

    def fingerprint(self) -> Fingerprint:
        """Of them all. The sum shows faint repeating patterns that no single photo did."""
        cleaned = artefacts.without_repeats(self._sum.total * self._kept)
        return Fingerprint.of(as_noise(self._weighted(cleaned)))

    def without(self, held_out: Collection[Reference]) -> Fingerprint:
        rest = self._sum.without(held_out)
        rest *= self._kept
        return Fingerprint.of(as_noise(self._weighted(rest)))

    def _weighted(self, plane: Plane) -> Plane:
        total = plane * np.float32(self._grains[0])
        for blur, step in zip(_BLURS, np.diff(self._grains), strict=True):
            cv2.scaleAdd(_blurred(plane, blur), step, total, total)
        return total


def _blurred(plane: Plane, sigma: float) -> Plane:
    side = 2 * round(2.5 * sigma) + 1
    return np.asarray(cv2.GaussianBlur(plane, (side, side), sigma), np.float32)


def _halves(references: list[Reference], same_view: SameView) -> list[list[Reference]]:
    """Two sides with no scene on both, or none if they all show one scene."""
    sides: list[list[Reference]] = [[], []]
    for each in references:
        seen = [side for side in sides if set(side).intersection(same_view.get(each, ()))]
        (seen or [min(sides, key=len)])[0].append(each)
    return sides if all(sides) else []


def _grain_weights(first: Plane, second: Plane) -> np.ndarray:
    """Each grain's signal over its noise, against the whole's, drawn to 1 where it is unsure."""

    def grains(plane: Plane) -> list[Noise]:
        gain = _gain(plane)
        levels = [plane, *(_blurred(plane, each) for each in _BLURS)]
        parts = [levels[0] - levels[1], levels[1] - levels[2], levels[2]]
        return [to_noise(each, gain) for each in parts]

    whole = as_noise(second)
    blocks = np.array([block_sums(whole, each).ravel() for each in grains(first)], float)
    signal, noise = blocks.sum(axis=1), np.cov(blocks) * blocks.shape[1]
    strength = signal.sum() / max(noise.sum(), 1)
    if strength <= 0:
        return np.ones(len(signal))
    # The least-squares weights, under a prior of 1 give or take `_DOUBT`.
    prior = np.eye(len(signal)) / _DOUBT**2
    weights = np.linalg.solve(strength**2 * noise + prior, strength * signal + prior.sum(axis=1))
    return np.asarray(weights.clip(0.15, 3))


def purity(first: Pixels, second: Pixels, share: float) -> float:
    """Of the sum of two halves, of which one has this `share` of the weight."""
    agreement = float(np.einsum("ij,ij->i", first, second).sum(dtype=float))
    energy = 2 * agreement + sum(float(cv2.norm(each, cv2.NORM_L2SQR)) for each in (first, second))
    return float(np.clip(agreement / (share * (1 - share)) / max(energy, 1), LEAST_PURITY, 1))
