"""What happens to a photo on its way to a journalist. Each edit starts from the upright picture."""

import io
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

Random = np.random.Generator


class Edited(NamedTuple):
    """A file with no metadata, and its pixels per sensor pixel."""

    data: bytes
    scale: float


def jpeg(image: Image.Image, quality: int, scale: float = 1) -> Edited:
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Edited(file.getvalue(), scale)


def shrunk(image: Image.Image, longest: int, quality: int) -> Edited:
    scale = min(longest / max(image.size), 1)
    size = round(image.width * scale), round(image.height * scale)
    return jpeg(image.resize(size, Image.Resampling.LANCZOS), quality, scale)


def _cropped(image: Image.Image, random: Random) -> Image.Image:
    """From 42% to 55% of the area, anywhere but near the centre."""
    width, height = (round(side * random.uniform(0.65, 0.74)) for side in image.size)
    across, down = (0.5 + random.choice([-1, 1]) * random.uniform(0.15, 0.5) for _ in range(2))
    left, top = round((image.width - width) * across), round((image.height - height) * down)
    return image.crop((left, top, left + width, top + height))


def _straightened(image: Image.Image, random: Random) -> Edited:
    turned = image.rotate(2 * int(random.choice([-1, 1])), Image.Resampling.BICUBIC)
    margin = round(0.025 * max(image.size))
    return jpeg(turned.crop((margin, margin, image.width - margin, image.height - margin)), 90)


def _lens_corrected(image: Image.Image, random: Random) -> Edited:
    """With the corners moved by about 3%, as a profile for a wide lens does."""
    focal = np.hypot(*image.size) / 2
    lens = np.array([[focal, 0, image.width / 2], [0, focal, image.height / 2], [0, 0, 1]])
    barrel = np.array([-random.uniform(0.02, 0.04), 0, 0, 0])
    return jpeg(Image.fromarray(cv2.undistort(np.asarray(image), lens, barrel)), 90)


def _screenshot(image: Image.Image, random: Random) -> Edited:
    """A shared copy in a feed on a 2560 × 1440 screen."""
    shared = shrunk(image, 2048, 85)
    shown = Image.open(io.BytesIO(shared.data)).convert("RGB")
    shown.thumbnail((1600, 1180), Image.Resampling.BICUBIC)
    screen = Image.new("RGB", (2560, 1440), (245, 246, 248))
    left = int(random.integers(400, 700))
    screen.paste(shown, (left, 150))
    draw = ImageDraw.Draw(screen)
    draw.rectangle((0, 0, 2560, 70), fill=(40, 60, 110))
    for line in range(12):
        draw.text((40, 150 + 60 * line), "Menu entry", "black", font_size=30)
    draw.text((left, 170 + shown.height), "A caption under the photo", "black", font_size=30)
    screen.save(file := io.BytesIO(), "PNG", compress_level=1)
    return Edited(file.getvalue(), max(shown.size) / max(image.size))


EDITS: dict[str, Callable[[Image.Image, Random], Edited]] = {
    "shrunk": lambda image, _: shrunk(image, 1600, 80),
    "cropped": lambda image, random: jpeg(_cropped(image, random), 90),
    "cropped-shrunk": lambda image, random: shrunk(_cropped(image, random), 1600, 90),
    "thumbnail": lambda image, _: shrunk(image, 640, 70),
    "straightened": _straightened,
    "lens-corrected": _lens_corrected,
    "screenshot": _screenshot,
}
