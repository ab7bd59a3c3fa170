import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from sourceprint.camera.simulation import Sensor

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share servers and models, so they stay in one process, unless marked."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.fixture(scope="session")
def data():
    """The folder of real photos and scans."""
    folder = os.environ.get("SOURCEPRINT_DATA")
    if not folder:
        pytest.skip("SOURCEPRINT_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home folder, so that no test touches the user's."""
    folder = tmp_path / "home"
    monkeypatch.setenv("SOURCEPRINT_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def references(tmp_path_factory):
    """`references(seed)` is a folder of six photos, shots 0 to 5, by that simulated sensor."""

    @cache
    def folder_of(seed):
        folder, sensor = tmp_path_factory.mktemp(f"sensor-{seed}"), Sensor(seed)
        for shot in range(6):
            (folder / f"{shot}.jpg").write_bytes(sensor.photograph(shot=shot))
        return folder

    return folder_of


@pytest.fixture(scope="session")
def vgg_weights(tmp_path_factory):
    """A folder that stands in for the download."""
    from networks import write_weights

    return write_weights(tmp_path_factory.mktemp("weights"))
