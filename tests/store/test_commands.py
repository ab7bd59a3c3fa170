import os
import resource
import signal
import stat
import subprocess
import sys

import pytest
from commands import ORDINARY_USER, in_shell, results, sourceprint
from servers import publish

from sourceprint.camera.simulation import Sensor
from sourceprint.core import programs
from sourceprint.store import Store

# Publishes a copy of "desk", and is killed just after the given step puts version 2 in place.
KILLED_PUBLISHER = """
import os, sys
from sourceprint.store import Store, disk
store, step = Store(), getattr(disk, sys.argv[1])
def fatal(*arguments):
    result = step(*arguments)
    if (store.folder / "desk-v2.mar").exists():
        os.kill(os.getpid(), 9)
    return result
setattr(disk, sys.argv[1], fatal)
camera = store.load(store.named("desk"))
store.publish(camera.card, camera.arrays)
"""


def test_a_model_is_switched_moved_and_removed(home, references, tmp_path):
    publish(home, "Desk Nikon", references(1), references(2))
    assert "Version 1 of" in sourceprint("models", "rollback", "Desk Nikon").stdout
    assert [row["active"] for row in results("models", "list")] == [True, False]
    assert "(known: 1, 2)" in sourceprint("models", "activate", "Desk Nikon", 3, status=1).stderr

    file = tmp_path / "nikon.mar"
    sourceprint("models", "export", "Desk Nikon", file, "--version", 2)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "exists" in sourceprint("models", "export", "Desk Nikon", file, status=1).stderr
    (tmp_path / "torn.mar").write_bytes(file.read_bytes()[:1000])
    sourceprint("models", "remove", "Desk Nikon", 2, "--yes")
    assert sourceprint("models", "log").stdout.endswith(
        "removed version 2 of “Desk Nikon” (fingerprint)\n"
    )
    done = sourceprint("models", "import", tmp_path / "torn.mar", file, status=1)
    assert "torn.mar is damaged" in done.stderr
    assert "version 3; version 1 stays active" in done.stdout
    assert "sourceprint models activate --method fingerprint -- 'Desk Nikon' 3" in done.stdout

    assert "--yes" in sourceprint("models", "remove", "Desk Nikon", status=1).stderr
    assert Store().named("Desk Nikon").versions == (1, 3)


@pytest.mark.parametrize("step", ["put_in_place", "append"])
def test_a_publisher_that_is_killed_leaves_the_store_as_it_was(home, references, step):
    before = publish(home, "desk", references(1))
    killed = subprocess.run([sys.executable, "-c", KILLED_PUBLISHER, step], timeout=120)
    assert killed.returncode == -signal.SIGKILL
    store = Store()
    assert store.entries() == [before]
    store.tidy()
    assert [path.name for path in store.folder.rglob("*.mar")] == ["desk-v1.mar"]


def test_removal_deletes_what_a_killed_publisher_left(home, references):
    publish(home, "desk", references(1))
    subprocess.run([sys.executable, "-c", KILLED_PUBLISHER, "put_in_place"], timeout=120)
    assert (
        "desk-v2.mar holds “desk” and is not in the index" in sourceprint("models", "list").stderr
    )
    assert "Removed every version" in sourceprint("models", "remove", "desk", "--yes").stdout
    left = {path.name for path in (home / "model_store").rglob("*")}
    assert left - {"index.lock"} == {"index.json", "changes.jsonl"}


def test_a_read_only_home_lists_verifies_and_exports(home, references, tmp_path):
    publish(home, "desk", references(1))
    store, photo, copy = home / "model_store", tmp_path / "photo.jpg", tmp_path / "copy.mar"
    photo.write_bytes(Sensor(1).photograph(shot=100))
    (store / "index.json").unlink()
    for path in (*store.iterdir(), store, home):
        path.chmod(0o555)
    assert [row["name"] for row in results("models", "list", under=ORDINARY_USER)] == ["desk"]
    assert results("camera", "verify", "desk", photo, under=ORDINARY_USER)[0]["verdict"] == "match"
    done = sourceprint("models", "export", "desk", copy, under=ORDINARY_USER)
    assert "is not in the log" in done.stderr
    assert copy.read_bytes() == (store / "desk-v1.mar").read_bytes()
    assert stat.S_IMODE(store.stat().st_mode) == 0o555
    piped = in_shell(f'cat {copy} | "$@"')
    done = sourceprint("models", "import", "/dev/stdin", home=tmp_path / "new", under=piped)
    assert "Published “desk” version 1" in done.stdout


def test_a_write_that_fails_gets_a_sentence_and_loses_nothing(home, references, tmp_path):
    before = publish(home, "desk", references(1))
    publish(tmp_path, "desk", references(2))
    other = tmp_path / "model_store/desk-v1.mar"
    done = subprocess.run(
        programs.command("sourceprint", "models", "import", str(other)),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.stderr == "The model store could not be written: File too large.\n"
    assert Store().entries() == [before]
    assert not list(Store().folder.glob(".new-*"))
