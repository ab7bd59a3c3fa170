import numpy as np
import pytest

from sourceprint.core import models
from sourceprint.core.calibration import Calibration
from sourceprint.store import Store


class Toy(models.Model):
    """A method whose whole model is one number, and that objects to a lower one."""

    @property
    def strength(self):
        return float(self.arrays["strength"][0])

    def objection_to(self, successor):
        return "It is weaker." if successor.strength < self.strength else None


@pytest.fixture
def toy(monkeypatch):
    """`toy(strength, name)` makes a model, of a method that exists during the test."""
    monkeypatch.setattr(models, "Toy", Toy, raising=False)
    monkeypatch.setitem(
        models.METHODS, "toy", models.Method("camera", "sourceprint.core.models:Toy")
    )

    def make(strength=1, name="desk"):
        card = models.Card(
            name=name, method="toy", sources=(), calibration=Calibration(), details={}
        )
        return Toy(card, {"strength": np.array([strength], np.float32)})

    return make


@pytest.fixture
def store(home):
    return Store(home, who="editor@example.org")
