"""A batch as rows, and as CSV."""

from collections.abc import Iterable, Iterator, Sequence

from sourceprint.core.findings import Finding
from sourceprint.core.spelling import printable
from sourceprint.media.spreadsheets import Row, csv_of
from sourceprint.report import wording
from sourceprint.report.cases import Case, Exhibit
from sourceprint.screening.tally import Tally

_OVERVIEW = (
    "File",
    "Code",
    "Verdict",
    "Finding",
    "Printer",
    "Score",
    "Needed for a match",
    "Version",
)


def entries(cases: Iterable[Case]) -> Iterator[tuple[Case, Exhibit | None]]:
    """What each row stands for. A file with no exhibit still has its row."""
    for case in cases:
        if not case.exhibits:
            yield case, None
        for exhibit in case.exhibits:
            yield case, exhibit


def rows(cases: Iterable[Case]) -> list[Row]:
    """Every row with the same columns, in the same order."""
    return _aligned([_row(case, exhibit) for case, exhibit in entries(cases)])


def _aligned(found: Sequence[Row]) -> list[Row]:
    columns = dict.fromkeys(name for row in sorted(found, key=len, reverse=True) for name in row)
    return [{name: _printable(row.get(name)) for name in columns} for row in found]


def overview(cases: Sequence[Case]) -> list[Row]:
    """The columns that fit on a page, and that cannot be misread without their counts."""
    found = rows(cases)
    for row, (_, exhibit) in zip(found, entries(cases), strict=True):
        if claim := exhibit and exhibit.claim:
            row["Score"] = wording.rounded(claim.score, claim)
            row["Needed for a match"] = wording.rounded(claim.threshold, claim)
    return [{name: row[name] for name in _OVERVIEW if name in row} for row in found]


def comparisons(cases: Iterable[Case]) -> str | None:
    """How many the batch made and how many false matches to expect, unless it made none."""
    tally = Tally()
    for _, exhibit in entries(cases):
        # A photo's stamp is its finding. A code with no score was compared with nothing.
        if exhibit and (exhibit.claim or isinstance(exhibit.stamp, Finding)):
            tally.add(exhibit.stamp)
    return tally.statement if tally.comparisons else None


def _row(case: Case, exhibit: Exhibit | None) -> Row:
    row: Row = {"File": case.file}
    if exhibit is None and case.inspection:
        heading = wording.of_inspection(case.inspection)
        row |= {"Verdict": heading.verdict, "Finding": heading.summary, **case.inspection.facts}
    elif exhibit is None:
        verdict = "Not checked" if case.error else "Nothing to check"
        row |= {"Verdict": verdict, "Finding": case.error or " ".join(case.notes)}
    else:
        row |= {"Verdict": exhibit.heading.verdict, "Finding": exhibit.heading.summary}
        row |= {"Statement": exhibit.reasons[0], **exhibit.columns, **_scores(exhibit)}
    if source := (exhibit or case).stamp:
        row |= {"Model": source.model, "Method": source.method, "Version": source.version}
        row |= {"Simulated": "yes" if source.simulated else "no"}
    return row | {"SHA-256": case.sha256}


def _scores(exhibit: Exhibit) -> Row:
    if not (claim := exhibit.claim):
        return {}
    row: Row = {"Score": claim.score, "Needed for a match": claim.threshold}
    if not (claim.roc and claim.rates):
        return row | {"Trials": "No measured rate applies"}
    row |= {"Trials": claim.roc.condition, "Kind of other trials": claim.roc.other.kind}
    for name, rate in (("TPR", claim.rates.tpr), ("FPR", claim.rates.fpr)):
        row |= {name: rate.value, f"{name} low": rate.low, f"{name} high": rate.high}
        row |= {f"{name} count": rate.count, f"{name} trials": rate.trials}
    return row


def _printable(value: object) -> object:
    return printable(value) if isinstance(value, str) else value


def as_csv(cases: Sequence[Case], lines: Sequence[Row] = ()) -> bytes:
    """With an answer's `lines`, a file has a row only where it has a result of its own."""
    own = cases if not lines or any(each.exhibits for each in cases) else ()
    found = [
        row for case in own for row in [_row(case, e) for e in case.answers] or [_row(case, None)]
    ]
    return csv_of(_aligned([*lines, *found]))
