"""A local OIDC provider."""

import re
from contextlib import contextmanager
from operator import attrgetter

import pytest
from authlib.oauth2.rfc6749 import OAuth2Request
from oidc_provider_mock import run_server_in_thread


@contextmanager
def provider(verified):
    """Its URL. It signs in anyone under the address that they type, and vouches for `verified`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # it speaks plain HTTP
        for name in ("redirect_uri", "data"):  # it reads these, which Authlib has moved
            moved = property(attrgetter(f"payload.{name}"))
            patch.setattr(OAuth2Request, name, moved, raising=False)
        with run_server_in_thread() as server:
            server.app.after_request(_without_style_sheets)
            for email in verified:
                claims = {"email": email, "email_verified": True}
                assert (
                    server.app.test_client().put(f"/users/{email}", json=claims).status_code < 300
                )
            yield f"http://127.0.0.1:{server.server_port}"


def _without_style_sheets(response):
    """Its pages take theirs from another host."""
    response.set_data(re.sub(rb"<link[^>]*>", b"", response.get_data()))
    return response
