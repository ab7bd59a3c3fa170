import pytest
from photos import picture, resized
from PIL import Image

from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.verification import verify
from sourceprint.core.errors import BadInputError
from sourceprint.media.pictures import Picture


def test_nikon_twins_are_told_apart_despite_strays(data):
    own, twin = (data / "cameras" / f"Nikon_D70s_{unit}" for unit in (0, 1))
    references = sorted((own / "enroll").iterdir())
    camera = enroll("D70s", [*references, *sorted((twin / "enroll").iterdir())[:3]])
    assert [each.name for each in camera.card.sources] == [path.name for path in references]
    for path in (own / "probe").iterdir():
        original = Picture.read(path)
        assert verify(camera, original).verdict == "match"
        shared = picture(resized(Image.fromarray(original.rgb()), 1600), quality=80)
        assert verify(camera, shared).verdict == "match"
    assert verify(camera, Picture.read(min((twin / "probe").iterdir()))).verdict == "mismatch"


def test_every_format_gets_an_answer_or_is_refused_by_name(data, camera):
    for path in sorted((data / "formats").glob("*/*")):
        if path.suffix == ".dng":
            with pytest.raises(BadInputError, match="DNG"):
                Picture.read(path)
        else:
            assert verify(camera, Picture.read(path)).verdict != "match", path
