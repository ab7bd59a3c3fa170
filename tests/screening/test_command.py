import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from commands import sourceprint

from sourceprint.core import programs

# The command, in which a check of the file "stuck" never ends.
STUCK = """
import signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell ignores it
from sourceprint import cli
from sourceprint.screening.question import Question
answer = Question.answer
Question.answer = lambda *given: given[1] == b"stuck" and threading.Event().wait() or answer(*given)
cli.main()
"""


def start(*arguments):
    command = [sys.executable, "-P", "-c", STUCK, "camera", "verify", "Ana", "--json", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_goes_on(store, archive, tmp_path, how):
    (archive / "01a.jpg").write_bytes(b"stuck")
    kept = tmp_path / "kept"
    with start(archive, "--resume", kept) as first:
        streamed = [first.stdout.readline() for _ in range(2)]
        first.send_signal(how)
        _, said = first.communicate(timeout=20)
    if how == signal.SIGINT:
        assert first.returncode == 130
        assert said.endswith(": run the same command to go on.\n")
    done = sourceprint("camera", "verify", "Ana", archive, "--json", "--resume", kept, status=1)
    lines = done.stdout.splitlines(keepends=True)
    assert lines[:2] == streamed
    verdicts = [json.loads(line).get("verdict") for line in lines]
    assert verdicts == ["match", "mismatch", None, *["match", "mismatch"] * 2]
    assert "From the resume file:" in done.stderr
    assert "6 comparisons made. False matches to expect: at most 0.00006," in done.stderr


def test_a_closed_pipe_ends_it_quietly(store, archive):
    (archive / "00a.jpg").write_bytes(b"stuck")
    with start(archive) as run:
        run.stdout.close()
        assert run.wait(20) == 141
        assert run.stderr.read() == "Checked 0 of 7 files\n"


def test_on_a_terminal_progress_leaves_no_trace_and_nothing_is_kept(store, archive, tmp_path):
    before = set(tmp_path.rglob("*"))
    ours, theirs = pty.openpty()
    command = programs.command("sourceprint", "camera", "verify", "Ana", str(archive), "--json")
    environment, written = os.environ | {"TERM": "xterm"}, b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, cwd=tmp_path, env=environment):
        os.close(theirs)
        with suppress(OSError):  # how Linux ends a terminal's output
            while more := os.read(ours, 65536):
                written += more
    os.close(ours)
    assert b"Checked 3 of 6 files" in written
    *seen, summary, _ = (row.split("\r\x1b[K")[-1] for row in written.decode().split("\r\n")[:-1])
    assert [json.loads(row)["verdict"] for row in seen] == ["match", "mismatch"] * 3
    assert summary == "6 files: 3 match, 3 mismatch."
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.skipif(sys.platform != "linux", reason="sets the affinity")
def test_a_local_run_keeps_to_its_cores_and_needs_neither_torch_nor_dask(store, archive):
    script = """
import os, sys
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
sys.modules.update(dict.fromkeys(["torch", "dask", "distributed"]))
from sourceprint import cli
from sourceprint.core import parallel
assert parallel.cores() == 1
from sourceprint.cli.commands import app
app(sys.argv[1:4], standalone_mode=False)
cli.main()
"""
    arguments = ["camera", "identify", archive / "00.jpg", "--cluster", "unused"]
    done = subprocess.run([sys.executable, "-Pc", script, *arguments], capture_output=True)
    assert "“Ana”" in done.stdout.decode()
    assert done.returncode == 1
    assert done.stderr.decode().splitlines() == [
        "A cluster needs Dask: install Sourceprint with its extra, `sourceprint[cluster]`."
    ]
