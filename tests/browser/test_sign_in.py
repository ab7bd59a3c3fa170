"""Sign-in as a newsroom has it: an OIDC provider, and nginx in front for TLS."""

import os
import time

import pytest
from browser.provider import provider
from browser.proxy import tls_proxy
from browser.visiting import file
from playwright.sync_api import expect
from servers import free_port, publish, serving, sign_in_file

from sourceprint.camera.simulation import Sensor
from sourceprint.store import Store

pytestmark = [
    pytest.mark.xdist_group("own-servers"),
    # About the provider's use of Authlib.
    pytest.mark.filterwarnings("ignore::authlib.deprecate.AuthlibDeprecationWarning"),
]

HOURS = 3600


@pytest.fixture(scope="module")
def newsroom(tmp_path_factory, references):
    home, rules = tmp_path_factory.mktemp("signed-in"), tmp_path_factory.mktemp("rules")
    publish(home, "desk", references(1))
    publish(home, "a source’s phone", references(2))
    people = ["stranger@example.com", "reporter@example.org", "editor@example.org"]
    with provider(people) as issuer:
        port, public = free_port(), free_port()
        settings = sign_in_file(
            rules,
            provider=issuer,
            scheme="https",
            port=public,
            allowed=["*@example.org"],
            operators=["editor@example.org"],
        )
        settings.write_text(settings.read_text(), encoding="utf-8-sig")  # as Notepad saved it
        with (
            tls_proxy(rules, port=public, behind=port) as url,
            serving(home, "--sign-in", settings, port=port) as running,
        ):
            running.url = url
            yield running


def sign_in(visit, email):
    visit.button("Sign in").click()
    visit.page.locator("input[name=sub]").first.fill(email)
    visit.button("Authorize").click()
    visit.sees(email)
    return visit.settled()


def at_the_door(visit):
    expect(visit.page.locator("h1")).to_have_text("Sign in")
    return visit


def test_failures_are_explained_and_a_stranger_stays_outside(newsroom, visitor):
    visit = at_the_door(visitor(newsroom, person="stranger").open("models"))
    visit.button("Sign in").click()
    visit.button("Deny access").click()
    visit.sees("The sign-in was cancelled")
    visit.open("oauth2callback", code="stale", state="stale").sees("did not confirm it")
    sign_in(visit, "stranger@example.com").open("verify")
    expect(visit.page.locator("h1")).to_have_text("No access")
    assert visit.page.request.get(f"{newsroom.url}/_stcore/host-config").status == 403


def test_sharing_and_signing_out(newsroom, visitor, references):
    guest = sign_in(visitor(newsroom, person="guest").open(), "reporter@example.org")
    guest.sees("No camera has been shared")
    expect(guest.page.get_by_role("link", name="Train")).to_have_count(0)
    guest.open("train").sees("Only an operator can train")

    operator = at_the_door(visitor(newsroom, person="operator").open("models", model="desk"))
    sign_in(operator, "editor@example.org")
    assert operator.page.url == f"{newsroom.url}/models?model=desk"
    operator.press("Share with guests")
    operator.sees("can now see it")
    assert Store(newsroom.home).changes()[0].who == "editor@example.org"

    with operator.page.expect_download() as export:
        operator.button("Export").click()
    outsider = visitor(newsroom, person="outsider")
    for url in (export.value.url, f"{newsroom.url}/_stcore/metrics"):
        answers = [each.page.request.get(url).ok for each in (operator, guest, outsider)]
        assert answers == [True, False, False]
    assert outsider.page.request.put(f"{newsroom.url}/_stcore/upload_file/a/b").status == 403

    guest.open("verify", camera="a source’s phone").sees("is not available here")
    guest.choose("Camera", "desk")
    guest.upload("Photos", file("tip-off.jpg", Sensor(1).photograph(shot=100)))
    expect(guest.badge).to_have_text("Match")
    guest.go("Identify a camera")
    guest.upload("Photo", file("found.jpg", (references(1) / "3.jpg").read_bytes()))
    guest.sees("no. 4")
    expect(guest.page.get_by_text("3.jpg")).to_have_count(0)
    assert b"3.jpg" not in guest.download("Download the report")

    other_tab = visitor(newsroom, person="operator").open("verify", camera="desk")
    other_tab.sees("Upload one photo or many")
    expect(other_tab.page.get_by_text("tip-off.jpg")).to_have_count(0)
    cookies = operator.page.context.cookies(newsroom.url)
    [identity] = [each for each in cookies if each["name"] == "_streamlit_user"]
    assert identity["secure"]
    assert 11 * HOURS < identity["expires"] - time.time() <= 12 * HOURS
    copied = f"_streamlit_user={identity['value']}"
    assert newsroom.lets_in(cookies=copied)
    operator.button("Sign out").click()
    operator.button("End session").click()  # the provider's own page
    at_the_door(operator)
    at_the_door(other_tab)
    assert not newsroom.lets_in(cookies=copied)

    guest.go("Models")
    for record in (newsroom.runtime.folder / "sign-ins").glob("*/*"):
        os.utime(record, (time.time() - 12 * HOURS,) * 2)
    at_the_door(guest)
