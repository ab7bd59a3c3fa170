"""A sensor's pattern, as a probe in any geometry would show it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

import cv2
import numpy as np
from PIL import Image

from sourceprint.camera.fingerprint.geometry import Edges, Geometry
from sourceprint.camera.residual.denoising import Noise
from sourceprint.media.orientation import orient, swaps_axes
from sourceprint.media.sizes import Size, scaled, size_of, turned


@dataclass(frozen=True)
class Fingerprint:
    """A sensor's pattern at full and half size. Each is fetched only when it is needed."""

    size: Size
    full: Callable[[], Noise]
    half: Callable[[], Noise]
    _last: dict[tuple[Edges, Size], Noise] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, pattern: Noise) -> Self:
        size = size_of(pattern)
        half = _resampled(pattern, (0, 0, *size), scaled(size, max(size) / 2))
        return cls(size, lambda: pattern, lambda: half)

    def held(self) -> Fingerprint:
        """With both planes fetched now."""
        full, half = self.full(), self.half()
        return Fingerprint(self.size, lambda: full, lambda: half)

    def turned(self, orientation: int) -> Fingerprint:
        return Fingerprint(
            turned(self.size, orientation),
            lambda: oriented(self.full(), orientation),
            lambda: oriented(self.half(), orientation),
        )

    def seen(self, geometry: Geometry, size: Size) -> Noise:
        """The pattern on the pixels of a probe of `size`."""
        if geometry.turn:
            return self._turned_part(geometry, size)
        key = geometry.on_sensor, turned(size, geometry.orientation)
        if (part := self._last.get(key)) is None:  # each orientation asks for the same part
            plane = self.half() if max(size) <= 0.55 * geometry.longest else self.full()
            across, down = plane.shape[1] / self.size[0], plane.shape[0] / self.size[1]
            left, top, right, bottom = key[0]
            part = _resampled(
                plane, (left * across, top * down, right * across, bottom * down), key[1]
            )
            self._last.clear()
            self._last[key] = part
        return oriented(part, geometry.orientation)

    def _turned_part(self, geometry: Geometry, size: Size) -> Noise:
        """Cut from an upright part that holds it, on pixels of the same size."""
        margin = math.ceil(abs(geometry.turn) * max(size) / 2) + 2
        larger = size[0] + 2 * margin, size[1] + 2 * margin
        across, down = margin * geometry.width / size[0], margin * geometry.height / size[1]
        x, y, width, height = geometry.x, geometry.y, geometry.width, geometry.height
        around = replace(geometry, x=x - across, y=y - down, turn=0)
        around = replace(around, width=width + 2 * across, height=height + 2 * down)
        centre = (size[0] - 1) / 2, (size[1] - 1) / 2
        matrix = cv2.getRotationMatrix2D(centre, -math.degrees(geometry.turn), 1)
        matrix[:, 2] += margin
        unsigned = self.seen(around, larger).view(np.uint8) ^ np.uint8(0x80)
        part = cv2.warpAffine(unsigned, matrix, size, flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
        return (np.asarray(part, np.uint8) ^ np.uint8(0x80)).view(np.int8)


def oriented(noise: Noise, orientation: int) -> Noise:
    """As `orient`, but laid out in memory for quick reading."""
    view = orient(noise, orientation)
    upright = cv2.transpose(noise) if swaps_axes(orientation) else noise
    flip = {(True, False): 0, (False, True): 1, (True, True): -1}.get(
        (view.strides[0] < 0, view.strides[1] < 0)
    )
    return np.asarray(upright if flip is None else cv2.flip(upright, flip))


def _resampled(plane: Noise, edges: Edges, size: Size) -> Noise:
    """The part of `plane` within `edges`, at `size`. Beyond the plane there is no pattern."""
    left, top = math.floor(edges[0]), math.floor(edges[1])
    right, bottom = math.ceil(edges[2]), math.ceil(edges[3])
    part = plane[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    if not part.size:
        return np.zeros(size[::-1], np.int8)
    beyond = np.maximum([[-top, bottom - len(plane)], [-left, right - plane.shape[1]]], 0)
    if beyond.any():
        part = np.pad(part, beyond)
    if edges == (left, top, right, bottom) and size_of(part) == size:
        return part
    box = edges[0] - left, edges[1] - top, edges[2] - left, edges[3] - top
    unsigned = Image.fromarray(part.view(np.uint8) ^ 0x80)
    resized = np.asarray(unsigned.resize(size, Image.Resampling.LANCZOS, box), np.uint8)
    return (resized ^ np.uint8(0x80)).view(np.int8)
