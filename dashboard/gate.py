"""Every request passes here first. One that may not enter never reaches Streamlit."""

import asyncio
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sourceprint.service.serving.access import Access, Visitor

from . import downloads
from .entrances import Entrance, ForAnyone, WithSecret
from .sign_in import WithSignIn

_HEALTH = "/_stcore/health"
_FOR_PAGES = ("/_stcore/host-config", "/_stcore/stream", "/_stcore/upload_file/")
_PATROL = 1  # seconds between checks on a tab that sends nothing
_POLICY_VIOLATION = 1008
_ENTRANCES: dict[str, type[Entrance]] = {
    "open": WithSecret,
    "sign_in": WithSignIn,
    "read_only": ForAnyone,
}


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        access = Access.current()
        self._app = app
        self._entrance = _ENTRANCES[access.mode](access, app)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] == _HEALTH:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._session(HTTPConnection(scope), receive, send)
        else:
            await self._request(HTTPConnection(scope), receive, send)

    async def _request(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        path, visitor = request.scope["path"], self._entrance.visitor(request)
        answer: ASGIApp = self._app
        if own := await self._entrance.answer(request):
            answer = own
        elif not visitor.may_enter:
            answer = self._entrance.door(request, visitor)
        elif path.startswith("/media/"):
            send = _only_to_its_owner(visitor, send)
        elif path.startswith("/_stcore/") and not (
            visitor.is_operator or path.startswith(_FOR_PAGES)
        ):
            answer = PlainTextResponse("This is for operators.", 403)
        await answer(request.scope, receive, send)

    async def _session(self, socket: HTTPConnection, receive: Receive, send: Send) -> None:
        """A tab's connection lasts only for as long as its visitor may enter."""

        def may_stay() -> bool:
            return self._entrance.visitor(socket).may_enter

        async def checked_receive() -> Message:
            waiting = asyncio.ensure_future(receive())
            try:
                while True:
                    await asyncio.wait([waiting], timeout=_PATROL)
                    if not may_stay():
                        break
                    if waiting.done():
                        return waiting.result()
            finally:
                waiting.cancel()
            with suppress(OSError, RuntimeError):  # the tab may have gone first
                await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
            return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}

        if may_stay():
            await self._app(socket.scope, checked_receive, send)
        else:
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})


def _only_to_its_owner(visitor: Visitor, send: Send) -> Send:
    """Streamlit hands a download to anyone who has its address."""
    refused = False

    async def checked_send(message: Message) -> None:
        nonlocal refused
        if message["type"] == "http.response.start":
            refused = not downloads.is_for(visitor, Headers(scope=message).get("content-type", ""))
            if refused:
                await send({"type": "http.response.start", "status": 404, "headers": []})
                await send({"type": "http.response.body"})
        if not refused:
            await send(message)

    return checked_send
