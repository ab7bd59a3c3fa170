"""Opening the dashboard in the user's browser."""

import html
import os
import sys
import threading
import webbrowser
from pathlib import Path


def open_link(link: str, hideout: Path | None) -> None:
    """A link with a secret goes by a page at `hideout`, since `ps` shows a browser's arguments."""
    if not _has_screen():
        return
    if hideout:
        address = html.escape(link)
        hideout.touch(mode=0o600)
        hideout.write_text(
            f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">'
            f'<title>Sourceprint</title><a href="{address}">Open Sourceprint</a>\n'
        )
        link = hideout.as_uri()
    # In a thread, since some browsers hold their caller until they close.
    threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()


def _has_screen() -> bool:
    """Without one, Python would start a text browser in the terminal."""
    named = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform != "linux" or any(os.environ.get(name) for name in named)
