"""Results with known contents, for tests of how they are shown."""

import io

from PIL import ExifTags, Image

from sourceprint.core.calibration import Calibration, Trial
from sourceprint.core.findings import Finding, Patch
from sourceprint.core.models import Card, Source
from sourceprint.media.pictures import Picture
from sourceprint.report import cases

MARKUP = "<img src=x onerror=alert(1)> [link](https://example.org) **bold**"
VERDICTS = {
    "told_from_twins": "match",
    "unlike_and_other_model": "mismatch",
    "fingerprint_found": "match",
    "fingerprint_absent": "mismatch",
    "other_model": "mismatch",
}

# Genuine photos score 10, 20, ... 100, and other cameras' -2, -1.5, ... 2.5.
CALIBRATION = Calibration.of(
    Trial(photo=f"{kind}-{n}", kind=kind, condition="originals", score=score)
    for n in range(10)
    for kind, score in (("genuine", 10 + 10 * n), ("other", n / 2 - 2))
)
PATCHES = (
    Patch(x=0, y=0, width=100, height=100, score=3, expected=4, reading="present"),
    Patch(x=100, y=0, width=200, height=100, score=25, expected=20, reading="present"),
    Patch(x=0, y=100, width=100, height=100, score=0.1, expected=9, reading="absent"),
    Patch(x=100, y=100, width=200, height=100, score=0.2, expected=1, reading="unclear"),
)


def card(**changes):
    fields = {"name": "desk", "method": "fingerprint", "version": 3, "note": "From the desk"}
    sources = (Source(name="sky.jpg", sha256="ab" * 32),)
    return Card(**fields | changes, sources=sources, calibration=CALIBRATION, details={})


def photo():
    """A JPEG that says where it was taken, and with which unit."""
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.BodySerialNumber] = "SN-4815162342"
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (48, 30, 0), 3: "W", 4: (2, 15, 0)})
    file = io.BytesIO()
    Image.new("RGB", (300, 200), "teal").save(file, "JPEG", exif=exif)
    return file.getvalue()


def case(file="photo.jpg", basis="fingerprint_found", **changes):
    picture = Picture(photo())
    fields = {
        **dict(card().stamp(picture.sha256)),
        "verdict": VERDICTS.get(basis, "inconclusive"),
        "reasons": ("The quotable sentence.", "A reason."),
        "score": 35.0,
        "threshold": 6.0,
        "roc": CALIBRATION.roc("originals"),
        "expected_score": 50.0,
        "coverage": 0.9,
        "size": picture.size,
        "patches": PATCHES,
    }
    return cases.of_photo(file, picture, Finding(basis=basis, **fields | changes))
