"""`sourceprint qr`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sourceprint.cli.results import Json, show_all
from sourceprint.media import files
from sourceprint.terminal.console import Paths, new_app

if TYPE_CHECKING:
    from sourceprint.qr.results import Extraction

app = new_app("Find QR codes.")

Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", file_okay=False, help="Save each code here as an upright PNG."),
]


@app.command()
def extract(paths: Paths, as_json: Json = False, out: Out = None) -> None:
    """Find every QR code in photos, scans, TIFFs and PDFs, whether or not it decodes."""
    from sourceprint import Batch, Question
    from sourceprint.qr.saving import save_codes
    from sourceprint.screening.tasks import EXTRACT

    batch = Batch(Question(EXTRACT), paths)
    if out:  # listed before anything is saved, since DIR may lie in a folder that is being searched
        batch = Batch(Question(EXTRACT), list(files.find(paths)), finish=partial(save_codes, out))
    show_all(batch, _describe, as_json=as_json, saves=out is not None)


def _describe(result: Extraction) -> Iterator[str]:
    from sourceprint.qr.saving import SavedCode

    with_codes = {code.page for code in result.codes}
    if not with_codes:
        yield "No QR code was found."
    elif empty := [str(page.number) for page in result.pages if page.number not in with_codes]:
        yield f"Pages with no QR code: {', '.join(empty)}."
    for code in result.codes:
        x, y = (sum(axis) / 4 for axis in zip(*code.corners, strict=True))
        payload = "no payload" if code.payload is None else f'"{code.payload}"'
        yield f"Page {code.page}, at ({x:.0f}, {y:.0f}): {payload}"
        yield from (f"  {reason}" for reason in code.reasons)
        if isinstance(code, SavedCode):
            yield f"  Saved as {code.saved}"
