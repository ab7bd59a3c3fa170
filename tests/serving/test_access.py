import socket

import pytest
from commands import sourceprint
from servers import sign_in_file

from sourceprint.core.errors import BadInputError, SourceprintError
from sourceprint.service.serving.access import VARIABLE, Access
from sourceprint.service.serving.settings import Settings, SignIn

NEWSROOM = Access(mode="sign_in", allowed=("*@desk.example",), operators=("Kim@ops.example",))


@pytest.mark.parametrize(
    ("claims", "role"),
    [
        ({"email": "kim@OPS.example", "email_verified": True}, "operator"),
        ({"email": "anyone@desk.example"}, "guest"),
        ({"email": "kim@ops.example", "email_verified": None}, "refused"),
        ({"email": "kim@ops.example", "email_verified": False}, "refused"),
        ({"email": "kim@ops.example", "email_verified": "false"}, "refused"),
        ({"email": "\N{KELVIN SIGN}im@ops.example"}, "refused"),
        ({"email": "other@ops.example"}, "refused"),
        ({"email": "a@desk.example.net"}, "refused"),
        ({"email": "a@notdesk.example"}, "refused"),
        ({"email": "desk.example"}, "refused"),
        ({"name": "kim@ops.example"}, "refused"),
        ({"email": "kim@ops.example", "is_logged_in": False}, "signed_out"),
    ],
)
def test_roles_follow_the_lists(claims, role):
    assert NEWSROOM.visitor({"is_logged_in": True, "email_verified": True} | claims).role == role


def test_an_unmarked_address_is_refused_unless_the_file_says_otherwise(tmp_path):
    user = {"is_logged_in": True, "email": "a@desk.example"}
    file = sign_in_file(tmp_path, provider="http://127.0.0.1", port=1, allowed=[user["email"]])
    assert SignIn.read(file).access.visitor(user).role == "refused"
    file.write_text(file.read_text() + "assume_verified = true")
    trusting = SignIn.read(file).access
    assert trusting.visitor(user).role == "guest"
    assert trusting.visitor(user | {"email_verified": False}).role == "refused"


def test_a_visitors_tools_enforce_the_role():
    assert not Access().visitor({}).store().guest
    assert Access(mode="read_only").visitor({}).store().guest
    with pytest.raises(SourceprintError, match="Sign in"):
        NEWSROOM.visitor({}).client()


def test_each_start_has_its_own_secret_and_an_empty_one_opens_nothing():
    first, second = Settings().access, Settings().access
    assert first.opens_with(first.secret)
    assert not any(map(first.opens_with, (second.secret, "", "é\udc80")))
    assert not Access().opens_with("")
    assert not Settings(read_only=True).access.secret


def test_a_dashboard_that_serve_did_not_start_has_no_rules(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)
    with pytest.raises(SourceprintError, match="sourceprint serve"):
        Access.current()
    monkeypatch.setenv(VARIABLE, NEWSROOM.environment()[VARIABLE])
    assert Access.current() == NEWSROOM


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "", "0", "newsroom.example"])
def test_only_loopback_needs_no_sign_in(address):
    with pytest.raises(BadInputError, match="only with --sign-in"):
        Settings(address=address)
    assert Settings(address=address, read_only=True).access.mode == "read_only"
    assert "*" not in Settings(address=address, published_on_loopback=True).hosts


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("[auth]", "[auth", "not TOML"),
        ("[access]", "[people]", r"no \[access\] table"),
        ("client_id", "client", "lacks client_id"),
        ('cookie_secret = "', 'cookie_secret = "xxx" # ', "32 or more"),
        ("/oauth2callback", "/", "plus /oauth2callback"),
        ("['a@desk.example']", "[]", "names nobody"),
        ("['a@desk.example']", "['*']", "neither an email address"),
        ("['a@desk.example']", "'a@desk.example'", "takes the lists"),
        ("operators", "operator", "takes the lists"),
        ("[access]", "[access]\nassume_verified = 'no'", "true or false"),
    ],
)
def test_a_faulty_sign_in_file_is_refused_with_the_cause(tmp_path, right, wrong, cause):
    file = sign_in_file(tmp_path, provider="http://127.0.0.1", port=1, allowed=["a@desk.example"])
    assert SignIn.read(file).access == Access(mode="sign_in", allowed=("a@desk.example",))
    file.write_text(file.read_text().replace(right, wrong))
    with pytest.raises(BadInputError, match=cause):
        SignIn.read(file)


def test_serve_refuses_before_it_starts_anything():
    assert "--sign-in" in sourceprint("serve", "--address", "0.0.0.0", status=1).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = sourceprint("serve", "--port", port, status=1).stderr
    assert said == f"Port {port} is already in use: choose another with --port.\n"
