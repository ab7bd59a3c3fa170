import socket

import pytest
from servers import publish, serving

from sourceprint.camera.simulation import Sensor


@pytest.fixture(scope="session")
def photo():
    """A photo by the sensor of `references(1)` that is not among them."""
    return Sensor(1).photograph(shot=100)


@pytest.fixture(scope="package")
def proxy():
    """A listener that the shared server is told is its proxy, and that nothing should call."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


@pytest.fixture(scope="package")
def server(tmp_path_factory, references, proxy):
    """One server for most tests. Its home has an awkward path, and its keys last six seconds."""
    home = tmp_path_factory.mktemp("server") / f"the newsroom’s home, {'long' * 20}"
    publish(home, "desk", references(1))
    publish(home, "Renée’s <phone>", references(2))
    url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
    variables = {"http_proxy": url, "https_proxy": url, "no_proxy": "", "NO_PROXY": ""}
    with serving(home, "--token-minutes", 0.1, variables=variables) as running:
        yield running
