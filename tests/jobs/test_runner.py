import io
import zipfile

import psutil
import pytest
from servers import eventually

from sourceprint.service.jobs import Jobs, Upload
from sourceprint.service.jobs.folder import VARIABLE
from sourceprint.service.jobs.runner import Runner
from sourceprint.store import Store
from sourceprint.terminal.progress_bars import shown


@pytest.fixture
def jobs(home):
    return Jobs(home, who="kim@ops.example")


@pytest.fixture
def runner(home):
    runner = Runner(home)
    yield runner
    runner.clear()


def photos(folder):
    return [Upload(path.name, path.read_bytes()) for path in sorted(folder.iterdir())]


def ended(runner, jobs, job):
    eventually(lambda: runner.tick() or jobs.get(job.id).ended, 240)
    assert not jobs.folder_of(job).uploads.exists()
    return jobs.get(job.id)


def process_of(job, jobs):
    folder = str(jobs.folder_of(job).path)
    children = psutil.Process().children()
    return next(each for each in children if each.environ().get(VARIABLE) == folder)


def test_jobs_run_in_turn_and_another_sensor_does_not_take_over(runner, jobs, references):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in photos(references(2)):
            archive.writestr(f"DCIM/{name}", data)
    first = jobs.enroll_camera("--desk", photos(references(1)), note="-x; $(from Kim)")
    second = jobs.enroll_camera("--desk", [Upload("card.zip", packed.getvalue())])
    runner.tick()
    assert [job.state for job in jobs.all()] == ["queued", "running"]
    shown_by_ps = " ".join(eventually(process_of(first, jobs).cmdline))
    assert "desk" not in shown_by_ps and "Kim" not in shown_by_ps

    first, second = ended(runner, jobs, first), ended(runner, jobs, second)
    assert (first.state, second.state) == ("done", "done"), jobs.log(first) + jobs.log(second)
    assert (first.outcome.version, first.outcome.objection) == (1, None)
    assert second.outcome.version == 2 and second.outcome.objection
    assert "already exists" in jobs.log(second)
    assert jobs.progress(first).done == jobs.progress(first).total
    store = Store()
    card = store.card(store.named("--desk"))
    assert (card.version, card.note) == (1, "-x; $(from Kim)")
    assert {change.who for change in store.changes()} == {"kim@ops.example"}


def test_a_job_that_refuses_dies_or_is_cancelled_publishes_nothing(runner, jobs, references):
    uploads = photos(references(1))
    refused = ended(runner, jobs, jobs.enroll_camera("junk", [Upload("1.jpg", b"junk")]))
    assert refused.state == "failed"
    assert jobs.log(refused).endswith(f"{refused.error}\n")

    killed, cancelled, waiting = (jobs.enroll_camera(name, uploads) for name in "abc")
    jobs.cancel(waiting)
    runner.tick()
    assert jobs.get(waiting.id).state == "cancelled"
    process_of(killed, jobs).kill()
    assert "killed by signal 9" in ended(runner, jobs, killed).error
    script = process_of(cancelled, jobs)
    jobs.cancel(cancelled)
    assert ended(runner, jobs, cancelled).state == "cancelled"
    assert not script.is_running()
    assert Store().entries() == []


def test_a_scripts_progress_becomes_its_jobs_curves(jobs, monkeypatch):
    job = jobs.train_printer("office", [Upload("laser/1.png", b"scan")])
    assert (jobs.progress(job), jobs.log(job)) == (None, "")
    monkeypatch.setenv(VARIABLE, str(jobs.folder_of(job).path))
    with shown() as report:
        report("Reading", 1, 1)
        for epoch, loss in enumerate((0.9, float("nan"), 0.2), 1):
            report("Training", epoch, 10, loss=loss)
    assert jobs.curves(job) == {"Training": {"loss": [(1, 0.9), (3, 0.2)]}}
    assert (jobs.progress(job).stage, jobs.progress(job).done) == ("Training", 3)
