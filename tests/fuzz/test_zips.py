import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from fuzz.damage import damaged, zipped
from hypothesis import given
from hypothesis import strategies as st

from sourceprint.core.errors import BadInputError
from sourceprint.service.jobs.uploads import Upload, lay_out

MEMBERS = {"laser/1.png": b"one" * 30, "ink/é.png": b"two" * 30}
NAMES = st.lists(st.sampled_from(["a", "a.b", "A", "..", ".", "", "é" * 130, "a (2)"]), max_size=4)


def laid_out(uploads):
    """The contents of every file written, all of which lie inside the folder."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "a", "b")
        lay_out(uploads, folder)
        written = [path for path in Path(scratch).rglob("*") if path.is_file()]
        assert all(path.is_relative_to(folder) for path in written)
        return sorted(path.read_bytes() for path in written)


@pytest.mark.parametrize(
    "packing", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
)
@given(st.data())
def test_a_damaged_zip_is_unpacked_or_refused(packing, chance):
    with suppress(BadInputError):
        laid_out([Upload("scans.zip", chance.draw(damaged(zipped(MEMBERS, packing))))])


@given(st.lists(NAMES.map(lambda steps: "/".join([*steps, "a"])), unique=True, min_size=1), NAMES)
def test_every_member_is_kept_whatever_the_names(names, steps):
    members = {name: bytes([number]) for number, name in enumerate(names)}
    uploads = [Upload("a", b"loose"), Upload("/".join([*steps, "a.zip"]), zipped(members))]
    assert laid_out(uploads) == sorted([b"loose", *members.values()])
