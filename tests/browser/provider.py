"""A local OIDC provider."""

import re
from contextlib import contextmanager
from operator import attrgetter

import pytest
from authlib.oauth2.rfc6749 import OAuth2Request
from oidc_provider_mock import _app, run_server_in_thread


@contextmanager
def provider(verified):
    """Its URL. It signs in anyone under the address that they type, and vouches for `verified`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # it speaks plain HTTP
        if not hasattr(OAuth2Request, "redirect_uri"):
            _adapt_to_authlib(patch)
        with run_server_in_thread() as server:
            server.app.after_request(_without_style_sheets)
            for email in verified:
                claims = {"email": email, "email_verified": True}
                assert (
                    server.app.test_client().put(f"/users/{email}", json=claims).status_code < 300
                )
            yield f"http://127.0.0.1:{server.server_port}"


def _adapt_to_authlib(patch):
    """oidc-provider-mock 0.3.4 uses hooks that Authlib 1.10 has replaced with these."""
    for name in ("redirect_uri", "data"):
        patch.setattr(OAuth2Request, name, property(attrgetter(f"payload.{name}")), raising=False)
    hooks = {
        "get_client_claims": lambda self, _: {"iss": self.get_jwt_config(None)["iss"]},
        "resolve_client_private_key": lambda self, _: self.get_jwt_config(None)["key"],
        "get_client_algorithm": lambda self, _: self.get_jwt_config(None)["alg"],
    }
    for name, hook in hooks.items():
        patch.setattr(_app.OpenIDCode, name, hook)


def _without_style_sheets(response):
    """Its pages take theirs from another host."""
    response.set_data(re.sub(rb"<link[^>]*>", b"", response.get_data()))
    return response
