"""What does this file say of itself?"""

from sourceprint.report import custody

from .. import batch, checks, inputs, page


def show() -> None:
    page.heading("Inspect a file", "What does it say of itself? Nothing has to be enrolled.")
    picked = inputs.uploads("Photos or videos", "inspected", videos=True)
    inputs.show_left_out(picked)
    if not picked.kept:
        checks.forget()
        page.empty(
            "Upload one file or many",
            "You get the camera and dates that it states, any sign of editing, and its Content "
            "Credentials. Nothing is looked up online, and uploads are not kept.",
        )
        return
    cases = checks.each("inspect", picked.kept, checks.inspected)
    batch.show(cases, [custody.command("inspect", cases)])
