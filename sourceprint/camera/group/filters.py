"""Whether two linked photos owe their link to a filter's grain."""

import numpy as np
from PIL import Image, ImageOps

from sourceprint.camera.decide import grain_filters
from sourceprint.camera.enroll.references import pattern_in
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.group.photos import Photo, middle
from sourceprint.camera.residual.probe import Probe
from sourceprint.camera.search.state import FALSE_MATCH
from sourceprint.media.orientation import orient
from sourceprint.media.sizes import Size

_PIXELS = 4_000_000  # that are looked at


def share_grain(first: Photo, second: Photo, *, half_turned: bool) -> bool:
    """Compression can hide a filter's strength in a smooth picture, so each is tried in turn."""
    pair = first, second
    if not all(each.meta.edited or each.meta.is_only_tagged for each in pair):
        return False
    tagged = not all(each.meta.edited for each in pair)
    width = min(each.size[0] for each in pair)
    common = width, min(round(each.size[1] * width / each.size[0]) for each in pair)
    probes = [_probe(first, common, 1), _probe(second, common, 3 if half_turned else 1)]
    whole = Geometry.centred(probes[0].size, 1, probes[0].size)
    hits = (
        Hit(probe, Fingerprint.of(pattern_in(other.luma)), whole, probe.careful(), FALSE_MATCH)
        for probe, other in (probes, probes[::-1])
    )
    return any(hit.found and grain_filters.is_shared(hit, tagged=tagged) for hit in hits)


def _probe(photo: Photo, size: Size, orientation: int) -> Probe:
    fitted = ImageOps.fit(Image.fromarray(photo.luma()), size, Image.Resampling.LANCZOS)
    return Probe(middle(orient(np.asarray(fitted), orientation), _PIXELS))
