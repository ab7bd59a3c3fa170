"""The stage for a whole frame whose perspective was corrected, up and down or sideways."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.fingerprint.echoes import Echo
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.tiles import Tiles
from sourceprint.camera.fingerprint.warp import Points, Warp, corner_of
from sourceprint.camera.search.state import Search
from sourceprint.media.sizes import Size

_MOST = 0.04  # by which one edge is wider than the one opposite
_COARSE, _FINE = 1800, 3200  # pixels at which a warp is proposed, and measured
_PROMISING = 4.6
_NEARBY = np.array(list(product([-1, 0, 1], repeat=4))) * [2, 1, 1, 0.7]


def keystones(search: Search, chance: float) -> Iterator[Hit]:
    probe = search.probe.main
    for orientation in search.upright(probe):
        if search.out_of_time():
            return
        geometry = Geometry.centred(search.sensor, orientation, probe.size)
        frame = search.measure(probe, geometry, 0, _COARSE)
        tiles = Tiles(frame.residual, frame.pattern)
        for axis in (1j, 1):
            tried = _likely(tiles.size, axis) @ _terms(axis)
            warp = Warp.in_pixels(tried[tiles.best(tried)], tiles.size)
            if tiles.score(warp) > _PROMISING:
                yield _fitted(search.measure(probe, geometry, chance / 4, _FINE), warp, axis)


def _terms(axis: complex) -> Points:
    """A warp's coefficients for a tilt about `axis`, a zoom across and along it, and a shift."""
    return np.array(
        [
            [0, 0, 0, 0, axis.conjugate() / 2, axis / 2],
            [0, 0.5, 0, -(axis**2) / 2, 0, 0],
            [0, 0.5, 0, axis**2 / 2, 0, 0],
            [axis, 0, 0, 0, 0, 0],
        ]
    )


def _likely(size: Size, axis: complex) -> NDArray[np.float64]:
    """Each tilt, with the zooms and shifts by which editors then fill the frame. In pixels."""
    corner = corner_of(size)
    extent = size[axis == 1j] / 2 / corner
    rows = [(0.0, 0.0, 0.0, 0.0)]
    for tilt, sign in product(np.arange(3, _MOST / 2 / extent * corner, 3), (1, -1)):
        spread = tilt * extent
        zooms, shifts = (
            np.arange(-2 * spread, spread / 2, 2),
            np.arange(0, spread * extent + 1, 1.5),
        )
        for zoom, even, shift in product(zooms, (0, 1), shifts):
            rows.append((sign * tilt, zoom, even * zoom, -sign * shift))
    return np.array(rows)


def _fitted(frame: Hit, warp: Warp, axis: complex) -> Hit:
    """With the warp undone, tiles are no longer smeared, and place it more exactly."""
    tiles, change = Tiles(warp.undone(frame.residual), frame.pattern), np.zeros(6, complex)
    for step in (2, 2, 1, 1, 0.5):
        tried = change + step * _NEARBY @ _terms(axis)
        change = tried[tiles.best(tried)]
    warp += Warp.in_pixels(change, tiles.size)
    # Each of the four numbers has about this many values that differ by half a pixel.
    chance = frame.chance / (1.5 * _MOST * corner_of(tiles.size)) ** 4
    echo = Echo(warp, 0, 0)
    return replace(frame, residual=warp.undone(frame.residual), chance=chance, echoes=(echo,))
