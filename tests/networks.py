"""Stand-ins for the VGG16 method: weights that need no download, and camera models to learn."""

from functools import cache

import safetensors.torch
import torch
from photos import as_camera_saves, folder_of, opened
from PIL import ImageFilter

from sourceprint.camera.simulation import Sensor
from sourceprint.camera.vgg16 import weights

LOOKS = {
    "plain": None,
    "soft": ImageFilter.GaussianBlur(0.9),
    "crisp": ImageFilter.UnsharpMask(1, 400, 0),
}


def write_weights(folder):
    """Random convolutions, in the file that timm publishes."""
    torch.manual_seed(0)
    state = weights.layers().to_empty(device="cpu").state_dict()
    for value in state.values():
        torch.nn.init.kaiming_normal_(value) if value.ndim > 1 else value.zero_()
    named = {f"features.{key}": value for key, value in state.items()}
    safetensors.torch.save_file(named, folder / "model.safetensors")
    return folder


@cache
def shot(seed, number, look="plain", model=None):
    """An original by a sensor whose camera gives every photo this look, and is named after it."""
    data = Sensor(seed, (480, 352), model=model or f"Simulated {look}").photograph(shot=number)
    image = opened(data)
    return as_camera_saves(image.filter(LOOKS[look]) if LOOKS[look] else image, data)


def shots(folder, seed, count, look="plain", model=None):
    return folder_of(folder, (shot(seed, number, look, model) for number in range(count)))
