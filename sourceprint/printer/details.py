"""What a printer set's card says beyond the common fields: `Details.of(card)`.

The ROC of a printer is `card.calibration.roc(printer)`.
"""

from typing import Literal

from sourceprint.calibration import Rate
from sourceprint.models import Card
from sourceprint.records import Record


class Architecture(Record):
    """PSINet's options. The defaults are the paper's choice; it gives no stride.

    Attributes:
        block: the side of the network's input, in pixels.
        kernel, stride: of the first convolution.
        depth: the number of bottleneck residual blocks.
    """

    block: int = 64
    kernel: int = 5
    depth: int = 1
    stride: int = 2


class Printer(Record):
    """One printer of a set.

    Attributes:
        sheets, codes: how many were supplied.
        dpi, scanners: those that its scans state.
        accuracy: its test codes that were given its name. An unknown counts as a miss.
        block_accuracy: its test blocks that voted for it.
    """

    name: str
    sheets: int
    codes: int
    dpi: tuple[int, ...]
    scanners: tuple[str, ...]
    accuracy: Rate
    block_accuracy: Rate


class Epoch(Record):
    loss: float
    validation_accuracy: float


class Details(Record):
    """A printer set, and how it did on the test codes, which the network never saw.

    Attributes:
        confusion: test codes. A row for each true printer and a column for each named one, in
            the order of `printers`, then a last column for codes that were given no name.
        block_confusion: test blocks, in the same order, without that last column.
        same_sheet: test codes shared sheets with training codes, so the rates flatter.
        twins: groups of printers that the user declared to be units of one model.
    """

    printers: tuple[Printer, ...]
    confusion: tuple[tuple[int, ...], ...]
    block_confusion: tuple[tuple[int, ...], ...]
    accuracy: Rate
    block_accuracy: Rate
    same_sheet: bool
    twins: tuple[tuple[str, ...], ...]
    architecture: Architecture
    recipe: Literal["default", "paper"]
    history: tuple[Epoch, ...]

    @classmethod
    def of(cls, card: Card) -> "Details":
        return cls.model_validate(card.details)

    @property
    def names(self) -> list[str]:
        return [printer.name for printer in self.printers]
