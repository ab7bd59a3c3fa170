"""Training the classifier on cached features, and fine-tuning the backbone after it."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from sourceprint.camera.vgg16 import network, patches, weights
from sourceprint.camera.vgg16.details import Recipe
from sourceprint.camera.vgg16.network import Backbone, Frozen, Head
from sourceprint.camera.vgg16.photos import Photo
from sourceprint.core.networks import device
from sourceprint.core.progress import Progress, silent

_TURNS = 4
_BATCH = 12  # photos
_TUNED_PATCHES = 18  # in a batch, where gradients go through the backbone
_MOST_STEPS = 200  # in an epoch of the default recipe
_SMOOTHING = 0.05  # of its labels
_RULE = 0.7  # of the loss is the photo's, under the maximum rule, and the rest its patches'

Views = Callable[[Photo, int], Tensor]  # a photo's patches, or their features, at a quarter turn


class Features:
    """What the frozen backbone makes of each photo, worked out once for any number of models.

    Args:
        weights_in: the backbone's weights, in place of a download.
        count: the most patches that a model will ask for.
    """

    def __init__(self, weights_in: Path | None, *, paper: bool, count: int) -> None:
        self._weights_in = weights_in
        self._paper = paper
        self._count = count
        self._kept: dict[str, Tensor] = {}

    @cached_property
    def weights(self) -> str:
        """Their name. They are installed on first use."""
        return weights.install(self._weights_in)

    def prepare(self, photos: Sequence[Photo], progress: Progress) -> None:
        progress("Getting the VGG16 weights", 0, 1)
        network.shared(self.weights, paper=self._paper)
        progress("Getting the VGG16 weights", 1, 1)
        for done, photo in enumerate(photos, start=1):
            self.of(photo)
            progress("Describing patches", done, len(photos))

    def of(self, photo: Photo) -> Tensor:
        """Turns × patches × features. Only a training photo is turned."""
        turns = _TURNS if photo.part == "training" else 1
        if len(self._kept.get(photo.file.sha256, ())) < turns:
            pixels = torch.from_numpy(patches.cut(photo.pixels(), self._count))
            views = torch.stack([pixels.rot90(turn, (1, 2)) for turn in range(turns)])
            self._kept[photo.file.sha256] = network.shared(self.weights, paper=self._paper)(views)
        return self._kept[photo.file.sha256]


@dataclass(frozen=True)
class Fitted:
    """A trained classifier, and the way to run it on a photo.

    Attributes:
        tuned: the backbone, if it was fine-tuned.
        epoch: the one that was kept, counted from 1.
    """

    head: Head
    tuned: Backbone | None
    epoch: int
    logits: Callable[[Photo], Tensor]


def fit(
    photos: Sequence[Photo],
    outputs: Mapping[str, int],
    features: Features,
    recipe: Recipe,
    progress: Progress = silent,
) -> Fitted:
    """Learn from the training part, and choose an epoch on the validation part.

    `outputs` numbers cameras from 0. One further output stands for all that it leaves out.
    """
    torch.manual_seed(recipe.seed)

    def label(photo: Photo) -> int:
        return outputs.get(photo.camera, len(outputs))

    def cached(photo: Photo, turn: int) -> Tensor:
        return features.of(photo)[turn, : recipe.patches]

    seen = torch.cat([cached(each, 0) for each in photos if each.part == "training"])
    head = Head(seen.shape[1], max(map(label, photos)) + 1, logarithm=not recipe.paper)
    head.to(device()).standardise_on(seen)
    optimizer = torch.optim.AdamW(head.parameters(), 2e-3, weight_decay=0.1, fused=True)
    lessons = _Lessons(photos, label, recipe, progress)
    epoch = lessons.teach("Training", head, optimizer, cached, _BATCH)
    if not recipe.fine_tune:
        return Fitted(head, None, epoch, torch.no_grad()(lambda photo: head(cached(photo, 0))))

    def pixels_of(photo: Photo) -> Tensor:
        return torch.from_numpy(patches.cut(photo.pixels(), recipe.patches))

    pixels = {each: pixels_of(each) for each in photos if each.part != "test"}
    backbone = Backbone.installed(features.weights, paper=recipe.paper)
    whole = nn.Sequential(backbone, head).to(device())
    epoch = lessons.teach(
        "Fine-tuning",
        whole,
        torch.optim.AdamW(whole.parameters(), 1e-5, fused=True),
        lambda photo, turn: pixels[photo].rot90(turn, (1, 2)).to(device()),
        max(_TUNED_PATCHES // recipe.patches, 1),
    )
    frozen = Frozen(copy.deepcopy(backbone))
    return Fitted(head, backbone, epoch, torch.no_grad()(lambda p: head(frozen(pixels_of(p)))))


class _Lessons:
    def __init__(
        self,
        photos: Sequence[Photo],
        label: Callable[[Photo], int],
        recipe: Recipe,
        progress: Progress,
    ) -> None:
        self._training = [each for each in photos if each.part == "training"]
        self._validation = [each for each in photos if each.part == "validation"]
        self._label = label
        self._recipe = recipe
        self._progress = progress

    def teach(
        self,
        stage: str,
        model: nn.Module,
        optimizer: torch.optim.Optimizer,
        views: Views,
        size: int,
    ) -> int:
        """Leave `model` as it was after its best epoch, and return that epoch's number."""
        every = -(-len(self._training) * _TURNS // size)
        steps = every if self._recipe.paper else min(every, _MOST_STEPS)
        chances = self._weights(self._training).repeat_interleave(_TURNS)
        best, kept = (-1.0, 0.0, 0), model.state_dict()
        for epoch in range(1, self._recipe.epochs + 1):
            model.train()
            losses = []
            for batch in chances.multinomial(steps * size, True).view(steps, size).tolist():
                chosen = [(self._training[at // _TURNS], at % _TURNS) for at in batch]
                logits = model(torch.stack([views(*each) for each in chosen]))
                loss = self._losses(logits, [photo for photo, _ in chosen]).mean()
                optimizer.zero_grad()
                torch.autograd.backward(loss)
                optimizer.step()
                losses.append(loss.detach())
            right, misfit = self._validate(model.eval(), views, size)
            if (right, -misfit) > best[:2]:
                best, kept = (right, -misfit, epoch), copy.deepcopy(model.state_dict())
            figures = {"loss": float(torch.stack(losses).mean()), "validation_accuracy": right}
            self._progress(stage, epoch, self._recipe.epochs, **figures)
        model.load_state_dict(kept)
        return best[2]

    @torch.no_grad()
    def _validate(self, model: nn.Module, views: Views, size: int) -> tuple[float, float]:
        """Accuracy with every label counting alike, and the loss, which settles ties."""
        photos = self._validation
        inputs = torch.stack([views(each, 0) for each in photos])
        logits = torch.cat([model(batch) for batch in torch.split(inputs, size)])
        labels = self._labels(photos)
        if self._trains_rule:
            right = ((network.photo_score(logits) > 0) == (labels == 0)).float()
        else:
            right = (logits.argmax(-1) == labels[:, None]).float().mean(1)
        weights = self._weights(photos).to(device())
        return round(float(weights @ right), 4), float(weights @ self._losses(logits, photos))

    @property
    def _trains_rule(self) -> bool:
        return not (self._recipe.paper or self._recipe.open_set)

    def _losses(self, logits: Tensor, photos: Sequence[Photo]) -> Tensor:
        """One for each photo."""
        labels = self._labels(photos)
        of_patches = functional.cross_entropy(
            logits.mT,
            labels[:, None].expand(logits.shape[:2]),
            reduction="none",
            label_smoothing=0 if self._recipe.paper else 2 * _SMOOTHING,
        ).mean(1)
        if not self._trains_rule:
            return of_patches
        targets = torch.where(labels == 0, 1 - _SMOOTHING, _SMOOTHING)
        of_photos = functional.binary_cross_entropy_with_logits(
            network.photo_score(logits), targets, reduction="none"
        )
        return torch.lerp(of_patches, of_photos, _RULE)

    def _labels(self, photos: Sequence[Photo]) -> Tensor:
        return torch.tensor([self._label(each) for each in photos], device=device())

    def _weights(self, photos: Sequence[Photo]) -> Tensor:
        labels = self._labels(photos).cpu()
        weights = 1 / labels.bincount()[labels]
        return weights / weights.sum()
