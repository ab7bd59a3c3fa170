"""Taking from a score whatever another unit of the model could have scored too."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sourceprint.camera.fingerprint import repeats
from sourceprint.camera.fingerprint.evidence import Evidence
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.kinship import Kin
from sourceprint.camera.fingerprint.repeats import Lag
from sourceprint.media.orientation import orient_points

_MARGIN = 0.2  # of a shared score. A Huawei P30's twin exceeds the estimate by up to a tenth.


class Discount(NamedTuple):
    """`shared` comes off the score, and `margin` goes on the threshold."""

    shared: float = 0
    margin: float = 0


def greatest(discounts: Iterable[Discount]) -> Discount:
    """Each may measure the same pattern, so they do not add up."""
    return max(discounts, key=sum, default=Discount())


def for_repeats(shared: float) -> Discount:
    return Discount(shared, _MARGIN * shared)


def for_kin(kin: Kin, against_kin: Evidence, threshold: float) -> Discount:
    """A third unit's photo scores in proportion against both, and a genuine one by `overlap`.

    The margin puts the boundary between the two. That doubt, and the second score's noise, are
    independent of the first score's.
    """
    shared = kin.ratio * max(against_kin.score, 0)
    doubt = float(np.clip(max(kin.overlap, 0.01) ** -0.5 - 1, _MARGIN, 1))
    return Discount(
        shared, math.hypot(threshold, threshold * kin.ratio, doubt * shared) - threshold
    )


def discount(hit: Hit, on_sensor: Sequence[Lag], kin: Iterable[Kin] = ()) -> Discount:
    """For the repeats of the fingerprint, `on_sensor`, those of the probe, and other units."""
    geometry = hit.geometry
    ends = orient_points(np.array([(0, 0), *on_sensor], float), (0, 0), geometry.orientation)
    pixel = geometry.longest / max(hit.measured)
    in_probe = repeats.lags_in(hit.residual, able_to_add=hit.evidence.score - hit.threshold)
    lags = [(x, y) for x, y in ends[1:].tolist()]
    lags += [(x * pixel, y * pixel) for x, y in in_probe[: 2 if on_sensor else None]]
    shared = repeats.shared_score(hit.evidence, lags, lambda lag: hit.against(hit.fingerprint, lag))
    sharing = (each for each in kin if each.relation == "sharing")
    by_kin = (for_kin(each, hit.against(each.fingerprint), hit.threshold) for each in sharing)
    return greatest([for_repeats(shared), *by_kin])
