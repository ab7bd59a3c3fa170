"""Answers that are about several files, or about no one camera, as pages and reports draw them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sourceprint.camera.explain.counted_errors import ON_LINKS, ON_MATCHES
from sourceprint.camera.search.state import FALSE_MATCH
from sourceprint.core.findings import Candidate, Comparison, Identification
from sourceprint.core.sets import Grouping, Member, SetFinding
from sourceprint.media.spreadsheets import Row
from sourceprint.report import wording
from sourceprint.report.cases import Case, Preview
from sourceprint.report.plain import COUNTED, UNTRIED

_SET_CAVEAT = "This is about the set. It changes no file’s own verdict, and proves none of them."
_GROUP_CAVEAT = "Two groups may still be one camera’s, and a file in no group may belong to any."
_BORROWED = (
    "Too few answers of this kind have been tried for a rate to be counted. They use the score "
    "that checks one photo against an enrolled camera.",
    ON_MATCHES,
    UNTRIED,
)


class Frame(NamedTuple):
    preview: Preview | None
    file: str
    note: str = ""


class ContactSheet(NamedTuple):
    title: str
    sentences: Sequence[str]
    frames: Sequence[Frame]


@dataclass(frozen=True)
class Answer:
    """
    Attributes:
        about: the files, in a few words.
        rows: a table to show with it.
        lines: its CSV.
        errors: how often such an answer has been wrong.
    """

    heading: wording.Heading
    reasons: Sequence[str]
    about: str
    lines: Sequence[Row]
    errors: Sequence[str]
    rows: Sequence[Row] = ()
    sheets: Sequence[ContactSheet] = ()


def of_comparison(result: Comparison, first: Case, second: Case) -> Answer:
    heading = wording.of_comparison(result)
    line: Row = {"File": first.file, "Other file": second.file, **_verdict(heading, result.reasons)}
    line |= {"Score": result.score, "Needed for a match": result.threshold, "Scope": result.scope}
    line |= {"SHA-256": first.sha256, "Other SHA-256": second.sha256}
    frames = [Frame(each.preview, each.file) for each in (first, second)]
    about = f"{first.file} and {second.file}"
    return Answer(
        heading, result.reasons, about, [line], _BORROWED, sheets=[ContactSheet("", (), frames)]
    )


def of_search(result: Identification, case: Case) -> Answer:
    """For a search that found no camera."""
    heading, rows = wording.of_search(result), candidates(result)
    line: Row = {"File": case.file, "SHA-256": case.sha256, "Statement": result.reasons[0]}
    sheet = ContactSheet("", (), [Frame(case.preview, case.file)])
    lines = [line | each for each in rows] or [line]
    return Answer(heading, result.reasons, case.file, lines, COUNTED, rows, [sheet])


def identified(result: Identification, case: Case) -> Case:
    """The matching camera's case, with the reasons of the whole search."""
    return replace(case, exhibits=[replace(case.exhibits[0], reasons=result.reasons)])


def candidates(result: Identification) -> list[Row]:
    """In name order: a ranking would make a suspect of whichever camera came first."""
    return [_row(each) for each in sorted(result.candidates, key=lambda c: c.camera.casefold())]


def _row(candidate: Candidate) -> Row:
    """A camera that was only screened has no threshold, and one of its references no score."""
    screened = candidate.threshold is None and candidate.score is not None
    scored = candidate.threshold is not None and candidate.score is not None
    return {
        "Camera": candidate.camera + (" (simulated)" if candidate.simulated else ""),
        "Verdict": "Not examined in full" if screened else candidate.verdict.capitalize(),
        "Score": wording.rounded(candidate.score, candidate) if scored else None,
        "Needed for a match": wording.rounded(candidate.threshold, candidate) if scored else None,
        "Version": candidate.version,
    }


def of_set(result: SetFinding) -> Answer:
    heading = wording.Heading("Inconclusive", "Too little, even together", "neutral", _SET_CAVEAT)
    if result.verdict == "match":
        tone: wording.Tone = "caution" if result.lacking else "match"
        heading = wording.Heading("Match", "As a set", tone, _SET_CAVEAT)
    about = wording.count(len(result.files), "file")
    line: Row = {"File": f"{about} together", **_verdict(heading, result.reasons)}
    line |= {"Score": result.score, "Needed for a match": result.threshold, "Scope": result.scope}
    return Answer(heading, result.reasons, f"{about} together", [line], _BORROWED)


def of_grouping(result: Grouping, previews: Mapping[str | None, Preview | None]) -> Answer:
    """`previews` are by SHA-256."""
    groups = result.groups
    alone, count = len(groups.get(None, ())), len(groups) - (None in groups)
    summary = f"{wording.count(count, 'group')}, and {wording.count(alone, 'file')} in none"
    linked = sum(map(len, groups.values())) - alone
    reasons = [
        f"Of {wording.count(len(result.files), 'file')}, {linked} are linked to others by their "
        "sensor’s fingerprint.",
        f"A false link anywhere in the folder is modelled at 1 in {1 / FALSE_MATCH:,.0f}.",
        *(f"{each.file}: {each}" for each in result.files if not isinstance(each, Member)),
    ]
    return Answer(
        wording.Heading("Sorted", summary, "info" if count else "neutral", _GROUP_CAVEAT),
        reasons,
        wording.count(len(result.files), "file"),
        [
            _line(each) if isinstance(each, Member) else _failed(each.file, each.error)
            for each in result.files
        ],
        (ON_LINKS, UNTRIED),
        sheets=[_sheet(number, members, previews) for number, members in groups.items()],
    )


def _sheet(
    number: int | None, members: list[Member], previews: Mapping[str | None, Preview | None]
) -> ContactSheet:
    if number is None:
        sentences = list(dict.fromkeys(each.reasons[0] for each in members))
        notes = [" ".join(each.reasons[len(sentences) == 1 :]) for each in members]
        title, sentences = "In no group", sentences if len(sentences) == 1 else []
    else:
        members = sorted(members, key=lambda each: -(each.score or 0))
        first, _, *rest = members[0].reasons
        notes = [f"Link strength {each.score:.0f}" for each in members]
        named = f": {members[0].camera}" if members[0].camera else ""
        title, sentences = f"Group {number}{named}", [first, *rest]
    frames = (Frame(previews.get(e.sha256), e.file, n) for e, n in zip(members, notes, strict=True))
    return ContactSheet(title, sentences, list(frames))


def _line(member: Member) -> Row:
    line: Row = {"File": member.file, "Group": member.group, "Link strength": member.score}
    line |= {"Scope": member.scope, "Enrolled camera": member.camera}
    return line | {"Statement": member.reasons[0], "SHA-256": member.sha256}


def _failed(file: str, error: str) -> Row:
    return {"File": file, "Statement": error}


def _verdict(heading: wording.Heading, reasons: Sequence[str]) -> Row:
    return {"Verdict": heading.verdict, "Finding": heading.summary, "Statement": reasons[0]}
