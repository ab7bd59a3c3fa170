"""A batch's progress on standard error, kept out of the way of its results."""

import os
import stat
import sys
import time

_ERASE = "\r\x1b[K"
_LEAST_GAP = 10  # seconds between a log's lines, or a tenth of the time so far if that is more


class Meter:
    """One line that is redrawn on a terminal, and ever rarer lines elsewhere.

    Call `hide` before printing anything.
    """

    def __init__(self, total: int) -> None:
        self.total = total
        self._start = self._due = time.monotonic()
        self._showing = False
        # A program that reads the results may print them on the same terminal at any moment.
        mode = os.fstat(1).st_mode
        piped = stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)
        self._redraws = sys.stderr.isatty() and os.environ.get("TERM") != "dumb" and not piped

    def show(self, done: int, recalled: int = 0) -> None:
        """Of `done` files, `recalled` took no work and say nothing about the pace."""
        now = time.monotonic()
        if self.total < 2 or done >= self.total or not (self._redraws or now >= self._due):
            return
        elapsed = now - self._start
        line = f"Checked {done:,} of {self.total:,} files"
        if done > recalled and elapsed > 3:
            line += f", about {_duration(elapsed / (done - recalled) * (self.total - done))} left"
        if self._redraws:
            columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(_ERASE + line[: columns - 1], end="", file=sys.stderr, flush=True)
            self._showing = True
        else:
            print(line, file=sys.stderr, flush=True)
            self._due = now + max(_LEAST_GAP, elapsed / 10)

    def hide(self) -> None:
        if self._showing:
            print(_ERASE, end="", file=sys.stderr, flush=True)
            self._showing = False


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
