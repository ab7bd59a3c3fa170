from .api import compare, enroll, extract, identify, identify_printer, train_printers, verify
from .core.errors import BadInputError, SourceprintError, UnknownModelError
from .core.findings import Box, Comparison, Failure, Finding, Identification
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
    "PrinterFinding",
    "Publication",
    "Question",
    "SourceprintError",
    "Store",
    "UnknownModelError",
    "compare",
    "enroll",
    "extract",
    "identify",
    "identify_printer",
    "train_printers",
    "verify",
]
