"""Errors that a user can act on. Each message is one sentence that names the cause."""


class SourceprintError(Exception):
    """Every front end shows the message alone, without a traceback."""


class BadInputError(SourceprintError):
    """A file or an argument cannot be used."""


class TooLargeError(BadInputError):
    """Input is past a stated limit."""


class UnknownModelError(SourceprintError):
    """The store has no such camera, printer set or version."""


class DamagedArchiveError(SourceprintError):
    """An archive cannot be read, or has a newer format than this release knows."""


class ReplacedArchiveError(DamagedArchiveError):
    """An archive gave way to another of the same name while its model was in use."""
