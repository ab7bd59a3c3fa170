"""What identification returns. Commands, handlers and pages only render these.

Positions are pixels of the page as a viewer shows it; in a PDF, pixels of the embedded scan.
"""

from typing import Literal

from pydantic import computed_field

from sourceprint.core.calibration import Verdict
from sourceprint.core.findings import Claim, Corners, PageInfo, Patch, Stamp
from sourceprint.qr.results import Code

Basis = Literal[
    "identified",
    "undecided",  # the blocks are split between known printers
    "unfamiliar",  # a printer that was not in training, or another way of capturing
    "other_capture",  # a resolution or a scanner that training did not cover
    "born_digital",
    "too_small",
    "cut_short",
]


class Block(Patch):
    """One cell of a code's heatmap. Its box is the upright one around `corners`.

    `score` is the probability, from this block alone, of the claimed printer or, without a claim,
    of the likeliest one. `reading` says whether the block votes for that printer.

    Attributes:
        row, column: its place in the upright code, from 0.
        printer: the printer that it votes for.
    """

    row: int
    column: int
    corners: Corners
    printer: str


class PrinterClaim(Claim):
    """Whether `printer` printed a code. The score runs from 0 to 1."""

    printer: str


class CodeFinding(Code):
    """Which printer printed one code.

    Attributes:
        printer: None when unknown or undecidable; `basis` says which, for programs.
        reasons: plain sentences. The first can be quoted alone, and with a claim is its verdict.
        probabilities: by printer, supposing that one of them printed it. Empty, like `blocks`,
            when the code was not examined.
        likeliest: the score and ROC of the most probable printer, named or not, if examined.
        claim: the answer about the claimed printer, if one was claimed. `verdict`, `score`,
            `tpr` and `fpr` repeat it, and are None without one.
    """

    printer: str | None
    basis: Basis
    probabilities: dict[str, float]
    blocks: tuple[Block, ...]
    likeliest: PrinterClaim | None
    claim: PrinterClaim | None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict | None:
        return self.claim.verdict if self.claim else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def score(self) -> float | None:
        return self.claim.score if self.claim else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def tpr(self) -> float | None:
        return self.claim.tpr if self.claim else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def fpr(self) -> float | None:
        return self.claim.fpr if self.claim else None


class PrinterFinding(Stamp):
    """Every code of one file, or of one of its pages.

    Attributes:
        pages: those examined.
        page_count: of the whole file.
        reasons: what concerns the file as a whole, such as that it holds no code.
    """

    claimed: str | None
    codes: tuple[CodeFinding, ...]
    pages: tuple[PageInfo, ...]
    page_count: int
    reasons: tuple[str, ...]
