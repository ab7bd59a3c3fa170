"""The resume file: a line that says what was asked, then a line for each answer.

Answers are found by the SHA-256 of the file that they are about. So a file that has changed is
checked again whatever its dates say, one that has moved is not, and no file name is written down.
"""

import fcntl
import hashlib
import json
import os
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import BinaryIO, Self

from pydantic import ValidationError

from sourceprint import __version__
from sourceprint.core.errors import BadInputError, SourceprintError
from sourceprint.core.findings import Box
from sourceprint.core.records import Record
from sourceprint.screening.question import Question

FORMAT_VERSION = 1
_OPENING = b'{"kind":"sourceprint-resume",'
_LONGEST_LINE = 64 * 1024**2


class _Camera(Record):
    """`card` is a digest, which tells apart two homes' cameras of one name and version."""

    name: str
    method: str
    version: int
    card: str


class _Header(Record):
    kind: str = "sourceprint-resume"
    format_version: int = FORMAT_VERSION
    software: str = __version__
    command: str
    cameras: tuple[_Camera, ...]
    unsearched: tuple[str, ...]
    region: Box | None = None

    @classmethod
    def of(cls, question: Question[Record]) -> Self:
        cameras = (
            _Camera(
                name=card.name,
                method=card.method,
                version=card.version,
                card=hashlib.sha256(card.model_dump_json().encode()).hexdigest(),
            )
            for card in (camera.card for camera in (*question.models, *question.relatives))
        )
        return cls(
            command=question.task.name,
            cameras=tuple(cameras),
            unsearched=tuple(question.unsearched),
            region=question.region,
        )

    def difference(self, now: Self) -> str | None:
        """Why answers under this header do not serve `now`, as the end of "the file ..."."""
        if self.command != now.command:
            return f"belongs to `camera {self.command}`, not `camera {now.command}`"
        if self.region != now.region:
            return "belongs to another `--region`"
        if self.software != now.software:
            return f"was written by Sourceprint {self.software}, not {now.software}"
        if [c.name for c in self.cameras] != [c.name for c in now.cameras]:
            if (
                self.command == "verify"
                and self.cameras
                and self.cameras[0].name != now.cameras[0].name
            ):
                return (
                    f"belongs to the camera “{self.cameras[0].name}”, not “{now.cameras[0].name}”"
                )
            return "belongs to another set of enrolled cameras"
        for old, new in zip(self.cameras, now.cameras, strict=True):
            if old.method != new.method:
                return f"belongs to the method {old.method}, not {new.method}"
            if old.version != new.version:
                return f"belongs to version {old.version} of “{old.name}”, not {new.version}"
            if old.card != new.card:
                return f"belongs to another enrollment of “{old.name}”"
        return (
            None
            if self.unsearched == now.unsearched
            else "was written when other cameras could be searched"
        )


class Journal:
    """An open resume file, which threads may share. Only each answer's place is held in memory."""

    def __init__(self, path: Path, file: FileIO, question: Question[Record]) -> None:
        self._path = path
        self._file = file
        self._kind = question.task.result
        self._places: dict[bytes, tuple[int, int]] = {}
        self._writing = threading.Lock()
        self._status = os.fstat(file.fileno())
        self._claim()
        header = _Header.of(question)
        with open(file.fileno(), "rb", closefd=False) as reader:
            reader.seek(0)
            whole = self._index(reader) if self._is_begun(reader, header) else 0
        # Only now is the file known to be ours to change.
        os.fchmod(file.fileno(), 0o600)
        file.truncate(whole)
        if not whole:
            self._append(header)

    @classmethod
    @contextmanager
    def open(cls, path: Path, question: Question[Record]) -> Iterator[Self]:
        """Start the file or take it up again. Until the block ends, no other run can."""
        try:
            file = FileIO(path, "a+", opener=lambda name, flags: os.open(name, flags, 0o600))
        except OSError as error:
            raise BadInputError(
                f"The resume file {path} cannot be opened: {error.strerror}."
            ) from error
        with file:
            yield cls(path, file, question)

    def is_at(self, path: str) -> bool:
        """Whether `path` is this very file, as when it lies in a folder that is being screened."""
        try:
            return os.path.samestat(Path(path).stat(), self._status)
        except OSError:
            return False

    def recall(self, data: bytes) -> Record | None:
        """What an earlier run answered for these bytes."""
        if self._places and (place := self._places.get(hashlib.sha256(data).digest())):
            with suppress(ValidationError):
                return self._kind.model_validate_json(os.pread(self._file.fileno(), *place))
        return None

    def keep(self, answer: Record) -> None:
        self._append(answer)

    def _claim(self) -> None:
        if not stat.S_ISREG(self._status.st_mode):
            raise BadInputError(f"The resume file {self._path} must be an ordinary file.")
        if any(os.path.sameopenfile(self._file.fileno(), stream) for stream in (1, 2)):
            raise BadInputError(f"The output and the resume file cannot both be {self._path}.")
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # ends with the process
        except BlockingIOError as error:
            raise BadInputError(f"Another run is using the resume file {self._path}.") from error

    def _is_begun(self, reader: BinaryIO, wanted: _Header) -> bool:
        """False if the file is empty, or holds only the start of the header that it should."""
        line = reader.readline(_LONGEST_LINE)
        if wanted.model_dump_json().encode().startswith(line):
            return False
        if not line.startswith(_OPENING):
            raise BadInputError(
                f"{self._path} is not a resume file, and was left as it is: name a new file."
            )
        try:
            if json.loads(line)["format_version"] > FORMAT_VERSION:
                fault: str | None = "was written by a newer Sourceprint"
            else:
                fault = _Header.model_validate_json(line).difference(wanted)
        except KeyError, TypeError, ValueError:
            fault = "is damaged"
        if fault:
            raise BadInputError(f"The resume file {self._path} {fault}: name a new file.")
        return True

    def _index(self, reader: BinaryIO) -> int:
        """Returns where the last whole line ends. A damaged line's file is checked again."""
        end = reader.tell()
        for line in reader:
            if not line.endswith(b"\n"):
                break
            with suppress(KeyError, TypeError, ValueError):
                self._places[bytes.fromhex(json.loads(line)["sha256"])] = len(line), end
            end += len(line)
        return end

    def _append(self, record: Record) -> None:
        line = record.model_dump_json().encode() + b"\n"
        try:
            with self._writing:
                while line:
                    line = line[self._file.write(line) :]
        except OSError as error:
            raise SourceprintError(
                f"The resume file {self._path} could not be written: {error.strerror}."
            ) from error
