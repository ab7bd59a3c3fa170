"""What the dashboard's pages do with uploads, as a program that can be capped and measured."""

import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from sourceprint.service.jobs import Jobs, Upload
from sourceprint.service.serving.client import direct_session
from sourceprint.service.serving.protocol import ENGINE
from sourceprint.service.serving.runtime import Runtime
from sourceprint.store import Store
from sourceprint.terminal.console import new_app, run

app = new_app()


@app.command()
def train(path: Path) -> None:
    """Queue a job on the upload, count its files, and delete them."""
    jobs = Jobs()
    job = jobs.enroll_camera("queued", [Upload(path.name, path.read_bytes())])
    unpacked = list(jobs.folder_of(job).uploads.rglob("*.jpg"))
    jobs.cancel(job)
    for each in unpacked:
        each.unlink()
    print(f"{len(unpacked)} files")


@app.command()
def together(page: str, path: Path, visitors: int) -> None:
    """Each visitor uploads the file at the same moment, on a thread as in Streamlit."""
    checks = import_module("sourceprint.dashboard.checks")

    def visit(_: int) -> object:
        data = path.read_bytes()
        if page == "verify":
            return checks.photo(Store().find("camera", "phone"), path.name, data)
        if page == "printer":
            return checks.scan(Store().find("printer", "office"), None, path.name, data)
        return checks.preview(data)  # the first step of comparing, before TorchServe is asked

    with ThreadPoolExecutor(visitors) as pool:
        print(f"{len(list(pool.map(visit, range(visitors))))} answered")


@app.command()
def post(path: Path) -> None:
    """Send the file to TorchServe as a request's body."""
    runtime = Runtime()
    with direct_session() as session:
        reply = session.post(
            f"{runtime.server().inference}/predictions/{ENGINE}",
            data={"task": "extract"},
            files={"file": path.read_bytes()},
            headers={"Authorization": f"Bearer {runtime.key('inference')}"},
        )
    if not reply.ok:
        sys.exit(f"The status is {reply.status_code}.")
    print(reply.text)


if __name__ == "__main__":
    run(app, "visitors")
