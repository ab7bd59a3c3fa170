"""Training scripts. Each ends by publishing an archive."""

from sourceprint.terminal import process

process.end_quietly_on_interrupt()  # before a script's imports, which take seconds
