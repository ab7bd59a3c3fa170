"""The sensor's pattern within a network's patches, which a match must also show.

A network can tell two units apart by the scenes or settings that each happened to shoot. It would
then pass the twin in other scenes, or a third unit. The sensor's pattern would not.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sourceprint.camera import residual
from sourceprint.camera.evidence import Evidence
from sourceprint.camera.references import Reference, pattern_in
from sourceprint.camera.residual import Noise
from sourceprint.camera.search import FALSE_MATCH
from sourceprint.images import Grey
from sourceprint.vgg import patches


def learn(references: Sequence[Reference], count: int) -> Noise:
    """The patches' patterns, one under another, from the references of the commonest size."""
    size = Counter(each.size for each in references).most_common(1)[0][0]
    total = np.zeros((count * patches.SIDE, patches.SIDE), np.float32)
    for each in references:
        if each.size == size:
            total += np.concatenate([pattern_in(p) for p in patches.cut(each.luma(), count)])
    return residual.to_noise(total, 28 / max(float(total.std()), 1))


def shows(luma: Grey, pattern: Noise) -> bool:
    cut = patches.cut(luma, len(pattern) // patches.SIDE)
    evidence = Evidence.of(np.concatenate([residual.careful(each) for each in cut]), pattern)
    return evidence.score > evidence.threshold(FALSE_MATCH, scale=1)
