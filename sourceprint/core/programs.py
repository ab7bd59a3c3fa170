"""Starting the dashboard and the training scripts, which the library never imports."""

import sys


def command(module: str, *arguments: str) -> list[str]:
    """The command line that runs `module`. `-P` keeps the working directory off its path."""
    return [sys.executable, "-P", "-m", module, *arguments]
