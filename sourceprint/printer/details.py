"""What a printer set's card says beyond the common fields: `Details.of(card)`.

The ROC of a printer is `card.calibration.roc(printer)`.
"""

from typing import Literal

from sourceprint.core.calibration import Rate
from sourceprint.core.models import Card
from sourceprint.core.records import Record

Recipe = Literal["default", "paper"]


class Architecture(Record):
    """PSINet's options. The defaults are the paper's choice, which leaves the stride open.

    Attributes:
        block: the side of the network's input, in pixels.
        kernel, stride: of the first convolution.
        depth: the number of bottleneck residual blocks.
        magnify: the input is stretched from ink to paper, and gains two planes that magnify the
            faint texture of each.
    """

    block: int = 64
    kernel: int = 5
    depth: int = 1
    stride: int = 2
    magnify: bool = False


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


class Sampling(Record):
    """The scale at which codes are read.

    Attributes:
        size: every code is resized to this many pixels, as in the paper. Otherwise:
        dpi: the resolution that scans are brought to, where the training scans state theirs.
        scale: the factor for a picture that states none.
    """

    size: int | None = None
    dpi: int | None = None
    scale: float = 1


class Decision(Record):
    """What training fitted to turn measurements into answers.

    Attributes:
        network_weight, texture_weight: each one's share in the logits of the probabilities.
        limit: the distance from a printer's texture past which a code is not given its name.
        match_limit: the tighter distance that a match needs.
    """

    network_weight: float
    texture_weight: float
    limit: float
    match_limit: float


class Details(Record):
    """A printer set, and how it did on the test codes, which the network never saw.

    Attributes:
        confusion: test codes. A row for each true printer and a column for each named one, in
            the order of `printers`, then a last column for codes that were given no name.
        block_confusion: test blocks, in the same order, without that last column.
        same_sheet: test codes shared sheets with training codes, so the rates flatter.
        twins: groups of printers that the user declared to be units of one model.
        confounds: warnings that something other than the printer differs between their scans.
        captures: the kinds of rescan that it has profiles for.
        alone: it knows one printer. The second of `printers` is then the simulated contrast.
    """

    printers: tuple[Printer, ...]
    confusion: tuple[tuple[int, ...], ...]
    block_confusion: tuple[tuple[int, ...], ...]
    accuracy: Rate
    block_accuracy: Rate
    same_sheet: bool
    twins: tuple[tuple[str, ...], ...]
    confounds: tuple[str, ...]
    architecture: Architecture
    recipe: Recipe
    sampling: Sampling
    decision: Decision
    history: tuple[Epoch, ...]
    captures: tuple[str, ...] = ()
    alone: bool = False

    @classmethod
    def of(cls, card: Card) -> Details:
        return cls.model_validate(card.details)

    @property
    def names(self) -> list[str]:
        return [printer.name for printer in self.printers]

    @property
    def real_names(self) -> list[str]:
        """Those that can be named or claimed."""
        return self.names[:1] if self.alone else self.names
