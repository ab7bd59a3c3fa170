"""A real scheduler and real workers, over TLS on the loopback interface."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import pytest
from commands import sourceprint
from distributed import Security

from sourceprint.core import programs
from sourceprint.core.errors import SourceprintError
from sourceprint.screening.batch import Batch
from sourceprint.screening.question import Question

# Workers load this. The file "fatal" kills any of them, and the first to get a photo that ends in
# "hold" gives its process id and waits to be killed.
MISHAPS = """
import os, signal, time
from pathlib import Path
from sourceprint.screening.question import Question

def answer(self, data, real=Question.answer):
    if data == b"fatal":
        os.kill(os.getpid(), signal.SIGKILL)
    if data.endswith(b"hold") and not Path("holder").is_symlink():
        Path("holder").symlink_to(str(os.getpid()))
        time.sleep(120)
    return real(self, data)

Question.answer = answer
"""


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def dask(folder, *arguments):
    """A process with a working folder and an empty home of its own."""
    command = programs.command("dask", *arguments, "--host", "127.0.0.1", "--no-dashboard")
    command += ["--dashboard-address", "127.0.0.1:0", "--protocol", "tls"]
    environment = os.environ | {"SOURCEPRINT_HOME": str(folder / "home"), "TMPDIR": str(folder)}
    with (folder / "log").open("a") as log:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stderr=log, start_new_session=True
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """Its address. Every process is given the certificates through Dask's own configuration."""
    folder, security = tmp_path_factory.mktemp("scheduler"), Security.temporary()
    (folder / "cert").write_text(security.tls_ca_file)
    (folder / "key").write_text(security.tls_client_key)
    pair = {"cert": str(folder / "cert"), "key": str(folder / "key")}
    tls = {"ca-file": pair["cert"], "client": pair, "scheduler": pair, "worker": pair}
    settings = {"distributed": {"comm": {"require-encryption": True, "tls": tls}}}
    (folder / "dask.json").write_text(json.dumps(settings))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DASK_CONFIG", str(folder / "dask.json"))
        with dask(folder, "scheduler", "--port", "0", "--scheduler-file", "where"):
            until(lambda: (folder / "where").exists() and (folder / "where").stat().st_size)
            yield json.loads((folder / "where").read_text())["address"]


@pytest.fixture
def elsewhere(tmp_path):
    (folder := tmp_path / "elsewhere").mkdir()
    (folder / "mishaps.py").write_text(MISHAPS)
    return folder


@pytest.fixture
def workers(scheduler, elsewhere):
    """`workers(option)` starts two."""
    with ExitStack() as stack:

        def start(option):
            arguments = "worker", scheduler, "--nthreads", "1", "--preload", "mishaps.py", option
            started = [stack.enter_context(dask(elsewhere, *arguments)) for _ in range(2)]
            until(lambda: (elsewhere / "log").read_text().count("Registered to") == 2)
            return started

        yield start


def test_a_scheduler_with_no_workers(store, archive, scheduler, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "1s")
    done = sourceprint("camera", "identify", archive, "--cluster", scheduler, status=1)
    assert done.stderr == (
        f"The scheduler at {scheduler} has no workers: start some with `dask worker`.\n"
    )


def test_no_scheduler(store, archive):
    from dask import config

    with socket.socket() as closed, config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        closed.bind(("127.0.0.1", 0))
        place = "{}:{}".format(*closed.getsockname())
        for address in (f"tcp://{place}", f"tls://{place}", f"typo://{place}", ""):
            with (
                pytest.raises(SourceprintError, match=r"^(No Dask scheduler .*|.* is empty)\.$"),
                Batch(Question.identify(store), [archive], cluster=address),
            ):
                pass


def test_a_killed_worker_loses_nothing(store, archive, shots, scheduler, workers, elsewhere):
    (archive / "03.jpg").write_bytes(shots[3] + b"hold")
    started = workers("--no-nanny")
    arguments = "camera", "verify", "Ana", "archive", "--json", "--cluster", scheduler
    with subprocess.Popen(
        programs.command("sourceprint", *arguments),
        cwd=archive.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as run:
        until((elsewhere / "holder").is_symlink)
        (holder,) = (
            each for each in started if str(each.pid) == (elsewhere / "holder").readlink().name
        )
        holder.kill()
        printed, said = run.communicate(timeout=60)
    assert run.returncode == 0
    assert all(line.startswith(("Checked", "6 ")) for line in said.splitlines())
    with Batch(Question.verify(store, "Ana"), [archive]) as local:
        assert [json.loads(line) for line in printed.splitlines()] == [
            {"file": f"archive/0{n}.jpg", **each.answer.model_dump(mode="json")}
            for n, each in enumerate(local)
        ]
    assert local.summary == "6 files: 3 match, 3 mismatch."
    assert not (elsewhere / "home").exists()


def test_a_file_that_kills_every_worker_takes_no_other_with_it(store, archive, scheduler, workers):
    (archive / "02.jpg").write_bytes(b"fatal")
    workers("--nanny")
    done = sourceprint("camera", "identify", archive, "--json", "--cluster", scheduler, status=1)
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert [each.get("camera") for each in found] == ["Ana", "Ben", None, "Ben", "Ana", "Ben"]
    assert "Each worker that checked this file alone died" in found[2]["error"]
