"""What the neural methods share: where they run, and how their weights are stored."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn


def device() -> torch.device:
    """A CUDA GPU when there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def quick_dtype() -> torch.dtype:
    """For frozen layers: bfloat16 on a processor that has instructions for it."""
    short = device().type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if short else torch.float32


def flattened(network: nn.Module) -> NDArray[np.float32]:
    """The weights as one array, since an archive holds a file for each."""
    values = [value.flatten().float() for value in network.state_dict().values()]
    return torch.cat(values).cpu().numpy()


def loaded[Network: nn.Module](network: Network, weights: NDArray[np.float32]) -> Network:
    """`network` with the weights that `flattened` gave, ready for inference."""
    state = network.state_dict()
    parts = torch.split(torch.tensor(weights), [value.numel() for value in state.values()])
    network.load_state_dict(
        {key: part.view(state[key].shape) for key, part in zip(state, parts, strict=True)}
    )
    return network.eval()
