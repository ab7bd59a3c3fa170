"""Signing in and out. Streamlit speaks to the provider, and this decides what comes of it."""

import json
from collections.abc import Mapping
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message
from streamlit.auth_util import get_cookie_with_chunks, get_origin_from_redirect_uri
from streamlit.user_info import generate_login_redirect_url
from streamlit.web.server.server_util import get_cookie_secret
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from sourceprint.service.serving.access import Access, Visitor
from sourceprint.service.serving.sign_ins import LIFE, Claims, SignIns

from .entrances import Entrance, local

_START, _CALLBACK = "/auth/start", "/oauth2callback"
_WANTED = "sourceprint-wanted"  # a cookie: the address to return to
_ASK = "Try again, and if this lasts, tell whoever runs Sourceprint: its log has the cause."
_UNREACHABLE = f"Sourceprint could not reach the sign-in provider. {_ASK}"
_DENIED = "The sign-in was cancelled, or the provider refused it."
_UNCONFIRMED = f"The sign-in took too long, or the provider did not confirm it. {_ASK}"


class WithSignIn(Entrance):
    def __init__(self, access: Access, streamlit: ASGIApp) -> None:
        super().__init__(access, streamlit)
        self._sign_ins = SignIns()

    def visitor(self, request: HTTPConnection) -> Visitor:
        claims = _claims(request.cookies)
        visitor = self.access.visitor(claims)
        ended = visitor.may_enter and not self._sign_ins.counts(claims)
        return Visitor("signed_out") if ended else visitor

    async def answer(self, request: HTTPConnection) -> Response | None:
        path = request.scope["path"]
        if path == _START:
            return self._start(request)
        if path == "/auth/login":
            response = await self._streamlits(request)
            return response if response.status_code < 400 else self._failed(request, _UNREACHABLE)
        if path == _CALLBACK:
            return await self._finish(request)
        if path == "/auth/logout":
            self._sign_ins.end(_claims(request.cookies))
            return await self._streamlits(request)
        return None

    def wanted(self, request: HTTPConnection) -> str:
        if request.scope["path"].startswith(("/auth/", _CALLBACK)):
            return local(request.cookies.get(_WANTED, "/"))
        return super().wanted(request)

    def _start(self, request: HTTPConnection) -> Response:
        """It goes on at the address that the provider returns to, where the cookies must be."""
        wanted = request.query_params.get("wanted", "/")
        if "moved" not in request.query_params:
            query = urlencode({"wanted": wanted, "moved": 1})
            return RedirectResponse(f"{get_origin_from_redirect_uri()}{_START}?{query}", 303)
        response = RedirectResponse(generate_login_redirect_url("default"), 303)
        response.set_cookie(_WANTED, local(wanted), httponly=True, secure=_has_tls())
        return response

    async def _finish(self, request: HTTPConnection) -> Response:
        response = await self._streamlits(request)
        cookies = SimpleCookie()
        for header in response.headers.getlist("set-cookie"):
            cookies.load(header)
        claims = _claims({name: cookie.value for name, cookie in cookies.items()})
        if not claims:
            asked = request.query_params
            if "error" in asked:
                return self._failed(request, _DENIED)
            if "code" in asked and not self.visitor(request).may_enter:
                return self._failed(request, _UNCONFIRMED)
            return response  # back from signing out, or the browser's Back button
        if self.access.visitor(claims).may_enter:
            self._sign_ins.begin(claims)
        response = RedirectResponse(self.wanted(request), 303)
        for name, cookie in cookies.items():
            if name.startswith(USER_COOKIE_NAME) and cookie.value:
                cookie["max-age"], cookie["secure"] = LIFE, _has_tls()
            response.headers.append("set-cookie", cookie.OutputString())
        response.delete_cookie(_WANTED)
        return response

    def _failed(self, request: HTTPConnection, trouble: str) -> Response:
        return self.door(request, Visitor("signed_out"), trouble)

    async def _streamlits(self, request: HTTPConnection) -> Response:
        """The status and headers of Streamlit's own answer, which is a redirect if all is well."""
        response = Response()

        async def nothing() -> Message:
            return {"type": "http.request"}

        async def note(message: Message) -> None:
            if message["type"] == "http.response.start":
                response.status_code = message["status"]
                response.raw_headers += (h for h in message["headers"] if h[0] != b"content-length")

        await self.streamlit(request.scope, nothing, note)
        return response


def _claims(cookies: Mapping[str, str]) -> Claims:
    """What the provider said of the visitor, from the cookies that Streamlit signed."""

    def read(name: str) -> bytes | None:
        return decode_signed_value(get_cookie_secret(), name, cookies.get(name, ""))

    claims: Claims = json.loads(get_cookie_with_chunks(read, USER_COOKIE_NAME) or "{}")
    return claims


def _has_tls() -> bool:
    return urlsplit(get_origin_from_redirect_uri() or "").scheme == "https"
