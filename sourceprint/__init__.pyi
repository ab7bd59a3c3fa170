from .api import (
    compare,
    enroll,
    extract,
    group,
    identify,
    identify_printer,
    inspect,
    together,
    train_printers,
    verify,
)
from .core.errors import BadInputError, SourceprintError, UnknownModelError
from .core.findings import Box, Comparison, Failure, Finding, Identification
from .core.inspections import Inspection
from .core.sets import Member, SetFinding, Unusable
from .printer.results import PrinterFinding
from .qr.results import Extraction
from .screening.batch import Batch
from .screening.question import Question
from .store import Publication, Store

__version__: str
__all__ = [
    "BadInputError",
    "Batch",
    "Box",
    "Comparison",
    "Extraction",
    "Failure",
    "Finding",
    "Identification",
    "Inspection",
    "Member",
    "PrinterFinding",
    "Publication",
    "Question",
    "SetFinding",
    "SourceprintError",
    "Store",
    "UnknownModelError",
    "Unusable",
    "compare",
    "enroll",
    "extract",
    "group",
    "identify",
    "identify_printer",
    "inspect",
    "together",
    "train_printers",
    "verify",
]
