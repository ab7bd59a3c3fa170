"""Where a probe lies on a sensor."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sourceprint.media.orientation import compose, inverse, orient_points
from sourceprint.media.sizes import Size, turned

Edges = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True)
class Geometry:
    """The part of the sensor's picture, once given `orientation`, that a probe shows.

    Units are sensor pixels. The part may reach past the edge: references in 16:9 do not cover
    all of a photo in 4:3. It is turned about its centre by `turn`, in radians clockwise.
    """

    sensor: Size
    orientation: int
    x: float
    y: float
    width: float
    height: float
    turn: float = 0

    @classmethod
    def centred(cls, sensor: Size, orientation: int, probe: Size, *, cover: bool = False) -> Self:
        """The largest centred part of the probe's shape, or the smallest that covers it all."""
        width, height = turned(sensor, orientation)
        factor = (max if cover else min)(width / probe[0], height / probe[1])
        spare = width - probe[0] * factor, height - probe[1] * factor
        if max(map(abs, spare)) < 1.1 * factor:  # only the rounding of a resized whole frame
            spare = 0, 0
        x, y = spare[0] // 2, spare[1] // 2
        return cls(sensor, orientation, x, y, width - spare[0], height - spare[1])

    @property
    def longest(self) -> float:
        return max(self.width, self.height)

    @property
    def on_sensor(self) -> Edges:
        """The edges before the orientation."""
        corners = np.array([[self.x, self.y], [self.x + self.width, self.y + self.height]], float)
        frame = turned(self.sensor, self.orientation)
        back = orient_points(corners, frame, inverse(self.orientation))
        left, top, right, bottom = map(float, (*back.min(axis=0), *back.max(axis=0)))
        return left, top, right, bottom

    @property
    def area(self) -> float:
        """The share of the sensor that shows."""
        left, top, right, bottom = self.on_sensor
        width, height = self.sensor
        return (
            (min(right, width) - max(left, 0))
            * (min(bottom, height) - max(top, 0))
            / (width * height)
        )

    def moved(self, across: float, down: float, growth: float) -> Self:
        """Shifted by sensor pixels, and grown about its centre by a share of its size."""
        wider, taller = self.width * growth, self.height * growth
        return replace(
            self,
            x=self.x + across - wider / 2,
            y=self.y + down - taller / 2,
            width=self.width + wider,
            height=self.height + taller,
        )

    def half_turned(self) -> Self:
        """The part opposite, as it shows upside down."""
        return replace(self, orientation=compose(self.orientation, 3))

    def snapped(self, probe: Size) -> Self:
        """On whole pixels, if the probe was only cropped."""
        if abs(self.longest - max(probe)) > 1:
            return self
        x, y = self.x + (self.width - probe[0]) / 2, self.y + (self.height - probe[1]) / 2
        return replace(self, x=round(x), y=round(y), width=probe[0], height=probe[1])
