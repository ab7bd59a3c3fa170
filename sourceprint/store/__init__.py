"""The only code that touches archives and the index."""

from sourceprint.store.index import Change, Entry
from sourceprint.store.names import checked_name
from sourceprint.store.store import Outcome, Store

__all__ = ["Change", "Entry", "Outcome", "Store", "checked_name"]
