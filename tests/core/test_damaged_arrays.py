import pytest
from servers import publish

from sourceprint.camera.simulation import Sensor
from sourceprint.screening.question import Question
from sourceprint.store import Store


@pytest.mark.parametrize("key", ["window-0", "full-0", "marks-0"])
def test_one_corrupt_array_costs_identify_only_its_own_camera(home, references, key):
    store = Store(home)
    publish(home, "sound", references(2))
    entry = publish(home, "rotten", references(1))
    path = store.folder / entry.file_name(1)
    data = bytearray(path.read_bytes())
    data[data.index(store.load(entry).arrays[key].tobytes())] ^= 1
    path.write_bytes(data)

    def identified(unit):
        return Question.identify(store).ask(Sensor(unit).photograph(shot=50))

    assert identified(2).camera == "sound"
    found = identified(1)
    assert found.camera is None
    assert found.reasons[0].startswith("We cannot tell")
    assert "rotten-v1.mar is damaged" in found.reasons[-1]
    assert {each.camera: each.verdict for each in found.candidates}["rotten"] == "inconclusive"
