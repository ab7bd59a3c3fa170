import pytest
from commands import sourceprint

from sourceprint.printer import simulation
from sourceprint.store import Store


@pytest.fixture(scope="session")
def printer_folder(tmp_path_factory):
    """The small simulated set, with the clutter of a real folder."""
    folder = simulation.write_training_set(tmp_path_factory.mktemp("printers"))
    (folder / "notes.txt").write_text("scanned on Monday")
    (folder / "press-a" / "torn.png").write_bytes(b"\x89PNG\r\n")
    return folder


@pytest.fixture(scope="session")
def printer_training(printer_folder, tmp_path_factory):
    """A home in which the command has trained “office”, and what the command printed."""
    home = tmp_path_factory.mktemp("printer-home")
    options = "--simulated", "--steps", simulation.QUICK_STEPS, "--twins", "press-a/Office-Laser-A"
    return home, sourceprint("printer", "train", "office", printer_folder, *options, home=home)


@pytest.fixture(scope="session")
def printer_set(printer_training):
    store = Store(printer_training[0])
    return store.load(store.find("printer", "office"))
