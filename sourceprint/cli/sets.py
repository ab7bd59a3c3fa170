"""The commands' answers about several files at once."""

import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import typer

from sourceprint.cli.results import show
from sourceprint.core.errors import BadInputError
from sourceprint.terminal.console import say, warn

if TYPE_CHECKING:
    from sourceprint.core.records import Record
    from sourceprint.core.sets import Grouping, Member, SetFinding
    from sourceprint.media.files import Named
    from sourceprint.screening.question import Question

Renamer = Callable[[str], str]  # from a path to the name that results give it


def pool(
    name: str, paths: list[str], method: str | None, *unwanted: object, shown: Renamer = str
) -> tuple[SetFinding, list[Named]]:
    """`unwanted` are the values of the options that apply only to files one by one."""
    from sourceprint import Question, Store
    from sourceprint.screening.tasks import TOGETHER

    if any(each is not None for each in unwanted):
        raise BadInputError("--together does not go with --region, --resume or --cluster.")
    return _asked(Question.of(TOGETHER, Store(), name, method), paths, shown)


def sort(paths: list[str], shown: Renamer = str) -> tuple[Grouping, list[Named]]:
    from sourceprint import Question, Store
    from sourceprint.screening.tasks import GROUP

    return _asked(Question.of(GROUP, Store()), paths, shown)


def _listed(paths: list[str], *, videos: bool) -> list[Named]:
    from sourceprint.media import files

    found = list(files.find(paths, videos=videos))
    for each in found:
        if each.left_out:
            warn(f"Left out {each.path}: {each.left_out}.")
    if not (named := files.named(found)):
        raise BadInputError("There is no picture in the given folders.")
    return named


def _asked[Result: Record](
    question: Question[Result], paths: list[str], shown: Renamer
) -> tuple[Result, list[Named]]:
    from sourceprint.screening.meter import Meter

    named = _listed(paths, videos=question.takes_video)
    meter = Meter(len(named))

    def report(stage: str, done: int, total: int, **_: float) -> None:
        meter.show(done if total > 1 else len(named))

    try:
        renamed = [each._replace(name=shown(each.name)) for each in named]
        return question.ask(named=renamed, progress=report), named
    finally:
        meter.hide()


def show_set(result: SetFinding, *, as_json: bool) -> None:
    from sourceprint.core.sets import Unusable

    if as_json:
        print(json.dumps(result.model_dump(mode="json")), flush=True)
    else:
        say(f"{result.verdict.upper()}: {result.reasons[0]}")
        for line in result.reasons[1:]:
            say(f"  {line}")
        for each in result.files:
            if isinstance(each, Unusable):
                warn(f"{each.file}: {each}")
            else:
                say(f"{each.file}: {each.verdict} on its own, score {each.score:z.1f}")
    if any(isinstance(each, Unusable) for each in result.files):
        raise typer.Exit(1)


def show_groups(result: Grouping, *, as_json: bool) -> None:
    from sourceprint.core.sets import Unusable

    for each in result.files:
        if as_json or isinstance(each, Unusable):
            show(each.file, each, lambda _: (), as_json=as_json)
    for number, members in () if as_json else result.groups.items():
        for line in _group_lines(members) if number else _unlinked_lines(members):
            say(line)
    if any(isinstance(each, Unusable) for each in result.files):
        raise typer.Exit(1)


def _group_lines(members: list[Member]) -> Iterator[str]:
    first, _, *rest = members[0].reasons
    yield first
    yield from (f"  {line}" for line in rest)
    yield from (f"  {each.file}: its link scores {each.score:.1f}" for each in members)


def _unlinked_lines(members: list[Member]) -> Iterator[str]:
    for reasons in dict.fromkeys(each.reasons for each in members):
        yield f"In no group. {' '.join(reasons)}"
        yield from (f"  {each.file}" for each in members if each.reasons == reasons)
