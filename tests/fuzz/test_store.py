import io
import json
import shutil
import tempfile
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from fuzz.damage import altered, damaged, zipped
from hypothesis import given
from hypothesis import strategies as st
from servers import publish

from sourceprint.core.errors import DamagedArchiveError, SourceprintError
from sourceprint.store import Store, archive


@pytest.fixture(scope="module")
def store(tmp_path_factory, references):
    home = tmp_path_factory.mktemp("fuzzed")
    publish(home, "desk", references(1))
    return Store(home)


@pytest.fixture(scope="module")
def members(store):
    """The files of a real camera's archive, less its large arrays."""
    with zipfile.ZipFile(io.BytesIO(store.export(store.named("desk"))[1])) as source:
        marks = json.loads(source.read("arrays.json"))["marks-0"]
        kept = {name: source.read(name) for name in ("card.json", "marks-0.safetensors")}
    kept["arrays.json"] = json.dumps({"marks-0": marks}).encode()
    assert archive.read_foreign(zipped(kept), "gift.mar").card.name == "desk"
    return kept


def read(data):
    with suppress(SourceprintError):
        archive.read_foreign(data, "gift.mar").card.model_dump_json()


@given(st.data())
def test_a_damaged_archive_is_read_or_refused(members, chance):
    read(chance.draw(damaged(zipped(members, zipfile.ZIP_DEFLATED))))


@given(st.data())
def test_an_archive_with_a_damaged_member_is_read_or_refused(members, chance):
    name = chance.draw(st.sampled_from(sorted(members)))
    read(zipped(members | {name: chance.draw(damaged(members[name]))}))


@given(st.data())
def test_any_card_is_read_or_refused(members, chance):
    card = chance.draw(altered(json.loads(members["card.json"])))
    read(zipped(members | {"card.json": json.dumps(card)}))


def test_a_card_with_another_methods_details_is_refused(members):
    card = json.loads(members["card.json"]) | {"method": "psinet"}
    with pytest.raises(DamagedArchiveError, match=r"gift\.mar is damaged"):
        archive.read_foreign(zipped(members | {"card.json": json.dumps(card)}), "gift.mar")


def spoilt(whole):
    return damaged(whole) | altered(json.loads(whole)).map(lambda each: json.dumps(each).encode())


@contextmanager
def copied(store):
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(store.folder, Path(home, store.folder.name))
        yield Store(Path(home))


def browse(store):
    with suppress(SourceprintError):
        "".join(change.what for change in store.changes()).encode()
        for entry in store.active("camera"):
            assert store.card(entry).name == entry.name


@given(st.data())
def test_any_index_is_read_rebuilt_or_refused(store, chance):
    with copied(store) as copy:
        index = copy.folder / "index.json"
        index.write_bytes(chance.draw(spoilt(index.read_bytes())))
        browse(copy)


@given(st.data())
def test_an_index_is_rebuilt_from_any_log(store, chance):
    with copied(store) as copy:
        log = copy.folder / "changes.jsonl"
        log.write_bytes(chance.draw(spoilt(log.read_bytes().splitlines()[0])))
        (copy.folder / "index.json").unlink()
        browse(copy)
        with suppress(SourceprintError):
            assert [entry.name for entry in copy.entries()] == ["desk"]
