"""The labels around a verdict, and how numbers are written. The reasons are the library's own."""

from collections import Counter
from typing import Literal, NamedTuple

import numpy as np

from sourceprint.camera.enroll.selection import LEFT_OUT
from sourceprint.core import findings
from sourceprint.core.calibration import Rate
from sourceprint.core.findings import Basis, Candidate, Claim, Comparison, Finding, Identification
from sourceprint.core.inspections import Inspection
from sourceprint.core.models import Card
from sourceprint.printer import results as printer
from sourceprint.report.methods import LOOKS

Tone = Literal["match", "mismatch", "caution", "neutral", "info"]
Scored = Claim | Candidate | Comparison


class Heading(NamedTuple):
    """How a result is headed.

    Attributes:
        caveat: heads off the likeliest misreading.
    """

    verdict: str
    summary: str
    tone: Tone
    caveat: str


_SAME_SENSOR = "This identifies the camera. It does not vouch for the scene or for any caption."
_NO_EVIDENCE = "This is no evidence for the photo, and none against it."
_NO_EVIDENCE_ON_A_CLIP = "This is no evidence for the clip, and none against it."
_NOT_A_FAKE = "It does not mean that the photo is fake, or say who took it."

_NOT_THROUGHOUT = (
    "The fingerprint is in the picture, and could not be confirmed throughout it. That is usual in "
    "a small copy, and it would hide a pasted part."
)
_OUTLINED_ONLY = "This does not vouch for the other pictures, or the words, around that part."
_SHARED = Heading(
    "Inconclusive",
    "A pattern that other cameras’ photos can have too",
    "neutral",
    "Do not report this as a likely match: another camera’s photo can look so too.",
)
_MODEL_ONLY = Heading(
    "Match",
    "This phone, or possibly another of its model",
    "match",
    "No second phone of this model has been tried. This does not vouch for the scene or a caption.",
)

BASES: dict[Basis, Heading] = {
    "fingerprint_found": Heading("Match", "Fingerprint found", "match", _SAME_SENSOR),
    "fingerprint_absent": Heading(
        "Mismatch",
        "No sign of editing, and no fingerprint",
        "mismatch",
        f"A mismatch means another sensor than the one behind the references. {_NOT_A_FAKE}",
    ),
    "other_model": Heading(
        "Mismatch",
        "The file has the marks of another camera",
        "mismatch",
        f"This draws on the file’s metadata and encoding, which can be forged. {_NOT_A_FAKE}",
    ),
    "should_have_shown": Heading(
        "Inconclusive",
        "Fingerprint expected, but not found",
        "caution",
        "This is a reason to ask for the original, and no accusation: some edits hide a "
        "fingerprint.",
    ),
    "too_degraded": Heading("Inconclusive", "Too degraded to tell", "neutral", _NO_EVIDENCE),
    "borderline": Heading(
        "Inconclusive",
        "Borderline score",
        "neutral",
        "Do not report this as a likely match: the score falls short of what a match needs.",
    ),
    "other_mode": Heading(
        "Inconclusive", "A lens or mode that was never enrolled", "neutral", _NO_EVIDENCE
    ),
    "shared_pattern": _SHARED,
    "shared_processing": _SHARED._replace(summary="Processing that the files have in common"),
    "is_reference": Heading(
        "Inconclusive",
        "This is one of the references",
        "caution",
        "A photo always agrees with a fingerprint that was made from it, whoever took it.",
    ),
    "blank": Heading("Inconclusive", "Nothing to measure", "neutral", _NO_EVIDENCE),
    "cut_short": Heading("Inconclusive", "The search ran out of time", "neutral", _NO_EVIDENCE),
    "told_from_twins": Heading(
        "Match",
        "Told apart from another unit of its model",
        "match",
        "This rests on a few patches. It does not vouch for the rest, or for the scene.",
    ),
    "unlike_and_other_model": Heading(
        "Mismatch", "Unlike the references, and another model", "mismatch", _NOT_A_FAKE
    ),
    "like_the_references": Heading(
        "Inconclusive",
        "Like this camera’s model",
        "neutral",
        "Do not report this as a likely match: a borrowed photo from the same model looks so too.",
    ),
    "unlike_the_references": Heading(
        "Inconclusive",
        "Unlike the references",
        "neutral",
        "This is a reason to look further, and no accusation.",
    ),
    "not_an_original": Heading(
        "Inconclusive", "Edited, or not saved like the references", "neutral", _NO_EVIDENCE
    ),
}
_FOREIGN = Heading(
    "Partial match",
    "A region lacks the fingerprint",
    "caution",
    "The match does not cover what is outlined. Look at that part before you rely on the photo.",
)

_NOT_IDENTIFIED = Heading(
    "Not identified",
    "No match among the cameras searched",
    "neutral",
    "A copy can lose its fingerprint, so one that is not ruled out may still have taken it. The "
    "highest score is no lead: some camera has to come first.",
)
_ALL_RULED_OUT = Heading(
    "Not identified",
    "Every camera searched is ruled out",
    "neutral",
    f"This says nothing of any camera that is not listed below. {_NOT_A_FAKE}",
)
_NONE_SEARCHED = Heading("Not identified", "No camera could be searched", "neutral", _NO_EVIDENCE)

_NO_NAME = "This is no evidence for any printer, and none against one."
_SAME_PRINTER = "This concerns the printing alone: it does not vouch for what the code says."
CODE_BASES: dict[printer.Basis, Heading] = {
    "identified": Heading(
        "Identified",
        "One of the set’s printers",
        "info",
        "That does not make it official: check that this is the printer you expected.",
    ),
    "undecided": Heading("Undecided", "Split between known printers", "neutral", _NO_NAME),
    "unfamiliar": Heading(
        "Unknown",
        "Unlike every known printer",
        "caution",
        "Another printer would look like this, and so might another scanner or a worn cartridge.",
    ),
    "other_capture": Heading("Undecided", "Not scanned like the training", "neutral", _NO_NAME),
    "born_digital": Heading("Never printed", "Drawn by software", "neutral", _NO_NAME),
    "too_small": Heading("Undecided", "Too small to tell", "neutral", _NO_NAME),
    "cut_short": Heading("Undecided", "The check ran out of time", "neutral", _NO_NAME),
}
_CLAIMS = {
    "match": Heading("Match", "Printed like the claimed printer", "match", _SAME_PRINTER),
    "mismatch": Heading(
        "Mismatch",
        "Not printed like the claimed printer",
        "mismatch",
        "An honest reprint is a mismatch too: this does not show who printed it, or why.",
    ),
}


def of_finding(finding: Finding) -> Heading:
    if finding.timeline and finding.verdict == "match":
        return _of_clip(finding)
    if finding.timeline and finding.basis == "too_degraded":
        return Heading("Inconclusive", "No fingerprint found", "neutral", _NO_EVIDENCE_ON_A_CLIP)
    if finding.foreign_regions:
        return _FOREIGN
    if finding.verdict == "match" and (finding.panels or finding.region):
        summary = "In the outlined part only"
        summary += ", as from this phone or another of its model" * (finding.scope == "model")
        return Heading("Partial match", summary, "caution", _OUTLINED_ONLY)
    if finding.basis == "fingerprint_found" and finding.coverage < findings.LOW_COVERAGE:
        summary = f"{finding.coverage:.0%} of the picture is vouched for"
        summary += ", as from this phone or another of its model" * (finding.scope == "model")
        return Heading("Match", summary, "caution", _NOT_THROUGHOUT)
    return _MODEL_ONLY if finding.scope == "model" else BASES[finding.basis]


def _of_clip(finding: Finding) -> Heading:
    if any(each.reading == "absent" for each in finding.timeline):
        caveat = "The match does not cover what is marked. Watch that part before you rely on it."
        return Heading("Partial match", "A stretch lacks the fingerprint", "caution", caveat)
    if finding.coverage < findings.LOW_COVERAGE:
        caveat = "It could not be confirmed in every stretch, which would hide an insert."
        return Heading("Match", f"{finding.coverage:.0%} of it is vouched for", "caution", caveat)
    return _MODEL_ONLY if finding.scope == "model" else BASES[finding.basis]


def of_inspection(result: Inspection) -> Heading:
    found, caveat = result.credentials, "This is the file’s own account, and no proof of a camera."
    if found.state == "broken":
        return Heading("Broken credentials", "They do not fit the file", "caution", caveat)
    if found.made_by_ai:
        return Heading("Declares AI", "In its Content Credentials", "caution", caveat)
    if found.state == "intact":
        signer = "on your trust list" if found.signer_known else "unknown"
        return Heading("Intact credentials", f"The signer is {signer}", "info", caveat)
    summary = "No sign of editing" if not result.signs_of_editing else "May not be an original"
    return Heading(
        "No credentials", "A video" if result.format == "video" else summary, "info", caveat
    )


def of_comparison(result: Comparison) -> Heading:
    if result.same_exposure:
        caveat = "Copies of one photo always agree, so they say nothing about the camera."
        return Heading("Inconclusive", "Two copies of one photo", "caution", caveat)
    if result.shared_pattern:
        return _SHARED
    if result.scope == "model":
        return _MODEL_ONLY._replace(summary="One device, or possibly two of one model")
    if result.verdict == "match":
        caveat = "This links the two photos. It does not say whose camera that is."
        return Heading("Match", "One sensor took both", "match", caveat)
    if result.threshold is not None and result.score > result.threshold:
        return Heading("Inconclusive", "The scenes are too alike", "neutral", _NO_EVIDENCE)
    caveat = "Two photos from one camera often fail to link, so this does not show two cameras."
    return Heading("Inconclusive", "No link found", "neutral", caveat)


def of_search(result: Identification) -> Heading:
    """For a search that found no camera."""
    if not result.candidates:
        return _NONE_SEARCHED
    ruled_out = all(each.verdict == "mismatch" for each in result.candidates)
    return _ALL_RULED_OUT if ruled_out else _NOT_IDENTIFIED


def of_code(code: printer.CodeFinding) -> Heading:
    heading = CODE_BASES[code.basis]
    if code.claim is None:
        return heading
    if code.basis == "identified":
        heading = Heading("", "The claim is neither shown nor ruled out", "neutral", _SAME_PRINTER)
    return _CLAIMS.get(code.claim.verdict, heading._replace(verdict="Inconclusive"))


def is_measured(finding: Finding) -> bool:
    """Whether the score and the patches say anything about the camera. If not, they mislead."""
    return finding.basis not in findings.UNSCORED


def heatmap_caption(finding: Finding) -> str:
    if not is_measured(finding):
        return "There is no heatmap, since it would mean nothing for this photo."
    readings: Counter[str] = Counter(patch.reading for patch in finding.patches)
    look = LOOKS[finding.method]
    tally = look.tally.format_map(readings)
    if finding.timeline:
        return f"{tally} The cells lie on the sensor, and gather every frame that was read."
    if look.tally_note:
        return f"{tally} {look.tally_note}"
    if finding.verdict == "inconclusive":
        return f"{tally} The verdict is inconclusive, so no cell counts for or against the photo."
    if finding.verdict == "mismatch":
        return f"{tally} The verdict adds up all of them. Orange does not mark retouching here."
    return f"{tally} A lone cell can be off by chance; only an outlined region is a finding."


def blocks_caption(code: printer.CodeFinding) -> str:
    claim = code.claim or code.likeliest
    if not (code.blocks and claim):
        return "There is no heatmap: the code was not examined."
    votes = sum(block.printer == claim.printer for block in code.blocks)
    return (
        f"{votes} of {len(code.blocks)} blocks vote for “{claim.printer}”, the "
        f"{'claimed' if code.claim else 'nearest'} printer. A block must vote for a known "
        "printer even when none of them printed it, so votes alone prove nothing."
    )


def remarks(card: Card) -> list[str]:
    """The card's remarks, less those that only repeat its list of sources."""
    plain = {f"Used {source.name}." for source in card.sources}
    return [remark for remark in (*card.remarks, card.needs) if remark and remark not in plain]


def left_out(card: Card) -> list[str]:
    """The remarks on files that training was given and did not use."""
    return [remark for remark in card.remarks if remark.startswith(LEFT_OUT)]


def percent(share: float) -> str:
    """To about two figures, and never rounded to 0% or 100%."""
    if share in (0, 1):
        return f"{share:.0%}"
    if share < 0.0001:
        return "under 0.01%"
    if share > 0.9999:
        return "over 99.99%"
    gap = min(share, 1 - share)
    return f"{share:.{0 if gap >= 0.095 else 1 if gap >= 0.0095 else 2}%}"


def number(value: float) -> str:
    """A patch's score."""
    return f"{value:z,.{1 if abs(value) > 1 else 2}f}"


def decimals(claim: Scored) -> int:
    """How many a result's scores have wherever they are shown, as in its reasons.

    A camera's have one and a printer's two, or more if the score would pass for its threshold.
    """
    fewest, most = (1, 2) if isinstance(claim, Finding | Candidate | Comparison) else (2, 6)
    return findings.decimals(claim.score, claim.threshold, fewest, most)


def score(value: float, claim: Scored) -> str:
    """One of the scores of `claim`."""
    return f"{value:z.{decimals(claim)}f}"


def rounded(value: float | None, claim: Scored) -> float | None:
    """The same as a number, for a column that can be sorted."""
    return None if value is None else float(score(value, claim))


def exact(value: float) -> str:
    """A score that was typed, picked from the trials or rounded already."""
    return np.format_float_positional(value + 0.0, trim="0")


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def evidence(rate: Rate, unit: str) -> str:
    """The count and interval behind a rate. `unit` is what its trials came from."""
    source = "" if rate.trials == rate.photos else f" from {count(rate.photos, unit)}"
    trials = count(rate.trials, "trial" if source else unit)
    interval = f"{percent(rate.low)} to {percent(rate.high)}"
    return f"{rate.count:,} of {trials}{source}; 95% interval {interval}"
