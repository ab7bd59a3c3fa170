"""Work on several cores. Decoders and array libraries release the interpreter's lock."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import cv2


def cores() -> int:
    """How many this process may use, under its affinity and its container's quota."""
    return cv2.getNumberOfCPUs()


def helpers() -> int:
    """How many threads one check may use for a step."""
    return min(cores(), 4)  # since a batch runs a check on every core as well


class Allowance:
    """Something that threads share, such as memory. One that needs more than all runs alone."""

    def __init__(self, total: int) -> None:
        self._total = self._left = total
        self._changed = threading.Condition()
        self._next = threading.Lock()  # or small takers could pass a large one for ever

    @contextmanager
    def taken(self, amount: int) -> Iterator[None]:
        amount = min(amount, self._total)
        with self._next, self._changed:
            self._changed.wait_for(lambda: self._left >= amount)
            self._left -= amount
        try:
            yield
        finally:
            with self._changed:
                self._left += amount
                self._changed.notify_all()


def in_order[Item, Result](
    work: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int,
    *,
    ahead: int | None = None,
    wait: bool = True,
) -> Generator[Result]:
    """Like `map`. Only a few items are started ahead, so memory does not grow with their number.

    Args:
        ahead: how many, by default four a thread.
        wait: whether stopping early waits for the work that has begun.
    """
    if threads == 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(threads)
    started: deque[Future[Result]] = deque()
    try:
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > (ahead or 4 * threads):
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(wait, cancel_futures=True)
