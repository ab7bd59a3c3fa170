"""What is asked of every file. This is all the code that a core or a cluster's worker runs."""

import math
from collections.abc import Sequence
from typing import Literal, Self, cast

from sourceprint import models, parallel
from sourceprint.camera.lineup import Lineup, identify_among
from sourceprint.camera.model import Camera
from sourceprint.errors import (
    BadInputError,
    SourceprintError,
    UnknownModelError,
)
from sourceprint.findings import Finding, Identification
from sourceprint.images import Picture
from sourceprint.models import Model
from sourceprint.store import Store

Command = Literal["verify", "identify"]
Answer = Finding | Identification

_PIXELS_AT_ONCE = 200_000_000  # across threads
_PIXELS_A_CORE = 25_000_000  # where that is more, so that ordinary photos fill a large machine


class Question:
    """Did this camera take the photo, or which of these did? Threads may share one.

    Attributes:
        unsearched: a sentence for each enrolled camera that is not among `cameras`.
    """

    def __init__(
        self, command: Command, cameras: Sequence[Model], unsearched: Sequence[str]
    ) -> None:
        self.command = command
        self.cameras = cameras
        self.unsearched = unsearched
        self._pixels = parallel.Allowance(max(_PIXELS_AT_ONCE, _PIXELS_A_CORE * parallel.cores()))

    @classmethod
    def verify(cls, store: Store, name: str, method: str | None = None) -> Self:
        return cls("verify", [store.load(store.find("camera", name, method))], ())

    @classmethod
    def identify(cls, store: Store) -> Self:
        lineup = Lineup(store)
        if not (lineup.cameras or lineup.unsearched):
            raise UnknownModelError("No camera is enrolled: run `sourceprint camera enroll` first.")
        return cls("identify", lineup.cameras, lineup.unsearched)

    @property
    def relatives(self) -> Sequence[Model]:
        """The further cameras that its answers depend on. To identify, it has them all."""
        return self.cameras[0].relatives() if self.command == "verify" else ()

    def answer(self, data: bytes) -> Answer | str:
        """The answer for a file's bytes, or a sentence on why it has none.

        A sentence and not an exception, whose traceback would keep the file in memory.

        Raises:
            SourceprintError: no other file would fare better.
        """
        try:
            picture = Picture(data)
            with self._pixels.taken(math.prod(picture.size)):
                if self.command == "verify":
                    return models.verify(self.cameras[0], picture)
                return identify_among(
                    cast(Sequence[Camera], self.cameras), self.unsearched, picture
                )
        except BadInputError as error:
            return str(error)
        except SourceprintError:
            raise
        except Exception as error:  # or one odd file would end the run, and every resumed one
            return f"Sourceprint failed on this file ({cause(error)})."


def cause(error: BaseException) -> str:
    """An exception that was not written for users, cut to fit in a sentence."""
    detail = str(error).strip().partition("\n")[0][:200].rstrip(".")
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__
