"""A camera that a network has learnt. Torch is imported when the first photo is scored."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from sourceprint.camera.fingerprint import same_scene
from sourceprint.camera.fingerprint.expected_scores import FALSE_ACCUSATION
from sourceprint.camera.fingerprint.kinship import Kin, relate
from sourceprint.camera.fingerprint.model import Camera
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.residual.denoising import Noise
from sourceprint.camera.search.state import FALSE_MATCH
from sourceprint.camera.vgg16.details import ALL_OTHERS, TWINS, Details
from sourceprint.camera.vgg16.patch_fingerprint import PatchFingerprint, stacked
from sourceprint.camera.vgg16.patches import SIDE
from sourceprint.core.calibration import Roc
from sourceprint.core.errors import DamagedArchiveError
from sourceprint.core.models import Arrays, Card, Model

if TYPE_CHECKING:
    from torch import Tensor

_LEAST_SPREAD = 0.5  # in log odds: a few held-out photos can agree more closely than new ones will


class NetworkCamera(Model):
    """Its archive holds the classifier, and the backbone only if that was fine-tuned."""

    def __init__(self, card: Card, arrays: Arrays) -> None:
        super().__init__(card, arrays)
        self.details = Details.of(card)
        self.roc = card.calibration.roc(ALL_OTHERS)
        self.twin_roc = card.calibration.roc(TWINS)

    @cached_property
    def marks(self) -> Noise:
        return self._bytes("marks", (len(self.card.sources), same_scene.MARKS))

    @cached_property
    def patch_fingerprint(self) -> PatchFingerprint:
        """In format 1, only a model that can give a match holds it."""
        sensor, pattern = self.details.sensor, self._patches("grain")
        return (
            PatchFingerprint(pattern, sensor.purity, sensor.repeats)
            if sensor
            else PatchFingerprint(pattern, 0, ())
        )

    @cached_property
    def twins(self) -> Kin | None:
        """The pattern of the other units of its model."""
        known = self.details.sensor.twins if self.details.sensor else None
        return known.with_fingerprint(Fingerprint.of(self._patches("twins"))) if known else None

    def _patches(self, key: str) -> Noise:
        return self._bytes(key, (self.details.recipe.patches * SIDE, SIDE))

    def _bytes(self, key: str, shape: tuple[int, int]) -> Noise:
        array = self.arrays.get(key)
        if array is None or array.dtype != np.int8 or array.shape != shape:
            raise self._damage()
        return array

    def _damage(self) -> DamagedArchiveError:
        return DamagedArchiveError(f"The network of “{self.card.name}” is damaged.")

    @cached_property
    def match_above(self) -> float | None:
        """A score that rules out the held-out twins, if genuine photos were seen to reach it."""
        if not (self.roc and self.twin_roc):
            return None
        _, highest = self.twin_roc.other.foreseen(FALSE_MATCH, _LEAST_SPREAD)
        threshold = max(highest, self.roc.other.scores[-1], 0)
        return round(threshold, 2) if self.roc.genuine.above(threshold).value >= 0.5 else None

    @cached_property
    def mismatch_below(self) -> float | None:
        """A score that rules out genuine photos, if other cameras' were seen to fall below it."""
        if not self.roc:
            return None
        lowest, _ = self.roc.genuine.foreseen(FALSE_ACCUSATION, _LEAST_SPREAD)
        threshold = min(lowest, self.roc.genuine.scores[0], 0)
        return round(threshold, 2) if self.roc.other.scores[0] < threshold else None

    def roc_for(self, *, same_model: bool) -> Roc | None:
        return self.twin_roc if same_model and self.twin_roc else self.roc

    def scores(self, patches: NDArray[np.uint8]) -> list[float]:
        """Each patch's log odds of coming from this camera."""
        import torch

        from sourceprint.camera.vgg16.network import log_odds

        with torch.no_grad():
            return log_odds(self._logits(torch.from_numpy(patches))).tolist()

    @cached_property
    def _logits(self) -> Callable[[Tensor], Tensor]:
        from sourceprint.camera.vgg16.network import Backbone, Frozen, Head, shared
        from sourceprint.core.networks import device, loaded

        recipe = self.details.recipe
        try:
            if recipe.fine_tune:
                backbone = Frozen(loaded(Backbone(paper=recipe.paper), self.arrays["backbone"]))
            else:
                backbone = shared(self.details.backbone, paper=recipe.paper)
            head = Head(backbone.width, self.details.outputs, logarithm=self.details.logarithm)
            loaded(head, self.arrays["head"])
        except (KeyError, RuntimeError) as error:
            raise self._damage() from error
        head.to(device())
        return lambda patches: head(backbone(patches))

    def conflict_with(self, other: Model) -> str | None:
        model, sensor, count = self.details.model, self.details.sensor, self.details.recipe.patches
        theirs = None
        if isinstance(other, Camera):
            unit = other.sensors[0].unit
            if model and unit.model and model.casefold() != unit.model.casefold():
                return (
                    "Its references come from another camera model than this name’s other method."
                )
            if sensor and sensor.size == unit.fingerprint.size:
                theirs = PatchFingerprint(stacked(unit.fingerprint.full(), count), unit.purity, ())
        elif isinstance(other, NetworkCamera) and other.details.sensor and sensor:
            theirs = other.patch_fingerprint if other.details.sensor.size == sensor.size else None
        if theirs and theirs.pattern.shape == self.patch_fingerprint.pattern.shape:
            apart = (
                relate(self.patch_fingerprint.unit(model), theirs.unit(model)).relation == "apart"
            )
            return "Its references come from a different sensor." if apart else None
        return None

    def objection_to(self, successor: Self) -> str | None:
        if successor.details.model.casefold() != self.details.model.casefold():
            return "Its references come from a different camera model."
        if conflict := self.conflict_with(successor):
            return conflict
        if self.match_above is not None and successor.match_above is None:
            return "It does not tell this camera from other units of its model."
        before, after = (each.roc.auc if each.roc else 0 for each in (self, successor))
        if after < before - 0.05:
            return f"It does worse on its test photos: an AUC of {after:.2f}, not {before:.2f}."
        return None
