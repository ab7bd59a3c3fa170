import numpy as np
import pytest
import torch

from sourceprint.core.networks import device
from sourceprint.printer import fitting
from sourceprint.printer.details import Architecture
from sourceprint.printer.network import Frozen, PSINet


def test_psinet_has_the_papers_79_000_parameters():
    count = sum(weights.numel() for weights in PSINet(8, Architecture()).parameters())
    assert round(count, -3) == 79_000


@pytest.mark.parametrize(
    "shape",
    [
        Architecture(magnify=True),
        Architecture(block=48, kernel=3, depth=3),
        Architecture(block=57, kernel=7, depth=2, stride=1),
    ],
)
def test_the_saved_and_frozen_network_answers_as_the_plain_one(shape, monkeypatch):
    torch.manual_seed(0)
    blocks = torch.rand(18, 1, shape.block, shape.block)
    network = PSINet(4, shape)
    torch.optim.swa_utils.update_bn([blocks], network)
    with torch.no_grad():
        network.classes.weight *= 10
        expected = network.eval()(blocks).log_softmax(1).numpy()
    loaded = PSINet(4, shape).load(network.arrays())
    for bfloat16, tolerance in ((False, 0.003), (True, 0.1)):
        monkeypatch.setattr(torch.cpu, "get_capabilities", {"avx512_bf16": bfloat16}.copy)
        found = Frozen(loaded)(blocks[:, 0].numpy())
        assert np.allclose(np.exp(found), np.exp(expected), atol=tolerance)


def test_the_papers_recipe_learns_and_keeps_its_best_epoch():
    torch.manual_seed(0)
    labels = torch.arange(128, device=device()) % 2
    grain = torch.randn(128, 1, 16, 16, device=device()) * (0.2 + labels.view(-1, 1, 1, 1))
    blocks = fitting.Blocks(grain, labels)
    network = PSINet(2, Architecture(block=16))
    history = fitting.fit_as_published(network, blocks, blocks, epochs=8)
    assert fitting.accuracy(network, blocks) == max(e.validation_accuracy for e in history) > 0.95


def test_the_papers_recipe_stops_with_usable_weights_when_the_loss_overflows():
    labels = torch.arange(32, device=device()) % 2
    blocks = fitting.Blocks(torch.full((32, 1, 16, 16), torch.inf, device=device()), labels)
    network = PSINet(2, Architecture(block=16))
    assert fitting.fit_as_published(network, blocks, blocks, epochs=2) == []
    assert np.isfinite(network.arrays()["network"]).all()
