"""Run as a program, this is the current job's training script.

The arguments name a camera and who supplied its photos, so they come from the job's folder and
not from the command line, which `ps` shows to every account.
"""

import runpy
import sys

from sourceprint.service.jobs.folder import JobFolder

if __name__ == "__main__":
    folder = JobFolder.current() or sys.exit("Only `sourceprint serve` runs this.")
    module, *sys.argv[1:] = folder.read().command
    runpy.run_module(module, run_name="__main__", alter_sys=True)
