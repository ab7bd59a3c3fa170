from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from networks import shot, shots
from photos import opened, resized, saved

from sourceprint.camera.enroll.references import Reference
from sourceprint.camera.vgg16 import patches, weights
from sourceprint.camera.vgg16.network import Backbone, Frozen
from sourceprint.camera.vgg16.photos import SHARES, Photo, link_duplicates, read_all, split
from sourceprint.core.errors import BadInputError, DamagedArchiveError
from sourceprint.core.progress import silent


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(1, 3)), min_size=8, max_size=60),
    st.integers(0, 9),
)
def test_a_split_keeps_its_shares_and_keeps_copies_together(exposures, seed):
    photos = [
        Photo(None, f"camera {camera}", None, f"exposure {index}")
        for index, (camera, copies) in enumerate(exposures)
        for _ in range(copies)
    ]
    split(photos, seed)
    parts = {(each.exposure, each.part) for each in photos}
    assert len(parts) == len(exposures)
    counts = Counter(part for _, part in parts)
    assert all(abs(counts[part] - share * len(parts)) < 1 for part, share in SHARES.items())


def test_copies_are_linked_and_other_photos_are_not(tmp_path):
    folder, first = shots(tmp_path, 1, 6), opened(shot(1, 0))
    (folder / "again.jpg").write_bytes(saved(first.rotate(90, expand=True), quality=85))
    (folder / "smaller.png").write_bytes(saved(resized(first, 400), "PNG"))
    files = [(Reference.read(str(path), path.name), "") for path in sorted(folder.iterdir())]
    link_duplicates(photos := read_all(files, pytest.fail, silent))
    linked = [each.file.name for each in photos if each.exposure == photos[0].exposure]
    assert linked == ["00.jpg", "again.jpg", "smaller.png"]
    assert len({each.exposure for each in photos}) == 6


@given(st.integers(224, 900), st.integers(224, 900))
def test_patches_fit_any_photo_and_fewer_are_among_more(width, height):
    pixels = np.indices((height, width, 3), np.int16).sum(axis=0).astype(np.uint8)
    most = patches.cut(pixels, 25)
    assert most.shape == (25, 224, 224, 3)
    assert np.array_equal(patches.cut(pixels, 9), most[:9])


@pytest.mark.parametrize("paper", [False, True])
def test_the_frozen_backbone_agrees_with_the_plain_one(vgg_weights, paper):
    name = weights.install(vgg_weights)
    pixels = torch.tensor(patches.cut(np.asarray(opened(shot(1, 0))), 1))
    plain = Backbone.installed(name, paper=paper)(pixels).detach()
    quick = Frozen(Backbone.installed(name, paper=paper))(pixels).cpu()
    assert (quick - plain).norm() < 0.02 * plain.norm()


def test_weights_are_one_file_whichever_format_they_came_in(vgg_weights, tmp_path, home):
    name = weights.install(vgg_weights)
    state = {f"features.{key}": value for key, value in weights.load(name).items()}
    torch.save(state, tmp_path / "vgg16.pth")
    (tmp_path / "alexnet.safetensors").write_text("another network")
    assert weights.install(tmp_path) == name
    [kept] = (home / "weights").iterdir()
    kept.write_bytes(kept.read_bytes()[:-4] + b"oops")
    with pytest.raises(DamagedArchiveError, match="sourceprint models weights"):
        weights.load(name)
    (tmp_path / "vgg16.pth").write_text("not weights")
    with pytest.raises(BadInputError, match=r"no .* file with VGG16"):
        weights.install(tmp_path)
