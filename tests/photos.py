"""Editing photos as users' software does."""

import io

import numpy as np
from PIL import Image

from sourceprint.media.pictures import Picture


def opened(data):
    return Image.open(io.BytesIO(data))


def saved(image, kind="JPEG", **options):
    usual = {"quality": 90} if kind == "JPEG" else {}
    image.save(file := io.BytesIO(), kind, **(usual | options))
    return file.getvalue()


def picture(image, kind="JPEG", **options):
    return Picture(saved(image, kind, **options))


def resized(image, longest):
    scale = longest / max(image.size)
    size = round(image.width * scale), round(image.height * scale)
    return image.resize(size, Image.Resampling.LANCZOS)


def as_camera_saves(image, like, tags=None):
    """The pixels of `image` with the metadata and layout of the original `like`, and more tags."""
    exif = opened(like).getexif()
    exif.get_ifd(0x8769)
    exif.update(tags or {})
    return saved(image, quality=95, subsampling="4:2:2", exif=exif)


def with_grain(image, sigma, *, repeating=False):
    """As a filter leaves it. ffmpeg cuts its rows from one strip of noise, so parts repeat."""
    grain = np.random.default_rng(0).normal(0, sigma, (image.height, image.width, 1))
    if repeating:
        grain[:, -image.width // 4 :] = grain[:, -image.width // 4 - 90 : -90]
    return Image.fromarray((np.asarray(image) + grain).round().clip(0, 255).astype(np.uint8))


def folder_of(folder, photos):
    folder.mkdir(parents=True, exist_ok=True)
    for index, data in enumerate(photos):
        (folder / f"{index:02}.jpg").write_bytes(data)
    return folder
