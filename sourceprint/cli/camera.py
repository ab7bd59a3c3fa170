"""`sourceprint camera`."""

from sourceprint.cli.common import add_script, new_app

app = new_app("Enroll cameras, and check photos against them.")
add_script(
    app,
    "enroll",
    "sourceprint.training.enroll_camera",
    "Learn a camera's fingerprint from its photos, and publish it.",
)
