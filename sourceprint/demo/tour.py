"""The demo's stops, and where their files are."""

from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from sourceprint.core.home import home, private_folder

REPORTER = "Reporter’s phone"
COLLEAGUE = "Colleague’s phone"
PRINTERS = "Ticket office"
MODELS = {REPORTER: "fingerprint", COLLEAGUE: "fingerprint", PRINTERS: "psinet"}
AUTHOR = "the demo"  # in the log of changes
OFFICIAL = "press-a"

CREDIT = (
    "The scenes are scikit-learn’s two sample photos, by the Flickr users danielbuechele and "
    "vultilion (CC BY 2.0), enlarged, cropped and passed through simulated sensors."
)
EVIDENCE = "evidence-2"  # the number is the folder's format version


class Stop(NamedTuple):
    """One example. The story says how it was made, and the verdict is left to the server."""

    title: str
    file: str
    story: str
    model: str = REPORTER


STOPS = {
    "genuine": Stop(
        "Genuine",
        "dahlia.jpg",
        "A reporter sends in a photo straight from their phone, which the newsroom has enrolled.",
    ),
    "borrowed": Stop(
        "Borrowed",
        "pavilion.jpg",
        "This one was taken with a colleague’s phone of the very same model, so its metadata "
        "gives nothing away.",
    ),
    "degraded": Stop(
        "Too degraded",
        "thumbnail.jpg",
        "The reporter did take this one, but all that is left is a tiny thumbnail from a web page.",
    ),
    "shared": Stop(
        "Shared copy",
        "forwarded.jpg",
        "A photo by the reporter, after a messenger: cropped, shrunk, recompressed and stripped "
        "of its metadata.",
    ),
    "suspect": Stop(
        "Suspect copy",
        "reposted.jpg",
        "The colleague’s photo after the same messenger. With only a copy, how far can the "
        "verdict go?",
    ),
    "pasted": Stop(
        "Pasted region",
        "two-dahlias.jpg",
        "The reporter photographed one flower. The second was pasted in from another camera.",
    ),
    "video": Stop(
        "Spliced video",
        "report.mp4",
        "The reporter filmed the first three seconds. The last one was cut in from the "
        "colleague’s phone.",
    ),
    "leak": Stop(
        "A leak",
        "leak.zip",
        "Nine photos arrive with no word of who took them, and all name one model. Two phones "
        "took four each, and a third took one.",
    ),
    "label": Stop(
        "Official label",
        "ticket.pdf",
        f"A scanned ticket that is said to come from the official press, “{OFFICIAL}”, and does.",
        PRINTERS,
    ),
    "forged": Stop(
        "Forged label",
        "forged-ticket.pdf",
        "A forger has run off the official ticket’s code on an inkjet. A phone reads both alike.",
        PRINTERS,
    ),
    "swap": Stop(
        "Live swap",
        "forwarded.jpg",
        "The camera was enrolled twice, the second time from more photos. Swap the versions "
        "while the server runs: each answer names the one that gave it.",
    ),
}


def demo_home() -> Path:
    """The demo's own home, so that its models and the user's never meet."""
    return home() / "demo"


def is_here() -> bool:
    """Whether this process runs in the demo's home."""
    return (home() / EVIDENCE).is_dir()


def evidence(stop: Stop) -> bytes:
    return (home() / EVIDENCE / stop.file).read_bytes()


def training_lock() -> FileLock:
    """Held while the demo's printer set is being trained."""
    return FileLock(private_folder("run") / "demo-printers.lock", mode=0o600)
