"""A task with its models: all the code that a core, a handler or a cluster's worker runs."""

import math
from collections.abc import Sequence
from typing import Final

from sourceprint.core import parallel
from sourceprint.core.errors import BadInputError, SourceprintError, UnknownModelError
from sourceprint.core.findings import Box, Failure, Finding, Identification
from sourceprint.core.models import METHODS, Model
from sourceprint.core.progress import Progress, silent
from sourceprint.core.records import Record
from sourceprint.media.files import Named, video_container
from sourceprint.media.pictures import Picture
from sourceprint.screening import tasks
from sourceprint.screening.enrolled import enrolled
from sourceprint.screening.tasks import Asked, Task
from sourceprint.store import Store

_PIXELS_AT_ONCE = 200_000_000  # across threads
_PIXELS_A_CORE = 25_000_000  # where that is more, so that ordinary photos fill a large machine
_PIXELS_A_CLIP = 100_000_000  # of a photo that takes as much memory


class Question[Result: Record]:
    """Threads may share one.

    Attributes:
        unsearched: a sentence for each enrolled camera that is not among `models`.
        claimed: the printer that is said to have made the codes.
        region: the only part of each photo to check.
    """

    def __init__(
        self,
        task: Task[Result],
        models: Sequence[Model] = (),
        unsearched: Sequence[str] = (),
        claimed: str | None = None,
        region: Box | None = None,
    ) -> None:
        if region and task is not tasks.VERIFY:
            raise BadInputError("Only the task verify takes a region.")
        self.region = region
        self.task: Final = task
        self.models = models
        self.unsearched = unsearched
        self.claimed = claimed
        self._pixels = parallel.Allowance(max(_PIXELS_AT_ONCE, _PIXELS_A_CORE * parallel.cores()))

    @staticmethod
    def of[Answer: Record](
        task: Task[Answer],
        store: Store,
        name: str = "",
        method: str | None = None,
        claimed: str | None = None,
        region: Box | None = None,
    ) -> Question[Answer]:
        if task.needs == "enrolled":
            if method and not (method in METHODS and METHODS[method].identifies):
                raise BadInputError("Only the fingerprint method can pick one camera out of many.")
            return Question(task, *enrolled(store), region=region)
        if task.needs is None:
            return Question(task, region=region)
        model = store.load(store.find(task.needs, name, method))
        model.check_claim(claimed)
        return Question(task, [model], claimed=claimed, region=region)

    @staticmethod
    def verify(
        store: Store, name: str, method: str | None = None, region: Box | None = None
    ) -> Question[Finding]:
        return Question.of(tasks.VERIFY, store, name, method, region=region)

    @staticmethod
    def identify(store: Store) -> Question[Identification]:
        question = Question.of(tasks.IDENTIFY, store)
        if not (question.models or question.unsearched):
            raise UnknownModelError("No camera is enrolled: run `sourceprint camera enroll` first.")
        return question

    @property
    def relatives(self) -> Sequence[Model]:
        """The further cameras that its answers depend on. To identify, it has them all."""
        return self.models[0].relatives() if self.task.needs == "camera" else ()

    @property
    def takes_video(self) -> bool:
        return self.task.takes_video and all(
            METHODS[m.card.method].takes_video for m in self.models
        )

    def ask(
        self,
        *files: bytes,
        named: Sequence[Named] | None = None,
        page: int | range | None = None,
        deadline: float | None = None,
        progress: Progress = silent,
    ) -> Result:
        own = self.models, self.unsearched, self.claimed, self.region
        asked = Asked(files, named, *own, page, deadline, progress)
        return self.task.answer(asked)

    def answer(self, data: bytes) -> Result | Failure:
        """As `ask`, for a batch, where an exception's traceback would keep the file in memory.

        Raises:
            SourceprintError: no other file would fare better.
        """
        try:
            with self._pixels.taken(self._pixels_in(data)):
                return self.ask(data)
        except BadInputError as error:
            return Failure(error=str(error))
        except SourceprintError:
            raise
        except Exception as error:  # or one odd file would end the run, and every resumed one
            return Failure(error=f"Sourceprint failed on this file ({cause(error)}).")

    def _pixels_in(self, data: bytes) -> int:
        if video_container(data):
            return _PIXELS_A_CLIP
        return 0 if self.task.paged else math.prod(Picture(data).size)


def cause(error: BaseException) -> str:
    """An exception that was not written for users, cut to fit in a sentence."""
    detail = str(error).strip().partition("\n")[0][:200].rstrip(".")
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__
