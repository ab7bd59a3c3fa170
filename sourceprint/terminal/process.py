"""Making a command bear with its surroundings: closed streams, a narrow encoding, and Ctrl-C.

This is imported before anything slow is, so it needs only the standard library.
"""

import codecs
import errno
import io
import os
import signal
import sys
from typing import Any

_PLAIN = {"“": '"', "”": '"', "’": "'", "–": "-", "…": "...", "×": "x", "±": "+/-"}
_unread: set[int] = set()  # the descriptors whose reader has gone


def end_quietly_on_interrupt() -> None:
    """After Ctrl-C, any exception ends the program with status 130 and no traceback.

    An import that is interrupted may raise an error of its own in place of `KeyboardInterrupt`.
    """

    def end(*_: object) -> None:
        os._exit(128 + signal.SIGINT)

    def interrupt(*_: object) -> None:
        sys.excepthook = sys.unraisablehook = end
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # not in the background
        signal.signal(signal.SIGINT, interrupt)


def steady_streams() -> None:
    """Give the program three streams on which any text can be written, read or not."""
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:  # or a file would take a closed one
        os.set_inheritable(spare, True)
    os.close(spare)
    codecs.register_error(__name__, _spelled_out)
    sys.stdin = sys.stdin or io.TextIOWrapper(io.FileIO(0, closefd=False))
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(
            io.BufferedWriter(_Output(descriptor, "w", closefd=False)),
            encoding=stream.encoding if stream else "utf-8",
            errors=__name__,
            line_buffering=True,
        )
        for descriptor, stream in ((1, sys.stdout), (2, sys.stderr))
    )


def stop_if_unread() -> None:
    """For work whose only product is its standard output."""
    if 1 in _unread:
        raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))


class _Output(io.FileIO):
    """What nobody reads any more is dropped, so that a report or a model is still made."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            _unread.add(self.fileno())
            return len(data)


def _spelled_out(error: UnicodeError) -> tuple[str, int]:
    """Plain punctuation for ours, and an escape for any other character that does not fit."""
    assert isinstance(error, UnicodeEncodeError)
    unfit = error.object[error.start : error.end]
    return "".join(_PLAIN.get(each) or ascii(each)[1:-1] for each in unfit), error.end
