from photos import picture, resized
from PIL import Image

from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.verification import verify
from sourceprint.media.pictures import Picture


def test_a_nikon_enrolls_without_its_twins_photos_and_matches_its_own(data):
    own, twin = (data / "cameras" / f"Nikon_D70s_{unit}" for unit in (0, 1))
    references = sorted((own / "enroll").iterdir())
    camera = enroll("D70s", [*references, *sorted((twin / "enroll").iterdir())[:3]])
    assert [each.name for each in camera.card.sources] == [path.name for path in references]
    for path in (own / "probe").iterdir():
        original = Picture.read(path)
        assert verify(camera, original).verdict == "match"
        shared = picture(resized(Image.fromarray(original.rgb()), 1600), quality=80)
        assert verify(camera, shared).verdict == "match"


def test_every_format_gets_an_answer(data, camera):
    for path in sorted((data / "formats").glob("*/*")):
        assert verify(camera, Picture.read(path), deadline=0).verdict != "match", path
