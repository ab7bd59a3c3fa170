"""Limiting a check to one part of a picture, by a box drawn on it or typed."""

import streamlit as st

from sourceprint.report import figures
from sourceprint.report.cases import Preview

from . import page


def chosen(upload: str) -> str | None:
    """As X,Y,WIDTH,HEIGHT."""
    return str(st.session_state.get(f"region-{upload}", "")).strip() or None


def offer(upload: str, preview: Preview) -> None:
    typed, drawn = f"region-{upload}", f"box-{upload}"

    def take_box() -> None:
        for box in st.session_state[drawn].selection.box[-1:]:
            (left, right), (top, bottom) = (sorted(max(round(v), 0) for v in box[a]) for a in "xy")
            st.session_state[typed] = f"{left},{top},{right - left},{bottom - top}"

    with st.expander("Check only part of the picture", key=f"part-{upload}"):
        st.caption(
            "Is the photo inside a page, a collage or a frame that was not found? Drag a box just "
            "inside its edges."
        )
        alt = "The picture, on which to drag a box"
        page.chart(
            figures.to_choose_from(preview),
            drawn,
            height=420,
            on_select=take_box,
            selection_mode="box",
            alt=alt,
        )
        st.text_input("Or type its pixels: X,Y,WIDTH,HEIGHT", key=typed)
        if chosen(upload):
            st.button(
                "Check the whole picture", on_click=st.session_state.update, args=({typed: ""},)
            )
