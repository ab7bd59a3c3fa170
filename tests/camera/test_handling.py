"""No tag, and nothing that ordinary handling does, may decide a verdict."""

import io
import re
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from photos import as_camera_saves, opened, picture, resized, saved, with_grain
from PIL import ExifTags, Image, ImageOps

from sourceprint.camera.comparison import compare
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.verification import verify
from sourceprint.core.errors import BadInputError
from sourceprint.media.metadata import Metadata
from sourceprint.media.pictures import Picture

TAG = ExifTags.Base


def zoomed(data, factor):
    image = opened(data)
    margins = np.array(image.size) * (1 - 1 / factor) / 2
    return image.resize(image.size, Image.Resampling.BICUBIC, (*margins, *(image.size - margins)))


def retagged(image, like, tags=None, without=(), camera_tags=None):
    exif = opened(like).getexif()
    exif.update(tags or {})
    inner = exif.get_ifd(ExifTags.IFD.Exif)
    inner.update({TAG.ExifImageWidth: image.width, TAG.ExifImageHeight: image.height})
    inner.update(camera_tags or {})
    for tag in without:
        del inner[tag]
    return saved(image, quality=95, subsampling="4:2:2", exif=exif)


def with_thumbnail(data, source):
    """The file with a second directory in its EXIF, which holds a thumbnail of `source`."""
    tiff = bytearray(opened(data).info["exif"][6:])
    order = ">" if tiff[:2] == b"MM" else "<"
    (entries,) = struct.unpack_from(f"{order}H", tiff, 8)
    struct.pack_into(f"{order}I", tiff, 10 + 12 * entries, len(tiff))
    small = saved(resized(source, 160))
    tiff += struct.pack(
        f"{order}HHHIIHHIII", 2, 513, 4, 1, len(tiff) + 30, 514, 4, 1, len(small), 0
    )
    return saved(opened(data), quality=95, subsampling="4:2:2", exif=b"Exif\0\0" + tiff + small)


@pytest.mark.parametrize("factor", [1.03, 1.2, 1.8, 2.4])
@pytest.mark.parametrize("model", ["Simulated One", "SIM-1"])
def test_a_zoom_with_no_tag_is_found(camera, genuine, factor, model):
    data = retagged(zoomed(genuine, factor), genuine, {TAG.Model: model}, [TAG.DigitalZoomRatio])
    finding = verify(camera, Picture(data))
    assert finding.verdict == "match"
    assert finding.placement.scale == pytest.approx(factor, rel=0.005)
    assert any("“SIM-1”" in reason for reason in finding.reasons) == (model == "SIM-1")


def test_with_no_zoom_tag_only_a_fingerprint_that_zoom_would_leave_rules_out(enrolled, unit):
    camera = enrolled(unit(1, unevenness=0.0065).photograph(shot=shot) for shot in range(8))
    twin = unit(2, unevenness=0.0065).photograph(shot=0)
    untagged = retagged(opened(twin), twin, without=[TAG.DigitalZoomRatio])
    verdicts = [verify(camera, Picture(each)).verdict for each in (twin, untagged)]
    assert verdicts == ["mismatch", "inconclusive"]


@settings(max_examples=6)
@given(st.floats(1.5, 10), st.sampled_from([-1, 1]), st.sampled_from([1, 1.25]))
def test_a_turn_is_found_and_measured(camera, genuine, degrees, way, factor):
    turned = saved(opened(genuine).rotate(way * degrees, Image.Resampling.BICUBIC), "PNG")
    finding = verify(camera, Picture(as_camera_saves(zoomed(turned, factor), genuine)))
    assert finding.verdict == "match"
    levelled = re.match(r"levelled by ([\d.]+)°", finding.placement.description)
    assert float(levelled[1]) == pytest.approx(degrees, abs=0.15)


@pytest.mark.parametrize("name", ["D70", "REDACTED"])
@pytest.mark.parametrize("keeps", ["only the name", "all else"])
def test_a_changed_name_does_not_stop_the_search(camera, genuine, borrowed, name, keeps):
    for data, verdict in ((genuine, "match"), (borrowed, "inconclusive")):
        image = resized(opened(data).crop((90, 30, 700, 440)), 560)
        (exif := Image.Exif())[TAG.Model] = name
        tags = {TAG.Model: name, TAG.Make: name}
        renamed = (
            saved(image, exif=exif) if keeps == "only the name" else retagged(image, data, tags)
        )
        finding = verify(camera, Picture(renamed))
        assert finding.verdict == verdict
        assert f"“{name}”" not in finding.reasons[0] and f"“{name}”" in " ".join(finding.reasons)


def test_a_thumbnail_that_no_longer_lines_up_is_a_sign_of_editing(genuine):
    image = opened(genuine)

    def sign(edited):
        return DecodedPhoto(
            Picture(with_thumbnail(as_camera_saves(edited, genuine), image))
        ).sign_of_editing()

    assert sign(image) is None
    for edited in (image.rotate(1, Image.Resampling.BICUBIC, fillcolor="grey"), zoomed(genuine, 2)):
        assert "thumbnail" in sign(edited)


@pytest.mark.parametrize(
    ("tags", "xmp", "trailer"),
    [
        ({TAG.CustomRendered: 9}, b"", b""),
        ({TAG.SceneCaptureType: 3}, b"", b""),
        (
            {},
            b"<li>com.google.android.apps.camera.gallery.specialtype.SpecialType-PORTRAIT</li>",
            b"",
        ),
        ({}, b'<x GPano:ProjectionType="cylindrical"/>', b""),
        ({}, b"", b"DualShot_Meta_Info....SEFT"),
    ],
    ids=["Apple", "night", "Google", "panorama", "Samsung"],
)
def test_a_mode_that_redraws_the_picture_is_recognised(unit, tags, xmp, trailer):
    data = unit(2, make="Acme").photograph(shot=0)
    exif = opened(retagged(opened(data), data, camera_tags=tags)).getexif()
    assert not Metadata.of(Picture(data)).computed
    assert Metadata.of(Picture(saved(opened(data), exif=exif, xmp=xmp) + trailer)).computed


def test_a_heics_rotation_box_outranks_its_tag(genuine):
    (exif := Image.Exif())[TAG.Orientation] = 6
    opened(genuine).save(file := io.BytesIO(), "HEIF", exif=exif.tobytes(), quality=60)
    tagged = struct.pack(">HHIH", TAG.Orientation, 3, 1, 6)
    assert tagged in file.getvalue()
    for tag in (1, 3, 6):
        found = Picture(file.getvalue().replace(tagged, tagged[:-1] + bytes([tag])))
        assert (found.orientation, found.stored_size, found.size) == (6, (768, 512), (512, 768))
        assert (
            np.abs(found.stored_luma() - np.asarray(opened(genuine).convert("L"), int)).mean() < 5
        )


def filtered(data, sigma=2.3, **kind):
    return saved(with_grain(resized(opened(data), 600), sigma, **kind))


@pytest.mark.parametrize("repeating", [False, True])
def test_a_grain_filter_is_not_a_sensor(enrolled, own, genuine, borrowed, repeating):
    first, second, *references = (
        filtered(each, repeating=repeating) for each in (genuine, borrowed, *own)
    )
    for copy in (second, saved(resized(opened(second), 520))):
        found = compare(Picture(first), Picture(copy))
        assert found.verdict == "inconclusive" and "share processing" in found.reasons[0]
    with pytest.raises(BadInputError, match="share processing"):
        enrolled(references)


def test_a_filter_that_enrollment_could_not_see_is_seen_in_the_probe(enrolled, own, borrowed):
    camera = enrolled(filtered(each, 0.35) for each in own)
    assert verify(camera, Picture(filtered(borrowed, 4))).basis == "shared_processing"


def test_honest_copies_still_enroll_and_match(enrolled, own, genuine):
    *references, probe = (filtered(each, 0) for each in (*own, genuine))
    assert verify(enrolled(references), Picture(probe)).verdict == "match"
    assert compare(Picture(references[0]), Picture(probe)).verdict == "match"


def test_coverage_is_what_a_match_vouches_for(enrolled, unit):
    sensor = unit(1, (1280, 896))
    camera = enrolled(sensor.photograph(shot=shot) for shot in range(5))
    original = sensor.photograph(shot=50)
    assert verify(camera, Picture(original)).coverage > 0.95
    host = opened(original)
    host.paste(opened(unit(2, (1280, 896)).photograph(shot=0)).crop((0, 0, 990, 694)), (145, 101))
    finding = verify(camera, picture(resized(host, 1080)))
    assert finding.verdict == "match" and finding.coverage == pytest.approx(0.4, abs=0.1)
    assert finding.reasons[0].startswith("Only part")
    faint = verify(camera, picture(resized(opened(original), 560), quality=70))
    assert faint.verdict == "match" and "to reveal a pasted part" in faint.reasons[0]


def test_an_original_is_rated_on_originals_whatever_its_quality(enrolled, own, unit):
    def at(quality, data):
        return saved(
            opened(data), quality=quality, subsampling="4:2:2", exif=opened(data).getexif()
        )

    twin = enrolled((unit(2, model="Simulated Two").photograph(shot=n) for n in range(5)), "Ben")
    camera = enrolled([at(80, own[0]), *own[1:]], neighbours=[twin])
    finding = verify(camera, Picture(at(80, unit(1).photograph(shot=70))))
    assert finding.roc.condition == "originals"
    assert any("other cameras (Simulated Two)" in reason for reason in finding.reasons)
    assert any("real devices" in reason for reason in finding.reasons)


def test_a_grain_filter_is_seen_under_the_cameras_tags(enrolled, own, genuine, borrowed):
    def grainy(data):
        pixels = np.asarray(opened(data)) + np.random.default_rng(0).normal(0, 3, (512, 768, 1))
        return as_camera_saves(Image.fromarray(pixels.round().clip(0, 255).astype("u1")), data)

    assert compare(Picture(grainy(genuine)), Picture(grainy(borrowed))).verdict == "inconclusive"
    with pytest.raises(BadInputError, match="share processing"):
        enrolled(map(grainy, own))


@pytest.mark.parametrize(
    "edit",
    [
        lambda data: ImageOps.mirror(zoomed(data, 1.2)),
        lambda data: opened(data).resize((768, 512), Image.Resampling.BICUBIC, (20, 10, 620, 410)),
    ],
    ids=["mirrored and zoomed", "cropped and enlarged"],
)
def test_every_search_runs_before_an_accusation(camera, genuine, edit):
    assert verify(camera, Picture(as_camera_saves(edit(genuine), genuine))).verdict == "match"


def test_redacted_names_and_another_focal_length_are_not_another_camera(camera, genuine):
    names = {TAG.Make: "REDACTED", TAG.Model: "REDACTED"}
    data = retagged(zoomed(genuine, 1.3), genuine, names, camera_tags={TAG.FocalLength: 9.0})
    assert verify(camera, Picture(data)).verdict == "match"


def test_a_turn_of_a_photo_that_stabilisation_moved_is_found(camera, genuine):
    moved = opened(genuine).rotate(3, Image.Resampling.BICUBIC, translate=(7, -5))
    assert verify(camera, Picture(as_camera_saves(moved, genuine))).verdict == "match"
