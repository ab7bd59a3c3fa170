"""A run over many files: each is read here, answered here or on a cluster, and counted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from sourceprint import files, parallel
from sourceprint.errors import BadInputError, SourceprintError
from sourceprint.findings import Finding
from sourceprint.screening.journal import Journal
from sourceprint.screening.question import Answer, Question
from sourceprint.screening.tally import Tally

if TYPE_CHECKING:
    from sourceprint.screening.cluster import Cluster

# One file's search can take as long as a hundred others' checks. So that no core waits for it,
# this many results may queue behind it.
_AHEAD_A_THREAD, _MOST_AHEAD = 128, 1024


class Screened(NamedTuple):
    """What became of one file.

    Attributes:
        answer: a sentence if the file could not be used, and None if it was left out.
        recalled: whether the answer came from the resume file.
    """

    found: files.Found
    answer: Answer | str | None
    recalled: bool = False


class Batch:
    """Enter it, then iterate over it once. Results come in the order of the files.

    Leaving early does not wait for the checks that are under way.

    Args:
        resume: the file that keeps answers for a later run. Without it, nothing is written.
        cluster: the address of a Dask scheduler.
    """

    def __init__(
        self,
        question: Question,
        paths: Sequence[str | Path],
        *,
        resume: Path | None = None,
        cluster: str | None = None,
    ) -> None:
        self.tally = Tally()
        self.verdicts: Counter[str] = Counter()
        self.recalled = 0
        self.cluster: Cluster | None = None
        self._question = question
        self._paths = paths
        self._resume = resume
        self._address = cluster
        self._journal: Journal | None = None
        self._bytes = parallel.Allowance(files.MAX_BYTES)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if self._resume is not None:
                self._journal = stack.enter_context(Journal.open(self._resume, self._question))
            if self._address is not None:
                self.cluster = _connect(self._address, self._question)
                stack.callback(self.cluster.close)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def __iter__(self) -> Iterator[Screened]:
        threads = self.cluster.capacity if self.cluster else parallel.cores()
        ahead = max(min(_AHEAD_A_THREAD * threads, _MOST_AHEAD), 2 * threads)
        results = parallel.in_order(self._screen, self._files(), threads, ahead=ahead, wait=False)
        self._stack.callback(results.close)
        for each in results:
            self._count(each)
            yield each

    def count_files(self) -> int:
        """How many there are to check. The folders are walked anew, so that no list is held."""
        return sum(not found.left_out for found in self._files())

    @property
    def done(self) -> int:
        return self.verdicts.total()

    @property
    def summary(self) -> str:
        verdicts = ", ".join(f"{amount:,} {name}" for name, amount in self.verdicts.most_common())
        recalled = f" From the resume file: {self.recalled:,}." if self.recalled else ""
        return f"{self.done:,} file{'' if self.done == 1 else 's'}: {verdicts}.{recalled}"

    def _files(self) -> Iterator[files.Found]:
        for found in files.find(self._paths):
            is_journal = self._journal and self._journal.is_at(found.path)
            yield files.Found(found.path, "the resume file") if is_journal else found

    def _screen(self, found: files.Found) -> Screened:
        if found.left_out:
            return Screened(found, None)
        with self._bytes.taken(files.size(found.path)):
            return self._read_and_answer(found)

    def _read_and_answer(self, found: files.Found) -> Screened:
        try:
            data = files.read(found.path)
        except BadInputError as error:
            return Screened(found, str(error))
        if self._journal and (earlier := self._journal.recall(data)):
            return Screened(found, earlier, recalled=True)
        answer = (self.cluster or self._question).answer(data)
        if self._journal and not isinstance(answer, str):  # an error's cause may have passed
            self._journal.keep(answer)
        return Screened(found, answer)

    def _count(self, screened: Screened) -> None:
        answer = screened.answer
        self.recalled += screened.recalled
        if isinstance(answer, str):
            self.verdicts["not checked"] += 1
        elif answer is not None:
            self.tally.add(answer)
            if isinstance(answer, Finding):
                self.verdicts[answer.verdict] += 1
            else:
                self.verdicts["identified" if answer.camera else "not identified"] += 1


def _connect(address: str, question: Question) -> "Cluster":
    try:
        from sourceprint.screening.cluster import Cluster
    except ImportError as error:
        raise SourceprintError(
            "A cluster needs Dask: install Sourceprint with its extra, `sourceprint[cluster]`."
        ) from error
    return Cluster(address, question)
