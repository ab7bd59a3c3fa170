"""A probe's evidence in one geometry."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sourceprint.camera.fingerprint import echoes
from sourceprint.camera.fingerprint.echoes import Echo
from sourceprint.camera.fingerprint.evidence import Evidence, block_sums, z_scores
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.fingerprint.repeats import Lag
from sourceprint.camera.fingerprint.smooth_areas import smooth_blocks
from sourceprint.camera.fingerprint.warp import FREE, RADIAL, RIGID
from sourceprint.camera.residual.denoising import Noise, Plane
from sourceprint.camera.residual.probe import Probe
from sourceprint.media.sizes import Size, size_of


@dataclass(frozen=True)
class Hit:
    """
    Attributes:
        residual: the probe's, with any `echoes` gathered onto the geometry.
        chance: of a false match, that this geometry may spend.
        quick: whether the residual is the quick one.
    """

    probe: Probe
    fingerprint: Fingerprint
    geometry: Geometry
    residual: Noise
    chance: float
    quick: bool = False
    echoes: tuple[Echo, ...] = ()
    blocks: Plane = field(init=False)

    def __post_init__(self) -> None:
        # At once, so that the thread which makes a hit also does its work.
        object.__setattr__(self, "blocks", block_sums(self.residual, self.pattern))

    @property
    def measured(self) -> Size:
        return size_of(self.residual)

    @property
    def pattern(self) -> Noise:
        """The fingerprint on the residual's pixels."""
        return self.fingerprint.seen(self.geometry, self.measured)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence.from_blocks(self.blocks)

    @cached_property
    def threshold(self) -> float:
        return self.evidence.threshold(self.chance, max(self.measured) / self.geometry.longest)

    @cached_property
    def found(self) -> bool:
        """Whether the score is high, and spread over the picture as a sensor's pattern is."""
        score = self.evidence.score
        if score <= self.threshold or self.evidence.is_local():
            return False
        weights = np.kron(self.evidence.variances, np.full((4, 4), 1 / 16)).astype(np.float32)
        calm = smooth_blocks(self.probe.luma, self.measured, weights)
        total, variance = (each[calm].sum(keepdims=True) for each in (self.blocks, weights))
        return bool(z_scores(total, variance)[0] > 0.45 * score)

    @property
    def scale(self) -> float:
        """Probe pixels per sensor pixel."""
        return max(self.probe.size) / self.geometry.longest / (1 + self._bend[RIGID - 1].real)

    @property
    def turn(self) -> float:
        """Of the probe on the sensor, in radians."""
        return self.geometry.turn + self._bend[RIGID - 1].imag

    @property
    def barrel(self) -> float:
        """How far a lens's bend moves a corner, as a share of its distance."""
        return abs(self._bend[RADIAL - 1])

    @property
    def keystone(self) -> float:
        """Likewise for a change of perspective."""
        return abs(self._bend[4]) + abs(self._bend[5])

    @property
    def stretch(self) -> float:
        """How many times wider the probe is, for its height, than its part of the sensor."""
        return self.probe.size[0] / self.probe.size[1] * self.geometry.height / self.geometry.width

    @property
    def _bend(self) -> tuple[complex, ...]:
        """The coefficients of a lone echo. Several are a phone's frames, and no edit."""
        return (self.echoes[0].warp.coefficients if len(self.echoes) == 1 else ()) + (0j,) * FREE

    def against(self, fingerprint: Fingerprint, lag: Lag = (0, 0)) -> Evidence:
        """The same residual against another fingerprint, or against one some pixels away."""
        return Evidence.of(
            self.residual, fingerprint.seen(self.geometry.moved(*lag, 0), self.measured)
        )

    def echoed(self, chance: float) -> Hit | None:
        """The hit with all its echoes, if any is not in place. Their search may spend `chance`."""
        found = echoes.find(self.residual, self.pattern)
        if not any(each.warp.coefficients for each in found):
            return None
        residual = echoes.gathered(self.residual, found)
        chance *= echoes.chance(found)
        return Hit(self.probe, self.fingerprint, self.geometry, residual, chance, self.quick, found)


def best(hits: Iterable[Hit]) -> Hit | None:
    """The first hit that finds the fingerprint, or else the highest."""
    highest = None
    for hit in hits:
        if hit.found:
            return hit
        if highest is None or hit.evidence.score > highest.evidence.score:
            highest = hit
    return highest
