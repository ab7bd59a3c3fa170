"""Frozen results about several files at once."""

from typing import Literal

from sourceprint.core.findings import Failure, Finding, Scope
from sourceprint.core.records import Record


class Unusable(Failure):
    file: str


class FileFinding(Finding):
    """A file's own result, which its set never changes.

    Attributes:
        not_counted: why it is no part of the pooled score, if so.
    """

    file: str
    not_counted: str | None = None


class SetFinding(Record):
    """Whether a camera took some of a set's photos. A set can never rule a camera out.

    Attributes:
        score: of the set without whichever file helps it most.
        lacking: the files that should have shown the fingerprint, and did not.
    """

    verdict: Literal["match", "inconclusive"]
    reasons: tuple[str, ...]
    score: float
    threshold: float | None
    scope: Scope | None
    lacking: tuple[str, ...]
    files: tuple[FileFinding | Unusable, ...]
    model: str
    method: str
    version: int
    simulated: bool


class Member(Record):
    """One file of a folder that was sorted by camera.

    Attributes:
        group: counted from 1, the largest first. None if the file is linked to no other.
        score: of its link to the rest of its group.
        camera: the enrolled one that its group matches, if any.
    """

    file: str
    sha256: str
    group: int | None
    reasons: tuple[str, ...]
    score: float | None = None
    scope: Scope | None = None
    camera: str | None = None


class Grouping(Record):
    """`threshold` is the score that every join had to exceed."""

    files: tuple[Member | Unusable, ...]
    threshold: float

    @property
    def groups(self) -> dict[int | None, list[Member]]:
        """In the order of their numbers, and last the files that are in none."""
        members = [each for each in self.files if isinstance(each, Member)]
        numbers = sorted({each.group for each in members}, key=lambda n: (n is None, n))
        return {n: [each for each in members if each.group == n] for n in numbers}
