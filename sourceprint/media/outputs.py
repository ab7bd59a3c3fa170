"""Writing the files that a user asks for: whole or not at all, and never over an input."""

import os
import secrets
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from sourceprint.core.errors import BadInputError, SourceprintError
from sourceprint.media import files

_OUR_KINDS = (".csv", ".htm", ".html")  # one in a searched folder is an earlier run's output


class TakenError(BadInputError):
    def __init__(self, target: Path) -> None:
        super().__init__(f"{target} already exists: name another file.")


def check(targets: Sequence[Path], inputs: Iterable[str | Path]) -> None:
    """Refuse, before work that may be long, targets that are no files or are among `inputs`."""
    for target in targets:
        special = os.path.exists(target) and not target.is_file()  # noqa: PTH110 (never raises)
        if special or not files.is_folder(target.parent):
            raise BadInputError(f"{target} must name a file in a folder that exists.")
    if len(set(map(os.path.realpath, targets))) < len(targets):
        raise BadInputError("Each output needs a file of its own.")
    existing = {identity: target for target in targets if (identity := _identity(target))}
    for given in map(str, inputs if existing else ()):
        for found in files.find([given], in_zips=False):
            earlier_output = found.path != given and found.path.lower().endswith(_OUR_KINDS)
            if not earlier_output and (identity := _identity(found.path)) in existing:
                raise BadInputError(
                    f"{existing[identity]} is one of the inputs, and is never replaced: "
                    "name another file."
                )


def write(contents: Mapping[Path, bytes], *, replace: bool = False, mode: int = 0o666) -> None:
    """Write every file beside its target, and only then give each its name.

    A file that is replaced hands on its permissions.

    Raises:
        TakenError: without `replace`, if a file or a link has one of the names.
    """
    if not replace and (taken := next(filter(os.path.lexists, contents), None)):
        raise TakenError(taken)
    with ExitStack() as cleanup:
        drafts = {}
        for target, data in contents.items():
            place = Path(os.path.realpath(target)) if replace else target
            draft = place.with_name(f".sourceprint-{secrets.token_hex(8)}.part")
            with _blamed(target):
                draft.touch(mode, exist_ok=False)
                cleanup.callback(draft.unlink, missing_ok=True)
                _fill(draft, data, like=place)
            drafts[target] = draft, place
        for target, (draft, place) in drafts.items():
            with _blamed(target):
                if not replace:
                    place.touch(mode, exist_ok=False)  # a hard link would do, but not on FAT
                draft.replace(place)


def _fill(draft: Path, data: bytes, *, like: Path) -> None:
    with draft.open("wb") as file:
        with suppress(FileNotFoundError):
            draft.chmod(stat.S_IMODE(like.stat().st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _blamed(target: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise TakenError(target) from error
    except OSError as error:
        raise SourceprintError(f"{target} could not be written: {error.strerror}.") from error


def _identity(path: str | Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = Path(path).stat()
        return status.st_dev, status.st_ino
    return None
