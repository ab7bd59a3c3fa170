"""A real server with 200 cameras, then swaps under load and a crowd of uploads.

python -m benchmarks.serving DATA

The cameras are copies of one real 12 MP fingerprint, since only their size matters here.
"""

import argparse
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.core.errors import SourceprintError
from sourceprint.core.findings import Finding
from sourceprint.screening.tasks import IDENTIFY, VERIFY
from sourceprint.service.jobs import Jobs, Upload
from sourceprint.service.serving.client import Client, ServerBusyError
from sourceprint.service.serving.management import Management
from sourceprint.service.serving.runtime import Runtime
from sourceprint.store import Store
from tests.servers import eventually, serving

SWAPS, CLIENTS, CROWD = 20, 4, 20


def enrolled(device: Path) -> tuple[Camera, bytes]:
    """A camera from the device's references, and another photo of it."""
    return enroll(device.name, [device / "enroll"]), min(device.glob("probe/*")).read_bytes()


def publish(store: Store, name: str, camera: Camera) -> None:
    store.publish(camera.card.model_copy(update={"name": name}), camera.arrays)


class Memory(threading.Thread):
    """The peak memory of a process and its descendants.

    PSS counts a page that they share once, and RSS once for each of them.
    """

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.root = psutil.Process(pid)
        self.pss = self.rss = 0

    def run(self) -> None:
        while self.root.is_running():
            with suppress(psutil.Error):
                family = [self.root, *self.root.children(recursive=True)]
                uses = [each.memory_full_info() for each in family]
                self.pss = max(self.pss, sum(use.pss for use in uses))
                self.rss = max(self.rss, sum(use.rss for use in uses))
            time.sleep(0.25)

    def __str__(self) -> str:
        return f"peak so far {self.pss / 1e9:.2f} GB PSS, {self.rss / 1e9:.2f} GB RSS"


def wait(check: Callable[[], bool]) -> float:
    """The seconds until `check` holds."""
    start = time.monotonic()
    eventually(check, 120)
    return time.monotonic() - start


def seconds(client: Client, name: str, photo: bytes) -> float:
    start = time.monotonic()
    client.ask(VERIFY, photo, model=name)
    return time.monotonic() - start


def check_each(client: Client, names: list[str], photo: bytes) -> str:
    with ThreadPoolExecutor(2) as pool:
        times = pool.map(lambda name: seconds(client, name, photo), names)
        return f"median {statistics.median(times):.2f} s, two at a time"


def swap_under_load(home: Path, api: Management, photo: bytes) -> str:
    """Set the default through the management API, and roll back through the store, in turn."""
    store, client = Store(home), Client(home)
    entry = store.named("swap")
    whole = {}
    for version in (2, 1):
        store.activate(entry, version)
        whole[version] = client.ask(VERIFY, photo, model="swap")
    answers: list[Finding | None] = []
    stop = threading.Event()

    def keep_asking() -> None:
        while not stop.is_set():
            try:
                answers.append(client.ask(VERIFY, photo, model="swap"))
            except SourceprintError:
                answers.append(None)

    def swap(before: int, after: int) -> float:
        wait(lambda: api.defaults()["swap"] == entry.file_name(before))
        if after > before:
            api.set_default("swap", after)
        else:
            store.roll_back(entry)
        delay = wait(lambda: store.named("swap").active == after)
        seen = len(answers)
        wait(lambda: after in [each.version for each in answers[seen:] if each])
        return delay

    with ThreadPoolExecutor(CLIENTS) as pool:
        for _ in range(CLIENTS):
            pool.submit(keep_asking)
        try:
            delays = [swap(*versions) for versions in [(1, 2), (2, 1)] * (SWAPS // 2)]
        finally:
            stop.set()
    mixed = sum(each != whole[each.version] for each in answers if each)
    return (
        f"{len(answers)} requests, {answers.count(None)} lost, {mixed} not wholly one version's; "
        f"the slowest swap took effect in {max(delays):.1f} s"
    )


def crowd(client: Client, name: str, photo: bytes) -> str:
    def answered(_: int) -> bool:
        with suppress(ServerBusyError):
            return bool(client.ask(VERIFY, photo, model=name))
        return False

    start = time.monotonic()
    with ThreadPoolExecutor(CROWD) as pool:
        count = sum(pool.map(answered, range(CROWD)))
    return f"{count} answered, {CROWD - count} told to wait, in {time.monotonic() - start:.1f} s"


def beside_a_job(home: Path, device: Path, name: str, photo: bytes) -> str:
    jobs, client = Jobs(home), Client(home)
    alone = [seconds(client, name, photo) for _ in range(7)]
    beside: list[float] = []
    uploads = [Upload(path.name, path.read_bytes()) for path in device.glob("enroll/*")]
    job = jobs.enroll_camera("job", uploads)
    while not (job := jobs.get(job.id)).ended and len(beside) < 15:
        beside.append(seconds(client, name, photo))
    jobs.cancel(job)
    return f"{statistics.median(alone):.2f} s alone, {statistics.median(beside):.2f} s beside a job"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cameras", type=int, default=200)
    arguments = parser.parse_args()
    device = arguments.data / "cameras" / "Apple_iPhone12_0"
    phone, photo = enrolled(device)
    nikon, nikon_photo = enrolled(arguments.data / "cameras" / "Nikon_D70_0")
    twin, _ = enrolled(arguments.data / "cameras" / "Nikon_D70_1")
    names = [f"camera-{number}" for number in range(arguments.cameras)]
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        store, client = Store(home), Client(home)
        for name, camera in [*((name, phone) for name in names), ("swap", nikon), ("swap", twin)]:
            publish(store, name, camera)
        size = sum(path.stat().st_size for path in store.folder.glob("*.mar"))
        print(f"{len(names)} cameras, {size / 1e9:.1f} GB of archives", flush=True)
        start = time.monotonic()
        with serving(home, workers=2) as server:
            memory = Memory(server.process.pid)
            memory.start()
            print(f"ready in {time.monotonic() - start:.1f} s", flush=True)
            api = Management(Runtime(home).server().management, Runtime(home))
            wait(lambda: "swap" in api.defaults())  # the last in name order
            print(f"all registered in {time.monotonic() - start:.1f} s", flush=True)
            print(f"a check against each: {check_each(client, names, photo)}, {memory}", flush=True)
            start = time.monotonic()
            searched = len(client.ask(IDENTIFY, photo).candidates)
            print(f"identify among {searched}: {time.monotonic() - start:.1f} s, {memory}")
            print(f"{CROWD} uploads at once: {crowd(client, names[0], photo)}, {memory}")
            print(f"{SWAPS} swaps, {CLIENTS} clients: {swap_under_load(home, api, nikon_photo)}")
            print(f"one check: {beside_a_job(home, device, names[0], photo)}")


if __name__ == "__main__":
    main()
