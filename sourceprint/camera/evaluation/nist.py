"""The tables of the camera task in NIST's Media Forensics Challenge."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from sourceprint.camera.evaluation.study import Pairing, Study
from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.core.spelling import folded
from sourceprint.media import files
from sourceprint.media.spreadsheets import as_cell

MAX_BYTES = 64 * 1024**2  # MFC20's 35,695 training photos take some 3 MB
_OUTPUT = (
    "ProbeFileID",
    "TrainCamID",
    "OutputProbeMaskFileName",
    "ConfidenceScore",
    "ProbeStatus",
    "ProbeOptOutPixelValue",
)
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")  # what a spreadsheet makes of a long row of digits
_MOST_TITLES = 10  # rows above the header
_ANSWERS = {"y": True, "n": False}


def study(
    index: Path,
    training: Path,
    *,
    reference: Path | None = None,
    root: Path | None = None,
    training_root: Path | None = None,
) -> Study:
    """The trials of an index table, with their true answers if there is a `reference` table.

    File names count from `root`. It defaults to the folder above `indexes`, as NIST lays out a
    release, and otherwise to the index's own.
    """
    folder = index.absolute().parent
    root = root or (folder.parent if folder.name.casefold() == "indexes" else folder)
    listed = rows(index, "ProbeFileID", "ProbeFileName", "TrainCamID")
    spelled = _Spellings()  # the index's come first, since the output answers it
    trials: dict[tuple[str, str], Pairing] = {}
    paths: dict[str, str] = {}
    for probe, name, typed in listed:
        camera, path = spelled(typed), _path(root, name)
        if (probe, camera) in trials:
            raise BadInputError(f"{index.name} lists the trial {probe}, {camera} twice.")
        if paths.setdefault(probe, path) != path:
            raise BadInputError(f"{index.name} gives the probe {probe} two different files.")
        trials[probe, camera] = Pairing(probe, path, camera)
    found = Study(_references(training, training_root or root, spelled), list(trials.values()))
    if reference:
        answers = _answers(reference, spelled)
        if lacking := next((each for each in trials if each not in answers), None):
            raise BadInputError(f"{reference.name} lacks the trial {', '.join(lacking)}.")
        found.pairings = [replace(each, genuine=answers[key]) for key, each in trials.items()]
    return found


class _Spellings:
    """Gives each camera's ID as it was first spelled, whatever its case is later."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def __call__(self, camera: str) -> str:
        return self._first.setdefault(folded(camera), camera)


def output(pairings: Sequence[Pairing], scores: Sequence[float | None]) -> bytes:
    """NIST's output table, without masks. A trial that could not be run scores 0: no evidence."""
    writer = csv.writer(text := io.StringIO(), delimiter="|", lineterminator="\n")
    writer.writerow(_OUTPUT)
    for each, score in zip(pairings, scores, strict=True):
        status = "NonProcessed" if score is None else "OptOutLocalization"
        writer.writerow(map(as_cell, (each.probe, each.camera, "", score or 0.0, status, "")))
    return text.getvalue().encode()


def rows(table: Path, *columns: str) -> list[list[str]]:
    """These columns of every row that is not empty. One that ends in "?" may be left blank."""
    try:
        return _rows(_text(table), columns)
    except BadInputError as error:
        raise type(error)(f"{table.name}: {error}") from error
    except csv.Error as error:
        raise BadInputError(f"{table.name} cannot be read as a table ({error}).") from error


def _text(table: Path) -> str:
    if len(data := files.read(table)) > MAX_BYTES:
        raise TooLargeError(f"The table is over the limit of {MAX_BYTES >> 20} MiB.")
    return str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best())


def _rows(text: str, columns: Sequence[str]) -> list[list[str]]:
    names = [each.removesuffix("?") for each in columns]
    lacking = names
    for lines in _readings(text):
        for heading in islice(lines, _MOST_TITLES + 1):
            header = [re.sub(r"[\s_-]", "", cell).casefold() for cell in heading]
            lacking = min(lacking, [n for n in names if n.casefold() not in header], key=len)
            if lacking:
                continue
            places = [header.index(name.casefold()) for name in names]
            found = [_picked(line, places, columns, len(header)) for line in lines]
            if not found:
                raise BadInputError("The table has no rows.")
            return found
    raise BadInputError(f"The table has no column {lacking[0]}.")


def _readings(text: str) -> Iterator[Iterator[list[str]]]:
    """The table under each separator. A spreadsheet may also keep whole lines in its first cell."""
    text = re.sub(r"\Asep=.\r?\n", "", text)
    for separator in "|,;\t":
        for whole_lines in (False, True):
            lines = csv.reader(io.StringIO(text, newline=None), delimiter=separator)
            split = ("".join(line[:1]).split("|") if whole_lines else line for line in lines)
            stripped = ([cell.strip() for cell in line] for line in split)
            yield (line for line in stripped if any(line) and (whole_lines or "|" not in line[0]))


def _picked(line: list[str], places: list[int], columns: Sequence[str], width: int) -> list[str]:
    start = "|".join(line)[:60]
    if any(line[width:]):
        raise BadInputError(f"The row “{start}” has more cells than the table has columns.")
    cells = [line[place] if place < len(line) else "" for place in places]
    for wanted, cell in zip(columns, cells, strict=True):
        column = wanted.removesuffix("?")
        if not cell and column == wanted:
            raise BadInputError(f"The row “{start}” has no {column}.")
        if re.search(r"[\0-\x1f]", cell):
            raise BadInputError(f"The row “{start}” has a control character in its {column}.")
        if _ROUNDED.fullmatch(cell):
            raise BadInputError(f"A spreadsheet has rounded a {column} to {cell}: keep it as text.")
    return cells


def _references(training: Path, root: Path, spelled: _Spellings) -> dict[str, list[str]]:
    references: dict[str, list[str]] = {}
    owners: dict[str, str] = {}
    for typed, within, name in rows(training, "TrainCamID", "FilePath?", "FileName"):
        camera, path = spelled(typed), _path(root, within, name)
        if (owner := owners.setdefault(path, camera)) != camera:
            raise BadInputError(f"{training.name} lists {name} under both {owner} and {camera}.")
        references.setdefault(camera, []).append(path)
    return references


def _answers(reference: Path, spelled: _Spellings) -> dict[tuple[str, str], bool]:
    answers: dict[tuple[str, str], bool] = {}
    owners: dict[str, str] = {}
    for probe, typed, target in rows(reference, "ProbeFileID", "TrainCamID", "IsTarget"):
        camera, genuine = spelled(typed), _ANSWERS.get(target.casefold())
        if genuine is None:
            raise BadInputError(f"{reference.name}: IsTarget must be Y or N, and not “{target}”.")
        if answers.setdefault((probe, camera), genuine) != genuine:
            raise BadInputError(f"{reference.name} gives {probe}, {camera} both Y and N.")
        if genuine and (owner := owners.setdefault(probe, camera)) != camera:
            raise BadInputError(f"{reference.name} says both {owner} and {camera} took {probe}.")
    return answers


def _path(root: Path, *parts: str) -> str:
    return str(root.joinpath(*(each.replace("\\", "/") for each in parts)))
