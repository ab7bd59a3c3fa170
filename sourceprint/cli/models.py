"""`sourceprint models`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sourceprint.core.errors import BadInputError, DamagedArchiveError
from sourceprint.media import files
from sourceprint.terminal.console import announce, new_app, say, say_table, warn
from sourceprint.terminal.network_options import WEIGHTS_VARIABLE

if TYPE_CHECKING:
    from sourceprint.store import Entry, Store

app = new_app("List, switch, remove, export and import models.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="A camera or a printer set.")]
Method = Annotated[str | None, typer.Option(help="Which method, if the name has several.")]
Lines = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def _store() -> Store:
    from sourceprint.store import Store

    return Store()


def _model(name: str, method: str | None) -> tuple[Store, Entry]:
    store = _store()
    return store, store.named(name, method)


@app.command("list")
def list_models(as_json: Lines = False) -> None:
    """Show every version of every model."""
    store = _store()
    rows = list(_rows(store))
    if as_json:
        for row in rows:
            print(json.dumps(row))
    elif rows:
        say_table(("NAME", "METHOD", "VERSION", "CREATED", "FILES", "STATE"), *map(_cells, rows))
    else:
        say("There are no models yet: `sourceprint camera enroll` makes one.")
    for path, card in store.unlisted().items():
        warn(
            f"{path} holds “{card.name}” and is not in the index: "
            "`sourceprint models import` adds it, and `sourceprint models remove` deletes it."
        )


def _rows(store: Store) -> Iterator[dict[str, Any]]:
    for entry in store.entries():
        for version in entry.versions:
            row = {
                "name": entry.name,
                "method": entry.method,
                "version": version,
                "active": version == entry.active,
                "shared": entry.shared,
                "served_as": entry.served_name,
                "archive": entry.file_name(version),
            }
            try:
                card = store.card(entry, version)
            except DamagedArchiveError as error:
                yield row | {"error": str(error)}
            else:
                shown = {"created", "software", "simulated", "note", "sources", "remarks"}
                yield row | card.model_dump(mode="json", include=shown)


def _cells(row: dict[str, Any]) -> tuple[str, ...]:
    states = [state for state in ("active", "shared", "simulated") if row.get(state)]
    return (
        row["name"],
        row["method"],
        str(row["version"]),
        row.get("created", "")[:10],
        str(len(row.get("sources", ())) or ""),
        ", ".join([*states, row["error"]] if "error" in row else states),
    )


@app.command()
def activate(
    name: Name, version: Annotated[int, typer.Argument(metavar="VERSION")], method: Method = None
) -> None:
    """Put a version in use. A running server switches at once."""
    store, entry = _model(name, method)
    _say_active(store.activate(entry, version))


@app.command()
def rollback(name: Name, method: Method = None) -> None:
    """Return to the version that was in use before."""
    store, entry = _model(name, method)
    _say_active(store.roll_back(entry))


def _say_active(entry: Entry) -> None:
    say(f"Version {entry.active} of “{entry.name}” is now active.")


@app.command()
def remove(
    name: Name,
    version: Annotated[int | None, typer.Argument(metavar="[VERSION]")] = None,
    method: Method = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Delete one version, or all of them, for good."""
    store = _store()
    store.tidy()  # a first publish that was killed left no model to name
    entry = store.named(name, method, unlisted=True)
    what = f"{'every version' if version is None else f'version {version}'} of “{entry.name}”"
    if not yes:
        if not sys.stdin.isatty():
            raise BadInputError(f"Removing {what} cannot be undone: confirm it with --yes.")
        typer.confirm(f"Remove {what} for good?", abort=True)
    store.remove(entry, version)
    say(f"Removed {what}.")


@app.command()
def export(
    name: Name,
    path: Annotated[
        Path, typer.Argument(metavar="[PATH]", help="A new file, or a folder.")
    ] = Path(),
    version: Annotated[int | None, typer.Option(help="By default, the active one.")] = None,
    method: Method = None,
) -> None:
    """Copy a version to a file. A fingerprint can unmask a source, so guard that file."""
    store, entry = _model(name, method)
    say(f"Wrote {store.export_to(path, entry, version)}.")
    _say_needs(store, entry, version)


def _say_needs(store: Store, entry: Entry, version: int | None) -> None:
    if needs := store.card(entry, version).needs:
        say(needs)


@app.command("import")
def import_models(
    paths: Annotated[list[Path], typer.Argument(metavar="ARCHIVE...", help="Exported .mar files.")],
    force: Annotated[
        bool, typer.Option("--activate", help="Replace the active version even if it is better.")
    ] = False,
) -> None:
    """Add exported models. They are read as data, and their code never runs."""
    store, failed = _store(), False
    for path in _archives(paths):
        try:
            source = files.read(path) if files.is_piped(path) else path
            announce(outcome := store.import_archive(source, path.name, force=force))
            _say_needs(store, store.named(outcome.name, outcome.method), outcome.version)
        except (BadInputError, DamagedArchiveError) as error:
            failed = True
            warn(str(error))
    if failed:
        raise typer.Exit(1)


def _archives(paths: list[Path]) -> Iterator[Path]:
    for found in files.find(paths, in_zips=False):
        if found.left_out:
            warn(f"Left out {found.path}: {found.left_out}.")
        else:
            yield Path(found.path)


@app.command()
def weights(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FOLDER]", envvar=WEIGHTS_VARIABLE, help="Holds them, to avoid the download."
        ),
    ] = None,
) -> None:
    """Install the VGG16 weights that imported models need."""
    from sourceprint.camera.vgg16.weights import IMAGENET, install

    name = install(folder)
    say(f"Installed {'the ImageNet weights' if name == IMAGENET else f'the weights {name}'}.")


@app.command()
def share(name: Name, method: Method = None) -> None:
    """Let everyone who may sign in use a model, not only the operators."""
    store, entry = _model(name, method)
    say(f"“{store.share(entry).name}” is now shared.")


@app.command()
def unshare(name: Name, method: Method = None) -> None:
    """Hide a model from all but the operators."""
    store, entry = _model(name, method)
    say(f"“{store.share(entry, False).name}” is now for operators only.")


@app.command()
def log(as_json: Lines = False) -> None:
    """Show who changed what and when, oldest first."""
    for change in reversed(_store().changes()):
        if as_json:
            print(json.dumps(change.model_dump(mode="json")))
        else:
            say(f"{change.when:%Y-%m-%d %H:%M:%S} UTC  {change.who}  {change.what}")
