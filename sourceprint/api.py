"""Sourceprint from Python. Everything here uses the home folder that the commands use."""

import os
from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from sourceprint.core.errors import BadInputError
from sourceprint.core.findings import Box, Comparison, Finding, Identification
from sourceprint.core.inspections import Inspection
from sourceprint.core.models import METHODS
from sourceprint.core.sets import Member, SetFinding, Unusable
from sourceprint.media import files, inspection
from sourceprint.media.video import opened
from sourceprint.printer.results import PrinterFinding
from sourceprint.qr.results import Extraction
from sourceprint.screening import tasks
from sourceprint.screening.enrolled import enrolled
from sourceprint.screening.question import Question
from sourceprint.store import Publication, Store
from sourceprint.store.remembering import with_store

File = str | os.PathLike[str] | bytes
Paths = str | Path | Iterable[str | Path]


def enroll(
    name: str,
    paths: Paths,
    *,
    method: str = "fingerprint",
    others: Paths = (),
    activate: bool = False,
    store: Store | None = None,
    **options: Any,
) -> Publication:
    """Learn a camera from the photos under `paths`, and publish it.

    Args:
        others: photos from other cameras.
        activate: replace the active version even if the new one is worse.
        options: `note`, `simulated`, `progress`, and the method's own.
    """
    store, paths, others = store or Store(), _listed(paths), _listed(others)
    name = store.spelled(name)
    if method not in METHODS or METHODS[method].subject != "camera":
        raise BadInputError(f"There is no camera method named “{method}”.")
    if piped := next(filter(files.is_piped, [*paths, *others]), None):
        raise BadInputError(f"{piped} is a pipe, and references are read twice: save it as a file.")
    if METHODS[method].identifies:
        options["neighbours"] = [each for each in enrolled(store)[0] if each.card.name != name]
    model = resolve_name(METHODS[method].trainer)(name, paths, others=others, **options)
    return store.offer(model, force=activate)


def verify(
    name: str, photo: File, *, method: str | None = None, region: Box | None = None
) -> Finding:
    """Did the camera enrolled as `name` take this photo or clip, or this `region` of a photo?"""
    data = _read(photo)
    return with_store(lambda store: Question.verify(store, name, method, region).ask(data))


def together(name: str, paths: Paths) -> SetFinding:
    """Did the camera take this set of photos, each of which may be too faint alone?"""
    named = files.named(files.find(_listed(paths), videos=True))
    return with_store(lambda store: Question.of(tasks.TOGETHER, store, name).ask(named=named))


def group(paths: Paths) -> tuple[Member | Unusable, ...]:
    """Sort photos by camera, with no references. There is a result for each."""
    named = files.named(files.find(_listed(paths)))
    return with_store(lambda store: Question.of(tasks.GROUP, store).ask(named=named)).files


def inspect(file: File, *, gps_and_serial: bool = False) -> Inspection:
    """What a photo or clip says of itself, with its Content Credentials."""
    return inspection.inspect(opened(_read(file)), private=gps_and_serial)


def identify(photo: File) -> Identification:
    """Which enrolled camera, if any, took this photo?"""
    data = _read(photo)
    return with_store(lambda store: Question.identify(store).ask(data))


def compare(first: File, second: File) -> Comparison:
    """Did one camera take both photos?"""
    return Question(tasks.COMPARE).ask(_read(first), _read(second))


def extract(scan: File, *, page: int | None = None) -> Extraction:
    """The QR codes of a photo, a scan or a PDF."""
    return Question(tasks.EXTRACT).ask(_read(scan), page=page)


def train_printers(
    name: str,
    folder: str | Path,
    *,
    activate: bool = False,
    store: Store | None = None,
    **options: Any,
) -> Publication:
    """Learn a set of printers from `folder/<printer>/<scans>`, and publish it.

    Args:
        options: `note`, `simulated`, `progress`, `twins`, `steps` and `seed`.
    """
    store = store or Store()
    name = store.spelled(name)
    model = resolve_name(METHODS["psinet"].trainer)(name, Path(folder), **options)
    return store.offer(model, force=activate)


def identify_printer(name: str, scan: File, *, claimed: str | None = None) -> PrinterFinding:
    """Which printer of the set `name` printed each code, and was it the `claimed` one?"""
    data = _read(scan)
    return with_store(
        lambda store: Question.of(tasks.PRINTER, store, name, None, claimed).ask(data)
    )


def _read(file: File) -> bytes:
    return file if isinstance(file, bytes) else files.read(os.fspath(file))


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)
