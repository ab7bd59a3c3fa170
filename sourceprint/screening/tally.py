"""How many comparisons a batch made, and how many false matches that many should bring."""

from dataclasses import dataclass

from sourceprint.camera.search.state import FALSE_MATCH
from sourceprint.core.findings import Finding, Identification, Stamp


@dataclass
class Tally:
    """
    Attributes:
        comparisons: of one picture with one device.
        budgets: the pictures that each ran a risk of `FALSE_MATCH`, however many cameras shared it.
        unmodelled: whether a method took part that has no such figure.
    """

    comparisons: int = 0
    budgets: int = 0
    unmodelled: bool = False

    def add(self, result: Identification | Stamp) -> None:
        """Count one picture's result. A blank picture was compared with nothing."""
        if isinstance(result, Identification):
            self.comparisons += len(result.candidates)
            self.budgets += bool(result.candidates)
        elif not (isinstance(result, Finding) and result.basis == "blank"):
            self.comparisons += 1
            self.budgets += 1
            self.unmodelled |= not isinstance(result, Finding)

    @property
    def false_matches(self) -> float | None:
        """The most to expect, which is when every picture is from a stranger. None if unknown."""
        return None if self.unmodelled else self.budgets * FALSE_MATCH

    @property
    def statement(self) -> str:
        made = f"{self.comparisons:,} comparison{'' if self.comparisons == 1 else 's'} made."
        if self.false_matches is None:
            return (
                f"{made} False matches to expect: unknown, since this method has no modelled "
                "rate. Go by each result’s measured rates."
            )
        expected = f"{self.false_matches:.10f}".rstrip("0").rstrip(".")
        return (
            f"{made} False matches to expect: at most {expected}, at a modelled rate of 1 in "
            f"{1 / FALSE_MATCH:,.0f} photos from other cameras."
        )
