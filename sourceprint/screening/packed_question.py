"""A question packed for a machine that has neither our disk nor our home folder."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

from sourceprint import __version__
from sourceprint.core import models
from sourceprint.core.errors import SourceprintError
from sourceprint.core.findings import Box, Failure
from sourceprint.core.models import Arrays, Card
from sourceprint.core.records import Record
from sourceprint.screening.question import Question
from sourceprint.screening.tasks import TASKS


@dataclass(frozen=True, eq=False, repr=False)  # Dask logs the `repr` of a failed task's arguments
class PackedQuestion:
    """Plain data. Each worker builds the models once, and the scheduler never does."""

    task: str
    cameras: tuple[tuple[Card, Arrays], ...]
    unsearched: tuple[str, ...]
    relatives: tuple[tuple[Card, Arrays], ...] = ()
    region: Box | None = None
    software: str = __version__

    @classmethod
    def of(cls, question: Question[Record]) -> Self:
        cameras, others = (
            tuple((each.card, dict(each.arrays)) for each in chosen)
            for chosen in (question.models, question.relatives)
        )
        return cls(question.task.name, cameras, tuple(question.unsearched), others, question.region)

    def __getstate__(self) -> dict[str, object]:
        """Workers pass it to each other, and leave behind what they built from it."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _question(self) -> Question[Record]:
        built = [models.build(*each) for each in self.cameras + self.relatives]
        for each in built:
            each.neighbours = built.copy
        return Question(
            TASKS[self.task], built[: len(self.cameras)], self.unsearched, region=self.region
        )

    def delivered(self) -> Self:
        """As a task's result, it is sent once and the scheduler can replace a lost copy."""
        return self

    def answer(self, data: bytes) -> Record | Failure:
        if self.software != __version__:
            raise SourceprintError(f"It has Sourceprint {__version__}, not {self.software}.")
        return self._question.answer(data)
