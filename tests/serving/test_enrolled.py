from servers import publish

from sourceprint.screening.question import Question
from sourceprint.store import Store


def test_a_camera_that_could_not_be_searched_is_not_ruled_out(home, references, photo):
    publish(home, "twin", references(2))
    assert Question.identify(Store()).ask(photo).reasons[0].startswith("None of the cameras")
    entry = publish(home, "torn", references(2))
    (Store().folder / entry.file_name(1)).write_bytes(b"torn")
    found = Question.identify(Store()).ask(photo)
    assert found.reasons[0].startswith("We cannot tell")
    assert "torn-v1.mar is damaged" in found.reasons[-1]
