"""What a VGG16 model's card records."""

from typing import Literal, Self

from pydantic import Field

from sourceprint.camera.fingerprint.kinship import Others
from sourceprint.core.errors import BadInputError
from sourceprint.core.models import METHODS, Card
from sourceprint.core.records import Record

FEWEST, _ = METHODS[
    "vgg16"
].fewest  # references, and others: 5 to train on, 1 to validate and 2 to test
PATCH_COUNTS = (1, 9, 25)
ALL_OTHERS = "whole test photos"  # the conditions of its trials
TWINS = "whole test photos, against other units of the model"


class Recipe(Record):
    """How to train.

    Attributes:
        paper: as published: the patch's colours go through every layer, and each patch is a sample
            of its own. Otherwise its noise goes through four, and the maximum rule is trained too.
        open_set: an output for each camera, in place of "this one" and "another".
    """

    patches: Literal[1, 9, 25] = 9
    paper: bool = False
    fine_tune: bool = False
    open_set: bool = False
    epochs: int = 50
    seed: int = 0

    @classmethod
    def of(
        cls, patches: int | None, epochs: int | None, *, open_set: bool = False, **more: int
    ) -> Self:
        """From a user's options, of which None stands for the default."""
        if open_set and patches not in (None, 1):
            raise BadInputError("The open-set variant reads the central patch alone.")
        if patches not in (None, *PATCH_COUNTS):
            raise BadInputError("The number of patches must be 1, 9 or 25.")
        count = patches or (1 if open_set else 9)
        fields = {"patches": count, "open_set": open_set, **more}
        return cls.model_validate(fields | ({"epochs": epochs} if epochs else {}))


class SensorDetails(Record):
    """Of the patches' pattern: its photos' size, and how other units' stands to it."""

    size: tuple[int, int]
    purity: float
    repeats: tuple[tuple[float, float], ...]
    twins: Others | None


class Details(Record):
    """One trained network.

    Attributes:
        backbone: names the weights that training started from.
        outputs: of the classifier. The first is this camera's.
        logarithm: whether the classifier reads its features' logarithms, as all of format 1 do.
        model: of the camera, as its references state it.
        layouts: of the references, which a probe of the same model must share to fit the trials.
        originals: whether the references were camera originals, as such a probe must then be.
        sensor: what is known of the sensor's pattern. Archives of format 1 lack it.
    """

    recipe: Recipe
    backbone: str
    outputs: int = Field(ge=2, le=10_000)
    logarithm: bool = True
    model: str
    layouts: tuple[str, ...]
    originals: bool
    sensor: SensorDetails | None = None

    @classmethod
    def of(cls, card: Card) -> Self:
        return cls.model_validate(card.details)
