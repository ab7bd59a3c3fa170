import contextlib
import io
import json
import random
import zipfile

import numpy as np
import pytest
import safetensors.numpy

from sourceprint.core.errors import DamagedArchiveError, SourceprintError, TooLargeError
from sourceprint.store import Store, archive


@pytest.fixture
def exported(toy, tmp_path):
    """Version 2 of "desk", of strength 7, from another installation."""
    elsewhere = Store(tmp_path / "elsewhere")
    elsewhere.offer(toy(1))
    elsewhere.offer(toy(7))
    return elsewhere.export(elsewhere.named("desk"))[1]


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        return {name: source.read(name) for name in source.namelist()}


def repacked(data, changes):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in (members(data) | changes).items():
            target.writestr(name, content)
    return packed.getvalue()


def card_with(data, **fields):
    return {"card.json": json.dumps(json.loads(members(data)["card.json"]) | fields)}


def array(key, value):
    return {f"{key}.safetensors": safetensors.numpy.save({key: np.array([value], np.float32)})}


def test_an_import_keeps_its_number_if_that_is_free(store, exported):
    assert store.import_archive(exported, "a.mar").version == 2
    with pytest.raises(SourceprintError, match="version 2 of “desk”, which is already here"):
        store.import_archive(exported, "a.mar")
    store.remove(store.named("desk"))
    assert store.import_archive(exported, "a.mar").version == 3
    assert store.load(store.named("desk")).strength == 7
    assert store.changes()[0].action == "imported"


def test_an_import_does_not_displace_a_better_version_unasked(store, toy, exported):
    store.offer(toy(9))
    assert store.import_archive(exported, "a.mar").objection == "It is weaker."
    assert store.named("desk").active == 1
    assert store.import_archive(exported, "a.mar", force=True).version == store.named("desk").active
    assert store.named("desk").versions == (1, 2)


def test_none_of_an_imported_archives_code_is_kept(store, exported):
    foreign = repacked(exported, {"handler.py": "FOREIGN = 1", "extra.py": "FOREIGN = 2"})
    store.import_archive(foreign, "a.mar")
    kept = members(store.export(store.named("desk"))[1])
    assert kept.keys() == members(exported).keys()
    assert kept["handler.py"] == members(exported)["handler.py"]


def test_bad_archives_are_refused_by_name_and_leave_nothing(store, exported):
    inventory = json.dumps({"strength": "float32[1]", "../up": "float32[1]"})
    cases = [
        (b"", "is damaged"),
        (exported[:-40], "is damaged"),
        (repacked(exported, {"card.json": "[]"}), "is damaged"),
        (repacked(exported, {"card.json": "[" * 100_000}), "is damaged"),
        (repacked(exported, {"strength.safetensors": "text"}), "is damaged"),
        (repacked(exported, array("strength", np.nan)), "is damaged"),
        (repacked(exported, array("extra", 1)), "is damaged"),
        (repacked(exported, array("../up", 1) | {"arrays.json": inventory}), "is damaged"),
        (repacked(exported, card_with(exported, name="a/b")), "is damaged"),
        (repacked(exported, card_with(exported, format_version=3)), "was made by a newer"),
        (repacked(exported, card_with(exported, method="future")), "was made by a newer"),
    ]
    for data, cause in cases:
        with pytest.raises(DamagedArchiveError, match=rf"The archive gift\.mar {cause}"):
            store.import_archive(data, "gift.mar")
    assert [path.name for path in store.folder.iterdir() if path.suffix != ".lock"] == []


def test_an_archive_that_unpacks_past_the_limit_is_refused(store, exported, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 1024**2)
    swollen = repacked(exported, {"padding": bytes(2 * 1024**2)})
    assert len(swollen) < archive.MAX_BYTES
    with pytest.raises(TooLargeError, match=r"gift\.mar holds 2 MiB, over the limit of 1 MiB"):
        store.import_archive(swollen, "gift.mar")


def test_a_changed_byte_never_gives_another_model(exported):
    chance = random.Random(0)
    whole = archive.read_foreign(exported, "a.mar")
    for position in range(len(exported)):
        changed = bytearray(exported)
        changed[position] ^= chance.randrange(1, 256)
        with contextlib.suppress(SourceprintError):
            model = archive.read_foreign(bytes(changed), "a.mar")
            assert (model.card, model.strength) == (whole.card, 7)
