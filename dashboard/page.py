"""What every page is made of.

Streamlit reads most labels as Markdown. So users' text goes through `draw`, which escapes it, or
into a select box, a table or a code block, which take plain text.
"""

from collections.abc import Callable, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sourceprint.core.errors import SourceprintError
from sourceprint.report import markup
from sourceprint.service.serving.access import Access, Visitor


def visitor() -> Visitor:
    return Access.current().visitor(st.user.to_dict())


def is_for_strangers() -> bool:
    return Access.current().mode == "read_only"


def draw(part: str, *arguments: object, **options: object) -> None:
    """One of the parts that pages share with reports."""
    if html := markup.part(part, *arguments, **options).strip():
        st.html(html)


def heading(title: str, purpose: str) -> None:
    st.title(title, anchor=False)
    draw("text", purpose, "sp-purpose")


def section(title: str) -> None:
    st.subheader(title, anchor=False)


def error(sentence: str, about: str | None = None) -> None:
    draw("notice", sentence, "error", about and f"{about}:")


def revealed(occasion: str) -> DeltaGenerator:
    """A container that the browser scrolls to, once for each `occasion`."""
    return st.container(key=f"reveal-{occasion}")


def after_uploads(name: str) -> DeltaGenerator:
    """A container whose controls wait while a file is on its way, since they would drop it."""
    return st.container(key=f"waits-{name}")


def explained(show: Callable[[], None]) -> None:
    """Draw a page. An error that a user can act on ends it with that one sentence."""
    try:
        show()
    except SourceprintError as failure:
        error(str(failure))
        st.button("Try again")


def empty(title: str, advice: str) -> None:
    """What stands where a result will be."""
    with st.container(key="empty", gap="xsmall"):
        draw("text", title, "sp-empty")
        draw("text", advice)


def link(path: str, label: str, **query: str) -> None:
    """A link to another page, if this visitor has it."""
    if target := st.session_state["pages"].get(path):
        st.page_link(target, label=label, icon=":material/arrow_forward:", query_params=query)


def chart(figure: go.Figure, key: str, *, zoom: bool = False, **options: Any) -> None:
    tools = {"modeBarButtons": [["zoom2d", "pan2d", "resetScale2d"]], "displaylogo": False}
    settings = tools if zoom else {"displayModeBar": False}
    st.plotly_chart(figure, key=key, theme=None, config=settings, **options)


def recall(*parameters: str) -> None:
    """Return to the choices last made on this page, unless the address makes its own."""
    if not any(each in st.query_params for each in parameters):
        st.query_params.update({name: v for name, v in _choices().items() if name in parameters})


def _choices() -> dict[str, str]:
    choices: dict[str, str] = st.session_state.setdefault(f"choices-{here()}", {})
    return choices


def here() -> str:
    """This page's path."""
    return str(st.session_state["page"])


def choose(
    label: str,
    options: Sequence[str],
    parameter: str,
    *,
    default: str | None = None,
    shown: Callable[[str], str] = str,
    placeholder: str | None = None,
) -> str | None:
    """A select box that keeps its choice in the address.

    Streamlit's own binding leaves a default out of the address and swaps an unknown value for the
    default in silence. Either would let a link check a photo against another camera.
    """
    key = f"choice-{parameter}"
    wanted = st.query_params.get(parameter, default)

    def keep() -> None:
        if (choice := st.session_state[key]) is None:
            st.query_params.pop(parameter, None)
            _choices().pop(parameter, None)
        else:
            st.query_params[parameter] = choice

    st.session_state[key] = wanted if wanted in options else None
    chosen = st.selectbox(label, options, None, shown, key, on_change=keep, placeholder=placeholder)
    if chosen is None:
        _choices().pop(parameter, None)
    else:
        _choices()[parameter] = chosen
        if st.query_params.get(parameter) != chosen:
            keep()
    if chosen is None and wanted is not None:
        error(f"“{wanted}” is not available here: choose from the list.")
    return chosen
