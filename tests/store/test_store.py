import errno
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sourceprint.core.errors import (
    BadInputError,
    DamagedArchiveError,
    ReplacedArchiveError,
    SourceprintError,
    UnknownModelError,
)
from sourceprint.core.spelling import printable
from sourceprint.store import Entry, Store, disk, names


def in_use(store, name="desk"):
    return store.load(store.find("camera", name)).strength


def test_a_weaker_version_waits_and_a_rollback_skips_it(store, toy):
    outcomes = [store.offer(toy(strength)) for strength in (2, 1, 3)]
    assert [each.objection for each in outcomes] == [None, "It is weaker.", None]
    assert "version 1 stays active" in outcomes[1].summary
    assert in_use(store) == 3
    entry = store.roll_back(store.named("desk"))
    assert (entry.active, in_use(store)) == (1, 2)
    with pytest.raises(UnknownModelError, match="no earlier version"):
        store.roll_back(entry)
    store.activate(entry, 2)
    assert in_use(store) == 1
    assert [(change.action, change.version) for change in store.changes()][:3] == [
        ("activated", 2),
        ("rolled back", 1),
        ("published", 3),
    ]
    assert {change.who for change in store.changes()} == {"editor@example.org"}


def test_removal_deletes_every_copy_and_never_frees_a_number(store, toy, home):
    store.offer(toy(1))
    store.offer(toy(2))
    entry = store.share(store.named("desk"))
    unpacked = home / "run/torchserve/models/abc/MAR-INF"
    unpacked.mkdir(parents=True)
    manifest = '{"model": {"modelName": "desk.toy", "modelVersion": "1"}}'
    (unpacked / "MANIFEST.json").write_text(manifest)
    with pytest.raises(BadInputError, match="is in use"):
        store.remove(entry, 2)
    assert store.remove(entry, 1).previous is None
    assert not unpacked.parent.exists()
    store.remove(entry)
    assert store.entries() == list(store.folder.glob("*.mar")) == []
    (store.folder / "index.json").unlink()
    assert store.offer(toy()).version == 3
    assert not store.named("desk").shared


@pytest.mark.parametrize("wreck", [b"", b"{}", b"[1]", b'{"format_version": 1}', b"\xff"])
def test_a_damaged_index_comes_back_as_it_was(store, toy, wreck):
    store.offer(toy(2))
    store.offer(toy(1))
    before = store.share(store.named("desk"))
    (store.folder / "index.json").write_bytes(wreck)
    assert store.entries() == [before]


def test_archives_alone_rebuild_the_index(store, toy):
    for strength, name in ((1, "desk"), (2, "desk"), (3, "field")):
        store.offer(toy(strength, name))
    (store.folder / "field.toy-v1.mar").write_bytes(b"torn")
    (store.folder / "index.json").unlink()
    (store.folder / "changes.jsonl").unlink()
    assert [(entry.versions, entry.active) for entry in store.entries()] == [((1, 2), 2)]


def test_a_newer_index_is_refused_and_left_alone(store, toy):
    newer = b'{"format_version": 2, "shelves": []}'
    (store.folder / "index.json").write_bytes(newer)
    with pytest.raises(SourceprintError, match="newer Sourceprint"):
        store.offer(toy())
    assert (store.folder / "index.json").read_bytes() == newer


def test_a_damaged_version_cannot_be_activated_and_can_be_replaced(store, toy):
    store.offer(toy(2))
    (store.folder / "desk.toy-v1.mar").write_bytes(b"torn")
    assert store.offer(toy(1)).objection is None
    with pytest.raises(DamagedArchiveError, match=r"desk\.toy-v1\.mar is damaged"):
        store.roll_back(store.named("desk"))
    assert in_use(store) == 1


def test_publishers_at_once_get_a_whole_version_each(store, toy, home):
    with ThreadPoolExecutor(3) as pool:
        outcomes = list(pool.map(lambda strength: Store(home).offer(toy(strength)), (1, 2, 3)))
    entry = store.named("desk")
    assert entry.versions == (1, 2, 3)
    assert [store.load(entry, each.version).strength for each in outcomes] == [1, 2, 3]
    assert in_use(store) == 3


@pytest.mark.parametrize("step", ["draft", "append", "put_in_place"])
def test_a_disk_that_fills_at_any_step_changes_nothing(store, toy, monkeypatch, step):
    store.offer(toy(1))
    before = store.index()
    real = getattr(disk, step)

    def full(*arguments):
        if (store.folder / "desk.toy-v2.mar").exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(disk, step, full)
    with pytest.raises(SourceprintError, match="No space left on device"):
        store.offer(toy(2))
    assert store.index() == before
    assert [path.name for path in store.folder.glob("*.mar")] == ["desk.toy-v1.mar"]
    assert not list(store.folder.glob(".new-*"))


def test_a_torn_line_of_the_log_costs_no_other(store, toy):
    store.offer(toy())
    with (store.folder / "changes.jsonl").open("ab") as log:
        log.write(b'{"who": "cut')
    store.share(store.named("desk"))
    assert [change.action for change in store.changes()] == ["shared", "published"]


def test_a_guest_learns_nothing_of_unshared_models_and_changes_nothing(store, toy, home):
    store.offer(toy(name="informant"))
    store.offer(toy(name="desk"))
    entry = store.share(store.named("desk"))
    guest = Store(home, guest=True)
    assert (guest.entries(), guest.changes()) == ([entry], [])
    with pytest.raises(UnknownModelError, match=r"known: desk\)"):
        guest.find("camera", "informant")
    for attempt in (guest.export, guest.remove, guest.deactivate, guest.roll_back, guest.share):
        with pytest.raises(SourceprintError, match="Only an operator"):
            attempt(entry)


def test_only_the_owner_can_read_the_store(store, toy):
    store.offer(toy())
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (store.folder, *store.folder.iterdir())}
    assert modes == {0o700, 0o600}


@given(st.text(min_size=1, max_size=80), st.text(min_size=1, max_size=80))
def test_each_name_gets_its_own_that_torchserve_takes(one, other):
    served = names.served_name(one, "fingerprint")
    assert served.isascii() and served[0].isalnum()
    assert ".." not in served and not served.startswith(("token", "sourceprint-"))
    assert (served == names.served_name(other, "fingerprint")) == (one == other)


@given(st.lists(st.integers(1, 5), min_size=1), st.sets(st.integers(1, 5)))
def test_a_rollback_goes_only_to_another_version_that_exists(used, kept):
    entry = Entry(name="desk", method="fingerprint")
    for version in used:
        entry = entry.adding(version).using(version)
    entry = entry.keeping(kept & set(used))
    assert set(entry.earlier) == set(entry.versions) - {entry.active}
    assert entry.latest == max(used)


@pytest.mark.parametrize("still_listed", [0, 1])
def test_removal_deletes_what_an_older_index_does_not_list(store, toy, still_listed):
    store.offer(toy(name="desk-v1"))
    indexes = []
    for strength in (1, 2, 3):
        indexes.append((store.folder / "index.json").read_bytes())
        store.offer(toy(strength))
    (store.folder / "index.json").write_bytes(indexes[still_listed])
    shutil.copy(store.folder / "desk.toy-v2.mar", store.folder / "by hand.mar")
    (store.folder / "desk.toy-v2.mar").write_bytes(b"torn")
    store.remove(store.named("desk", unlisted=True))
    assert [path.name for path in store.folder.glob("*.mar")] == ["desk-v1.toy-v1.mar"]
    assert store.offer(toy()).version == 4


def test_a_model_never_reads_the_archive_that_took_its_name(store, toy, tmp_path):
    store.offer(toy(1))
    entry = store.named("desk")
    model, digest = store.load(entry), store.digest(entry)
    Store(tmp_path / "other").offer(toy(2))
    shutil.copy(tmp_path / "other/model_store/desk.toy-v1.mar", store.folder)
    assert (in_use(store), store.digest(entry) == digest) == (2, False)
    with pytest.raises(ReplacedArchiveError):
        model.arrays["strength"]


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Desk Nikon", "desk NIKON"),
        ("Desk\u00a0Nikon", "Desk Nikon"),
        ("عکس\u200cگیر", "عکسگیر"),
    ],
)
def test_a_name_is_kept_as_given_and_found_as_typed(store, toy, name, typed):
    store.offer(toy(1, name))
    outcome = store.offer(toy(2, typed))
    assert (outcome.name, outcome.version, in_use(store, typed)) == (name, 2, 2)
    assert [printable(entry.name) for entry in store.entries()] == [name]


@pytest.mark.parametrize("name", ["\u200c", "\u00a0", "a\u202eb", "a\nb"])
def test_a_name_that_is_unseen_or_controls_the_display_is_refused(name):
    with pytest.raises(BadInputError, match="A name needs"):
        names.checked_name(name)


def test_names_that_already_differ_only_in_case_stay_apart(store, toy, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Store, "spelled", lambda _, name: name)
        store.offer(toy(1, "Cam"))
        store.offer(toy(2, "cam"))
    (store.folder / "index.json").unlink()
    assert (in_use(store, "Cam"), in_use(store, "cam")) == (1, 2)
    assert store.offer(toy(3, "cam")).version == 2
    with pytest.raises(BadInputError, match="could be “Cam” or “cam”"):
        store.find("camera", "CAM")
    store.deactivate(store.named("Cam"))
    with pytest.raises(UnknownModelError):
        store.find("camera", "Cam")
    store.remove(store.named("Cam"))
    assert in_use(store, "cam") == 3


def test_only_an_export_that_was_written_is_logged(store, toy, tmp_path):
    store.offer(toy())
    entry = store.named("desk")
    with pytest.raises(SourceprintError, match="could not be written"):
        store.export_to(tmp_path / "nowhere" / "desk.mar", entry)
    assert store.export_to(tmp_path, entry).name == "desk.toy-v1.mar"
    with pytest.raises(BadInputError, match="already exists"):
        store.export_to(tmp_path, entry)
    assert [change.action for change in store.changes()] == ["exported", "published"]
