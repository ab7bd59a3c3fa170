import csv
import math

import numpy as np
from commands import sourceprint
from hypothesis import given
from hypothesis import strategies as st
from networks import shots
from sklearn.metrics import roc_auc_score, roc_curve

from sourceprint.camera.evaluation import summary
from sourceprint.camera.evaluation.study import Pairing, of_folder
from sourceprint.camera.simulation import Sensor
from sourceprint.core.progress import silent


def table(path, separator=","):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines(), delimiter=separator))


def test_nist_tables_give_a_row_for_every_trial(references, tmp_path):
    (tmp_path / "indexes").mkdir()
    (tmp_path / "probe").mkdir()
    for seed in (1, 2):
        (tmp_path / "probe" / f"{seed}.jpg").write_bytes(Sensor(seed).photograph(shot=100))
    trials = [("1", "A", "Y"), ("2", "A", "N"), ("gone", "A", "N"), ("1", "unlisted", "N")]
    tables = {
        "index": ["ProbeFileID|ProbeFileName|TrainCamID"]
        + [f"{probe}|probe\\{probe}.jpg|{camera}" for probe, camera, _ in trials],
        "train": ["TrainCamID|FilePath|FileName"]
        + [f"A|{references(1).name}|{shot}.jpg" for shot in range(6)],
        "reference": ["ProbeFileID|TrainCamID|IsTarget", *map("|".join, trials)],
    }
    options = ["--out", tmp_path / "out", "--train-root", references(1).parent]
    for name, lines in tables.items():
        (path := tmp_path / "indexes" / f"{name}.csv").write_text("\n".join(lines))
        options += [f"--{name}", path]

    done = sourceprint("camera", "evaluate", *options, status=1)
    assert "gone.jpg" in done.stderr and "2 of 4 trials could not be run" in done.stderr
    rows = table(tmp_path / "out" / "fingerprint.csv", "|")
    assert [(row["ProbeFileID"], row["TrainCamID"]) for row in rows] == [t[:2] for t in trials]
    own, twin, *rest = (float(row["ConfidenceScore"]) for row in rows)
    assert own > 20 > twin and rest == [0, 0]
    assert [row["ProbeStatus"] == "NonProcessed" for row in rows] == [False, False, True, True]
    assert "Pooled AUC: fingerprint 100.0%" in done.stdout
    assert "already exists" in sourceprint("camera", "evaluate", *options, status=1).stderr


def test_a_folder_gives_the_papers_tables_with_twins_apart(vgg_weights, tmp_path, home):
    for name, seed, look in (("=one", 1, "plain"), ("twin", 2, "plain"), ("soft", 3, "soft")):
        shots(tmp_path / "cameras" / name, seed, 8, look)
    (tmp_path / "cameras" / "empty").mkdir()
    shots(tmp_path / "cameras" / ".trash", 1, 2)
    options = ("--method", "vgg16", "--patches", 1, "--epochs", 15, "--weights", vgg_weights)
    sourceprint("camera", "evaluate", tmp_path / "cameras", "--out", tmp_path / "out", *options)
    rows = table(tmp_path / "out" / "vgg16-1.csv", "|")
    assert len(rows) == 3 * 6 and all(math.isfinite(float(r["ConfidenceScore"])) for r in rows)
    figures = [row for row in table(tmp_path / "out" / "cameras.csv") if row["Measure"] == "AUC"]
    assert [row["vgg16-1"] for row in figures if row["Against"] == "other models"] == ["1.0"] * 3
    assert [row["Camera"] for row in figures if row["Against"] == "twins"] == ["'=one", "twin"]
    assert "vgg16-1: AUC" in (tmp_path / "out" / "det.html").read_text()
    assert not list(home.rglob("*.mar"))


def test_a_probe_that_copies_a_reference_is_not_a_trial(tmp_path):
    for seed in (1, 2):
        shots(tmp_path / str(seed) / "enroll", seed, 2)
        shots(tmp_path / str(seed) / "Probe", seed, 3)
    (tmp_path / "too long").symlink_to("n" * 300)
    found = of_folder(tmp_path, resplit=False, seed=0, progress=silent)
    assert any("too long: it is not a camera" in each for each in found.faults)
    assert {each.probe for each in found.pairings} == {"1/Probe/02.jpg", "2/Probe/02.jpg"}
    assert sum("copy of a reference" in each for each in found.faults) == 4


scores = st.lists(st.integers(-5, 5), min_size=1, max_size=30)


@given(scores, scores, st.sampled_from([0.002, 0.11, 0.51]))
def test_the_measures_agree_with_scikit_learn(genuine, other, fpr):
    truth, values = [True] * len(genuine) + [False] * len(other), genuine + other
    roc = summary.roc(
        (Pairing(str(index), "", "A", answer), score)
        for index, (answer, score) in enumerate(zip(truth, values, strict=True))
    )
    assert math.isclose(roc.auc, roc_auc_score(truth, values), abs_tol=1e-12)
    fprs, tprs, _ = roc_curve(np.logical_not(truth), np.negative(values), drop_intermediate=False)
    assert math.isclose(roc.tpr_at(fpr), tprs[fprs <= fpr].max())
