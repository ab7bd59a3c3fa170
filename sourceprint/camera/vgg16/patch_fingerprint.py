"""The sensor's pattern within a network's patches, which a match must also show.

A network can tell two units apart by the scenes or settings that each happened to shoot. It would
then pass the twin in other scenes, or a third unit. The sensor's pattern would not, once whatever
the model's units share is taken from it.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

import numpy as np

from sourceprint.camera.decide import shared_patterns
from sourceprint.camera.enroll.estimate import as_noise, purity
from sourceprint.camera.enroll.references import Reference, in_parallel, pattern_in
from sourceprint.camera.fingerprint import repeats
from sourceprint.camera.fingerprint.evidence import Evidence
from sourceprint.camera.fingerprint.kinship import Kin, Unit
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.fingerprint.repeats import Lag
from sourceprint.camera.residual import denoising
from sourceprint.camera.residual.denoising import Noise, Pixels
from sourceprint.camera.search.state import FALSE_MATCH
from sourceprint.camera.vgg16 import patches
from sourceprint.media.pictures import Grey

_MOST = 40  # photos that are read for it


class PatchFingerprint(NamedTuple):
    """The patches' patterns, one under another, and the lags at which the whole frame's repeats."""

    pattern: Noise
    purity: float
    lags: tuple[Lag, ...]

    @classmethod
    def of(cls, photos: Sequence[Reference], count: int) -> Self:
        """From two or more photos of one size."""
        photos = photos[:_MOST]
        halves = np.zeros((2, *photos[0].luma().shape), np.float32)
        patterns = in_parallel(lambda each: pattern_in(each.luma()), photos, photos[0].size)
        for index, pattern in enumerate(patterns):
            halves[index % 2] += pattern
        first, second = (stacked(half, count) for half in halves)
        lags = repeats.lags_in(as_noise(halves.sum(axis=0)))
        share = len(photos) // 2 / len(photos)
        return cls(as_noise(first + second), purity(first, second, share), lags)

    def unit(self, model: str) -> Unit:
        return Unit(Fingerprint.of(self.pattern), self.purity, model)


def stacked(plane: Pixels, count: int) -> Pixels:
    return np.concatenate(patches.cut(plane, count))


def reading(
    luma: Grey, patch_fingerprint: PatchFingerprint, twin: Kin | None
) -> Literal["own", "shared", "absent"]:
    """Whether the photo shows the pattern, and beyond what other units would."""
    noise, count = denoising.careful(luma), len(patch_fingerprint.pattern) // patches.SIDE

    def moved(lag: Lag) -> Evidence:
        across, down = map(round, lag)
        return Evidence.of(
            stacked(np.roll(noise, (down, across), (0, 1)), count), patch_fingerprint.pattern
        )

    evidence = moved((0, 0))
    threshold = evidence.threshold(FALSE_MATCH, scale=1)
    if evidence.score <= threshold:
        return "absent"
    lags = patch_fingerprint.lags + repeats.lags_in(noise)
    discounts = [shared_patterns.for_repeats(repeats.shared_score(evidence, lags, moved))]
    if twin and twin.relation in ("sharing", "same_sensor"):
        against = Evidence.of(stacked(noise, count), twin.fingerprint.full())
        discounts.append(shared_patterns.for_kin(twin, against, threshold))
    return (
        "own" if evidence.score > threshold + sum(shared_patterns.greatest(discounts)) else "shared"
    )
