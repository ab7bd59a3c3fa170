"""The ways into the dashboard, and the door that those outside are shown."""

from abc import ABC, abstractmethod
from importlib.resources import files
from urllib.parse import parse_qsl, quote, urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp

from sourceprint.report import markup
from sourceprint.service.serving.access import SECRET_PARAMETER, Access, Visitor
from sourceprint.service.serving.sign_ins import LIFE

from .logo import ICON, LOGO

_DOOR = markup.templates.from_string(
    files(__package__).joinpath("door.html").read_text(encoding="utf-8")
)


class Entrance(ABC):
    def __init__(self, access: Access, streamlit: ASGIApp) -> None:
        self.access = access
        self.streamlit = streamlit

    @abstractmethod
    def visitor(self, request: HTTPConnection) -> Visitor:
        """Who is asking, as of now."""

    async def answer(self, request: HTTPConnection) -> Response | None:
        """The answer to a request that is itself a step of coming in or going out."""
        return None

    def door(self, request: HTTPConnection, visitor: Visitor, trouble: str = "") -> Response:
        """A page's address answers with the door, and any other is refused with it."""
        is_page = request.scope["method"] == "GET" and request.scope["path"].count("/") == 1
        text = _DOOR.render(
            mode=self.access.mode,
            visitor=visitor,
            trouble=trouble,
            wanted=(wanted := self.wanted(request)),
            kept=parse_qsl(urlsplit(wanted).query),
            hours=LIFE // 3600,
            parameter=SECRET_PARAMETER,
            logo=LOGO,
            icon=quote(ICON),
            style=markup.asset("parts.css"),
        )
        return HTMLResponse(text, 200 if is_page else 403, {"Cache-Control": "no-store"})

    def wanted(self, request: HTTPConnection) -> str:
        """Where the visitor was going."""
        url = request.url.remove_query_params(SECRET_PARAMETER)
        return local(f"{url.path}?{url.query}".removesuffix("?"))


class ForAnyone(Entrance):
    def visitor(self, request: HTTPConnection) -> Visitor:
        return self.access.visitor({})


class WithSecret(Entrance):
    """The link's secret moves into a cookie, so that it leaves the address bar at once."""

    def visitor(self, request: HTTPConnection) -> Visitor:
        has_it = self.access.opens_with(request.cookies.get(self._cookie(request), ""))
        return self.access.visitor({}) if has_it else Visitor("signed_out")

    async def answer(self, request: HTTPConnection) -> Response | None:
        if (given := request.query_params.get(SECRET_PARAMETER)) is None:
            return None
        response = RedirectResponse(self.wanted(request), 303)
        if self.access.opens_with(given.rpartition("=")[2]):  # the door takes a whole link too
            response.set_cookie(self._cookie(request), self.access.secret, httponly=True)
        elif not (visitor := self.visitor(request)).may_enter:
            trouble = "That is not the present secret: each start of Sourceprint makes a new one."
            return self.door(request, visitor, trouble)
        return response

    @staticmethod
    def _cookie(request: HTTPConnection) -> str:
        """Browsers share cookies between the ports of a host, and so between its servers."""
        port = request.headers.get("host", "").rpartition(":")[2]
        return f"sourceprint-{port if port.isascii() and port.isdigit() else 80}"


def local(address: str) -> str:
    """`address` if a browser would take it for one of this host, or else the first page."""
    plain = address.isprintable() and "\\" not in address
    return address if plain and address.startswith("/") and not address.startswith("//") else "/"
