from servers import publish

from sourceprint.camera.lineup import Lineup
from sourceprint.images import Picture
from sourceprint.store import Store


def test_a_camera_that_could_not_be_searched_is_not_ruled_out(home, references, photo):
    publish(home, "twin", references(2))
    assert Lineup(Store()).identify(Picture(photo)).reasons[0].startswith("No enrolled camera")
    entry = publish(home, "torn", references(2))
    (Store().folder / entry.file_name(1)).write_bytes(b"torn")
    found = Lineup(Store()).identify(Picture(photo))
    assert found.reasons[0].startswith("We cannot tell")
    assert "torn-v1.mar is damaged" in found.reasons[-1]
