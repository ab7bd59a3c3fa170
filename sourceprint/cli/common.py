"""What the commands and the training scripts share: arguments, errors and per-file output."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from sourceprint import files, process, programs
from sourceprint.errors import BadInputError, SourceprintError

if TYPE_CHECKING:
    from sourceprint.records import Record

Result = TypeVar("Result", bound="Record")

Paths = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Files, or folders to search recursively.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a file, one a line.")]


def new_app(summary: str | None = None) -> typer.Typer:
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


def run(app: typer.Typer, name: str) -> None:
    """Run `app` as the program `name`, with one sentence in place of a traceback."""
    process.steady_streams()
    try:
        app(prog_name=name)
    except SourceprintError as error:
        warn(str(error))
        sys.exit(1)
    except OSError as error:
        warn(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
        sys.exit(1)


def add_script(app: typer.Typer, name: str, module: str, summary: str) -> None:
    """Add a command that hands its arguments, `--help` included, to a training script."""
    settings = {"allow_extra_args": True, "ignore_unknown_options": True}

    @app.command(name, help=summary, context_settings=settings, add_help_option=False)
    def start() -> None:
        arguments = sys.argv[sys.argv.index(name) + 1 :]  # as typed: the parser drops a "--"
        os.execv(sys.executable, programs.command(module, *arguments))


def say(line: str) -> None:
    print(files.printable(line), flush=True)


def say_table(*rows: Sequence[str]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def warn(line: str) -> None:
    print(files.printable(line), file=sys.stderr, flush=True)


def report_each(
    paths: Iterable[str],
    examine: Callable[[bytes], Result],
    describe: Callable[[Result], Iterable[str]],
    *,
    as_json: bool,
    saves: bool = False,
) -> None:
    """Examine every file in turn, and print its result."""

    def attempt(found: files.Found) -> tuple[files.Found, Result | str | None]:
        try:
            return found, None if found.left_out else examine(files.read(found.path))
        except BadInputError as error:
            return found, str(error)

    if show_each(map(attempt, files.find(paths)), describe, as_json=as_json, saves=saves):
        raise typer.Exit(1)


def show_each(
    outcomes: Iterable[tuple[files.Found, Result | str | None]],
    describe: Callable[[Result], Iterable[str]],
    *,
    as_json: bool,
    saves: bool = False,
) -> int:
    """Print each file's result, its error, or that it was left out. Returns how many failed.

    It stops when nobody reads on, unless the work also `saves` files.
    """
    tried = failed = 0
    for found, outcome in outcomes:
        if outcome is None:
            warn(f"Left out {found.path}: {found.left_out}.")
            continue
        tried += 1
        if isinstance(outcome, str):
            failed += 1
            show_error(found.path, outcome, as_json=as_json)
        else:
            show(found.path, outcome, describe, as_json=as_json)
        if not saves:
            process.stop_if_unread()
    if not tried:
        raise BadInputError("There is no picture in the given folders.")
    return failed


def show(
    file: str,
    result: Result,
    describe: Callable[[Result], Iterable[str]],
    *,
    as_json: bool,
    **more_files: str,
) -> None:
    if as_json:
        print(
            json.dumps({"file": file, **more_files, **result.model_dump(mode="json")}), flush=True
        )
        return
    say(" and ".join([file, *more_files.values()]))
    for line in describe(result):
        say(f"  {line}")


def show_error(file: str, error: BadInputError | str, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"file": file, "error": str(error)}), flush=True)
    else:
        warn(f"{file}: {error}")
