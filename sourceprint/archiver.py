"""Run as a program, this is torch-model-archiver, with its arguments as JSON on standard input.

They name a camera, and `ps` shows a command line to every account.
"""

import json
import sys

from model_archiver.model_packaging import generate_model_archive

if __name__ == "__main__":
    sys.argv[1:] = json.load(sys.stdin)
    generate_model_archive()
