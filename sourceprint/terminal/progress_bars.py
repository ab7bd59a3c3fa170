"""Showing a long job's progress."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress as Bars
from rich.progress import TaskID

from sourceprint.core.progress import Progress
from sourceprint.service.jobs.folder import JobFolder


@contextmanager
def shown() -> Iterator[Progress]:
    """Progress on standard error: bars in a terminal, and a line a step elsewhere.

    In a background job, each step also goes to the job's folder for the dashboard to draw.
    """
    job = JobFolder.current()
    console = Console(stderr=True, markup=False, highlight=False)
    tasks: dict[str, TaskID] = {}
    with Bars(console=console, transient=True, disable=not console.is_terminal) as bars:

        def report(stage: str, done: int, total: int, **metrics: float) -> None:
            if job:
                job.add_step(stage, done, total, metrics)
            figures = "".join(f", {name} {value:.3g}" for name, value in metrics.items())
            if not console.is_terminal:
                console.print(f"{stage}: {done} of {total}{figures}", soft_wrap=True)
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total, description=stage + figures)

        yield report
