"""Files to download. Each is marked with who it was made for, and the gate holds it to that."""

import hashlib
from collections.abc import Callable
from typing import Any

import streamlit as st

from sourceprint.service.serving.access import Visitor

from . import page


def button(label: str, make: Callable[[], bytes], name: str, kind: str, **options: Any) -> None:
    """The mark is a parameter of the media type `kind`, which Streamlit keeps with the file."""
    st.download_button(label, make, name, f"{kind}; {_mark(page.visitor())}", **options)


def is_for(visitor: Visitor, content_type: str) -> bool:
    return _mark(visitor) in content_type.split("; ")


def _mark(visitor: Visitor) -> str:
    return f"for={hashlib.sha256(ascii(visitor).encode()).hexdigest()}"
