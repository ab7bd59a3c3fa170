"""Training in the background. `Jobs` queues and reports; the runner in `serve` does the work."""

from sourceprint.jobs.folder import Job, Step
from sourceprint.jobs.queue import Jobs
from sourceprint.jobs.uploads import Upload

__all__ = ["Job", "Jobs", "Step", "Upload"]
