"""Where the pages of a TIFF start.

Pillow reaches a page by parsing all those before it, which for a long file costs more than the
pages do. So it is shown each page as a file's first.
"""

from collections.abc import Iterator
from typing import Literal

from sourceprint.core.errors import BadInputError


def openings(data: bytes) -> Iterator[bytes]:
    """For each page, the first bytes that the file would have if it began with that page."""
    order: Literal["little", "big"] = "little" if data.startswith(b"II") else "big"
    # The bytes of an offset, of a directory's count and of each of its entries
    offset, count, entry = (8, 8, 20) if b"+" in data[2:4] else (4, 2, 12)
    seen: set[int] = set()
    link = offset
    while len(pointer := data[link : link + offset]) == offset:
        start = int.from_bytes(pointer, order)
        if not start or start in seen:
            return
        seen.add(start)
        link = start + count + entry * int.from_bytes(data[start : start + count], order)
        if link > len(data):
            raise BadInputError(f"The TIFF is cut off or damaged at page {len(seen)}.")
        yield data[:offset] + pointer
