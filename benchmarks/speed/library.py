"""Jobs as calls to the library, and their floor. Each runs in a process of its own."""

import os
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from sourceprint.camera.comparison import compare
from sourceprint.camera.enroll.enrollment import enroll
from sourceprint.core import models
from sourceprint.core.parallel import in_order
from sourceprint.core.records import Record
from sourceprint.media.pages import pages
from sourceprint.media.pictures import Picture
from sourceprint.screening.question import Question
from sourceprint.store import Store

from .jobs import STEPS, Job, answer
from .measuring import CORES, Measure, Runs, timed_on

Call = Callable[[list[Path]], list[Record]]


def measure(job: Job, runs: Runs, home: Path) -> Measure:
    call = _call(job, Store(home))

    def work(files: list[Path]) -> str:
        results = call(files)
        return answer(job, [each.model_dump() for each in results]) if job.expects else ""

    return timed_on(os.getpid(), lambda files: partial(work, files), runs)


def floor(runs: Runs) -> Measure:
    """Read each file and decode its brightness, on one core."""

    def decode(files: list[Path]) -> str:
        for path in files:
            if path.suffix == ".pdf":
                deque(pages(path.read_bytes()), 0)
            else:
                Picture.read(path).stored_luma()
        return ""

    return timed_on(os.getpid(), lambda files: partial(decode, files), runs)


def _call(job: Job, store: Store) -> Call:
    """Imports and the model's card come before the clock starts."""

    def publish(model: models.Model) -> list[Record]:
        return [store.publish(model.card, model.arrays)]

    match job.feature:
        case "enroll":
            return lambda files: publish(enroll(job.model, files))
        case "train":
            train = resolve_name("sourceprint.printer.training:train")
            return lambda files: publish(train(job.model, files[0].parents[1], steps=STEPS))
        case "identify":
            question = Question.identify(store)
            return lambda files: [question.ask(files[0].read_bytes())]
        case "compare":
            return lambda files: [compare(*map(Picture.read, files))]
        case "extract":
            extract = resolve_name("sourceprint.qr.extraction:extract")
            return lambda files: [extract(files[0].read_bytes())]
    model = store.load(store.named(job.model))
    if job.feature == "printer":
        resolve_name("sourceprint.printer.network")  # torch, which the first code would import
        identify = resolve_name("sourceprint.printer.identification:identify")
        return lambda files: [identify(model, files[0].read_bytes())]
    if job.feature == "report":
        return _report(model)
    verify = resolve_name(models.METHODS[model.card.method].verifier)
    return lambda files: list(
        in_order(lambda path: verify(model, Picture.read(path)), files, min(CORES, len(files)))
    )


def _report(camera: models.Model) -> Call:
    from sourceprint.media.inspection import inspect
    from sourceprint.report import cases, document

    def case(path: Path) -> cases.Case:
        picture = Picture.read(path)
        return cases.of_photo(path.name, picture, models.verify(camera, picture), inspect(picture))

    def write(files: list[Path]) -> list[Record]:
        document.render(list(map(case, files)), [camera.card])
        return []

    return write
