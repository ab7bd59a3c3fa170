"""Starting the demo, and making whatever it lacks."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from sourceprint.core import programs
from sourceprint.demo import guard, tour
from sourceprint.service.serving import supervisor
from sourceprint.service.serving.settings import Settings
from sourceprint.store import Store

Tell = Callable[[str], None]


def run(
    address: str, port: int | None, *, read_only: bool, browser: bool, say: Tell, warn: Tell
) -> None:
    """Serve the demo until it is stopped. Beyond loopback it is always read-only."""
    home = tour.demo_home()
    settings = Settings(home=home, address=address, port=port, read_only=True, browser=browser)
    settings = replace(settings, read_only=read_only or not settings.on_loopback)
    settings.dashboard_port()  # a busy port is refused before the long first start
    store = Store(home, who=tour.AUTHOR)
    for sentence in guard.move_strangers(store):
        say(sentence)
    missing = guard.missing(store)
    if missing - {tour.PRINTERS} or not (home / tour.EVIDENCE).is_dir():
        from sourceprint.demo import cameras  # slow to import, and wanted on the first start only

        say("Making the demo’s simulated cameras and evidence. Later starts skip this.")
        cameras.prepare(home, store, missing)
    guard.share_only_its_own(store)
    if settings.read_only:
        say("The demo is read-only: visitors can check files against its simulated models alone.")
    with _training_printers(home, needed=tour.PRINTERS in missing):
        supervisor.serve(settings, say=say, warn=warn)


@contextmanager
def _training_printers(home: Path, *, needed: bool) -> Iterator[None]:
    """Train beside the server, so that the camera examples need not wait for the network."""
    if not needed:
        yield
        return
    trainer = subprocess.Popen(
        programs.command("sourceprint.demo.printers"),
        env=os.environ | {"SOURCEPRINT_HOME": str(home)},
        stdin=subprocess.DEVNULL,
        process_group=0,  # Ctrl-C is for this process, which then ends the trainer
    )
    try:
        yield
    finally:
        trainer.kill()
        trainer.wait()
