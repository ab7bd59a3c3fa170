import csv
import io
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sourceprint.camera.evaluation import nist
from sourceprint.core.errors import BadInputError

ROWS = [
    ["TaskID", "ProbeFileID", "ProbeFileName", "ProbeWidth", "TrainCamID"],
    ["camera", "0075", "probe/café 1.jpg", "5312", "PAR-1_primary"],
    ["camera", "b5c7", "probe/2.jpg", "5312", "PAR-1_primary"],
]
COLUMNS = ("ProbeFileID", "ProbeFileName", "TrainCamID")


def written(rows, separator="|", **options):
    csv.writer(text := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return text.getvalue()


SAVED = {
    "as released": written(ROWS, lineterminator="\n").encode(),
    "comma, with a mark": written(ROWS, ",").encode("utf-8-sig"),
    "semicolon, Windows": written(ROWS, ";").encode("cp1252"),
    "Unicode text": written(ROWS, "\t").encode("utf-16"),
    "all quoted": written(ROWS, quoting=csv.QUOTE_ALL).encode(),
    "old Mac": written(ROWS, lineterminator="\r").encode(),
    "one column": written([["|".join(row)] for row in ROWS], ",", quoting=csv.QUOTE_ALL).encode(),
    "one column and spare ones": written([["|".join(row), "", ""] for row in ROWS], ",").encode(),
    "separator line": ("sep=;\r\n" + written(ROWS, ";")).encode(),
    "titled": written(
        [
            ["Camera trials"],
            [],
            ["Task ID", "Probe file ID", "probe_file_name", "", "Train Cam ID"],
            *ROWS[1:],
        ],
        ",",
    ).encode(),
    "untidy": written(
        [[], [f" {name.lower()} " for name in ROWS[0]], [""] * 5, *ROWS[1:], []], ","
    ).encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, data):
    (table := tmp_path / "index.csv").write_bytes(data)
    assert nist.rows(table, *COLUMNS) == [[row[1], row[2], row[4]] for row in ROWS[1:]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (written([row[:-1] for row in ROWS]), "no column TrainCamID"),
        (written(ROWS[:1]), "no rows"),
        (written(ROWS).replace("0075", "7.5E+31"), "rounded a ProbeFileID"),
        (written(ROWS).replace("b5c7", ""), "has no ProbeFileID"),
        (written(ROWS).replace("2.jpg", "2\0.jpg"), "control character"),
        (written(ROWS).replace("2.jpg", "2|3.jpg"), "more cells"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused_by_cause(tmp_path, text, cause):
    (table := tmp_path / "index.csv").write_text(text)
    with pytest.raises(BadInputError, match=f"index.csv.*{cause}"):
        nist.rows(table, *COLUMNS)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.sampled_from(list(SAVED.values())), st.integers(0, 300), st.binary(max_size=6))
def test_a_damaged_table_gives_whole_rows_or_a_sentence(tmp_path, data, at, noise):
    (table := tmp_path / "index.csv").write_bytes(data[:at] + noise + data[at + 2 :])
    with suppress(BadInputError):
        assert all(len(row) == 3 and all(row) for row in nist.rows(table, *COLUMNS))


TABLES = {
    "index": "ProbeFileID|ProbeFileName|TrainCamID\n1|1.jpg|Cam-A\n1|1.jpg|B\n2|2.jpg|CAM-A\n",
    "train": "TrainCamID|FilePath|FileName\ncam-a||a1.jpg\nCAM-a||a2.jpg\nb||b1.jpg\n",
    "reference": "ProbeFileID|TrainCamID|IsTarget\n1|cam-A|Y\n1|b|N\n2|cam-a|N\n2|Cam-A|n\n",
}


def study_with(folder, **more_rows):
    for name, text in TABLES.items():
        (folder / name).write_text(text + more_rows.get(name, ""))
    return nist.study(folder / "index", folder / "train", reference=folder / "reference")


def test_a_camera_is_the_same_in_any_case(tmp_path):
    found = study_with(tmp_path)
    assert {name: len(paths) for name, paths in found.references.items()} == {"Cam-A": 2, "B": 1}
    assert [(each.probe, each.camera, each.genuine) for each in found.pairings] == [
        ("1", "Cam-A", True),
        ("1", "B", False),
        ("2", "Cam-A", False),
    ]


@pytest.mark.parametrize(
    ("table", "row", "cause"),
    [
        ("index", "2|2.jpg|cam-a", "lists the trial 2, Cam-A twice"),
        ("index", "2|3.jpg|B", "gives the probe 2 two different files"),
        ("train", "B||a1.jpg", "lists a1.jpg under both Cam-A and B"),
        ("reference", "1|CAM-A|N", "gives 1, Cam-A both Y and N"),
        ("reference", "1|C|Y", "says both Cam-A and C took 1"),
    ],
)
def test_rows_that_contradict_each_other_are_refused(tmp_path, table, row, cause):
    with pytest.raises(BadInputError, match=f"{table} {cause}"):
        study_with(tmp_path, **{table: row})
