"""Did this camera take this photo?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from sourceprint.core.models import METHODS
from sourceprint.report.cases import Case
from sourceprint.store import Entry

from .. import batch, checks, inputs, page, region


def show() -> None:
    page.heading("Verify a photo", "Did this camera take this photo?")
    if not (cameras := inputs.available("camera")):
        return
    page.recall("camera", "method")
    left, right = st.columns([2, 3], gap="large")
    with left:
        camera = inputs.model(cameras, "camera", "Camera")
        network = _network_beside(camera, cameras) if camera else None
    with right:
        picked = inputs.uploads("Photos", "photos")
    inputs.show_left_out(picked)
    if camera and picked.kept:
        first, *more = picked.kept
        box = None if more or network else region.chosen(first.file_id)
        question = ("verify", camera.name, camera.method, bool(network), box)
        offered = st.container()
        cases = checks.each(question, picked.kept, partial(_ask, camera, network, box))
        if (
            METHODS[camera.method].identifies
            and not (more or network)
            and (box or cases[0].exhibits)
        ):
            shown = [each.preview for each in cases[0].exhibits]
            with offered:
                region.offer(first.file_id, shown[0] if shown else checks.preview(first.getvalue()))
        batch.show(cases, *filter(None, (camera, network)))
        return
    checks.forget()
    if picked.kept:
        page.empty("Now choose the camera", "Pick the one that is said to have taken the photo.")
        which = "enrolled" if page.visitor().is_operator else "shared"
        page.link("identify", f"Or search every {which} camera", take="photos")
    else:
        page.empty(
            "Upload one photo or many",
            "The file straight from the camera gives the firmest answer. Shrunk, cropped and "
            "turned copies often work too. Uploads are not kept.",
        )


def _network_beside(camera: Entry, cameras: Sequence[Entry]) -> Entry | None:
    """The camera's VGG16 model, if the visitor wants its answer beside the fingerprint's."""
    network = next((e for e in cameras if e.name == camera.name and e != camera), None)
    if not (network and METHODS[camera.method].identifies):
        return None
    wanted = st.toggle(
        "Show both methods side by side", key="both", bind="query-params", persist_state="session"
    )
    return network if wanted else None


def _ask(camera: Entry, network: Entry | None, box: str | None, file: str, data: bytes) -> Case:
    case = checks.photo(camera, file, data, box)
    if network is None:
        return case
    return replace(case, second_opinion=checks.photo(network, file, data).exhibits[0])
