"""Training in the background. `Jobs` queues and reports; the runner in `serve` does the work."""

from sourceprint.service.jobs.folder import Job, Step
from sourceprint.service.jobs.queue import Jobs
from sourceprint.service.jobs.uploads import Upload

__all__ = ["Job", "Jobs", "Step", "Upload"]
