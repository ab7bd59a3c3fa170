"""What a file says of itself. All of its text is the file's own, and none of it makes a match."""

from typing import Literal

from sourceprint.core.records import Record


class Credentials(Record):
    """A file's Content Credentials (C2PA).

    Attributes:
        state: whether what was signed is unchanged. It says nothing of who signed it.
        signer_known: whether the operator's trust list vouches for the signer's certificate.
        edits: the recorded actions, those of earlier versions first.
        made_by_ai: whether they declare that AI made it, or a part of it.
    """

    state: Literal["none", "intact", "broken"]
    reasons: tuple[str, ...]
    signer: str | None = None
    signed: str | None = None
    signer_known: bool = False
    certificate_expired: bool = False
    edits: tuple[str, ...] = ()
    made_by_ai: bool = False


class Inspection(Record):
    """
    Attributes:
        taken, changed: as the file states them.
        thumbnail_agrees: with the picture. None if no thumbnail is embedded.
        signs_of_editing: each as the end of "the file ...". A verdict cites the first.
        private: its position and serial numbers, only if they were asked for.
    """

    sha256: str
    format: str
    size: tuple[int, int]
    make: str | None
    model: str | None
    lens: str | None
    taken: str | None
    changed: str | None
    software: str | None
    encoding: str
    thumbnail_agrees: bool | None
    signs_of_editing: tuple[str, ...]
    credentials: Credentials
    reasons: tuple[str, ...]
    private: dict[str, str] | None = None

    @property
    def facts(self) -> dict[str, str]:
        """By the labels that readers see."""
        stated = {
            "Make": self.make,
            "Model": self.model,
            "Lens": self.lens,
            "Taken": self.taken,
            "Last changed": self.changed,
            "Software": self.software,
        }
        encoding = f"{self.size[0]:,} × {self.size[1]:,} pixels, {self.encoding}"
        return {name: text or "Not stated" for name, text in stated.items()} | {
            "Encoding": encoding
        }
