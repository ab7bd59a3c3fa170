import pytest
from browser.provider import provider
from browser.visiting import file
from playwright.sync_api import expect
from servers import free_port, publish, serving, sign_in_file

from sourceprint.camera.simulation import Sensor
from sourceprint.store import Store

# About the provider's use of Authlib.
pytestmark = pytest.mark.filterwarnings("ignore::authlib.deprecate.AuthlibDeprecationWarning")


@pytest.fixture(scope="module")
def newsroom(tmp_path_factory, references):
    home, port = tmp_path_factory.mktemp("signed-in"), free_port()
    publish(home, "desk", references(1))
    publish(home, "a source’s phone", references(2))
    with provider(["stranger@example.com", "reporter@example.org", "editor@example.org"]) as url:
        rules = sign_in_file(
            tmp_path_factory.mktemp("rules"),
            provider=url,
            port=port,
            allowed=["*@example.org"],
            operators=["editor@example.org"],
        )
        with serving(home, "--sign-in", rules, port=port) as running:
            yield running


def signed_in(visitor, server, email):
    visit = visitor(server, person=email).open("models")
    expect(visit.page.locator("h1")).to_have_text("Sign in")
    expect(visit.page.get_by_text("desk")).to_have_count(0)
    visit.button("Sign in").click()
    visit.page.locator("input[name=sub]").first.fill(email)
    visit.page.get_by_role("button", name="Authorize").click()
    visit.sees(email)
    return visit


def test_someone_who_is_not_on_the_list_stays_outside(newsroom, visitor):
    visit = signed_in(visitor, newsroom, "stranger@example.com").open("verify")
    expect(visit.page.locator("h1")).to_have_text("No access")


def test_a_guest_gets_what_an_operator_shares_and_no_more(newsroom, visitor):
    guest = signed_in(visitor, newsroom, "reporter@example.org")
    guest.sees("No camera has been shared")
    expect(guest.page.get_by_role("link", name="Train")).to_have_count(0)
    guest.open("train").sees("Only an operator can train")

    operator = signed_in(visitor, newsroom, "editor@example.org").open("models", model="desk")
    operator.press("Share with guests")
    operator.sees("can now see it")
    assert Store(newsroom.home).changes()[0].who == "editor@example.org"

    guest.open("verify", camera="a source’s phone").sees("is not available here")
    guest.choose("Camera", "desk")
    guest.upload("Photos", file("tip-off.jpg", Sensor(1).photograph(shot=100)))
    expect(guest.badge).to_have_text("Match")
    operator.open("verify", camera="desk").sees("Upload one photo or many")
    expect(operator.page.get_by_text("tip-off.jpg")).to_have_count(0)

    operator.button("Sign out").click()
    operator.button("End session").click()  # the provider's own page
    expect(operator.button("Sign in")).to_be_visible()
