"""Every run starts here: who the visitor is, and which pages they get."""

from importlib.resources import files

import streamlit as st

from sourceprint.core.errors import SourceprintError
from sourceprint.demo import guard, tour
from sourceprint.report.markup import asset
from sourceprint.service.serving.access import Visitor
from sourceprint.store import Store

from . import page, tray
from .logo import ICON, LOGO
from .views import compare, group, guide, identify, inspect, models, printer, train, verify

_VIEWS = {
    "demo": ("Demo", guide.show),
    "verify": ("Verify a photo", verify.show),
    "identify": ("Identify a camera", identify.show),
    "compare": ("Compare two photos", compare.show),
    "group": ("Sort by camera", group.show),
    "inspect": ("Inspect a file", inspect.show),
    "printer": ("Check a QR code", printer.show),
    "train": ("Train", train.show),
    "models": ("Models", models.show),
}
_LOST = (
    "Sourceprint restarted, or this tab was out of touch with it for some minutes. Uploads are "
    "never stored, so any that were here are gone with their results: upload them again."
)


def main() -> None:
    st.set_page_config(page_icon=ICON, layout="wide")
    st.html(f"<style>{asset('parts.css')}{_own('style.css')}</style>")
    with st.container(key="unseen"):
        st.html(f"<script>{_own('page.js')}</script>", unsafe_allow_javascript=True)
        _run_on_reconnecting()
    st.logo(LOGO, size="large")
    page.explained(_visit)


def _own(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


@st.fragment(run_every="12h")
def _run_on_reconnecting() -> None:
    """A tab that reconnects asks for a run only if it has a timer. Else it just looks alive."""


def _visit() -> None:
    visitor = page.visitor()
    if not visitor.may_enter:  # the gate knew the cookie, and Streamlit finds it at another origin
        raise SourceprintError("Open Sourceprint at the address where you signed in.")
    pages = {
        path: st.Page(view, title=title, url_path=path)
        for path, (title, view) in _VIEWS.items()
        if (path != "train" or visitor.is_operator) and (path != "demo" or tour.is_here())
    }
    # Streamlit serves its default page at the root alone, and every page here needs its own path.
    hidden = [st.Page(lambda: _open_first(pages), title="Home", default=True, visibility="hidden")]
    if not visitor.is_operator:
        hidden.append(st.Page(_for_operators, title="Train", url_path="train", visibility="hidden"))
    chosen = st.navigation([*hidden, *pages.values()], position="top")
    st.set_page_config(page_title=f"{chosen.title} · Sourceprint")
    _account(visitor)
    with st.container(key="notices"):  # always there, so that the page below keeps its place
        _note_lost_session(chosen.url_path)
        if tour.is_here():
            _guard_demo(visitor)
    st.session_state.update(pages=pages, page=chosen.url_path)
    chosen.run()


def _open_first(pages: dict[str, st.Page]) -> None:
    st.switch_page(next(iter(pages.values())), query_params=st.query_params.to_dict())


def _for_operators() -> None:
    page.heading("Train", "Only an operator can train or change models.")


def _note_lost_session(path: str) -> None:
    """A tab that reconnects names its old session third among its WebSocket protocols."""
    if "page" not in st.session_state:
        protocols = st.context.headers.get("Sec-WebSocket-Protocol", "").split(",")
        st.session_state["lost"] = len(protocols) > 2
    elif st.session_state["page"] != path or tray.any_held():
        st.session_state["lost"] = False
    if st.session_state["lost"]:
        with page.revealed("lost"):
            page.draw("notice", _LOST, "caution")


def _guard_demo(visitor: Visitor) -> None:
    """A command may have published something since the last run."""
    store = Store(who=tour.AUTHOR)
    moved = guard.move_strangers(store)
    if not visitor.is_operator:
        guard.share_only_its_own(store)
    elif moved:
        page.draw("notice", " ".join(moved), "caution")


def _account(visitor: Visitor) -> None:
    if not visitor.name and visitor.is_operator:
        return
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        who = f"{visitor.name} · {visitor.role}" if visitor.name else "Read-only demo"
        st.text(who)
        if visitor.name:
            st.button("Sign out", type="tertiary", on_click=st.logout)
