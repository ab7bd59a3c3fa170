"""Did this camera take this photo?"""

from functools import partial

import streamlit as st

from .. import batch, checks, inputs, page


def show() -> None:
    page.heading("Verify a photo", "Did this camera take this photo?")
    if not (cameras := inputs.available("camera")):
        return
    left, right = st.columns([2, 3], gap="large")
    with left:
        camera = inputs.model(cameras, "camera", "Camera")
    with right:
        picked = inputs.uploads("Photos", "photos")
    inputs.show_left_out(picked)
    if camera and picked.kept:
        question = ("verify", camera.name, camera.method)
        batch.show(checks.each(question, picked.kept, partial(checks.photo, camera)), camera)
        return
    checks.forget()
    if picked.kept:
        page.empty("Now choose the camera", "Pick the one that is said to have taken the photo.")
        page.link("identify", "Or search every enrolled camera")
    else:
        page.empty(
            "Upload one photo or many",
            "The file straight from the camera gives the firmest answer. Shrunk, cropped and "
            "turned copies often work too. Uploads are not kept.",
        )
