import pytest
from photos import folder_of

from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.simulation import Sensor

SIZE = (768, 512)


@pytest.fixture(scope="session")
def unit():
    """`unit(seed)` is a small simulated sensor. Different seeds are twins."""
    return lambda seed, size=SIZE, **options: Sensor(seed, size, **{"unevenness": 0.012} | options)


@pytest.fixture(scope="session")
def enrolled(tmp_path_factory):
    """`enrolled(photos)` is the camera learned from these files' bytes."""

    def camera_from(photos, name="Ana", **options):
        folder = tmp_path_factory.mktemp("references")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SOURCEPRINT_HOME", str(folder / "home"))
            return enroll(name, [folder_of(folder / "photos", photos)], **options)

    return camera_from


@pytest.fixture(scope="session")
def own(unit):
    """Shots 0 to 7 of sensor 1, the references of `camera`."""
    return [unit(1).photograph(shot=shot) for shot in range(8)]


@pytest.fixture(scope="session")
def camera(enrolled, own):
    return enrolled(own)


@pytest.fixture(scope="session")
def genuine(unit):
    return unit(1).photograph(shot=100)


@pytest.fixture(scope="session")
def borrowed(unit):
    return unit(2).photograph(shot=100)
