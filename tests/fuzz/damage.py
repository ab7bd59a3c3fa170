"""Strategies that spoil good input."""

import copy
import io
import zipfile

from hypothesis import strategies as st

EDGES = [0, 1, 2, 3, 8, 127, 128, 255, 256, 2**15, 2**16 - 1, 2**31 - 1, 2**31, 2**32 - 1]

_words = st.builds(
    lambda number, size, order: (number % 256**size).to_bytes(size, order),
    st.sampled_from(EDGES),
    st.sampled_from([1, 2, 4]),
    st.sampled_from(["big", "little"]),
)
_scalars = (
    st.sampled_from([None, True, False, -1, 10**30, "", "../up", "\0", "\ud800", *EDGES])
    | st.floats()
    | st.text(max_size=8)
)
anything = st.recursive(
    _scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@st.composite
def damaged(draw, whole):
    """`whole` with a few bytes overwritten, added or lost, most often near either end."""
    data = bytearray(whole)
    for _ in range(draw(st.integers(1, 4))):
        near = min(len(data), 300)
        ends = st.integers(0, near) | st.integers(len(data) - near, len(data))
        place = draw(ends | st.integers(0, len(data)))
        new = draw(_words | st.binary(max_size=4))
        lost = draw(st.sampled_from([len(new)] * 6 + [0, 7, len(data)]))
        data[place : place + lost] = new
    return bytes(data)


@st.composite
def altered(draw, whole):
    """JSON data with one value, at any depth, replaced or lost."""
    root = [copy.deepcopy(whole)]
    parent, key = draw(st.sampled_from(list(_places(root))))
    if parent is not root and draw(st.integers(0, 4)) == 0:
        del parent[key]
    else:
        parent[key] = draw(anything)
    return root[0]


def _places(parent):
    for key in parent if isinstance(parent, dict) else range(min(len(parent), 2)):
        yield parent, key
        if isinstance(parent[key], dict | list):
            yield from _places(parent[key])


def zipped(members, packing=zipfile.ZIP_STORED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, packing)
    return packed.getvalue()
