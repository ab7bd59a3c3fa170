"""Gradient descent: the paper's recipe, and a steadier one that needs less time."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sourceprint.core.networks import device
from sourceprint.core.progress import Progress, silent
from sourceprint.printer.details import Epoch
from sourceprint.printer.preparation import PreparedCode

PAPER_EPOCHS = 30
_BATCH = 32
_STAGE = "Training"
_ROUNDS = 10  # how often the default recipe stops to validate
_CROP = 40
_PEAK_RATE = 0.006
_WATCHED_BLOCKS = 1024


@dataclass(frozen=True)
class Blocks:
    """Labelled blocks, as count × 1 × rows × columns, where the network will run."""

    inputs: Tensor
    labels: Tensor

    @classmethod
    def of(cls, cuts: Sequence[PreparedCode], labels: Sequence[int]) -> Blocks:
        inputs = np.concatenate([each.inputs().astype(np.float16) for each in cuts])
        repeated = np.repeat(labels, [len(each.blocks) for each in cuts])
        return cls(
            torch.from_numpy(inputs[:, None]).to(device()), torch.tensor(repeated).to(device())
        )

    def some(self, count: int) -> Blocks:
        chosen = torch.randperm(len(self.labels))[:count]
        return Blocks(self.inputs[chosen], self.labels[chosen])


@torch.no_grad()
def accuracy(network: nn.Module, blocks: Blocks) -> float:
    network.eval()
    batches = torch.split(blocks.inputs, 512 if blocks.inputs.is_cuda else _BATCH // 2)
    votes = torch.cat([network(batch.float()).argmax(1) for batch in batches])
    return float((votes == blocks.labels).float().mean())


def fit_as_published(
    network: nn.Module,
    training: Blocks,
    validation: Blocks,
    *,
    epochs: int = PAPER_EPOCHS,
    progress: Progress = silent,
) -> list[Epoch]:
    """Momentum SGD from 0.01, times 0.99 an epoch. The epoch that validates best is kept.

    If the loss overflows, training ends there and the history is shorter than `epochs`.
    """
    _place(network)
    best = copy.deepcopy(network.state_dict())
    optimizer = torch.optim.SGD(network.parameters(), 0.01, 0.9, weight_decay=1e-4, fused=True)
    schedule = torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.99)
    history: list[Epoch] = []
    for _ in range(epochs):
        order = torch.randperm(len(training.labels), device=device())
        network.train()
        losses = [
            _step(network, optimizer, training.inputs[batch].float(), training.labels[batch])
            for batch in order[: len(order) // _BATCH * _BATCH].view(-1, _BATCH)
        ]
        if not torch.stack(losses).mean().isfinite():
            break
        schedule.step()
        _record(history, losses, accuracy(network, validation), epochs, progress)
        if history[-1].validation_accuracy == max(each.validation_accuracy for each in history):
            best = copy.deepcopy(network.state_dict())
    network.load_state_dict(best)
    return history


def fit(
    network: nn.Module, training: Blocks, validation: Blocks, *, steps: int, progress: Progress
) -> list[Epoch]:
    """AdamW with a rate that rises and then anneals to nothing, so the last weights are the best.

    All but the last round learn from small crops of the blocks, which cost a third as much.
    """
    _place(network)
    per_round = -(-steps // _ROUNDS)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _PEAK_RATE, per_round * _ROUNDS + 1, pct_start=0.15
    )
    watched = validation.some(min(_WATCHED_BLOCKS, steps))
    block = training.inputs.shape[-1]
    history: list[Epoch] = []
    for remaining in reversed(range(_ROUNDS)):
        network.train()
        losses = []
        for inputs, labels in _batches(training, per_round, _CROP if remaining else block):
            losses.append(_step(network, optimizer, inputs, labels))
            schedule.step()
        # Running batch norm statistics lag behind the weights, and describe crops.
        torch.optim.swa_utils.update_bn(_batches(training, 2 if remaining else 16, block), network)
        _record(history, losses, accuracy(network, watched), _ROUNDS, progress)
    return history


def _place(network: nn.Module) -> None:
    network.to(device(), memory_format=torch.channels_last)  # type: ignore[call-overload]


def _batches(blocks: Blocks, count: int, side: int) -> Iterator[tuple[Tensor, Tensor]]:
    """Batches that draw on every printer alike, each block cropped, turned and mirrored."""
    weights = 1 / blocks.labels.bincount()[blocks.labels]
    room = blocks.inputs.shape[-1] - side + 1
    for batch in weights.multinomial(count * _BATCH, replacement=True).view(count, _BATCH):
        views = []
        for way, part in enumerate(blocks.inputs[batch].chunk(8)):
            top, left = torch.randint(room, (2,)).tolist()
            crop = part[..., top : top + side, left : left + side]
            views.append((crop.mT if way >= 4 else crop).rot90(way, (2, 3)))
        yield torch.cat(views).float(), blocks.labels[batch]


def _step(
    network: nn.Module, optimizer: torch.optim.Optimizer, inputs: Tensor, labels: Tensor
) -> Tensor:
    optimizer.zero_grad()
    loss = functional.cross_entropy(network(inputs), labels)
    torch.autograd.backward(loss)
    optimizer.step()
    return loss.detach()


def _record(
    history: list[Epoch], losses: list[Tensor], right: float, total: int, progress: Progress
) -> None:
    history.append(Epoch(loss=float(torch.stack(losses).mean()), validation_accuracy=right))
    progress(_STAGE, len(history), total, **history[-1].model_dump())
