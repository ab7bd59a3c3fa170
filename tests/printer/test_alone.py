"""A model that was trained on one printer's genuine codes."""

import io

import numpy as np
import pytest
from PIL import Image

from sourceprint.core.errors import BadInputError
from sourceprint.printer import contrast, simulation
from sourceprint.printer.identification import identify
from sourceprint.printer.training import train

OWN = "press-a"


def scanned(data, scanner="Flatbed 3000"):
    exif = Image.Exif()
    exif[0x0110] = scanner
    Image.open(io.BytesIO(data)).save(file := io.BytesIO(), "PNG", dpi=(300, 300), exif=exif)
    return file.getvalue()


@pytest.fixture(scope="module")
def model(printer_folder, tmp_path_factory):
    (folder := tmp_path_factory.mktemp("alone") / OWN).mkdir()
    for path in (printer_folder / OWN).glob("sheet-*"):
        (folder / path.name).write_bytes(scanned(path.read_bytes()))
    return train("tickets", folder, steps=60)


def answer(model, data):
    [code] = identify(model, data, claimed=OWN).codes
    return code


def test_its_own_codes_match_and_the_contrast_is_labelled(model):
    code = answer(model, simulation.scan(OWN))
    assert (code.verdict, code.printer) == ("match", OWN)
    assert contrast.REMARK in model.card.remarks
    with pytest.raises(BadInputError, match="no printer named"):
        identify(model, simulation.scan(OWN), claimed=contrast.NAME)


def test_another_printer_is_a_mismatch_only_on_the_same_scanner(model):
    foreign = simulation.scan("inkjet-a")
    unknown = answer(model, foreign)
    assert (unknown.verdict, unknown.printer) == ("inconclusive", None)
    assert "is unlike the genuine prints" in unknown.reasons[0]
    assert any("genuine test codes did not match" in each for each in unknown.reasons)
    assert answer(model, scanned(foreign)).verdict == "mismatch"


def test_a_reprint_does_not_match(model):
    page = np.asarray(Image.open(io.BytesIO(simulation.scan(OWN))))
    copy = simulation.copied(page[164:492, 164:492], np.random.default_rng(5), traced=True)
    Image.fromarray(copy).save(file := io.BytesIO(), "PNG")
    assert answer(model, file.getvalue()).printer is None
