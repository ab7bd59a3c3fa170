"""VGG16 as a describer of patches, and the classifier that follows it."""

from functools import cache
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from sourceprint.camera.vgg16 import weights
from sourceprint.core.networks import device, quick_dtype

_EARLY = 9  # layers: the first four convolutions
_HIDDEN = 64
_CACHED_BATCH = 1  # patches whose feature maps stay in a core's cache
_MEAN, _SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet's colours
_LUMA = (0.299, 0.587, 0.114)


class Backbone(nn.Module):
    """From 8-bit patches, as ... × rows × columns × 3, to ... × `width` features.

    As published, colours go in and the last layer comes out, which describes the scene. By default
    the patch's noise goes in and each early layer comes out, which describes the camera's
    demosaicing, sharpening and compression.
    """

    def __init__(self, *, paper: bool) -> None:
        super().__init__()
        self._paper = paper
        self.layers = weights.layers()[: None if paper else _EARLY].to_empty(device="cpu")
        self.width = 512 if paper else 64 + 64 + 128 + 128

    @classmethod
    def installed(cls, name: str, *, paper: bool) -> Self:
        backbone, held = cls(paper=paper), weights.load(name)
        backbone.layers.load_state_dict({key: held[key] for key in backbone.layers.state_dict()})
        return backbone

    def forward(self, patches: Tensor) -> Tensor:
        colours = patches.flatten(0, -4).permute(0, 3, 1, 2).float()
        maps = _standard(colours) if self._paper else _noise(colours)
        maps = maps.to(self.layers.get_parameter("0.weight").dtype)
        means = []
        for layer in self.layers:
            maps = layer(maps)
            if layer is self.layers[-1] or (isinstance(layer, nn.ReLU) and not self._paper):
                means.append(_mean(maps))
        return torch.cat(means, 1).view(*patches.shape[:-3], -1)


def _mean(maps: Tensor) -> Tensor:
    """Rows first, in the maps' own precision, which saves converting all of them."""
    return maps.permute(0, 2, 3, 1).mean(1).float().mean(1)


def _standard(colours: Tensor) -> Tensor:
    mean, spread = (colours.new_tensor(each)[:, None, None] for each in (_MEAN, _SPREAD))
    return (colours / 255 - mean) / spread


def _noise(colours: Tensor) -> Tensor:
    """The finest detail in brightness and in colour, each over its own local strength."""
    planes = colours.contiguous()
    detail = planes - _blurred(planes, (1, 2, 1))
    luma = (detail * detail.new_tensor(_LUMA)[:, None, None]).sum(1, keepdim=True)
    chroma = detail - luma
    energies = torch.cat([luma.square() + 0.1, chroma.square().mean(1, keepdim=True) + 0.02], 1)
    gains = _blurred(energies, (1,) * 7).rsqrt()
    noise = luma * gains[:, :1] + chroma * (0.7 * gains[:, 1:])
    return noise.contiguous(memory_format=torch.channels_last)


def _blurred(planes: Tensor, taps: tuple[int, ...]) -> Tensor:
    planes = functional.pad(planes, (len(taps) // 2,) * 4, mode="reflect")
    for axis in (2, 3):
        length = planes.shape[axis] - len(taps) + 1
        total = planes.narrow(axis, 0, length) * taps[0]
        for start, tap in enumerate(taps[1:], start=1):
            total.add_(planes.narrow(axis, start, length), alpha=tap)
        planes = total
    return planes / sum(taps) ** 2


class Frozen:
    """A backbone laid out for speed: channels last, a quick precision, and a patch at a time."""

    def __init__(self, backbone: Backbone) -> None:
        self.width = backbone.width
        layout = torch.channels_last
        self._backbone = backbone.to(device(), quick_dtype(), memory_format=layout)  # type: ignore[call-overload]

    @torch.no_grad()
    def __call__(self, patches: Tensor) -> Tensor:
        flat = patches.flatten(0, -4).to(device())
        batches = torch.split(flat, 100 if flat.is_cuda else _CACHED_BATCH)
        features = torch.cat([self._backbone(batch) for batch in batches])
        return features.view(*patches.shape[:-3], -1)


@cache
def shared(name: str, *, paper: bool) -> Frozen:
    """The one frozen backbone that a process holds for all its cameras."""
    return Frozen(Backbone.installed(name, paper=paper))


class Head(nn.Module):
    """From features, or their logarithms, to a logit for each output."""

    centre: Tensor
    scale: Tensor

    def __init__(self, width: int, outputs: int, *, logarithm: bool) -> None:
        super().__init__()
        self.logarithm = logarithm
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))
        self.layers = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(width, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, outputs)
        )

    def standardise_on(self, features: Tensor) -> None:
        seen = self._read(features)
        self.centre, self.scale = seen.mean(0), seen.std(0) + 0.02

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.layers((self._read(features) - self.centre) / self.scale)
        return logits

    def _read(self, features: Tensor) -> Tensor:
        return (features + 0.01).log() if self.logarithm else features


def log_odds(logits: Tensor, output: int = 0) -> Tensor:
    """A patch's score: for one output, against all the others together."""
    rest = torch.cat([logits[..., :output], logits[..., output + 1 :]], -1)
    return logits[..., output] - rest.logsumexp(-1)


def photo_score(logits: Tensor, output: int = 0) -> Tensor:
    """The paper's maximum rule: a photo is as suspect as its most suspect patch."""
    return log_odds(logits, output).amin(-1)
