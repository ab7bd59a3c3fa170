"""Every reader gives a result or a `SourceprintError`, whatever it is fed.

For a longer run, which also fails a slow answer: `pytest tests/fuzz --hypothesis-profile long`.
"""

import pytest
from hypothesis import HealthCheck, settings

from sourceprint.media import pictures

settings.register_profile(
    "long",
    max_examples=2000,
    deadline=5000,
    derandomize=False,
    database=None,
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture(scope="module", autouse=True)
def few_pixels():
    """A changed header often claims a picture that is legal, and slow to fill."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pictures, "MAX_PIXELS", 4_000_000)
        yield
