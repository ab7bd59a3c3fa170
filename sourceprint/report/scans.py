"""A printer result as a case: each page with its codes outlined, and each code upright."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import cv2
import numpy as np
from PIL import Image

from sourceprint.core.findings import Patch
from sourceprint.media.pages import Page, read_page
from sourceprint.printer.results import Block, CodeFinding, PrinterFinding
from sourceprint.qr.extraction import rectify
from sourceprint.report import wording
from sourceprint.report.cases import Case, Exhibit, Preview, Sheet
from sourceprint.report.methods import LOOKS

_SIDE = 512  # of an upright code, in pixels


def of_scan(file: str, data: bytes, findings: Sequence[PrinterFinding]) -> Case:
    """`findings` cover the file between them: one for all of it, or one for each page."""
    found = list(enumerate(((code, each) for each in findings for code in each.codes), 1))
    exhibits, sheets = [], []
    for number, on_page in groupby(found, key=lambda item: item[1][0].page):
        page, codes = read_page(data, number), dict(on_page)
        outlines = {n: code.corners for n, (code, _) in codes.items()}
        sheets.append(Sheet(number, Preview.of(page.preview(), page.size), outlines))
        exhibits += [_exhibit(n, code, page, finding) for n, (code, finding) in codes.items()]
        del page  # before the next one is decoded
    notes = [
        f"Page {each.pages[0].number}: {reason}" if len(findings) > 1 and each.pages else reason
        for each in findings
        for reason in each.reasons
    ]
    return Case(
        file, exhibits, notes=notes, stamp=findings[0], sheets=sheets, sha256=findings[0].sha256
    )


def _exhibit(number: int, code: CodeFinding, page: Page, finding: PrinterFinding) -> Exhibit:
    claim = code.claim or code.likeliest
    upright = Image.fromarray(rectify(page, code, _SIDE))
    look = LOOKS[finding.method]
    if claim:
        look = replace(look, readings=(f"Votes for “{claim.printer}”", *look.readings[1:]))
    return Exhibit(
        heading=wording.of_code(code),
        reasons=code.reasons,
        stamp=finding,
        look=look,
        claim=claim if code.blocks else None,
        preview=Preview.of(upright, upright.size),
        patches=[_upright(block, code) for block in code.blocks],
        caption=wording.blocks_caption(code),
        facts={
            "Page": f"{code.page} of {finding.page_count}",
            "Text in the code": "(does not decode)" if code.payload is None else code.payload,
        },
        columns={
            "Code": number,
            "Page": code.page,
            "Printer": code.printer,
            "Claimed": finding.claimed,
            "Text": code.payload,
        },
        number=number,
        probabilities=code.probabilities,
    )


def _upright(block: Block, code: CodeFinding) -> Patch:
    """The block's place on the upright picture of its code."""
    square = np.array([[0, 0], [_SIDE, 0], [_SIDE, _SIDE], [0, _SIDE]], np.float32)
    matrix = cv2.getPerspectiveTransform(np.array(code.corners, np.float32), square)
    points = cv2.perspectiveTransform(np.array([block.corners], np.float32), matrix)[0].round()
    (left, top), (right, bottom) = points.min(0).astype(int), points.max(0).astype(int)
    box = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    return block.model_copy(update={name: int(value) for name, value in box.items()})
