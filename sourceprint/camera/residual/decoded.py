"""A picture in question, and the signs that it is as a camera saved it."""

from collections.abc import Collection
from functools import cached_property

from sourceprint.camera.residual.probe import Probe
from sourceprint.media import thumbnail
from sourceprint.media.metadata import Metadata
from sourceprint.media.pictures import Grey, Picture


class DecodedPhoto:
    """It is decoded once, however many cameras it is tried against."""

    def __init__(self, picture: Picture, luma: Grey | None = None) -> None:
        self.picture = picture
        self.meta = Metadata.of(picture)
        self.probe = Probe(picture.stored_luma() if luma is None else luma)

    @cached_property
    def _thumbnail_agrees(self) -> bool | None:
        return thumbnail.agrees(self.picture, self.probe.luma)

    def sign_of_editing(self, encoders: Collection[str] = ()) -> str | None:
        """Why it cannot be taken for a camera original, as the end of "the file ...".

        That takes two signs that agree, and one of them must lie outside the tags, which are
        easily copied. `encoders` are layouts that some camera is known to write.
        """
        meta = self.meta
        if meta.edited:
            return meta.edited
        if self._thumbnail_agrees is False:
            return "does not line up with its own thumbnail"
        beyond_tags = [self._thumbnail_agrees, meta.camera_encoding or meta.encoder in encoders]
        signs = [*beyond_tags, meta.notes is not None, meta.states_size]
        if not any(beyond_tags) or sum(map(bool, signs)) < 2:
            return "shows too few signs of having come straight from a camera"
        return None
