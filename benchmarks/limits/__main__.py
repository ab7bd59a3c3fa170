"""Every stated limit, just inside and far past, under a cap on memory and time.

python -m benchmarks.limits [PART...] [--keep DIR]

It makes its own inputs, and needs 30 GB of disk and 10 GB of memory. The exit status is 1 if any
trial fails.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from benchmarks.limits import capped
from benchmarks.limits.capped import Run
from benchmarks.limits.trials import FILES, MODELS, PARTS, Trial
from sourceprint.core import programs
from sourceprint.service.serving.access import Access
from sourceprint.store import Store


def command_line(command: str, folder: Path) -> list[str]:
    """The command, once the files and models that it names exist."""
    words = command.split()
    for word in words:
        if word in FILES and not (folder / word).exists():
            FILES[word](folder / word)
        if word in MODELS and command != MODELS[word]:
            need(word, folder)
    words = [str(folder / word) if word in FILES else word for word in words]
    if words[0] == "visitors":
        return [sys.executable, "-m", "benchmarks.limits.visitors", *words[1:]]
    return programs.command("sourceprint", *words)


def need(model: str, folder: Path) -> None:
    if model not in [entry.name for entry in Store().entries()]:
        subprocess.run(command_line(MODELS[model], folder), check=True, capture_output=True)


@contextmanager
def served(folder: Path) -> Iterator[psutil.Process]:
    for model in ("phone", "office"):
        need(model, folder)
    command = programs.command("sourceprint", "serve", "--no-dashboard")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            if not process.stdout or "is ready" not in process.stdout.readline():
                raise SystemExit("The server did not start.")
            yield psutil.Process(process.pid)
        finally:
            process.terminate()


def fault(trial: Trial, run: Run, output: str) -> str | None:
    if run.stopped:
        return f"stopped, {run.stopped}"
    if run.status != trial.refused or "Traceback" in run.errors:
        return f"status {run.status}: {run.errors[-300:]}"
    if trial.refused:
        output = run.errors.splitlines()[-1]  # after any progress
    if (times := output.count(trial.shows)) != trial.times:
        return f"“{trial.shows}” came {times} times: {output[:300]}"
    return None


def attempt(trial: Trial, folder: Path, server: psutil.Process | None) -> bool:
    command, output = command_line(trial.command, folder), folder / "output.txt"
    server_peak = 0.0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(capped.run, command, output, trial.caps)
        while server and not running.done():
            server_peak = max(server_peak, capped.resident(capped.family(server)))
            time.sleep(0.1)
    run = running.result()
    problem = fault(trial, run, output.read_text())
    outcome = f"FAILED, {problem}" if problem else "refused" if trial.refused else "done"
    figures = f"{run.cpu:7.1f}{run.clock:8.1f}{run.mebibytes:8,.0f}"
    beside = f"; the server {server_peak:,.0f} MiB" if server else ""
    print(f"{trial.command:56}{figures}  {outcome}{beside}", flush=True)
    return not problem


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the inputs for another run")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part named {min(unknown)}")
    passed = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        # A thread that spins while it waits would count as work.
        os.environ.update(SOURCEPRINT_HOME=str(folder / "home"), OMP_WAIT_POLICY="PASSIVE")
        os.environ.update(Access().environment())
        print(f"{'':56}{'CPU s':>7}{'clock s':>8}{'MiB':>8}")
        for part in arguments.parts or PARTS:
            print(f"== {part}, at a load average of {os.getloadavg()[0]:.1f}", flush=True)
            with ExitStack() as stack:
                server = stack.enter_context(served(folder)) if part == "server" else None
                passed += [attempt(trial, folder, server) for trial in PARTS[part]]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
