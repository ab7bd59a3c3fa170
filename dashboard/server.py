"""What the web server needs before the first visit: the theme, its guards and a last resort."""

import gc

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config

from sourceprint.core.errors import SourceprintError
from sourceprint.report.methods import BLUE, INK
from sourceprint.service.serving.access import Access

from . import page
from .gate import Gate
from .quota import Quota
from .shell import main

__all__ = ["MIDDLEWARE", "main", "on_error"]

# One light theme, since the colours of verdicts and heatmaps are chosen against white.
_THEME = {
    "base": "light",
    "primaryColor": BLUE,
    "textColor": INK,
    "secondaryBackgroundColor": "#f5f7fa",
    "borderColor": "#d5dbe3",
    "showWidgetBorder": True,
    "headingFontSizes": ["1.9rem", "1.35rem", "1.1rem"],
    "headingFontWeights": [700, 600, 600],
}
# The browser itself refuses to fetch from, or send to, any other host.
_HEADERS = {
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
}

for _name, _value in _THEME.items():
    config.set_option(f"theme.{_name}", _value)
# A table's own export would hand a spreadsheet file names that it runs as formulas.
config.set_option("client.disableDataExport", True)
# Streamlit collects garbage after every run, and holds up the page meanwhile. What has been
# imported by now is most of what it would walk, and is never freed.
gc.freeze()


def _private(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if "/media/" in scope["path"]:  # reports and exported models
                    headers["Cache-Control"] = "no-store"
            await send(message)

        await app(scope, receive, send_with_headers)

    return wrapped


MIDDLEWARE = [Middleware(_private), Middleware(Gate)]
if Access.current().mode == "read_only":
    MIDDLEWARE.append(Middleware(Quota))


def on_error(error: Exception) -> bool:
    """One sentence in place of a traceback, which Streamlit has put in the server's log."""
    if isinstance(error, SourceprintError):
        page.error(str(error))
    else:
        page.error("Something went wrong in Sourceprint: its log has the details.")
    st.button("Try again", key="after-error")
    return True
