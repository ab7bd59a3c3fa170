"""Deciding which references to trust, and saying why for each of the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mode

from sourceprint.camera.enroll import alignment, grouping, membership
from sourceprint.camera.enroll.alignment import Agreement, SameView
from sourceprint.camera.enroll.references import (
    Reference,
    Spool,
    commonest_model,
)
from sourceprint.camera.fingerprint.model import ENOUGH_REFERENCES
from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.core.progress import Progress
from sourceprint.core.spelling import printable
from sourceprint.media import files
from sourceprint.media.metadata import Kind
from sourceprint.media.sizes import Size

FEWEST_FOR_A_LENS = 3
MOST_REFERENCES = 500
_AGREE = 3  # the z-score at which references, all together, show one pattern
LEFT_OUT = "Left out"  # how each remark on an unused file starts


@dataclass
class Group:
    """References that one sensor took. Those of a chosen group have `agreements`."""

    spool: Spool
    references: list[Reference]
    same_view: SameView
    agreements: dict[Reference, Agreement] = field(default_factory=dict)

    @property
    def is_single_frame(self) -> bool:
        return 2 * sum(each.meta.single_frame for each in self.references) > len(self.references)

    @property
    def disagrees(self) -> bool:
        """Whether photos of different scenes, all together, show no pattern in common."""
        scores = [each.score for each in self.agreements.values()]
        return (
            len(scores) == len(self.references) and sum(scores) < _AGREE * (2 * len(scores)) ** 0.5
        )

    @property
    def originals(self) -> list[Reference]:
        return [each for each in self.references if not each.meta.edited]

    @property
    def kind(self) -> Kind:
        return mode(each.meta.kind for each in self.references)

    @property
    def model(self) -> str:
        return commonest_model(self.references)

    def is_another_size_of(self, other: Group) -> bool:
        """Whether these may be the other's own photos, at another resolution or aspect ratio."""
        return self.spool is not other.spool and (self.model == other.model or not self.model)

    def is_another_lens_than(self, other: Group) -> bool:
        mine, theirs = ([each.meta.lens for each in g.originals] for g in (self, other))
        return (
            len(mine) >= FEWEST_FOR_A_LENS
            and bool(self.model and theirs)
            and self.model == other.model
            and all(a.focal and b.focal and not a.same_optics(b) for a in mine for b in theirs)
        )


def left_out(name: str, why: str) -> str:
    return printable(f"{LEFT_OUT} {name}: {why[0].lower()}{why[1:]}")


class Selection:
    """Sorts the files under `paths`. `remarks` gets a sentence for each one that needs it."""

    def __init__(self, cleanup: ExitStack, progress: Progress) -> None:
        self.remarks: list[str] = []
        self._cleanup = cleanup
        self._progress = progress

    def leave_out(self, name: str, why: str) -> None:
        self.remarks.append(left_out(name, why))

    def read(self, paths: Iterable[str | Path], *, videos: bool = False) -> list[Reference]:
        """The headers of every usable file. Its name is its path within the folder given."""
        found = [
            (
                each,
                str(Path(each.path).relative_to(path))
                if each.path != str(path)
                else Path(path).name,
            )
            for path in paths
            for each in files.find([path], videos=videos)
        ]
        if sum(not each.left_out for each, _ in found) > MOST_REFERENCES:
            raise TooLargeError(f"There are over {MOST_REFERENCES} photos; 10 to 50 are enough.")
        seen: dict[str, Reference] = {}
        for each, name in found:
            try:
                if each.left_out:
                    raise BadInputError(f"{each.left_out}.")
                reference = Reference.read(each.path, printable(name))
                if reference.meta.kind == "video" and not videos:
                    raise BadInputError(f"{files.VIDEO}.")
                if (first := seen.setdefault(reference.sha256, reference)) is not reference:
                    raise BadInputError(f"a duplicate of {first.name}.")
            except BadInputError as error:
                self.leave_out(name, str(error))
        return list(seen.values())

    def sensors(self, paths: Iterable[str | Path]) -> list[Group]:
        """The camera's main sensor, then one for each further lens, then one for its clips."""
        given = self.read(paths, videos=True)
        photos = [each for each in given if each.meta.kind != "video"]
        clips = [e for e in given if e.meta.kind == "video" and self._is_own(e, photos)]
        chosen = self._chosen(self.unedited(photos, ENOUGH_REFERENCES))
        try:
            chosen += self._chosen(clips)
        except BadInputError:
            if not chosen:
                raise
            for each in clips:
                self.leave_out(each.name, "the clips do not agree on one sensor.")
        if not chosen:
            cause = "Enrollment needs a usable reference photo or clip, and has none."
            raise BadInputError(" ".join([cause, *self.remarks[:10]]))
        return chosen

    def _is_own(self, clip: Reference, photos: list[Reference]) -> bool:
        """Whether a clip is an exposure of its own, and of the photos' model."""
        name = clip.live_photo
        if still := next((e for e in photos if name and name in (e.live_photo or "")), None):
            self.leave_out(clip.name, f"it is the video of the Live Photo {still.name}.")
            return False
        if photos and not clip.meta.names(commonest_model(photos)):
            self.leave_out(clip.name, "a video that does not name the photos’ camera model.")
            return False
        return True

    def _chosen(self, references: list[Reference]) -> list[Group]:
        groups = self._groups(references)
        if not groups:
            return []
        groups.sort(key=lambda each: (-len(each.references), each.kind == "raw"))
        chosen = groups[:1]
        strays: list[Group] = []
        for each in groups[1:]:
            (chosen if all(map(each.is_another_lens_than, chosen)) else strays).append(each)
        most = len(chosen[0].references)
        counts = [len(each.references) for each in strays if not each.is_another_size_of(chosen[0])]
        if most <= sum(counts) or most < 1.5 * max(counts, default=0):
            raise _no_majority(f"at most {most} of {most + sum(counts)} share a sensor pattern")
        for stray in strays:
            for photo in stray.references:
                self.leave_out(photo.name, _why_stray(photo, stray, chosen[0]))
        for each in chosen:
            each.agreements = alignment.align(
                each.spool, each.references, each.same_view, self._progress
            )
        # A phone or a copy can lose the pattern. The originals of other cameras do not.
        if (main := chosen[0]).disagrees and main.is_single_frame and main.originals:
            raise _no_majority("they share no sensor pattern, as one camera’s originals would")
        return chosen

    def unedited(self, references: list[Reference], fewest: int) -> list[Reference]:
        """Without edited files, where enough originals remain: editors add their own patterns."""
        originals = [e for e in references if not (e.meta.edited or e.meta.computed)]
        if len(originals) < fewest:
            return references
        for each in references:
            if each.meta.computed:
                self.leave_out(each.name, "a portrait, night or panorama mode redrew it.")
            elif each.meta.edited:
                self.leave_out(each.name, f"an edited or resized copy (it {each.meta.edited}).")
        return originals

    def _groups(self, references: list[Reference]) -> list[Group]:
        by_shape: dict[frozenset[int], list[Reference]] = defaultdict(list)
        for each in references:
            by_shape[frozenset(each.size)].append(each)
        groups, done = [], 0
        for members in by_shape.values():
            size = Counter(each.size for each in members).most_common(1)[0][0]
            spool = self._spooled(members, size, done, len(references))
            done += len(members)
            if not spool.references:
                continue
            found = grouping.group(spool)
            for copy, first in found.duplicates.items():
                self.leave_out(copy.name, f"a duplicate of {first.name}, saved again.")
            own, strays = membership.settle(spool, found)
            groups += [Group(spool, each, found.same_view) for each in (own, *strays)]
        return groups

    def _spooled(self, members: Sequence[Reference], size: Size, done: int, total: int) -> Spool:
        spool = self._cleanup.enter_context(closing(Spool(size)))
        outcomes = zip(members, spool.add_all(members), strict=True)
        for count, (each, error) in enumerate(outcomes, start=done + 1):
            if error:
                self.leave_out(each.name, str(error))
            self._progress("Reading references", count, total)
        return spool


def _no_majority(finding: str) -> BadInputError:
    return BadInputError(
        f"No clear majority of the references comes from one camera: {finding}, so remove those "
        "from other cameras, or add bright, smooth photos from this one."
    )


def _why_stray(reference: Reference, own: Group, main: Group) -> str:
    if reference.meta.names_another_model_than(main.model):
        return f"it is from another camera (its metadata names “{reference.meta.model}”)."
    if own.spool is not main.spool:
        width, height = reference.size
        return (
            f"it is {width} × {height} pixels, unlike the rest: a resized or cropped copy, "
            "or another camera, lens or mode."
        )
    if not any(reference.meta.lens.same_optics(each.meta.lens) for each in main.references):
        return f"it is from another lens, which needs {FEWEST_FOR_A_LENS} photos that agree."
    if len(own.references) > 1:
        return (
            f"it agrees with {len(own.references) - 1} more of the files and not "
            "with the rest, as another camera’s would."
        )
    return "it does not share the others’ sensor pattern: another camera or lens, or an edit."
