"""What is kept of each photo of a folder: a window of its own pixels, and a shrunk strip."""

import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from PIL import Image, ImageOps

from sourceprint.camera.enroll.references import SMALLEST_REFERENCE, in_calm_parts, pattern_in
from sourceprint.camera.fingerprint import known_models
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.fingerprint.same_scene import View
from sourceprint.camera.residual.denoising import Noise
from sourceprint.camera.residual.probe import shrunk
from sourceprint.core.errors import BadInputError
from sourceprint.media.files import Named
from sourceprint.media.metadata import Metadata
from sourceprint.media.orientation import orient
from sourceprint.media.pictures import Grey, Picture
from sourceprint.media.sizes import Size, averaged, scaled, size_of

# A whole frame of any size, in 4:3, 3:2 or 16:9, shows this same part of its sensor.
_STRIP = (1536, 864)
_VIEW = (512, 288)


@dataclass(eq=False)
class Photo:
    """It lies on its longer side, either way up.

    Attributes:
        window: the middle of its pattern, which photos of its size can share.
        strip: its pattern as a copy would show it, if it is to meet other sizes.
        doubt: why it can be linked to no other, as a sentence.
    """

    file: Named
    sha256: str
    size: Size
    meta: Metadata
    window: Noise = field(init=False)
    view: View = field(init=False)
    strip: Noise | None = None
    doubt: str | None = None

    @classmethod
    def read(cls, file: Named) -> Self:
        picture = Picture(file.read())
        size = max(picture.size), min(picture.size)
        photo = cls(file, picture.sha256, size, Metadata.of(picture))
        resized = bool(photo.meta.edited)
        if size[1] < SMALLEST_REFERENCE:
            photo.doubt = f"It is under {SMALLEST_REFERENCE} pixels on one side."
        elif name := known_models.known_sharing(photo.meta.model, size, resized=resized):
            photo.doubt = f"{name} are known to carry a pattern that other units have too."
        return photo

    def luma(self) -> Grey:
        luma = Picture(self.file.read()).stored_luma()
        return np.ascontiguousarray(orient(luma, 1 if size_of(luma) == self.size else 6))

    def analyse(self, pixels: float, *, with_strip: bool) -> BadInputError | None:
        """The window gets about this many pixels. Returns why the photo is unusable, if it is."""
        try:
            luma = self.luma()
        except BadInputError as error:
            return error
        small = averaged(luma, scaled(self.size, min(2 * _VIEW[0], self.size[0])))
        seen = np.asarray(ImageOps.fit(Image.fromarray(small), _VIEW, Image.Resampling.LANCZOS))
        self.view = View(seen, Geometry.centred(_STRIP, 1, _STRIP))
        self.window = _calm_pattern(middle(luma, pixels))
        if with_strip:
            copy = shrunk(luma, scaled(self.size, min(_STRIP[0], self.size[0])))
            pattern = Fingerprint.of(_calm_pattern(copy))
            band = pattern.size[0] * _STRIP[1] / _STRIP[0]
            part = Geometry(pattern.size, 1, 0, (pattern.size[1] - band) / 2, pattern.size[0], band)
            self.strip = np.ascontiguousarray(pattern.seen(part, _STRIP))
        return None

    def may_be_resized(self, other: Photo) -> bool:
        """Whether one camera could be behind both, at two sizes."""
        copy = self.meta.edited or other.meta.edited
        return self.size != other.size and bool(copy or self.meta.names(other.meta.model))


def middle(luma: Grey, pixels: float) -> Grey:
    """A half turn of the picture is a half turn of this."""
    kept = math.sqrt(min(pixels / luma.size, 1))
    top, left = (round(side * (1 - kept) / 2) for side in luma.shape)
    return np.ascontiguousarray(luma[top : len(luma) - top, left : luma.shape[1] - left])


def _calm_pattern(luma: Grey) -> Noise:
    return in_calm_parts(pattern_in(luma), luma)
