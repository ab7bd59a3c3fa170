"""Who checked what, and how to check it again."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from sourceprint.core.models import Card
from sourceprint.report.cases import Case
from sourceprint.store import Store


@dataclass(frozen=True)
class Custody:
    """The first three are the user's own words.

    Attributes:
        archives: the SHA-256 of each model's archive, in the order of the report's cards.
    """

    case: str = ""
    examiner: str = ""
    source: str = ""
    commands: Sequence[str] = ()
    archives: Sequence[str] = ()


def archives(cards: Sequence[Card], store: Store) -> list[str]:
    return [store.sha256(store.named(each.name, each.method), each.version) for each in cards]


def command(words: str, cases: Sequence[Case], *names: str, **options: object) -> str:
    """The command on the files, or their outermost folders. An option that is None is left out."""
    given = [each.file.partition("/")[0] for each in cases]
    flags = [
        f"--{name}" if value is True else f"--{name}={value}"
        for name, value in options.items()
        if value
    ]
    arguments = [*names, *dict.fromkeys(given)]
    dashes = ["--"] * any(each.startswith("-") for each in arguments)
    return f"sourceprint {words} {shlex.join([*flags, *dashes, *arguments])}"
