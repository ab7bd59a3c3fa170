"""Training the demo's printer set. The demo runs this as a program, beside the server."""

import os
import shutil

from sourceprint.core.home import home
from sourceprint.demo import guard, tour
from sourceprint.store import Store
from sourceprint.terminal.console import new_app, run

app = new_app()


@app.command()
def main() -> None:
    """Train on simulated scans, publish the set and share it."""
    os.nice(15)  # checks go first
    os.environ["OMP_NUM_THREADS"] = "1"
    with tour.training_lock():
        from sourceprint.printer import simulation, training

        # One fixed folder, so that a start which was cut short leaves nothing to pile up.
        scans = simulation.write_training_set(home() / "scans")
        note = "The demo, from simulated printers."
        model = training.train(
            tour.PRINTERS, scans, note=note, simulated=True, steps=simulation.QUICK_STEPS
        )
        shutil.rmtree(scans)
        store = Store(who=tour.AUTHOR)
        store.publish(model.card, model.arrays)
        guard.share_only_its_own(store)


if __name__ == "__main__":
    run(app, "sourceprint demo")
