"""Did this camera take this photo?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from sourceprint.core.models import METHODS
from sourceprint.report import answers, custody
from sourceprint.report.answers import Answer
from sourceprint.report.cases import Case, Exhibit
from sourceprint.screening.tasks import TOGETHER
from sourceprint.store import Entry

from .. import batch, checks, inputs, page, region, result


def show() -> None:
    page.heading("Verify a photo", "Did this camera take this photo, or film this clip?")
    if not (cameras := inputs.available("camera")):
        return
    page.recall("camera", "method")
    left, right = st.columns([2, 3], gap="large")
    with left:
        camera = inputs.model(cameras, "camera", "Camera")
        network = _network_beside(camera, cameras) if camera else None
    with right:
        picked = inputs.uploads("Photos or videos", "photos", videos=True)
    inputs.show_left_out(picked)
    if camera and picked.kept:
        _check(camera, network, picked.kept)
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


def _check(camera: Entry, network: Entry | None, uploads: list[UploadedFile]) -> None:
    first, *more = uploads
    box = None if more or network else region.chosen(first.file_id)
    question = ("verify", camera.name, camera.method, bool(network), box)
    offered = st.container()
    cases = checks.each(question, uploads, partial(_ask, camera, network, box))
    photos = [each for case in cases for each in case.exhibits if not each.timeline]
    answer = None
    with offered:
        if METHODS[camera.method].identifies and not (more or network) and (box or photos):
            shown = cases[0].preview or checks.pictured(first.name, first.getvalue()).preview
            assert shown
            region.offer(first.file_id, shown)
        elif METHODS[camera.method].identifies and len(photos) > 1:
            answer = _together(camera, uploads, photos)
    models = list(filter(None, (camera, network)))
    commands = [
        custody.command(
            "camera verify",
            cases,
            each.name,
            method=each.method,
            region=box,
            together=bool(answer) and each is camera,
        )
        for each in models
    ]
    batch.show(cases, commands, *models, answer=answer)


def _together(camera: Entry, uploads: list[UploadedFile], photos: list[Exhibit]) -> Answer | None:
    """Offered where pooling could add to the photos' own answers."""
    if sum(each.heading.verdict == "Inconclusive" for each in photos) < 2:
        return None
    page.draw("notice", "Several photos are inconclusive alone. Their evidence can be pooled.")
    if not st.toggle("They are all said to come from this camera: check them together"):
        return None
    named = ((each.name, each.getvalue()) for each in uploads)
    question = (camera.name, camera.active, *(each.file_id for each in uploads))
    pooled = checks.once(question, lambda: checks.about_all(TOGETHER, named, model=camera.name))
    result.show_answer(answer := answers.of_set(pooled))
    return answer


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
    if network is None or case.exhibits[0].timeline:
        return case
    return replace(case, second_opinion=checks.photo(network, file, data).exhibits[0])
