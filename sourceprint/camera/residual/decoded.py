"""A picture in question, and the signs that it is as a camera saved it."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from sourceprint.camera.residual.probe import SMALLEST, Probe
from sourceprint.core.errors import BadInputError
from sourceprint.core.findings import Box
from sourceprint.media import thumbnail
from sourceprint.media.metadata import Metadata
from sourceprint.media.orientation import inverse, orient_points
from sourceprint.media.pictures import Picture
from sourceprint.media.sizes import Size


class DecodedPhoto:
    """It is decoded once, however many cameras it is tried against."""

    def __init__(
        self, picture: Picture, probe: Probe | None = None, region: Box | None = None
    ) -> None:
        self.picture = picture
        self.meta = Metadata.of(picture)
        self.region = region and _within(region, picture.size)
        edges = None
        if box := self.region:
            corners = np.array([[box.x, box.y], [box.x + box.width, box.y + box.height]], float)
            stored = orient_points(corners, picture.size, inverse(picture.orientation))
            (left, top), (right, bottom) = np.sort(stored, axis=0).astype(int).tolist()
            edges = left, top, right, bottom
        self.probe = probe or Probe(picture.stored_luma(), region=edges)

    @cached_property
    def _thumbnail_agrees(self) -> bool | None:
        return thumbnail.agrees(self.picture, self.probe.luma)

    def sign_of_editing(self, encoders: Collection[str] = ()) -> str | None:
        """Why it cannot be taken for a camera original, as the end of "the file ...".

        That takes two signs that agree, and one of them must lie outside the tags, which are
        easily copied. `encoders` are layouts that some camera is known to write.
        """
        meta = self.meta
        if self.region:
            return "was checked only within a region"
        if meta.edited or meta.kind == "raw":
            return meta.edited or "is a raw file"
        if self._thumbnail_agrees is False:
            return thumbnail.DISAGREES
        beyond_tags = [self._thumbnail_agrees, meta.camera_encoding or meta.encoder in encoders]
        signs = [*beyond_tags, meta.notes is not None, meta.states_size]
        if not any(beyond_tags) or sum(map(bool, signs)) < 2:
            return "shows too few signs of having come straight from a camera"
        return None


def _within(region: Box, size: Size) -> Box:
    width, height = min(region.width, size[0] - region.x), min(region.height, size[1] - region.y)
    if min(width, height) < SMALLEST or min(region.x, region.y) < 0:
        raise BadInputError(
            f"The region must cover at least {SMALLEST} × {SMALLEST} pixels of the picture, which "
            f"is {size[0]:,} × {size[1]:,}."
        )
    return Box(x=region.x, y=region.y, width=width, height=height)
