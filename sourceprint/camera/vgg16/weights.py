"""VGG16's convolutions, kept once in the home folder for every camera that uses them."""

import hashlib
import pickle
import tempfile
from contextlib import suppress
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor
from torchvision.models import vgg16

from sourceprint.core.errors import BadInputError, DamagedArchiveError, SourceprintError
from sourceprint.core.home import private_folder
from sourceprint.core.spelling import printable

REPOSITORY = "timm/vgg16.tv_in1k"
IMAGENET = "d649de3c8126095c"  # names torchvision's IMAGENET1K_V1 weights, from any file
_PREFIX = "features."

Weights = dict[str, Tensor]


def layers() -> torch.nn.Sequential:
    """torchvision's VGG16 without its classifier. The layers hold no weights yet."""
    with torch.device("meta"):
        convolutions: torch.nn.Sequential = vgg16(init_weights=False).features
    return convolutions


def install(source: Path | None = None) -> str:
    """Keep the weights in `source`, or else ImageNet's, downloaded if need be. Returns their name.

    `source` is a file, or a folder with one: timm's `model.safetensors` or torchvision's `.pth`.
    """
    if source is None and _intact(IMAGENET):
        return IMAGENET
    weights = _read(source or _download())
    name = _name(weights)
    if source is None and name != IMAGENET:
        raise SourceprintError(f"The download of {REPOSITORY} is not VGG16’s ImageNet weights.")
    with tempfile.TemporaryDirectory(dir=private_folder("weights")) as scratch:
        safetensors.torch.save_file(weights, draft := Path(scratch, name))
        draft.replace(_path(name))
    return name


def load(name: str) -> Weights:
    """Installed weights. This never downloads."""
    if weights := _intact(name):
        return weights
    raise DamagedArchiveError(f"The VGG16 weights are missing or damaged. {needs(name)}")


def needs(name: str) -> str:
    """What a model on these weights needs of the machine that runs it."""
    if name == IMAGENET:
        return (
            f"This model needs the ImageNet weights of {REPOSITORY}, which its archive does not "
            "hold: `sourceprint models weights` installs them."
        )
    return (
        f"This model needs the weights {name}, which are not ImageNet’s and which its archive "
        "does not hold: `sourceprint models weights FOLDER` installs them."
    )


def _path(name: str) -> Path:
    return private_folder("weights") / f"vgg16-{name}.safetensors"


def _name(weights: Weights) -> str:
    digest = hashlib.sha256()
    for key in sorted(weights):
        digest.update(weights[key].numpy().data)
    return digest.hexdigest()[:16]


def _intact(name: str) -> Weights | None:
    try:
        weights = safetensors.torch.load_file(_path(name))
    except OSError, safetensors.SafetensorError:
        return None
    return weights if _name(weights) == name else None


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, "model.safetensors"))
    except Exception as error:  # the hub's own errors, and those of whichever HTTP client it uses
        raise SourceprintError(
            f"The VGG16 weights could not be downloaded from huggingface.co ({REPOSITORY}, "
            f"{type(error).__name__}): check the connection, or name a folder that holds them."
        ) from error


def _read(source: Path) -> Weights:
    if source.is_file():
        return _convolutions(source)
    for end in ("safetensors", "pth"):
        for path in sorted(source.glob(f"*.{end}"), key=lambda each: "vgg16" not in each.name):
            with suppress(BadInputError):  # the folder may hold other networks too
                return _convolutions(path)
    raise BadInputError(
        f"{printable(str(source))} has no .safetensors or .pth file with VGG16’s weights."
    )


def _convolutions(path: Path) -> Weights:
    shapes = {key: value.shape for key, value in layers().state_dict().items()}
    try:
        if path.suffix == ".safetensors":
            held = safetensors.torch.load_file(path)
        else:
            held = torch.load(path, map_location="cpu", weights_only=True)
        weights = {key: held[_PREFIX + key].float().contiguous() for key in shapes}
        if any(w.shape != shapes[key] or not w.isfinite().all() for key, w in weights.items()):
            raise ValueError("another network")
    except (
        AttributeError,
        EOFError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
        pickle.UnpicklingError,
        safetensors.SafetensorError,
    ) as error:
        raise BadInputError(f"{printable(path.name)} does not hold VGG16’s weights.") from error
    return weights
