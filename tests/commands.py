"""Running `sourceprint` as a user does."""

import json
import os
import subprocess

from sourceprint import programs


def sourceprint(*arguments, home=None, status=0):
    """Run the command, and check its exit status and that it shows no traceback."""
    environment = os.environ | ({"SOURCEPRINT_HOME": str(home)} if home else {})
    done = subprocess.run(
        programs.command("sourceprint", *map(str, arguments)),
        capture_output=True,
        text=True,
        env=environment,
        stdin=subprocess.DEVNULL,
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def results(*arguments, home=None, status=0):
    """The objects that the command prints with `--json`."""
    done = sourceprint(*arguments, "--json", home=home, status=status)
    return [json.loads(line) for line in done.stdout.splitlines()]
