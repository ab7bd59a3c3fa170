"""What strangers may hold in the read-only demo's memory, each and all together."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import runtime

MIB, FILES, TABS = 200, 50, 50  # for one visitor, who is known by their network address
VISITORS = 10  # may take all of that at once
PAGES = 10  # of one scan, whose results hold a picture of each
SENTENCE = f"In this demo you can hold {FILES} files and {MIB} MiB at a time."

_UPLOAD = "/_stcore/upload_file/"


@dataclass
class _Held:
    address: str
    size: int
    arriving: bool = True


class Quota:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._tabs: Counter[str] = Counter()
        self._held: dict[tuple[str, str], _Held] = {}  # by session and file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._tab(HTTPConnection(scope), receive, send)
        elif scope["type"] != "http" or not scope["path"].startswith(_UPLOAD):
            await self._app(scope, receive, send)
        elif scope["method"] == "PUT":
            await self._upload(HTTPConnection(scope), receive, send)
        else:  # a file is freed when its page lets go of it, and not on the browser's word
            await Response(status_code=204)(scope, receive, send)

    async def _tab(self, socket: HTTPConnection, receive: Receive, send: Send) -> None:
        one = Counter([address := _address(socket)])
        if self._tabs[address] >= TABS or self._tabs.total() >= VISITORS * TABS:
            await send({"type": "websocket.close"})
            return
        self._tabs += one
        try:
            await self._app(socket.scope, receive, send)
        finally:
            self._tabs -= one

    async def _upload(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        """The web server reads no more of a body than its stated length."""
        session, _, file = request.scope["path"].removeprefix(_UPLOAD).partition("/")
        length = request.headers.get("content-length")
        stated = length is not None and "transfer-encoding" not in request.headers
        held = _Held(_address(request), int(length or 0))
        if not stated or (session, file) in self._held or not self._make_room(held):
            await PlainTextResponse(SENTENCE, 413)(request.scope, receive, send)
            return
        self._held[session, file] = held
        try:
            await self._app(request.scope, receive, send)
        finally:
            held.arriving = False

    def _make_room(self, new: _Held) -> bool:
        """Streamlit keeps a closed tab's files in case it returns. They give way to new ones."""
        streamlit = runtime.get_instance()
        if not self._fits(new):
            for session in {session for session, _ in self._held}:
                if not streamlit.is_active_session(session):
                    streamlit.close_session(session)
                    streamlit.uploaded_file_mgr.remove_session_files(session)
        return self._fits(new)

    def _fits(self, new: _Held) -> bool:
        uploads = runtime.get_instance().uploaded_file_mgr
        self._held = {
            (session, file): held
            for (session, file), held in self._held.items()
            if held.arriving or uploads.get_files(session, [file])
        }
        every = [new, *self._held.values()]
        own = (each for each in every if each.address == new.address)
        return _within(own, 1) and _within(every, VISITORS)


def _within(files: Iterable[_Held], shares: int) -> bool:
    sizes = [each.size for each in files]
    return len(sizes) <= shares * FILES and sum(sizes) <= shares * MIB * 1024**2


def _address(request: HTTPConnection) -> str:
    return request.client.host if request.client else ""
