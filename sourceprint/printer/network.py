"""PSINet, and a fast way to run it."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_weights

from sourceprint.core.models import Arrays
from sourceprint.core.networks import device, flattened, loaded, quick_dtype
from sourceprint.printer.details import Architecture

_NARROW, _WIDE = 64, 256
_POOL, _POOL_STRIDE = 5, 2
_MAGNIFICATION = 12
_CACHED_BATCH = 16  # blocks whose feature maps stay in a core's cache


class _Normed(nn.Module):
    """A convolution and its batch norm."""

    def __init__(self, inputs: int, outputs: int, kernel: int, stride: int = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, maps: Tensor) -> Tensor:
        normed: Tensor = self.norm(self.conv(maps))
        return normed

    def folded(self) -> tuple[Tensor, Tensor]:
        """The weight and bias of the one convolution that does both."""
        norm = self.norm
        assert norm.running_mean is not None and norm.running_var is not None
        statistics = norm.running_mean, norm.running_var, norm.eps, norm.weight, norm.bias
        weight, bias = fuse_conv_bn_weights(self.conv.weight, None, *statistics)
        return weight.detach(), bias.detach()


class _Bottleneck(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.narrow = _Normed(inputs, _NARROW, 1)
        self.mix = _Normed(_NARROW, _NARROW, 3)
        self.widen = _Normed(_NARROW, _WIDE, 1)
        self.shortcut = nn.Identity() if inputs == _WIDE else _Normed(inputs, _WIDE, 1)

    def forward(self, maps: Tensor) -> Tensor:
        branch = self.widen(self.mix(self.narrow(maps).relu_()).relu_())
        return functional.relu(branch + self.shortcut(maps), inplace=True)


class PSINet(nn.Module):
    """From blocks, as count × 1 × rows × columns, to a logit for each printer."""

    def __init__(self, printers: int, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        planes = 3 if architecture.magnify else 1
        self.first = _Normed(planes, _NARROW, architecture.kernel, architecture.stride)
        widths = [_NARROW] + [_WIDE] * (architecture.depth - 1)
        self.bottlenecks = nn.Sequential(*map(_Bottleneck, widths))
        self.classes = nn.Linear(_WIDE, printers)

    def forward(self, blocks: Tensor) -> Tensor:
        return self.from_planes(self.planes(blocks))

    def from_planes(self, planes: Tensor) -> Tensor:
        # ReLU and max pooling commute, and this order leaves ReLU a fifth of the work.
        maps = functional.max_pool2d(self.first(planes), _POOL, _POOL_STRIDE).relu()
        logits: Tensor = self.classes(self.bottlenecks(maps).mean((2, 3)))
        return logits

    def planes(self, blocks: Tensor) -> Tensor:
        if not self.architecture.magnify:
            return blocks
        ink, paper = (torch.tanh((blocks - level) * _MAGNIFICATION) for level in (0, 1))
        return torch.stack([2 * blocks - 1, ink, paper], -1)[:, 0].permute(0, 3, 1, 2)

    def arrays(self) -> Arrays:
        return {"network": flattened(self)}

    def load(self, arrays: Arrays) -> PSINet:
        return loaded(self, arrays["network"])


class Frozen:
    """A trained PSINet, rearranged for inference. It gives the same logits, to rounding.

    Batch norms are folded into the convolutions, channels come last, batches fit the cache, pooling
    goes one axis at a time and keeps no indices, and a bottleneck's two wide convolutions are one.
    A processor with bfloat16 instructions uses them.
    """

    def __init__(self, network: PSINet) -> None:
        self._network = network.to(device()).eval()
        self._dtype = quick_dtype()
        self._first = self._laid_out(*network.first.folded())
        self._bottlenecks = []
        for each in network.bottlenecks:
            assert isinstance(each, _Bottleneck)
            weight, bias = each.widen.folded()
            if isinstance(each.shortcut, _Normed):
                other_weight, other_bias = each.shortcut.folded()
                weight, bias = torch.cat([weight, other_weight], 1), bias + other_bias
            layers = each.narrow.folded(), each.mix.folded(), (weight, bias)
            self._bottlenecks.append([self._laid_out(*layer) for layer in layers])

    @torch.inference_mode()
    def __call__(self, blocks: NDArray[np.float32]) -> NDArray[np.float32]:
        """Log probabilities, blocks × printers, of `blocks` as count × rows × columns."""
        inputs = torch.from_numpy(blocks).to(device())[:, None]
        batches = torch.split(inputs, 1024 if inputs.is_cuda else _CACHED_BATCH)
        logits = self._network.classes(torch.cat([self._features(batch) for batch in batches]))
        return np.asarray(logits.log_softmax(1).cpu())

    def _features(self, blocks: Tensor) -> Tensor:
        shape = self._network.architecture
        planes = self._network.planes(blocks).to(self._dtype, memory_format=torch.channels_last)
        maps = functional.conv2d(planes, *self._first, shape.stride, shape.kernel // 2)
        maps = _pooled(_pooled(maps, 2), 3).relu_()
        for narrow, mix, wide in self._bottlenecks:
            branch = functional.conv2d(maps, *narrow).relu_()
            branch = functional.conv2d(branch, *mix, padding=1).relu_()
            if maps.shape[1] == _WIDE:
                maps = functional.conv2d(branch, *wide).add_(maps).relu_()
            else:
                maps = functional.conv2d(torch.cat([branch, maps], 1), *wide).relu_()
        return maps.mean((2, 3), dtype=torch.float32)

    def _laid_out(self, weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        return weight.to(self._dtype, memory_format=torch.channels_last), bias.to(self._dtype)


def _pooled(maps: Tensor, axis: int) -> Tensor:
    """The maximum of five along one axis, at every second place: two pairs and one more."""
    rows = maps.movedim(axis, 0)
    count = (len(rows) - _POOL) // _POOL_STRIDE + 1
    pairs = torch.maximum(rows[0 : 2 * count + 2 : 2], rows[1 : 2 * count + 2 : 2])
    best = torch.maximum(pairs[:-1], pairs[1:]).clamp_min_(rows[4 : 2 * count + 4 : 2])
    return best.movedim(0, axis)
