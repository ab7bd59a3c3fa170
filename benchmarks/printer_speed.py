"""6,144 blocks through PSINet, beside plain eager PyTorch: `python -m benchmarks.printer_speed`."""

import time
from collections.abc import Callable

import numpy as np
import torch

from sourceprint.core.networks import device
from sourceprint.printer.details import Architecture
from sourceprint.printer.network import Frozen, PSINet

_BLOCKS = 6144


def _timed(work: Callable[..., np.ndarray], *arguments: object) -> tuple[float, np.ndarray]:
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


@torch.no_grad()
def _eager(network: PSINet, blocks: np.ndarray, batch: int) -> np.ndarray:
    """The module as it is written, with tensors in their default layout."""
    batches = torch.split(torch.from_numpy(blocks).to(device())[:, None], batch)
    logits = torch.cat([network.from_planes(network.planes(b).contiguous()) for b in batches])
    return np.asarray(logits.log_softmax(1).cpu())


def main() -> None:
    blocks = np.random.default_rng(0).random((_BLOCKS, 64, 64), np.float32)
    print(f"{_BLOCKS:,} blocks on {device()}, {torch.get_num_threads()} threads")
    for name, magnify in (("The default network", True), ("The paper's network", False)):
        network = PSINet(8, Architecture(magnify=magnify))
        frozen = Frozen(network)
        frozen(blocks[:64])
        fast, logs = _timed(frozen, blocks)
        print(f"{name}: {fast:.2f} s")
        for batch in (16, 64, 256):
            _eager(network, blocks[:batch], batch)
            plain, expected = _timed(_eager, network, blocks, batch)
            print(
                f"  eager in batches of {batch}: {plain:.2f} s, {plain / fast:.1f} times as long; "
                f"log probabilities differ by at most {abs(logs - expected).max():.0e}"
            )


if __name__ == "__main__":
    main()
