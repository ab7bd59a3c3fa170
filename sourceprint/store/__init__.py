"""The only code that touches archives and the index."""

from sourceprint.store.store import Store, checked_name

__all__ = ["Store", "checked_name"]
