"""Simulated sensors, for tests and the demo. Their photos go through the real pipeline."""

import io
from collections.abc import Sequence
from datetime import datetime, timedelta

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from sourceprint.camera.fingerprint.warp import Warp

_TAG = ExifTags.Base


class Sensor:
    """One unit of a simulated model. Units differ in their pattern, and share all else.

    Args:
        unevenness: the spread of the pixels' sensitivities. The default, at the default size,
            scores about as a real camera does at 12 megapixels.
        make: decides whether it is taken for a camera or for a phone that merges frames.
        software_noise: grey levels, rows first, that the model's software adds to every photo.
    """

    def __init__(
        self,
        seed: int,
        size: tuple[int, int] = (1536, 1024),
        *,
        model: str = "Simulated One",
        focal_length: float = 4.2,
        unevenness: float = 0.008,
        make: str = "Sourceprint",
        software_noise: NDArray[np.floating] | float = 0,
    ) -> None:
        self.size = size
        self._seed = seed
        self._make, self._model = make, model
        self._focal_length = focal_length
        own = np.random.default_rng([seed, 0]).standard_normal(size[::-1], np.float32)
        self._sensitivity = 1 + unevenness * own
        # What twins share: read-out lines and the trace of the colour mosaic.
        lines = np.random.default_rng(0).normal(0, 0.3, size[0])
        mosaic = 0.4 * (np.indices(size[::-1]).sum(axis=0) % 2)
        self._shared = (lines + mosaic + software_noise).astype(np.float32)

    def photograph(
        self, scene: NDArray[np.uint8] | None = None, *, shot: int, frames: Sequence[Warp] = ()
    ) -> bytes:
        """A camera original of `scene` (rows × columns × 3). `shot` seeds its noise.

        Args:
            frames: for a merged photo, the warp that lined each of its frames up with the scene.
        """
        random = np.random.default_rng([self._seed, 1, shot])
        light = (self.plain_scene(random) if scene is None else scene).astype(np.float32)
        error = self.error(light.mean(axis=2), random, frames)
        pixels = (light + error[..., None]).round().clip(0, 255)
        file = io.BytesIO()
        Image.fromarray(pixels.astype(np.uint8)).save(
            file, "JPEG", quality=95, subsampling="4:2:2", exif=self._exif(shot)
        )
        return file.getvalue()

    def error(
        self,
        brightness: NDArray[np.float32],
        random: np.random.Generator,
        frames: Sequence[Warp] = (),
    ) -> NDArray[np.float32]:
        """What one exposure adds to each pixel's brightness."""
        noise = random.standard_normal(brightness.shape, np.float32) * np.sqrt(1 + brightness / 20)
        error = cv2.GaussianBlur(brightness * self._pattern(frames) + noise, (3, 3), 0.5)
        return np.asarray(error + self._shared, np.float32)

    def _pattern(self, frames: Sequence[Warp]) -> NDArray[np.float32]:
        own = np.asarray(self._sensitivity - 1, np.float32)
        if not frames:
            return own
        down, across = np.indices(own.shape)
        centre = complex(*(np.array(self.size) - 1)) / 2
        points = np.asarray(across + 1j * down, complex)
        moved = (points + warp.at(np.asarray(points - centre), self.size) for warp in frames)
        maps = (np.dstack([each.real, each.imag]).astype(np.float32) for each in moved)
        return np.asarray(
            np.mean([cv2.remap(own, each, None, cv2.INTER_CUBIC) for each in maps], 0)
        )

    def plain_scene(self, random: np.random.Generator) -> NDArray[np.uint8]:
        """Patches of colour with some texture."""
        colours = random.uniform(60, 200, (3, 4, 3)).astype(np.float32)
        scene = cv2.resize(colours, self.size, interpolation=cv2.INTER_CUBIC)
        grain = random.normal(0, 5, (self.size[1] // 6, self.size[0] // 6)).astype(np.float32)
        texture = cv2.resize(grain, self.size, interpolation=cv2.INTER_CUBIC)
        return (scene + texture[..., None]).clip(0, 255).astype(np.uint8)

    def _exif(self, shot: int) -> Image.Exif:
        time = f"{datetime(2026, 1, 1) + timedelta(minutes=shot % 10**6):%Y:%m:%d %H:%M:%S}"
        exif = Image.Exif()
        exif.update({_TAG.Make: self._make, _TAG.Model: self._model, _TAG.DateTime: time})
        exif.get_ifd(ExifTags.IFD.Exif).update(
            {
                _TAG.DateTimeOriginal: time,
                _TAG.DigitalZoomRatio: 1.0,
                _TAG.ExposureTime: 0.01,
                _TAG.FocalLength: self._focal_length,
                _TAG.ExifImageWidth: self.size[0],
                _TAG.ExifImageHeight: self.size[1],
            }
        )
        return exif
