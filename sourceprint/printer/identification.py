"""Which printer printed each code of a file."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from sourceprint.core.calibration import decide
from sourceprint.media.pages import Page
from sourceprint.printer import wording
from sourceprint.printer.confounds import same_resolution
from sourceprint.printer.decision import Assessment, match_score
from sourceprint.printer.details import Details
from sourceprint.printer.evaluation import confusable
from sourceprint.printer.model import PrinterSet, quoted
from sourceprint.printer.preparation import MIN_SIDE, PreparedCode, cut, resized, working_side
from sourceprint.printer.results import Basis, Block, CodeFinding, PrinterClaim, PrinterFinding
from sourceprint.printer.scans import scanner_of
from sourceprint.qr.extraction import extract, rectify
from sourceprint.qr.results import Code

_RULED_OUT = 0.01  # the score under which a claimed printer can be ruled out
_FALSE_MATCHES = 0.005  # the share of other printers' test codes that may pass the threshold
_FAR = 1.5  # times the distance at which a lone printer's range ends
_CLEAR_VOTE = 0.5
_CLEAR_DENIAL = 0.2


def identify(
    model: PrinterSet,
    data: bytes,
    *,
    claimed: str | None = None,
    page: int | range | None = None,
    deadline: float | None = None,
) -> PrinterFinding:
    """Examine every code of the file, or of its `page` (counted from 1).

    `deadline` is a `time.monotonic()` value: codes that it cuts off get no printer.
    """
    if claimed is not None:
        claimed = model.details.names[model.find(claimed)]
    codes: list[CodeFinding] = []

    def examine_page(each: Page, found: list[Code]) -> None:
        for code in found:
            if deadline is not None and time.monotonic() > deadline:
                codes.append(_unexamined(model, code, "cut_short", claimed))
            else:
                codes.append(_examine(model, each, code, claimed))

    extraction = extract(data, page=page, deadline=deadline, on_page=examine_page)
    late = extraction.cut_short
    return PrinterFinding(
        **dict(model.card.stamp(extraction.sha256)),
        claimed=claimed,
        codes=tuple(codes),
        pages=extraction.pages,
        page_count=extraction.page_count,
        reasons=(wording.CUT_SHORT,) if late else () if codes else (wording.NO_CODE,),
    )


def by_page(ask: Callable[[range], PrinterFinding], count: int, run: int) -> list[PrinterFinding]:
    """A finding for each of `count` pages, from asking about `run` of them at a time."""
    findings: list[PrinterFinding] = []
    while (done := len(findings)) < count:
        answer = ask(range(done + 1, min(done + run, count) + 1))
        if len(answer.pages) == 1:
            findings.append(answer)
            continue
        # A page on which time ran out opens the next run.
        for info in answer.pages[:-1] if wording.CUT_SHORT in answer.reasons else answer.pages:
            codes = tuple(code for code in answer.codes if code.page == info.number)
            own = {"pages": (info,), "codes": codes, "reasons": () if codes else (wording.NO_CODE,)}
            findings.append(answer.model_copy(update=own))
    return findings


def _examine(model: PrinterSet, page: Page, code: Code, claimed: str | None) -> CodeFinding:
    if code.born_digital:
        return _unexamined(model, code, "born_digital", claimed)
    details = model.details
    pixels = rectify(page, code)
    # A coarse scan gets no printer in any case, so it is not worth enlarging more than twice.
    dpi = page.dpi and max(page.dpi, (details.sampling.dpi or 0) / 2)
    side = working_side(len(pixels), dpi, details.sampling)
    if min(side, len(pixels)) < MIN_SIDE:
        return _unexamined(model, code, "too_small", claimed)
    pieces = cut(resized(pixels, side), details.architecture)
    assessment = model.assess(pieces)
    difference = _capture_difference(details, page)
    basis = "other_capture" if difference else _basis(details, assessment)
    explanation = (
        difference or wording.outcome(model, assessment, basis),
        wording.support(model, assessment),
    )
    judge = partial(_claim, model, assessment, basis, _is_like_training(details, page))
    likeliest = judge(0 if details.alone else assessment.likeliest)
    claim = None if claimed is None else judge(model.find(claimed))
    shown = claim or likeliest
    if claim is None:
        reasons = (*explanation, *shown.reasons[1:])
    elif claim.verdict == "inconclusive" and basis != "identified" and not details.alone:
        reasons = (claim.reasons[0], *explanation, *claim.reasons[1:])
    else:
        reasons = (claim.reasons[0], explanation[1], *claim.reasons[1:])
    return CodeFinding(
        **code.model_dump(exclude={"reasons"}),
        reasons=(
            *reasons,
            *wording.on_capture(assessment),
            *code.reasons,
            *wording.cautions(model),
        ),
        printer=likeliest.printer if basis == "identified" else None,
        basis=basis,
        probabilities=dict(zip(details.names, assessment.probabilities.tolist(), strict=True)),
        blocks=_blocks(details.names, code, pieces, assessment, model.find(shown.printer)),
        likeliest=likeliest,
        claim=claim,
    )


def _basis(details: Details, assessment: Assessment) -> Basis:
    if details.alone:  # nothing else keeps a counterfeit from its name, so that takes a match
        return (
            "identified" if assessment.scores[0] > match_score(details.decision) else "unfamiliar"
        )
    if assessment.printer is not None:
        return "identified"
    return "undecided" if assessment.familiar else "unfamiliar"


def _capture_difference(details: Details, page: Page) -> str | None:
    """How the file says that it was captured, if the training scans say otherwise."""
    resolutions = sorted({dpi for printer in details.printers for dpi in printer.dpi})
    # The paper's recipe reads codes at a size, so only its scans can tell their resolution.
    by_size = details.sampling.size and all(printer.dpi for printer in details.printers)
    known = details.sampling.dpi or by_size
    if page.dpi and known and not any(same_resolution(page.dpi, d) for d in resolutions):
        return (
            f"This code was scanned at {page.dpi:.0f} dpi, unlike the training scans: scan it "
            f"again at {' or '.join(map(str, resolutions))} dpi."
        )
    scanners = sorted({name for printer in details.printers for name in printer.scanners})
    every_one_named = all(printer.scanners for printer in details.printers)
    if (scanner := scanner_of(page)) and every_one_named and scanner not in scanners:
        return (
            f"This code was captured with “{scanner}”, unlike the training scans: scan it "
            f"again with {quoted(scanners)}."
        )
    return None


def _is_like_training(details: Details, page: Page) -> bool:
    """Whether the file names the training scans' scanner and resolution."""
    own, dpi = details.printers[0], page.dpi
    return scanner_of(page) in own.scanners and any(same_resolution(dpi or 0, e) for e in own.dpi)


def _claim(
    model: PrinterSet, assessment: Assessment, basis: Basis, like_training: bool, index: int
) -> PrinterClaim:
    """The verdict on one printer.

    An unfamiliar code never rules a printer out, since another scanner makes a genuine code just
    as unfamiliar. That takes a code which would match another printer of the set, and not
    merely a twin that could pass for this one. A lone printer is ruled out by a code far outside
    its range that was scanned as the training sheets were. An altered scan can be named, and gets
    no verdict: the change may be what makes a twin's code fit.
    """
    name, scores = model.details.names[index], assessment.scores
    roc = model.rocs[index]
    rated = basis != "other_capture" and not assessment.capture
    threshold = _threshold(model, index) if rated and basis != "undecided" else None
    best = assessment.likeliest
    matches_best = rated and basis == "identified" and scores[best] > _threshold(model, best)
    ruled_out = matches_best and not confusable(model.details, model.details.names[best], name)
    lowest = _RULED_OUT if ruled_out else None
    if model.details.alone:
        far = assessment.distances[0] > _FAR * model.details.decision.limit
        lowest = 1 if far and like_training and roc and scores[0] < roc.genuine.scores[0] else None
    claim = PrinterClaim(
        printer=name,
        verdict=decide(
            scores[index],
            match_above=threshold,
            mismatch_below=lowest,
        ),
        reasons=(),
        score=scores[index],
        threshold=threshold,
        roc=roc if rated else None,
    )
    named = (
        model.details.names[0 if model.details.alone else best] if basis == "identified" else None
    )
    reasons = (wording.verdict(model, claim, named, basis), *wording.rates(model, claim))
    return claim.model_copy(update={"reasons": reasons})


def _threshold(model: PrinterSet, index: int) -> float:
    """The score that a match must exceed: higher for a printer that others passed for in tests."""
    roc = None if model.details.alone else model.rocs[index]  # a simulated one may be its double
    passed = np.quantile(roc.other.scores, 1 - _FALSE_MATCHES, method="higher") if roc else 0
    return max(match_score(model.details.decision), float(passed))


def _blocks(
    names: list[str], code: Code, pieces: PreparedCode, assessment: Assessment, index: int
) -> tuple[Block, ...]:
    blocks = []
    for number, outline in enumerate(pieces.outlines(code).round(1)):
        (left, top), (right, bottom) = outline.min(0).round(), outline.max(0).round()
        row, column = divmod(number, len(pieces.starts))
        score = round(float(np.exp(assessment.votes[number, index])), 4)
        blocks.append(
            Block(
                x=left,
                y=top,
                width=right - left,
                height=bottom - top,
                row=row,
                column=column,
                corners=outline.tolist(),
                printer=names[assessment.votes[number].argmax()],
                score=score,
                reading="present"
                if score > _CLEAR_VOTE
                else "absent"
                if score < _CLEAR_DENIAL
                else "unclear",
            )
        )
    return tuple(blocks)


def _unexamined(model: PrinterSet, code: Code, basis: Basis, claimed: str | None) -> CodeFinding:
    # Extraction has already said why a code was never printed.
    reasons = code.reasons if code.born_digital else (wording.UNEXAMINED[basis], *code.reasons)
    claim = None
    if claimed is not None:
        claim = PrinterClaim(
            printer=claimed, verdict="inconclusive", reasons=(), score=0, threshold=None, roc=None
        )
        reasons = (wording.verdict(model, claim, None, basis), *reasons)
        claim = claim.model_copy(update={"reasons": reasons})
    return CodeFinding(
        **code.model_dump(exclude={"reasons"}),
        reasons=reasons,
        printer=None,
        basis=basis,
        probabilities={},
        blocks=(),
        likeliest=None,
        claim=claim,
    )
