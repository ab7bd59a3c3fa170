"""What the commands and the training scripts share: arguments, errors and plain output."""

import os
import shlex
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from sourceprint.core import programs
from sourceprint.core.errors import SourceprintError
from sourceprint.core.spelling import printable
from sourceprint.terminal import process

if TYPE_CHECKING:
    from sourceprint.store import Publication

Paths = Annotated[
    list[str], typer.Argument(metavar="PATH...", help="Files, or folders to search recursively.")
]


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
    print(printable(line), flush=True)


def say_table(*rows: Sequence[str]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())


def warn(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def announce(outcome: Publication) -> None:
    """Say what became of a new version, and how to overrule an objection."""
    if outcome.predecessor:
        say(f"“{outcome.name}” already exists: this adds a version.")
    say(outcome.summary)
    if outcome.objection:
        arguments = f"--method {outcome.method} -- {shlex.quote(outcome.name)} {outcome.version}"
        say(f"To use it all the same, run: sourceprint models activate {arguments}")
