"""`sourceprint qr`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sourceprint import files
from sourceprint.cli.common import Json, Paths, new_app, report_each, warn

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
    from sourceprint.qr import extraction, saving

    name = ""

    def named(found: Iterable[files.Found]) -> Iterator[str]:
        nonlocal name
        for each in found:
            if each.left_out:
                warn(f"Left out {each.path}: {each.left_out}.")
            else:
                name = each.path
                yield name

    def examine(data: bytes) -> "Extraction":
        return saving.extract_to(out, name, data) if out else extraction.extract(data)

    # Listed before anything is saved, since DIR may lie in a folder that is being searched
    listed = named(list(files.find(paths)))
    report_each(listed, examine, _describe, as_json=as_json, saves=out is not None)


def _describe(result: "Extraction") -> Iterator[str]:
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
