"""The only code that touches archives and the index."""

from sourceprint.store.index import Change, Entry
from sourceprint.store.names import checked_name
from sourceprint.store.store import Publication, Store

__all__ = ["Change", "Entry", "Publication", "Store", "checked_name"]
