"""How long jobs say where they are."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: int, total: int, **metrics: float) -> None:
        """Report `done` of `total` steps, with figures worth plotting (a loss, say)."""


def silent(stage: str, done: int, total: int, **metrics: float) -> None:
    """Report nothing."""
