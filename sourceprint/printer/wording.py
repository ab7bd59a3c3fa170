"""The sentences that explain a finding."""

from collections.abc import Iterator

from sourceprint.core.calibration import Rate, Roc
from sourceprint.printer.decision import Assessment
from sourceprint.printer.evaluation import confusable, told_apart
from sourceprint.printer.model import PrinterSet, quoted
from sourceprint.printer.preparation import MIN_SIDE
from sourceprint.printer.results import Basis, PrinterClaim

NO_CODE = "No QR code was found."
CUT_SHORT = "Time ran out before the whole file was examined, so it may hold more codes."
UNEXAMINED: dict[Basis, str] = {
    "too_small": (
        f"This code is too small to show its printer (under {MIN_SIDE} pixels wide as the model "
        "reads it): scan it at the resolution of the training scans."
    ),
    "cut_short": "Time ran out before this code was examined: try this page on its own.",
}
_UNFAMILIAR = (
    "This code is unlike those of every printer in the set. Either an unknown printer printed it, "
    "or it was captured, compressed or damaged in a way that the training scans were not: scan "
    "the paper as they were scanned."
)


def outcome(model: PrinterSet, assessment: Assessment, basis: Basis) -> str:
    """Which printer printed an examined code, or why none is named."""
    first, second = (model.details.names[i] for i in (-assessment.probabilities).argsort()[:2])
    if model.details.alone and basis != "other_capture":
        own = model.details.names[0]
        return (
            f"This code was printed by {_unit(model, own)}."
            if basis == "identified"
            else _unlike(own)
        )
    if basis == "identified":
        return f"This code was printed by {_unit(model, first)}."
    if basis == "undecided":
        return f"The evidence does not decide between “{first}” and “{second}”."
    return _UNFAMILIAR


def support(model: PrinterSet, assessment: Assessment) -> str:
    best = 0 if model.details.alone else assessment.likeliest
    votes = assessment.votes.argmax(1)
    distance, limit = assessment.distances[best], assessment.decision.limit
    return (
        f"{(votes == best).sum()} of its {len(votes)} blocks vote for "
        f"“{model.details.names[best]}”. Its edges, grain and banding are "
        f"{'within' if distance <= limit else 'outside'} that printer's range: they differ from "
        f"its average by {distance:.1f}, where its own codes typically differ by 1.0 and the range "
        f"ends at {limit:.1f}."
    )


def _unlike(printer: str) -> str:
    return (
        f"This code is unlike the genuine prints of “{printer}”: it may be a copy, or may have "
        "been captured in another way than they were."
    )


def on_capture(assessment: Assessment) -> Iterator[str]:
    if assessment.capture:
        yield (
            f"The scan looks as if it was {assessment.capture}, and was compared with training "
            "codes that were too. That can make a similar printer's code fit, so a claim needs an "
            "unaltered scan."
        )


def verdict(model: PrinterSet, claim: PrinterClaim, named: str | None, basis: Basis) -> str:
    if claim.verdict == "match":
        return f"This code was printed by {_unit(model, claim.printer)}."
    if model.details.alone and claim.verdict == "mismatch":
        return (
            f"This code was not printed by “{claim.printer}”: it states the same scanner and "
            "resolution as the genuine prints, and is far outside their range."
        )
    if model.details.alone and basis == "unfamiliar":
        return _unlike(claim.printer)
    if claim.verdict == "mismatch":
        return f"This code was not printed by “{claim.printer}”: it fits “{named}”."
    unsure = f"The evidence does not show whether “{claim.printer}” printed this code."
    if named == claim.printer and claim.threshold is None:
        return f"{unsure} That is the likeliest printer, but the scan seems to have been altered."
    if named == claim.printer:
        return (
            f"{unsure} That is the likeliest printer, but the code is not close enough to its "
            "usual work to rule out a similar one."
        )
    if named and confusable(model.details, named, claim.printer):
        return (
            f"{unsure} The code fits “{named}”, a unit of the same model that training did not "
            "reliably tell apart from it."
        )
    return unsure


def rates(model: PrinterSet, claim: PrinterClaim) -> Iterator[str]:
    """How often the test codes scored as this one did."""
    if claim.roc is None:
        return
    kind = "simulated " * model.card.simulated + "same-sheet " * model.details.same_sheet
    if model.details.alone:
        yield from _rates_alone(claim.roc, claim.threshold or 0, kind)
        return
    if claim.verdict != "mismatch":
        others = claim.roc.other.above(claim.score)
        yield _counted(others, f"{kind}test codes from the set's other printers scored higher")
    if claim.verdict != "match":
        genuine = claim.roc.genuine.at_or_below(claim.score)
        yield _counted(genuine, f"{kind}test codes from “{claim.printer}” scored this low")


def _rates_alone(roc: Roc, threshold: float, kind: str) -> Iterator[str]:
    yield _counted(roc.genuine.at_or_below(threshold), f"genuine {kind}test codes did not match")
    yield _counted(roc.other.above(threshold), "simulated reprints and printers matched")


def cautions(model: PrinterSet) -> Iterator[str]:
    """What limits every answer of this model."""
    if model.card.simulated:
        yield "The model was trained on simulated printers, and says nothing about real ones."
    if model.details.alone:
        yield "The model knows one printer, and has met no real counterfeit."
    yield from model.details.confounds
    yield f"The model was trained on {model.card.created:%Y-%m-%d}; printers drift as they wear."


def _counted(rate: Rate, what: str) -> str:
    return f"{rate.count} of {rate.trials} {what} (95% interval {rate.low:.1%} to {rate.high:.1%})."


def _unit(model: PrinterSet, printer: str) -> str:
    if twins := told_apart(model.details, printer):
        return f"“{printer}”, which training told apart from {quoted(twins)} of the same model"
    return f"“{printer}” (this printer or another of its model)"
