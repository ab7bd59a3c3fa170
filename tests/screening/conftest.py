import shutil

import pytest
from photos import folder_of

from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.simulation import Sensor
from sourceprint.store import Store


def unit(seed):
    return Sensor(seed, (768, 512), unevenness=0.012)


@pytest.fixture(scope="session")
def two_cameras(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two-cameras")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOURCEPRINT_HOME", str(folder / "home"))
        for seed, name in enumerate(("Ana", "Ben"), 1):
            photos = folder_of(folder / name, [unit(seed).photograph(shot=n) for n in range(6)])
            Store().offer(enroll(name, [photos]))
    return folder / "home"


@pytest.fixture
def store(home, two_cameras):
    """The test's own home, with Ana and Ben enrolled."""
    shutil.copytree(two_cameras, home)
    return Store()


@pytest.fixture(scope="session")
def shots():
    """Ana took the even ones, and Ben the odd."""
    return [unit(1 + n % 2).photograph(shot=100 + n) for n in range(6)]


@pytest.fixture
def archive(tmp_path, shots):
    return folder_of(tmp_path / "archive", shots)
