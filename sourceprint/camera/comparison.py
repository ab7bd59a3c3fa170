"""Did one sensor take these two photos?"""

from itertools import chain

from sourceprint.camera import likeness, wording
from sourceprint.camera.examination import Subject
from sourceprint.camera.geometry import Fingerprint
from sourceprint.camera.references import pattern_in
from sourceprint.camera.search import FALSE_MATCH, Hit, Search, best
from sourceprint.findings import Comparison
from sourceprint.images import Picture

_UNKNOWN = "We cannot tell whether one camera took these two photos"
_COPY = 0.75  # the agreement of edges above which two pictures are copies of one exposure


def compare(first: Picture, second: Picture, *, deadline: float | None = None) -> Comparison:
    return compare_decoded(Subject(first), Subject(second), deadline=deadline)


def compare_decoded(
    first: Subject, second: Subject, *, deadline: float | None = None
) -> Comparison:
    """The larger photo stands in for a fingerprint, and the other is searched for on it."""
    large, small = sorted((first, second), key=lambda s: (-s.probe.luma.size, s.picture.sha256))
    hashes = first.picture.sha256, second.picture.sha256
    if large.probe.is_blank or small.probe.is_blank:
        return Comparison(
            verdict="inconclusive",
            reasons=(f"{_UNKNOWN}: one is too small or blank.",),
            score=0,
            threshold=None,
            same_exposure=False,
            sha256=hashes,
        )
    search = Search(
        small.probe, Fingerprint.of(pattern_in(large.probe.luma)), FALSE_MATCH, deadline
    )
    hit = best(chain(search.as_shot(), search.whole_frame()))
    assert hit is not None
    if not hit.found:
        originals = not (large.shot.edited or small.shot.edited)
        alike = originals and small.shot.lens.same_framing(large.shot.lens)
        further = search.nearby() if alike else chain(search.other_frames(), search.crops())
        hit = next((each for each in further if each.found), hit)
    same_view, same_exposure = _likeness(large, small, hit)
    return Comparison(
        verdict="match" if hit.found and not same_view else "inconclusive",
        reasons=_reasons(hit, same_view, same_exposure, search.cut_short),
        score=round(hit.evidence.score, 2),
        threshold=round(hit.threshold, 2),
        same_exposure=same_exposure,
        sha256=hashes,
    )


def _likeness(large: Subject, small: Subject, hit: Hit) -> tuple[bool, bool]:
    """Whether the two show one view, and whether they are even one exposure."""
    details = likeness.details(hit.probe.luma, hit.geometry)
    marks = likeness.marks(likeness.whole(large.probe.luma))[None]
    edges = likeness.edge_agreement(details, marks)[0]
    overall = likeness.overall_agreement(details, marks)[0]
    same_view = bool(edges > likeness.SAME_VIEW or overall > likeness.SAME_VIEW)
    one_time = len({large.shot.taken, small.shot.taken} - {""}) < 2
    return same_view, bool(same_view and one_time and max(edges, overall) > _COPY)


def _reasons(hit: Hit, same_view: bool, same_exposure: bool, cut_short: bool) -> tuple[str, ...]:
    scores = f"They score {hit.evidence.score:.1f}, and a match needs {hit.threshold:.1f}."
    if same_exposure:
        return (
            "These two files are copies of one exposure, which says nothing about the camera.",
            "Compare two different photos.",
        )
    if same_view:
        return (
            f"{_UNKNOWN}: they show the same scene from the same spot, or are edits of one "
            "exposure, so they agree whatever took them.",
            "Compare photos of different scenes.",
        )
    if hit.found:
        return (
            "One camera took both photos: they carry the same sensor fingerprint.",
            f"{scores} Two cameras are modelled to reach that less than once in "
            f"{1 / FALSE_MATCH:,.0f} checks; no measured rate applies.",
            wording.SAME_SENSOR_ONLY,
        )
    if hit.evidence.score > hit.threshold:
        return (
            f"{_UNKNOWN}: they agree only along edges or in a few spots, as a shared watermark "
            "would make them.",
            "Compare the original files.",
        )
    return (
        f"{_UNKNOWN}: {'time ran out' if cut_short else 'no shared fingerprint shows'}.",
        scores,
        "One photo holds too little of a fingerprint to rule a camera out. For a firmer answer, "
        "enroll the camera from about ten photos.",
    )
