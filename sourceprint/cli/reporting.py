"""What the `report` commands share: their options, their cases, and writing the files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sourceprint.cli.results import running
from sourceprint.core.errors import BadInputError
from sourceprint.media import files, outputs
from sourceprint.terminal.console import say, warn

if TYPE_CHECKING:
    from sourceprint import Batch
    from sourceprint.report.answers import Answer
    from sourceprint.report.cases import Case

Out = Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help="The HTML file to write.")]
Csv = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Also write the table as CSV.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace files that already exist.")]
CaseNumber = Annotated[str, typer.Option("--case", metavar="TEXT", help="Your case number.")]
Examiner = Annotated[str, typer.Option(metavar="TEXT", help="Who ran the check.")]
Source = Annotated[str, typer.Option(metavar="TEXT", help="Where the files came from.")]
REPORT = Path("report.html")


@dataclass(frozen=True)
class Report:
    """Making one refuses, before any long work, outputs that could not be written."""

    paths: list[str]
    out: Path
    csv: Path | None
    force: bool
    custody: tuple[str, str, str]
    private: bool = False
    resume: Path | None = None

    def __post_init__(self) -> None:
        from sourceprint.store import Store

        targets = [self.out, self.csv] if self.csv else [self.out]
        outputs.check(targets, [*self.paths, Store().folder, *filter(None, [self.resume])])
        if not self.force and (taken := next(filter(os.path.lexists, targets), None)):
            raise BadInputError(f"{taken} already exists: name another file, or add --force.")

    def shown(self, path: str) -> str:
        """A name from the given folder down: a full path could name the user or a source."""
        top = next(each for each in self.paths if Path(path).is_relative_to(each))
        return str(Path(path).relative_to(Path(top).parent))

    def of_file(self, path: str, data: bytes) -> Case:
        from sourceprint.media.inspection import inspect
        from sourceprint.media.video import opened
        from sourceprint.report import cases

        picture = opened(data)
        return cases.of_file(self.shown(path), picture, inspect(picture))

    def of_failure(self, path: str, error: str) -> Case:
        from sourceprint.report import cases

        data = None
        with suppress(BadInputError):
            data = None if files.is_piped(path) else files.read(path)
        warn(f"{path}: {error}")
        return cases.of_failure(self.shown(path), error, data)

    def cases(self, batch: Batch) -> Iterator[Case]:
        from sourceprint.report.cases import Case

        with running(batch) as answers:
            for path, case in answers:
                if not isinstance(case, Case):
                    case = self.of_failure(path, str(case))
                for line in [*case.notes, *(each.reasons[0] for each in case.exhibits)]:
                    say(f"{path}: {line}")
                yield case

    def write(self, cases: Sequence[Case], command: str, answer: Answer | None = None) -> None:
        """A file that cannot be used is listed as such, and makes the exit status 1."""
        from sourceprint.report import custody, document, table
        from sourceprint.store import Store

        if all(case.error for case in cases):
            raise BadInputError("No file could be checked, so there is no report.")
        if answer:
            say(answer.reasons[0])
        cards = document.cards_behind(cases, store := Store())
        kept = custody.Custody(*self.custody, [command], custody.archives(cards, store))
        contents = {
            self.out: document.render(
                cases, cards, answer=answer, custody=kept, private=self.private
            )
        }
        if self.csv:
            contents[self.csv] = table.as_csv(cases, answer.lines if answer else ())
        outputs.write(contents, replace=self.force)
        for target in contents:
            say(f"Wrote {target}.")
        if any(case.error for case in cases):
            raise typer.Exit(1)
