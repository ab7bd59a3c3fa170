import pytest


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ("file", "gives “file” more than once"),
        ("data", "gives “file” more than once"),
        ("file_upload", "gives “file” more than once"),
        ("model", "gives “model” more than once"),
        ("second", "Only the task compare"),
    ],
)
def test_a_field_that_would_go_unanswered_is_refused(server, photo, field, cause):
    form = [("task", (None, "verify")), ("model", (None, "desk")), (field, b"x"), ("file", photo)]
    reply = server.call("inference", "POST", "/predictions/sourceprint-engine", files=form)
    assert reply.status_code == 422
    assert cause in reply.json()["error"]
