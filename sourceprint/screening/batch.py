"""A run over many files: each is read here, answered here or on a cluster, and counted."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from sourceprint.core import parallel
from sourceprint.core.errors import BadInputError, SourceprintError
from sourceprint.core.findings import Failure, Finding, Identification
from sourceprint.core.records import Record
from sourceprint.media import files
from sourceprint.screening.journal import Journal
from sourceprint.screening.question import Question
from sourceprint.screening.tally import Tally

if TYPE_CHECKING:
    from sourceprint.screening.cluster import Cluster

# One file's search can take as long as a hundred others' checks. So that no core waits for it,
# this many results may queue behind it.
_AHEAD_A_THREAD, _MOST_AHEAD = 128, 1024


class Screened(NamedTuple):
    """What became of one file.

    Attributes:
        answer: its result, a `Failure` if it could not be used, or None if it was left out.
        recalled: whether the answer came from the resume file.
    """

    found: files.Found
    answer: Any
    recalled: bool = False


class Batch:
    """Enter it, then iterate over it once. Results come in the order of the files.

    Leaving early does not wait for the checks that are under way.

    Args:
        resume: the file that keeps answers for a later run. Without it, nothing is written.
        cluster: the address of a Dask scheduler.
        finish: makes what is yielded from a path, the file's bytes and its result.
    """

    def __init__(
        self,
        question: Question[Record],
        paths: Sequence[str | Path | files.Found],
        *,
        resume: Path | None = None,
        cluster: str | None = None,
        finish: Callable[[str, bytes, Any], object] = lambda path, data, result: result,
    ) -> None:
        self.tally = Tally()
        self.verdicts: Counter[str] = Counter()
        self.recalled = 0
        self.cluster: Cluster | None = None
        self._question = question
        self._paths = paths
        self.resume = resume
        self._finish = finish
        self.address = cluster
        self._journal: Journal | None = None
        self._bytes = parallel.Allowance(files.MAX_BYTES)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if self.resume is not None:
                self._journal = stack.enter_context(Journal.open(self.resume, self._question))
            if self.address is not None:
                self.cluster = _connect(self.address, self._question)
                stack.callback(self.cluster.close)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def __iter__(self) -> Iterator[Screened]:
        threads = self.cluster.capacity if self.cluster else parallel.cores()
        threads = 1 if self._question.task.paged else threads
        ahead = max(min(_AHEAD_A_THREAD * threads, _MOST_AHEAD), 2 * threads)
        results = parallel.in_order(self._screen, self._files(), threads, ahead=ahead, wait=False)
        self._stack.callback(results.close)
        for each, result in results:
            self._count(result, recalled=each.recalled)
            yield each

    def count_files(self) -> int:
        """How many there are to check. The folders are walked anew, so that no list is held."""
        return sum(not found.left_out for found in self._files())

    @property
    def done(self) -> int:
        return self.verdicts.total()

    @property
    def failed(self) -> int:
        return self.verdicts["not checked"]

    @property
    def summary(self) -> str:
        verdicts = ", ".join(f"{amount:,} {name}" for name, amount in self.verdicts.most_common())
        recalled = f" From the resume file: {self.recalled:,}." if self.recalled else ""
        return f"{self.done:,} file{'' if self.done == 1 else 's'}: {verdicts}.{recalled}"

    def _files(self) -> Iterator[files.Found]:
        for found in files.find(self._paths, videos=self._question.takes_video):
            is_journal = self._journal and self._journal.is_at(found.path)
            yield files.Found(found.path, "the resume file") if is_journal else found

    def _screen(self, found: files.Found) -> tuple[Screened, Record | None]:
        if found.left_out:
            return Screened(found, None), None
        try:
            with self._bytes.taken(files.size(found.path)):
                data = files.read(found.path)
                earlier = self._journal.recall(data) if self._journal else None
                result = earlier or (self.cluster or self._question).answer(data)
                if isinstance(result, Failure):  # not kept, since its cause may pass
                    return Screened(found, result), result
                if self._journal and not earlier:
                    self._journal.keep(result)
                return Screened(
                    found, self._finish(found.path, data, result), bool(earlier)
                ), result
        except BadInputError as error:
            return Screened(found, failure := Failure(error=str(error))), failure

    def _count(self, result: Record | None, *, recalled: bool) -> None:
        self.recalled += recalled
        if isinstance(result, Finding | Identification):
            self.tally.add(result)
        match result:
            case Finding():
                self.verdicts[result.verdict] += 1
            case Identification():
                self.verdicts["identified" if result.camera else "not identified"] += 1
            case Record():
                self.verdicts["not checked" if isinstance(result, Failure) else "checked"] += 1


def _connect(address: str, question: Question[Record]) -> Cluster:
    try:
        from sourceprint.screening.cluster import Cluster
    except ImportError as error:
        raise SourceprintError(
            "A cluster needs Dask: install Sourceprint with its extra, `sourceprint[cluster]`."
        ) from error
    return Cluster(address, question)
