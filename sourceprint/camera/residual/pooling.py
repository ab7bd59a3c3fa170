"""Evidence pooled over several pictures: a clip's frames, or the files of a set.

Planes are summed place by place, and the sum is scored as one picture is. Its variance then comes
from its own scatter, so pictures that repeat one another add nothing to a score.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np

from sourceprint.camera.residual import denoising
from sourceprint.camera.residual.denoising import Noise, Pixels, Plane, Reading
from sourceprint.camera.residual.probe import Part, Probe, shrunk
from sourceprint.core.parallel import helpers, in_order
from sourceprint.media.pictures import Grey
from sourceprint.media.sizes import Size
from sourceprint.media.video import Clip

_GAIN = 1.5  # a mean of residuals is fainter than one, and is kept in 8 bits
_UNKEYED = 0.6  # the worth of a stretch's best frame, if that is no key frame


class Weighted(NamedTuple):
    plane: Pixels
    weight: float = 1


def pooled(parts: Iterable[Weighted]) -> Weighted:
    """The weighted mean, and the sum of the weights. One part is held at a time."""
    total: Plane | None = None
    weights = 0.0
    for plane, weight in parts:
        total = np.zeros(plane.shape, np.float32) if total is None else total
        cv2.addWeighted(total, 1, plane, weight, 0, total, cv2.CV_32F)
        weights += weight
    assert total is not None
    return Weighted(total / weights, weights)


class Stack(Probe):
    """Frames with one residual between them. `luma` is that of one frame."""

    def __init__(
        self, luma: Grey, summed: Weighted, part: Part = "whole", origin: Size = (0, 0)
    ) -> None:
        super().__init__(luma, part, origin)
        self.summed = summed
        self.quick = np.ascontiguousarray(summed.plane)

    @classmethod
    def of(cls, luma: Grey, parts: Iterable[Weighted]) -> Stack:
        mean, weight = pooled(parts)
        return cls(luma, Weighted(denoising.to_noise(mean, _GAIN), weight))

    def like(self, other: Probe) -> Stack:
        """The part of it that `other` is of its own frame."""
        (left, top), (width, height) = other.origin, other.size
        return self._cut(np.s_[top : top + height, left : left + width], other.part, other.origin)

    def _cut(self, within: tuple[slice, slice], part: Part, origin: Size) -> Stack:
        return Stack(self.luma[within], Weighted(self.quick[within]), part, origin)

    def _residual(self, size: Size, reading: Reading) -> Noise:
        return (shrunk(self.quick.view(np.uint8) ^ np.uint8(0x80), size) ^ 0x80).view(np.int8)


def in_place(luma: Grey) -> Weighted:
    return Weighted(denoising.careful(luma))


def stacks(clip: Clip, frames: int, read: Callable[[Grey], Weighted] = in_place) -> Iterator[Stack]:
    """One for each stretch, from the best of about this many frames in all, or else one each."""
    count = -(-frames // len(clip.stretches))
    chosen = [sorted(each.frames[:count]) for each in clip.stretches]
    lumas = clip.lumas(chain(*chosen))
    found = in_order(lambda luma: (luma, read(luma)), lumas, helpers(), ahead=helpers())
    for stretch, members in zip(clip.stretches, chosen, strict=True):
        best, taken = stretch.frames[0], dict(zip(members, found, strict=False))
        worth = (1 if best.is_key else _UNKEYED) / max(best.size, 1)
        parts = (
            Weighted(plane, weight * worth * max(min(frame.size, best.size), 1))
            for frame, (_, (plane, weight)) in taken.items()
        )
        yield Stack.of(taken[best][0], parts)


def whole(parts: list[Stack]) -> Stack:
    return Stack.of(parts[len(parts) // 2].luma, (each.summed for each in parts))
