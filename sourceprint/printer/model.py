"""A trained set of printers. Torch is imported when the first code is assessed."""

import unicodedata
from functools import cached_property
from typing import TYPE_CHECKING, Self

from sourceprint.core import spelling
from sourceprint.core.calibration import Roc
from sourceprint.core.errors import BadInputError, DamagedArchiveError
from sourceprint.core.models import Arrays, Card, Model
from sourceprint.core.spelling import printable
from sourceprint.printer.decision import Assessment
from sourceprint.printer.details import Details
from sourceprint.printer.preparation import PreparedCode
from sourceprint.printer.profiles import Profiles

if TYPE_CHECKING:
    from sourceprint.printer.network import Frozen

# Each kind of rescan is one more way for a stranger to fit, so it must fit more closely.
_RESCAN_LIMIT = 1.4


class PrinterSet(Model):
    """PSINet's weights and the printers' texture profiles, about 350 kB in all."""

    def __init__(self, card: Card, arrays: Arrays) -> None:
        super().__init__(card, arrays)
        self.details = Details.of(card)

    @cached_property
    def _network(self) -> Frozen:
        from sourceprint.printer.network import Frozen, PSINet

        network = PSINet(len(self.details.printers), self.details.architecture)
        try:
            network.load(self.arrays)
        except RuntimeError as error:  # the weights are not those of the card's network
            raise DamagedArchiveError(f"The network of “{self.card.name}” is damaged.") from error
        return Frozen(network)

    @cached_property
    def _profiles(self) -> dict[str | None, Profiles]:
        captures = (None, *self.details.captures)
        return {each: Profiles.load(self.arrays, each or "") for each in captures}

    @cached_property
    def rocs(self) -> list[Roc | None]:
        """Each printer's ROC, in the set's order."""
        return [self.card.calibration.roc(name) for name in self.details.names]

    def assess(self, code: PreparedCode) -> Assessment:
        """As a plain scan if it fits one, and else as the rescan that fits it best."""
        rule = self.details.decision
        found = {
            name: each.distances(code.texture[None])[0] for name, each in self._profiles.items()
        }
        capture = min(found, key=lambda name: found[name].min())
        if found[None].min() <= rule.match_limit or found[capture].min() > _RESCAN_LIMIT:
            capture = None
        return Assessment(self._network(code.inputs()), found[capture], rule, capture)

    def find(self, printer: str) -> int:
        """The place of a printer in the set. Letter case counts only where it must."""
        return find_printer(printer, self.details.real_names)

    def check_claim(self, claimed: str | None) -> None:
        if claimed is not None:
            self.find(claimed)

    def objection_to(self, successor: Self) -> str | None:
        old, new = self.details, successor.details
        if successor.card.simulated and not self.card.simulated:
            return "The new version was trained on simulated scans, and the old on real ones."
        if lost := [name for name in old.real_names if name not in new.names]:
            return f"The new version does not know {quoted(lost)}."
        if new.accuracy.high < old.accuracy.value and not (old.same_sheet and not new.same_sheet):
            return (
                f"The new version names {new.accuracy.value:.0%} of its test codes rightly, "
                f"and the old one {old.accuracy.value:.0%}."
            )
        return None


def find_printer(printer: str, names: list[str]) -> int:
    """The place in `names` of the printer that a user typed."""
    typed = unicodedata.normalize("NFC", printer.strip())
    alike = spelling.matching(typed, names)
    if len(alike) != 1:
        raise BadInputError(
            f"There is no printer named “{printable(typed)}” in this set (known: {quoted(names)})."
        )
    return names.index(alike[0])


def quoted(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)
