"""What happens to a photo on its way to a journalist. Each edit starts from the upright picture."""

import io
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

Random = np.random.Generator


class Edited(NamedTuple):
    """A file with no metadata, and its pixels per sensor pixel."""

    data: bytes
    scale: float
    quality: int = 95


def jpeg(image: Image.Image, quality: int, scale: float = 1) -> Edited:
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Edited(file.getvalue(), scale, quality)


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


def _turned(image: Image.Image, random: Random) -> Image.Image:
    """By 0.3° to 10°, with the largest centred crop of its shape, as an editor levels a horizon."""
    degrees = random.uniform(0.3, 10) * random.choice([-1, 1])
    cosine, sine = np.cos(np.radians(degrees)), abs(np.sin(np.radians(degrees)))
    kept = 1 / (cosine + sine * max(image.size) / min(image.size))
    left, top = (int(np.ceil(side * (1 - kept) / 2)) for side in image.size)
    turned = image.rotate(degrees, Image.Resampling.BICUBIC)
    return turned.crop((left, top, image.width - left, image.height - top))


def _levelled_and_shrunk(image: Image.Image, random: Random) -> Edited:
    return shrunk(_turned(image, random), 2048, 90)


def _turned_freely(image: Image.Image, random: Random) -> Edited:
    """Levelled, and then cropped anywhere to 70% to 90% of each side."""
    level = _turned(image, random)
    width, height = (round(side * random.uniform(0.7, 0.9)) for side in level.size)
    left, top = map(int, random.integers([level.width - width, level.height - height]))
    return jpeg(level.crop((left, top, left + width, top + height)), 90)


def _keystone(image: Image.Image, random: Random) -> Edited:
    """One edge, of the four, is widened by 2%."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * np.array(
        image.size, np.float32
    )
    first = int(random.integers(4))
    ends, moved = [first, (first + 1) % 4], corners.copy()
    moved[ends] += 0.01 * (corners[ends] - corners[ends[::-1]])
    matrix = cv2.getPerspectiveTransform(corners, moved)
    pixels = cv2.warpPerspective(np.asarray(image), matrix, image.size, flags=cv2.INTER_CUBIC)
    return jpeg(Image.fromarray(pixels), 90)


def _stretched(image: Image.Image, _: Random) -> Edited:
    size = (1920, 1080) if image.width > image.height else (1080, 1920)
    scale = np.sqrt(1920 * 1080 / (image.width * image.height))
    return jpeg(image.resize(size, Image.Resampling.LANCZOS), 90, scale)


def _story(image: Image.Image, random: Random) -> Edited:
    """On a blurred enlargement of itself, 1080 × 1920, with a caption."""
    story = ImageOps.fit(image, (108, 192)).filter(ImageFilter.GaussianBlur(4))
    story = story.resize((1080, 1920), Image.Resampling.BICUBIC)
    shown = ImageOps.contain(image, (1080, 1440), Image.Resampling.LANCZOS)
    top = (1920 - shown.height) // 2 + int(random.integers(-100, 100))
    story.paste(shown, ((1080 - shown.width) // 2, top))
    ImageDraw.Draw(story).text((80, 40), "Seen this morning", "white", font_size=72)
    return jpeg(story, 90, max(shown.size) / max(image.size))


def _collage(image: Image.Image, random: Random) -> Edited:
    """Two cells of one size, each filled to its edges. The other shows a picture as busy."""
    wide = image.width > image.height
    cell = (1600, 1000) if wide else (1000, 1600)
    own = ImageOps.fit(image, cell, Image.Resampling.LANCZOS)
    other = ImageOps.fit(image.rotate(100, expand=False), cell, bleed=0.25)
    gap = int(random.choice([0, 12]))
    second = (0, 1000 + gap) if wide else (1000 + gap, 0)
    sheet = Image.new("RGB", (cell[0] + second[0], cell[1] + second[1]), "white")
    for at, index in zip([(0, 0), second], random.permutation(2), strict=True):
        sheet.paste((own, other)[index], at)
    return jpeg(sheet, 90, max(cell[0] / image.width, cell[1] / image.height))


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
    return Edited(file.getvalue(), max(shown.size) / max(image.size), 85)


Edit = Callable[[Image.Image, Random], Edited]

# These count only for a photo whose plain copy, at the same size and quality, matches.
BENT: dict[str, Edit] = {
    "levelled": lambda image, random: jpeg(_turned(image, random), 90),
    "levelled-shrunk": _levelled_and_shrunk,
    "turned-freely": _turned_freely,
    "keystone": _keystone,
    "lens-corrected": _lens_corrected,
    "stretched": _stretched,
    "story": _story,
    "collage": _collage,
    "screenshot": _screenshot,
}
EDITS: dict[str, Edit] = {
    "shrunk": lambda image, _: shrunk(image, 1600, 80),
    "cropped": lambda image, random: jpeg(_cropped(image, random), 90),
    "cropped-shrunk": lambda image, random: shrunk(_cropped(image, random), 1600, 90),
    "thumbnail": lambda image, _: shrunk(image, 640, 70),
    **BENT,
}
