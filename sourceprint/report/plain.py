"""A result in the words of someone who has never heard of an ROC."""

from collections.abc import Sequence

from sourceprint.camera.explain.counted_errors import ON_MATCHES, ON_MISMATCHES
from sourceprint.report.cases import Exhibit
from sourceprint.report.wording import count, score

_FAR = 2.5  # times the expected score, either way
UNTRIED = "Those tests cannot speak for models of camera or phone that were not among them."
COUNTED = (ON_MATCHES, ON_MISMATCHES, UNTRIED)
_VIDEO = "Too few real videos have been tried for a rate to be counted on them."
_UNCOUNTED = "No trial fits this file, so there is no count of how often such an answer is wrong."


def why(exhibit: Exhibit) -> list[str]:
    """The reasons after the first, less those that `errors` gives."""
    reasons = [each for each in exhibit.reasons[1:] if each not in (ON_MATCHES, ON_MISMATCHES)]
    return [*reasons, *filter(None, [_surprise(exhibit)])]


def errors(exhibits: Sequence[Exhibit]) -> list[str]:
    """How often the method behind these has been wrong."""
    return list(dict.fromkeys(line for each in exhibits for line in _errors(each)))


def _errors(exhibit: Exhibit) -> list[str]:
    if exhibit.timeline:
        return [_VIDEO]
    if exhibit.look.is_counted:
        return list(COUNTED)
    if not (exhibit.claim and (roc := exhibit.claim.roc) and exhibit.claim.threshold is not None):
        return [_UNCOUNTED]
    look, needed = exhibit.look, exhibit.claim.threshold
    passed, missed = roc.other.above(needed), roc.genuine.at_or_below(needed)
    return [
        f"When this model was made, {passed.count} of {count(passed.trials, 'trial')} from other "
        f"{look.subject}s scored enough for a match, and {missed.count} of "
        f"{count(missed.trials, 'genuine trial')} did not. So few trials leave room for a false "
        f"match in up to {passed.high:.0%} of such checks."
    ]


def _surprise(exhibit: Exhibit) -> str | None:
    """Why a score that reaches a match lies far from the expected one."""
    claim, expected = exhibit.claim, exhibit.expected
    if not (claim and expected and claim.verdict == "match"):
        return None
    told = f"the {score(expected, claim)} that was expected"
    if claim.score > _FAR * expected:
        return (
            f"The score is far above {told}. That estimate comes from the references and is kept "
            "cautious: a brighter, smoother or less compressed picture shows more."
        )
    if claim.score < expected / _FAR:
        return (
            f"The score is far below {told}, and still enough. Low light, a phone’s denoising, "
            "earlier compression or a pasted part all lower it, as do references of blank walls."
        )
    return None
