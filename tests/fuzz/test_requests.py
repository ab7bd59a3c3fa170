import json
from types import SimpleNamespace

from fuzz.damage import anything, damaged
from hypothesis import given
from hypothesis import strategies as st
from qr.drawing import blank, encoded
from sourceprint.handlers import engine

from sourceprint.service.serving.access import Access

PICTURE = encoded(blank(16, 16))
TEXTS = st.binary(max_size=8) | st.sampled_from(
    [
        b"",
        b"1",
        b"0",
        b"-1",
        b"1-1",
        b"2-1",
        b"1-999999999",
        b"9" * 5000,
        b"..",
        b".",
        b"../key",
        b"a\0",
        "٣".encode(),
        b"a" * 300,
    ]
)
TASKS = st.sampled_from([b"verify", b"identify", b"compare", b"extract", b"printer"])
FILES = st.just(PICTURE) | damaged(PICTURE)
NAMES = [
    "model",
    "method",
    "claimed",
    "page",
    "region",
    "progress",
    "guest",
    "file_upload",
    "second_upload",
]
FORMS = st.fixed_dictionaries(
    {"task": TASKS}, optional={"file": FILES, "second": FILES} | dict.fromkeys(NAMES, TEXTS)
)


@given(FORMS | st.dictionaries(st.sampled_from(["task", "body", "data"]) | st.text(), TEXTS))
def test_any_form_gets_a_result_or_its_own_refusal(form):
    statuses = [200]
    context = SimpleNamespace(
        set_response_content_type=lambda *_: None,
        set_response_status=lambda status, *_: statuses.append(status),
    )
    (reply,) = engine.handle([{name: bytearray(value) for name, value in form.items()}], context)
    assert statuses[-1] in (200, 404, 413, 422)
    assert ("error" in json.loads(reply)) == (statuses[-1] != 200)


PARTS = [
    "kim",
    "KIM",
    "\u212aim",
    "@",
    "*",
    "desk.org",
    "DESK.org",
    "staff.org",
    ".",
    " ",
    "\ud800",
]
EMAILS = st.lists(st.sampled_from(PARTS), max_size=5).map("".join)
NEAR = st.tuples(EMAILS, st.sampled_from(["@desk.org", "@staff.org", "@STAFF.org"])).map("".join)
CLAIMS = {
    "email": NEAR | EMAILS | anything,
    "email_verified": st.sampled_from([True, "true", "false"]) | anything,
}


@given(st.fixed_dictionaries({"is_logged_in": st.just(True) | anything}, optional=CLAIMS))
def test_no_claims_let_in_an_address_that_is_unlisted_or_unverified(user):
    access = Access(mode="sign_in", operators=("kim@desk.org",), allowed=("*@staff.org",))
    visitor = access.visitor(user)
    if visitor.may_enter:
        email = user["email"]
        assert user["is_logged_in"] and str(user["email_verified"]).lower() == "true"
        if visitor.is_operator:
            assert email.isascii() and email.lower() == "kim@desk.org"
        else:
            assert email.lower().endswith("@staff.org")
