"""Running `sourceprint` as a user does."""

import json
import os
import subprocess

from sourceprint.core import programs

# Put before a command, this makes permissions bind it even when the tests run as root.
ORDINARY_USER = (
    ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
)


def in_shell(line):
    """Put before a command, this runs it as the "$@" of a shell's line."""
    return ["bash", "-c", line, "bash"]


def disk_full_at(kibibytes):
    """Put before a command, this lets no file of its grow past that size."""
    return in_shell(f'ulimit -f {kibibytes}; PYTHONDONTWRITEBYTECODE=1 exec "$@"')


def sourceprint(*arguments, home=None, status=0, under=()):
    """Run the command, and check its exit status and that it shows no traceback."""
    environment = os.environ | ({"SOURCEPRINT_HOME": str(home)} if home else {})
    done = subprocess.run(
        [*under, *programs.command("sourceprint", *map(str, arguments))],
        capture_output=True,
        text=True,
        env=environment,
        stdin=subprocess.DEVNULL,
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def results(*arguments, **options):
    """The objects that the command prints with `--json`."""
    done = sourceprint(*arguments, "--json", **options)
    return [json.loads(line) for line in done.stdout.splitlines()]
