"""The sensor's pattern within a network's patches, which a match must also show.

A network can tell two units apart by the scenes or settings that each happened to shoot. It would
then pass the twin in other scenes, or a third unit. The sensor's pattern would not.
"""

from collections.abc import Sequence
from contextlib import ExitStack

import numpy as np

from sourceprint.camera import residual
from sourceprint.camera.evidence import Evidence
from sourceprint.camera.references import Reference, pattern_in
from sourceprint.camera.residual import Noise
from sourceprint.camera.search import FALSE_MATCH
from sourceprint.camera.selection import Selection
from sourceprint.images import Grey
from sourceprint.progress import Progress
from sourceprint.vgg import patches


def learn(
    references: Sequence[Reference], count: int, progress: Progress
) -> tuple[Noise, list[Reference]]:
    """The patches' patterns, one under another, and the references that do not share them."""
    with ExitStack() as cleanup:
        main = Selection(cleanup, progress).sensors([each.path for each in references])[0]
    total = np.zeros((count * patches.SIDE, patches.SIDE), np.float32)
    for each in main.references:
        total += np.concatenate([pattern_in(patch) for patch in patches.cut(each.luma(), count)])
    agreeing = {each.sha256 for each in main.references}
    strays = [each for each in references if each.sha256 not in agreeing]
    return residual.to_noise(total, 28 / max(float(total.std()), 1)), strays


def shows(luma: Grey, pattern: Noise) -> bool:
    cut = patches.cut(luma, len(pattern) // patches.SIDE)
    evidence = Evidence.of(np.concatenate([residual.careful(each) for each in cut]), pattern)
    return evidence.score > evidence.threshold(FALSE_MATCH, scale=1)
