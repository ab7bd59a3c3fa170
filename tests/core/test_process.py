import subprocess
import sys

import pytest
from commands import in_shell, sourceprint
from servers import publish

# Runs a program, and presses Ctrl-C as it imports a module. That import then fails as NumPy's does.
INTERRUPTED = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell ignores it
_, program, module, *sys.argv[1:] = sys.argv
class Finder:
    def find_spec(name, *_):
        if name == module:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt as error:
                raise ImportError("The extension failed to load") from error
sys.meta_path.insert(0, Finder)
runpy.run_module(program, run_name="__main__")
"""


@pytest.mark.parametrize(
    "arguments",
    [
        ("sourceprint", "typer"),
        ("sourceprint", "numpy", "models", "list"),
        ("sourceprint.training.enroll_camera", "typer"),
    ],
)
def test_ctrl_c_during_start_up_ends_it_quietly(arguments):
    done = subprocess.run([sys.executable, "-Pc", INTERRUPTED, *arguments], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_a_latin_1_terminal_is_shown_what_it_can_show(home, references):
    publish(home, "Renée 山", references(1))
    under = in_shell('set -o pipefail; PYTHONIOENCODING=latin-1 "$@" | iconv -f latin1 -t utf-8')
    done = sourceprint("models", "share", "Renée 山", under=under)
    assert done.stdout == '"Renée \\u5c71" is now shared.\n'


def test_closed_streams_are_no_obstacle(home, references, tmp_path):
    publish(home, "desk", references(1))
    done = sourceprint("models", "remove", "desk", under=in_shell('"$@" <&- >&-'), status=1)
    assert "confirm it with --yes" in done.stderr
    arguments = ("desk", references(1) / "0.jpg", "--json", "--resume", tmp_path / "kept")
    done = sourceprint("camera", "verify", *arguments, under=in_shell('"$@" 2>&-'))
    (line,) = done.stdout.splitlines()
    assert '"basis": "is_reference"' in line
    assert len((tmp_path / "kept").read_text().splitlines()) == 2
