"""Which characters are ordinary text, and when two spellings are one name."""

import unicodedata
from collections.abc import Iterable

# Joiners, and marks of direction: unseen, and part of writing Persian, Hindi, Hebrew or an emoji.
_UNSEEN = "\u200c\u200d\u200e\u200f\u061c"


def is_text(character: str) -> bool:
    """Whether it is safe to show: it neither controls a terminal nor reverses what follows."""
    return (
        character.isprintable() or character in _UNSEEN or unicodedata.category(character) == "Zs"
    )


def folded(name: str) -> str:
    """What is left of a name without its case, its unseen marks and its kinds of space."""
    seen = "".join(each for each in unicodedata.normalize("NFD", name) if each not in _UNSEEN)
    return " ".join(seen.casefold().split())


def matching(typed: str, known: Iterable[str]) -> list[str]:
    """The known name that is spelled just so, or else all that fold as `typed` does."""
    names, wanted = list(dict.fromkeys(known)), folded(typed)
    return [typed] if typed in names else [name for name in names if folded(name) == wanted]


def printable(text: str) -> str:
    """Users' text with control characters and undecodable bytes spelled out as escapes."""
    return "".join(c if is_text(c) else ascii(c)[1:-1] for c in text)


def clock(seconds: float) -> str:
    """A time in a clip, such as 1:05 or 0:02.5."""
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}".removesuffix(".0")
