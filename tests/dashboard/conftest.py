import pytest
from streamlit.testing.v1 import AppTest

from sourceprint.service.serving.access import Access


def _script(view):
    from pkgutil import resolve_name

    import streamlit as st
    from sourceprint.dashboard import page

    st.session_state.update(pages={}, page=view)
    page.explained(resolve_name(f"sourceprint.dashboard.views.{view}:show"))


@pytest.fixture
def visit(monkeypatch):
    def open_page(view, mode="open", **query):
        for name, value in Access(mode=mode).environment().items():
            monkeypatch.setenv(name, value)
        app = AppTest.from_function(_script, args=(view,), default_timeout=60)
        app.query_params.update(query)
        return app.run()

    return open_page
