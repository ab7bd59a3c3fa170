"""Every run starts here: who the visitor is, and which pages they get."""

from importlib.resources import files

import streamlit as st

from sourceprint.demo import tour
from sourceprint.report.markup import asset
from sourceprint.serving.access import Visitor

from . import page
from .views import compare, guide, identify, models, printer, train, verify

_VIEWS = {
    "demo": ("Demo", guide.show),
    "verify": ("Verify a photo", verify.show),
    "identify": ("Identify a camera", identify.show),
    "compare": ("Compare two photos", compare.show),
    "printer": ("Check a QR code", printer.show),
    "train": ("Train", train.show),
    "models": ("Models", models.show),
}
_MARK = (
    '<g fill="none" stroke="#1f63c6" stroke-width="2.6" stroke-linecap="round">'
    '<path d="M3 16a13 13 0 1 1 13 13M9.5 16a6.5 6.5 0 1 1 6.5 6.5"/>'
    '<circle cx="16" cy="16" r="1"/></g>'
)
_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} 32" width="{0}" height="32">{1}</svg>'
)
_NAME = (
    '<text x="38" y="23" font-family="system-ui,sans-serif" font-size="20" font-weight="700" '
    'fill="#1b2430" textLength="118" lengthAdjust="spacingAndGlyphs">Sourceprint</text>'
)


def main() -> None:
    st.set_page_config(page_icon=_SVG.format(32, _MARK), layout="wide")
    own_style = files(__package__).joinpath("style.css").read_text(encoding="utf-8")
    st.html(f"<style>{asset('parts.css')}{own_style}</style>")
    st.logo(_SVG.format(170, _MARK + _NAME), size="large")
    page.explained(_visit)


def _visit() -> None:
    visitor = page.visitor()
    views = {path: view for path, view in _VIEWS.items() if path != "demo" or tour.is_here()}
    if not visitor.may_enter:  # a link to any page leads to the door
        doors = [st.Page(_door, title="Sign in", url_path=path) for path in ("door", *views)]
        st.navigation(doors, position="hidden").run()
        return
    pages = {
        path: st.Page(view, title=title, url_path=path)
        for path, (title, view) in views.items()
        if path != "train" or visitor.is_operator
    }
    # Streamlit serves its default page at the root alone, and every page here needs its own path.
    hidden = [st.Page(lambda: _open_first(pages), title="Home", default=True, visibility="hidden")]
    if not visitor.is_operator:
        hidden.append(st.Page(_for_operators, title="Train", url_path="train", visibility="hidden"))
    st.session_state["pages"] = pages
    chosen = st.navigation([*hidden, *pages.values()], position="top")
    st.set_page_config(page_title=f"{chosen.title} · Sourceprint")
    _account(visitor)
    chosen.run()


def _open_first(pages: dict[str, "st.Page"]) -> None:
    st.switch_page(next(iter(pages.values())), query_params=st.query_params.to_dict())


def _for_operators() -> None:
    page.heading("Train", "Only an operator can train or change models.")


def _door() -> None:
    visitor = page.visitor()
    st.set_page_config(page_title="Sign in · Sourceprint")
    if visitor.role == "signed_out":
        page.heading("Sign in", "Use your newsroom account to check photos and QR codes.")
        st.button("Sign in", type="primary", on_click=st.login)
    else:
        page.heading("No access", "Ask whoever runs Sourceprint to add you to its list.")
        who = visitor.name or "This account"
        page.error(f"{who} is not on the list, or the provider does not mark it as verified.")
        st.button("Sign out", on_click=st.logout)


def _account(visitor: Visitor) -> None:
    if not visitor.name and visitor.is_operator:
        return
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        who = f"{visitor.name} · {visitor.role}" if visitor.name else "Read-only demo"
        st.text(who)
        if visitor.name:
            st.button("Sign out", type="tertiary", on_click=st.logout)
