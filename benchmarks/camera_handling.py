"""The camera benchmark's rows on handling that must not decide a verdict. One needs ffmpeg."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, JpegImagePlugin

from sourceprint.camera.comparison import compare
from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.camera.verification import verify
from sourceprint.core.errors import BadInputError
from sourceprint.core.parallel import cores, in_order
from sourceprint.media.pictures import Picture

from .camera_checks import Cameras, Check, Lines, share, with_donors
from .devices import Device
from .edits import Random, shrunk

_TAG = ExifTags.Base
_FAIR = 15  # the typical score from which a fingerprint is graded fair
_PASTED = 0.6  # of a composite's area


def _as_saved(image: Image.Image, source: Picture, model: str | None = None) -> bytes:
    """With the source's tables, markers and metadata, less its zoom tag and telltale thumbnail."""
    header, exif = source.header, Image.Exif()
    exif.load(header.info["exif"])
    tags = exif.get_ifd(ExifTags.IFD.Exif)
    tags.pop(_TAG.DigitalZoomRatio, None)
    tags.update({_TAG.ExifImageWidth: image.width, _TAG.ExifImageHeight: image.height})
    tags[_TAG.MakerNote] = tags.get(_TAG.MakerNote, b"")[:1000]
    if not tags[_TAG.MakerNote]:
        del tags[_TAG.MakerNote]
    exif.update({_TAG.Model: model} if model else {})
    assert isinstance(header, JpegImagePlugin.JpegImageFile)
    sampling = JpegImagePlugin.get_sampling(header)
    image.save(
        file := io.BytesIO(), "JPEG", qtables=header.quantization, subsampling=sampling, exif=exif
    )
    data = file.getvalue()
    return data if header.applist[0][0] == "APP0" else data[:2] + data[20:]


def _zoomed(image: Image.Image, factor: float) -> Image.Image:
    left, top = (side * (1 - 1 / factor) / 2 for side in image.size)
    box = left, top, image.width - left, image.height - top
    return image.resize(image.size, Image.Resampling.BICUBIC, box)


def _cropped(image: Image.Image) -> Image.Image:
    return image.crop((image.width // 9, image.height // 7, image.width, image.height))


_HANDLING: dict[str, Callable[[Image.Image, Picture], bytes]] = {
    "zoomed 1.2 times": lambda image, source: _as_saved(_zoomed(image, 1.2), source),
    "zoomed 2.4 times": lambda image, source: _as_saved(_zoomed(image, 2.4), source),
    "zoomed and renamed": lambda image, source: _as_saved(_zoomed(image, 1.05), source, "SM-X1"),
    "cropped and renamed": lambda image, source: _as_saved(_cropped(image), source, "REDACTED"),
    "turned by 1°": lambda image, source: _as_saved(
        image.rotate(1, Image.Resampling.BICUBIC), source
    ),
}


def _fair(cameras: Cameras) -> Cameras:
    profiles = {device: camera.sensors[0].profile for device, camera in cameras.items()}
    fair = (
        d for d, each in profiles.items() if each.typical_score >= _FAIR and not each.known_sharing
    )
    return {device: cameras[device] for device in fair}


def handled(cameras: Cameras, _: list[Device], every: int) -> Lines:
    """Genuine JPEGs that are changed, and still pass for originals."""
    probes = [(d, path) for d in _fair(cameras) for path in d.files("probe")][::every]

    def verdicts(probe: tuple[Device, Path]) -> list[str]:
        source = Picture.read(probe[1])
        if source.header.format == "HEIF" or "exif" not in source.header.info:
            return []
        image = Image.fromarray(source.stored_rgb())
        found = [
            verify(cameras[probe[0]], Picture(edit(image, source))) for edit in _HANDLING.values()
        ]
        print(probe[0].name, *(f"{each.basis} {each.score}" for each in found), file=sys.stderr)
        return [each.verdict for each in found]

    rows = [row for row in in_order(verdicts, probes, cores()) if row]
    for label, column in zip(_HANDLING, zip(*rows, strict=True), strict=False):
        yield f"{label}: matched", share([each == "match" for each in column])
        yield f"{label}: accused", share([each == "mismatch" for each in column])


def composite(cameras: Cameras, _: list[Device], every: int) -> Lines:
    """Another camera's photo covers the middle of each original, which is then shrunk."""

    def coverages(camera: Camera, host: Image.Image, donor: Image.Image, _: Random) -> list[float]:
        width, height = (round(side * _PASTED**0.5) for side in host.size)
        host.paste(
            donor.resize((width, height)), ((host.width - width) // 2, (host.height - height) // 2)
        )
        return [
            verify(camera, Picture(shrunk(host, each, 90).data)).coverage for each in (1080, 1600)
        ]

    found = np.array(with_donors(_fair(cameras), every, coverages))
    for longest, column in zip((1080, 1600), found.T, strict=True):
        yield f"{longest} px: coverage above 0.55", share((column > 0.55).tolist())
        yield f"{longest} px: highest coverage", f"{column.max():.2f}"


def _through_ffmpeg(path: Path, grain: bool) -> bytes:
    Image.fromarray(Picture.read(path).stored_rgb()).save(file := io.BytesIO(), "PPM")
    filters = "scale=1600:1200,format=yuvj420p" + ",noise=alls=4" * grain
    command = ["ffmpeg", "-v", "error", "-i", "-", "-vf", filters, "-q:v", "3", "-f", "mjpeg", "-"]
    return subprocess.run(command, input=file.getvalue(), capture_output=True, check=True).stdout


def _enrolled(device: Device, grain: bool) -> Camera | None:
    with tempfile.TemporaryDirectory() as folder:
        for path in device.files("enroll"):
            Path(folder, f"{path.stem}.jpg").write_bytes(_through_ffmpeg(path, grain))
        try:
            return enroll(device.name, [folder])
        except BadInputError as error:
            print(device.name, grain, error, file=sys.stderr)
    return None


def filtered(cameras: Cameras, _: list[Device], every: int) -> Lines:
    """Each device's photos with ffmpeg's grain, against the next device's; and with none."""
    chosen = list(_fair(cameras))[::every]

    def outcomes(index: int) -> list[bool]:
        device, other = chosen[index], chosen[index - 1]
        own, foreign = (
            Picture(_through_ffmpeg(d.files("probe")[0], True)) for d in (device, other)
        )
        grainy, honest = _enrolled(device, True), _enrolled(device, False)
        copy = Picture(_through_ffmpeg(device.files("probe")[0], False))
        found = [
            compare(own, foreign).verdict == "match",
            grainy is not None,
            grainy is not None and verify(grainy, foreign).verdict == "match",
            honest is not None,
            honest is not None and verify(honest, copy).basis == "shared_processing",
        ]
        print(device.name, found, file=sys.stderr)
        return found

    labels = (
        "two cameras compared as one",
        "filtered sets enrolled",
        "false matches on those",
        "honest sets enrolled",
        "honest copies called filtered",
    )
    rows = list(in_order(outcomes, range(len(chosen)), cores()))
    for label, column in zip(labels, zip(*rows, strict=True), strict=True):
        yield label, share(list(column))


CHECKS: dict[str, Check] = {"handled": handled, "composite": composite, "filtered": filtered}
