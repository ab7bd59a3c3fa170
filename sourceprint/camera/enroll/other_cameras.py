"""What photos given as other cameras' say about the pattern that a sensor shares with them."""

import math
from contextlib import closing
from typing import NamedTuple

from sourceprint.camera.enroll.estimate import Estimate
from sourceprint.camera.enroll.references import Reference, Spool, commonest_model
from sourceprint.camera.enroll.selection import Group
from sourceprint.camera.fingerprint.evidence import Evidence
from sourceprint.camera.fingerprint.kinship import LEAST_PURITY, Kin, Unit, relate
from sourceprint.camera.fingerprint.planes import oriented
from sourceprint.media.orientation import compose

_MOST = 30  # photos that are read for it
_ONE_OWN = 0.7  # the overlap from which a lone photo, whose strength varies widely, is its own
_CARRIES = 4  # the z-score at which a photo shows some of the sensor's pattern


class Outsiders(NamedTuple):
    """`kin` stands for them all, except `own`, which the sensor itself took."""

    kin: Kin | None
    own: list[Reference]


def relate_photos(own: Unit, group: Group, photos: list[Reference]) -> Outsiders:
    """`own` was made from `group`. Only photos of the sensor's size can share with it."""
    references, lenses = len(group.references), [each.meta.lens for each in group.originals]

    def is_twins(photo: Reference) -> bool:
        meta = photo.meta
        return meta.names(own.model) and not meta.edited and any(map(meta.lens.same_optics, lenses))

    size, pattern = own.fingerprint.size, own.fingerprint.full()
    alike = [each for each in photos if sorted(each.size) == sorted(size)]
    alike.sort(key=lambda each: not is_twins(each))
    with closing(Spool(size)) as spool:
        list(spool.add_all(alike[:_MOST]))  # the trials report those that cannot be read
        carriers = []
        for each in spool.references:
            laid = (oriented(spool.pattern(each), turn) for turn in (1, 3))
            upright, turned = (Evidence.of(noise, pattern).score for noise in laid)
            if max(upright, turned) > _CARRIES:
                each.turn = compose(each.turn, 3 if turned > upright else 1)
                carriers.append(each)
        kin = _pooled(own, references, spool, carriers)
        if kin and kin.relation == "sharing":
            return Outsiders(kin._replace(twin=any(map(is_twins, carriers))), [])
        mine = carriers if kin and kin.relation == "same_sensor" else []
        twins = [e for e in spool.references if is_twins(e) and e not in mine]
        return Outsiders(_pooled(own, references, spool, twins), mine)


def _pooled(own: Unit, references: int, spool: Spool, photos: list[Reference]) -> Kin | None:
    """They may be of one unit or several, and fainter than the references: each doubt cancels."""
    if not photos:
        return None
    estimate = Estimate(spool, dict.fromkeys(photos, 1), {})
    one = own.purity / (references - (references - 1) * own.purity)
    alike = len(photos) * one / (1 + (len(photos) - 1) * one)
    measured = max(estimate.purity, alike / 4) if len(photos) > 1 else alike / 2
    pooled = Unit(estimate.fingerprint(), max(alike, measured), commonest_model(photos))
    kin = relate(own, pooled, said_to_differ=True)
    if len(photos) == 1 and kin.twin and kin.overlap > _ONE_OWN:
        return kin._replace(relation="same_sensor")
    return kin._replace(ratio=math.sqrt(own.purity / max(min(alike, measured), LEAST_PURITY)))
