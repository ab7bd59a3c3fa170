"""`sourceprint inspect`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sourceprint.cli.results import GpsAndSerial, Json, show_all
from sourceprint.terminal.console import Paths, new_app

if TYPE_CHECKING:
    from sourceprint.core.inspections import Inspection

app = new_app()


@app.command()
def inspect(paths: Paths, as_json: Json = False, gps_and_serial: GpsAndSerial = False) -> None:
    """Show what each file says of itself, with its Content Credentials. Nothing is fetched."""
    from sourceprint import Batch, Question
    from sourceprint.media.private_tags import private_tags
    from sourceprint.media.video import opened
    from sourceprint.screening.tasks import INSPECT

    def finish(_: str, data: bytes, result: Inspection) -> Inspection:
        private = private_tags(opened(data)) if gps_and_serial else None
        return result.model_copy(update={"private": private})

    show_all(Batch(Question(INSPECT), paths, finish=finish), _describe, as_json=as_json)


def _describe(result: Inspection) -> Iterator[str]:
    yield from (f"{name}: {text}" for name, text in (result.facts | (result.private or {})).items())
    yield from result.reasons
