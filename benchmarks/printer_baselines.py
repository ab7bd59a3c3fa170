"""The networks that the PSINet paper compares with, for 64 × 64 grey blocks.

The paper gives only their sizes (16.2, 77 and 0.43 MB). These layouts come close to them.
"""

from torch import nn


def lenet(printers: int) -> nn.Module:
    """Caffe's LeNet."""
    return _initialised(
        *(nn.Conv2d(1, 20, 5), nn.MaxPool2d(2), nn.Conv2d(20, 50, 5), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Linear(50 * 13 * 13, 500), nn.ReLU(), nn.Linear(500, printers)),
    )


def alexnet(printers: int) -> nn.Module:
    """Caffe's AlexNet, whose last pooling leaves a single place on so small an input."""
    return _initialised(
        *(nn.Conv2d(1, 96, 11, 4), nn.ReLU(), nn.LocalResponseNorm(5), _pool()),
        *(nn.Conv2d(96, 256, 5, padding=2, groups=2), nn.ReLU(), nn.LocalResponseNorm(5), _pool()),
        *(nn.Conv2d(256, 384, 3, padding=1), nn.ReLU()),
        *(nn.Conv2d(384, 384, 3, padding=1, groups=2), nn.ReLU()),
        *(nn.Conv2d(384, 256, 3, padding=1, groups=2), nn.ReLU(), _pool(), nn.Flatten()),
        *(nn.Linear(256, 4096), nn.ReLU(), nn.Dropout()),
        *(nn.Linear(4096, 4096), nn.ReLU(), nn.Dropout(), nn.Linear(4096, printers)),
    )


def tsai(printers: int) -> nn.Module:
    """Seven layers in Tsai's style: three convolutions, each pooled, and one linear layer."""
    return _initialised(
        *(nn.Conv2d(1, 32, 5, padding=2), nn.ReLU(), _pool()),
        *(nn.Conv2d(32, 32, 5, padding=2), nn.ReLU(), _pool()),
        *(nn.Conv2d(32, 64, 5, padding=2), nn.ReLU(), _pool()),
        *(nn.Flatten(), nn.Linear(64 * 8 * 8, printers)),
    )


def _pool() -> nn.Module:
    return nn.MaxPool2d(3, 2, ceil_mode=True)


def _initialised(*layers: nn.Module) -> nn.Module:
    """With Caffe's `xavier` filler, which keeps the signal alive without batch norm."""
    for layer in layers:
        if isinstance(layer, nn.Conv2d | nn.Linear):
            nn.init.kaiming_uniform_(layer.weight, nonlinearity="linear")
    return nn.Sequential(*layers)
