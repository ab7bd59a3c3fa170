"""What differs between methods on a page: names, the heatmap's scale, the account of the method."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

from sourceprint.core.findings import Patch
from sourceprint.core.models import METHODS

# Blue against orange stays distinct under every common colour blindness.
BLUES = ("#7cc4ff", "#2a86f0", "#003fc4")
BLUE, ORANGE, GREY, INK, VIOLET = "#1f63c6", "#e8710a", "#8b939e", "#1b2430", "#7a4fd0"


class Band(NamedTuple):
    """One colour of a heatmap. Cells that cannot tell are hatched as well."""

    label: str
    colour: str
    scores: str = ""
    hatched: bool = False


@dataclass(frozen=True)
class Look:
    """How one method's results are shown. Its scale is the same for every picture.

    Attributes:
        steps: the two patch scores at which `present` turns a darker blue.
        readings: the words for `present`, `absent` and `unclear`.
        score: what a patch's score is.
        tally: a photo's caption, with a place for the count of each reading.
        tally_note: follows it whatever the verdict.
        shows, cannot_show: what any of its answers does and does not establish.
        is_counted: whether the project has counted its errors on real devices.
    """

    subject: str
    title: str
    steps: tuple[float, float]
    readings: tuple[str, str, str]
    score: str
    account: str
    limits: tuple[str, ...]
    shows: str
    cannot_show: str
    is_counted: bool = False
    tally: str = ""
    tally_note: str = ""

    @property
    def unit(self) -> str:
        """What one independent trial is."""
        return "photo" if self.subject == "camera" else "code"

    @property
    def bands(self) -> tuple[Band, ...]:
        low, high = self.steps
        ranges = (f"under {low:g}", f"{low:g} to {high:g}", f"{high:g} or more")
        present, absent, unclear = self.readings
        blues = (Band(present, *shade) for shade in zip(BLUES, ranges, strict=True))
        return (*blues, Band(absent, ORANGE), Band(unclear, GREY, hatched=True))

    def band(self, patch: Patch) -> int:
        """The patch's place in `bands`."""
        if patch.reading == "present":
            return bisect_right(self.steps, patch.score)
        return len(BLUES) + (patch.reading == "unclear")


LOOKS = {
    "fingerprint": Look(
        subject=METHODS["fingerprint"].subject,
        title="Sensor fingerprint",
        shows="Whether a picture carries the faint pattern of one camera’s sensor. A match says "
        "that it does. A mismatch says that an unedited file lacks it. An inconclusive answer is "
        "no evidence either way.",
        cannot_show="When, where or by whom a picture was taken, or that its scene and caption "
        "are true. A photo of a screen matches the camera that was pointed at it, and an expert "
        "can forge or remove the pattern.",
        is_counted=True,
        steps=(5, 10),
        readings=("Fingerprint present", "Absent where it should show", "Cannot tell"),
        tally="Cells: {present} present, {absent} absent, {unclear} too dark, bright, busy or "
        "faint to tell alone.",
        score="score",
        account=(
            "Each pixel of a sensor is slightly more or less sensitive than its neighbours. That "
            "pattern (photo-response non-uniformity) differs even between two cameras of one "
            "model, and is left in every photo. Sourceprint estimates it from the reference "
            "photos, and looks for it in the photo in question, allowing for turns, crops, "
            "resizing and a phone’s merged frames, and sets aside any pattern that other units "
            "are seen to share. The score says how far the agreement stands above chance, in "
            "standard deviations. Error rates are counted on trials that were held out at "
            "enrollment."
        ),
        limits=(
            "A match means the same sensor as the references. It does not show when, where or by "
            "whom the photo was taken, and a photographed screen or print matches too.",
            "Some recent phones give every unit one pattern. Until a second unit of a model has "
            "been tried, a match may mean another phone of that model.",
            "The result is only as good as the references: Sourceprint cannot know whose camera "
            "took them.",
            "Someone with skill, and other photos from the camera, can forge its fingerprint or "
            "remove it.",
            "Small or heavily compressed copies, and some recent phones, leave little to find. "
            "Only a file with no sign of editing can be called a mismatch.",
        ),
    ),
    "vgg16": Look(
        subject=METHODS["vgg16"].subject,
        title="VGG16 network",
        shows="Whether a few patches of a photo look processed as the references were.",
        cannot_show="Which of two cameras of one model took it, unless they were told apart in "
        "training; nor when, where or by whom.",
        steps=(2, 3),
        readings=("Like the references", "Like the other cameras", "Cannot tell"),
        tally="Patches: {present} like the references, {absent} like the other cameras, "
        "{unclear} in between.",
        tally_note="The network saw only these squares, and the lowest gives the score. Orange "
        "does not mark retouching.",
        score="score",
        account=(
            "Camera models differ in how they rebuild colour, sharpen and compress. A neural "
            "network (VGG16, with a small classifier) was trained to tell patches of the "
            "reference photos from patches of other cameras’ photos. A patch’s score is its log "
            "odds of being this camera’s, and the photo takes the score of its most suspect "
            "patch. Error rates are counted on photos that the network never saw."
        ),
        limits=(
            "The network tells camera models apart better than it tells two units of one model "
            "apart. Where a sensor fingerprint gives a verdict, that one decides.",
            "It can learn the scenes or settings of the references in place of the camera, and "
            "it knows only the other cameras that it was shown.",
            "It reads a few small patches of a camera original. It says nothing of the rest of "
            "the photo, and nothing reliable of a resized or recompressed copy.",
        ),
    ),
    "psinet": Look(
        subject=METHODS["psinet"].subject,
        title="PSINet",
        shows="Whether a code’s ink and edges are like those of a known printer’s codes.",
        cannot_show="Who printed it or why, whether its text is true, or which of two printers of "
        "one model it was, unless they were told apart in training.",
        steps=(0.7, 0.9),
        readings=("Votes for it", "Votes for another printer", "Cannot tell"),
        score="probability",
        account=(
            "Printers differ in how far ink spreads, how ragged its edges are, and where stray "
            "specks land. Each QR code is cut into blocks, and a small neural network (PSINet), "
            "trained on scans from the known printers, votes on each. The votes are pooled into "
            "a score from 0 to 1, and a code unlike all the training scans is given no name. "
            "Error rates are counted on codes that the network never saw."
        ),
        limits=(
            "A match means this printer or another of its model, unless two units of that model "
            "were told apart in training.",
            "The scan must be made as the training scans were: same scanner, same resolution.",
            "Printers drift as they wear and as cartridges change, so an old model is less sure.",
            "The result concerns the printing. It says nothing of the code’s text, or of who "
            "printed it.",
        ),
    ),
}
