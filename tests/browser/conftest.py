import threading
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil
import pytest
from browser.chromium import launched
from browser.visiting import PATIENCE, Visit
from playwright.sync_api import expect
from servers import serving

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def chromium():
    with launched() as browser:
        yield browser


@pytest.fixture(scope="package")
def profiles(chromium):
    """`profiles(name)` has cookies and a cache of its own. A warm cache saves a second a page."""
    return cache(lambda name: chromium.new_context(ignore_https_errors=True))


@pytest.fixture
def visitor(profiles):
    """`visitor(server)` opens a tab, which is a session. None may ask for anything beyond loopback.

    Each `person` keeps their own cookies. With none named, it is whoever has the printed link.
    """
    pages, asked = [], []

    def arrive(server, width=1366, height=900, person=None):
        page = profiles((server.url, person)).new_page()
        pages.append(page)
        if person is None:
            page.request.get(server.link)
        page.set_viewport_size({"width": width, "height": height})
        page.set_default_timeout(PATIENCE)
        page.on("request", lambda request: asked.append(request.url))
        page.on("websocket", lambda socket: asked.append(socket.url))
        return Visit(page, server.url)

    yield arrive
    for page in pages:
        page.close()
        page.context.set_offline(False)
    assert {urlsplit(url).hostname for url in asked} <= {"127.0.0.1", None}


@pytest.fixture(scope="package")
def server(tmp_path_factory, vgg_weights):
    """One server for most tests, whose processes are watched for connections to other machines."""
    peers, done = set(), threading.Event()

    def watch():
        while not done.wait(1):
            with suppress(psutil.Error):
                family = {running.process.pid, *(each.pid for each in running.descendants())}
                sockets = psutil.net_connections()
                peers.update(each.raddr.ip for each in sockets if each.raddr and each.pid in family)

    offline = {"SOURCEPRINT_WEIGHTS": str(vgg_weights)}
    with serving(tmp_path_factory.mktemp("newsroom"), variables=offline) as running:
        watcher = threading.Thread(target=watch)
        watcher.start()
        yield running
        done.set()
        watcher.join()
    assert peers
    assert all(ip_address(peer.removeprefix("::ffff:")).is_loopback for peer in peers)
