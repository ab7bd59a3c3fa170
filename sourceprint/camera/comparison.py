"""Did one sensor take these two photos?"""

from collections.abc import Iterator

from sourceprint.camera import likeness, pipelines, processing, repeats, sharing, wording
from sourceprint.camera.geometry import Fingerprint
from sourceprint.camera.hits import Hit, best
from sourceprint.camera.likeness import Marks, View
from sourceprint.camera.references import pattern_in
from sourceprint.camera.search import FALSE_MATCH, Search
from sourceprint.camera.sharing import Discount
from sourceprint.camera.subject import Subject
from sourceprint.camera.warp import Warp
from sourceprint.findings import Comparison, Scope
from sourceprint.images import Picture

_UNKNOWN = "We cannot tell whether one camera took these two photos"
_SETTLE = (
    "To settle it, enroll the phone and a second of its model, from about ten photos each, and "
    "verify both photos."
)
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
    pattern = pattern_in(large.probe.luma)
    search = Search(small.probe, Fingerprint.of(pattern), FALSE_MATCH, deadline)
    hit = best(_frames(search))
    assert hit is not None
    if not hit.found:
        hit = next((each for each in _further(search, large, small) if each.found), hit)
    same_view, same_exposure = _likeness(large, small, hit)
    linked = hit.found and not same_view
    lags = repeats.lags_in(pattern) if linked else ()
    discount = sharing.discount(hit, lags) if linked else Discount()
    score, threshold = hit.evidence.score - discount.shared, hit.threshold + discount.margin
    copies = bool(large.shot.edited and small.shot.edited)
    unproven = all(each.shot.edited or each.shot.is_only_tagged for each in (large, small))
    filtered = (
        linked and unproven and not lags and _share_processing(hit, large, small, tagged=not copies)
    )
    known = _known_sharing(large) or _known_sharing(small)
    shared = linked and bool(score <= threshold or known or filtered)
    scope = _scope(large, small) if linked and not shared else None
    if scope:
        reasons = _match(scope, *wording.shown(score, threshold), copies=copies)
    elif filtered:
        reasons = f"{_UNKNOWN}: {wording.PROCESSING}", "Compare the original files."
    elif shared:
        reasons = _shared(known)
    else:
        reasons = _no_link(hit, same_view, same_exposure, search.cut_short)
    return Comparison(
        verdict="match" if scope else "inconclusive",
        reasons=reasons,
        score=round(score, 2),
        threshold=round(threshold, 2),
        same_exposure=same_exposure,
        shared_pattern=shared,
        scope=scope,
        sha256=hashes,
    )


def _frames(search: Search) -> Iterator[Hit]:
    yield from search.as_shot()
    yield from (frames := list(search.whole_frame()))
    yield from search.echoes(frames)


def _further(search: Search, large: Subject, small: Subject) -> Iterator[Hit]:
    originals = not (large.shot.edited or small.shot.edited)
    if originals and small.shot.lens.same_framing(large.shot.lens):
        yield from search.zooms()
        yield from search.nearby()
    else:
        yield from search.other_frames()
        yield from search.zooms(1)
        yield from search.crops()


def _share_processing(hit: Hit, large: Subject, small: Subject, *, tagged: bool) -> bool:
    """Compression can hide a filter's strength in a smooth picture, so each of a size is tried."""
    if processing.is_shared(hit, tagged=tagged):
        return True
    if sorted(large.probe.size) != sorted(small.probe.size):
        return False
    pattern = Fingerprint.of(pattern_in(small.probe.luma))
    back = best(_frames(Search(large.probe, pattern, FALSE_MATCH, None)))
    return back is not None and processing.is_shared(back, tagged=tagged)


def _likeness(large: Subject, small: Subject, hit: Hit) -> tuple[bool, bool]:
    """Whether the two show one view, and whether they are even one exposure."""
    marks, view = Marks.of([View.of(large.probe.luma)]), View.of(hit.probe.luma, hit.geometry)
    agreement = 0.0
    for warp in {Warp(), *(each.warp for each in hit.echoes)}:
        details = view.details(warp)
        edges = likeness.edge_agreement(details, marks.fine)[0]
        overall = likeness.overall_agreement(details, marks.fine)[0]
        if marks.broad_agreement(view, warp)[0] > likeness.SAME_OUTLINE:
            agreement = max(agreement, edges, overall)
    one_time = len({large.shot.taken, small.shot.taken} - {""}) < 2
    return bool(agreement > likeness.SAME_VIEW), bool(one_time and agreement > _COPY)


def _known_sharing(subject: Subject) -> str | None:
    shot = subject.shot
    return pipelines.known_sharing(shot.model, subject.probe.size, resized=bool(shot.edited))


def _scope(*subjects: Subject) -> Scope:
    """A pattern can be shared only if both photos have it, so one known model is enough."""
    distinct = (
        each.shot.single_frame or pipelines.was_told_apart(each.shot.model, each.probe.size)
        for each in subjects
    )
    return "device" if any(distinct) else "model"


def _match(scope: Scope, score: str, threshold: str, *, copies: bool) -> tuple[str, ...]:
    lines = ["One camera took both photos: they carry the same sensor fingerprint."]
    if scope == "model":
        lines = [
            "One device took both photos, or possibly two of one model: trying a second one would "
            "settle which.",
            f"{wording.UNTESTED} {_SETTLE}",
        ]
    return (
        *lines,
        f"They score {score}, and a match needs {threshold}. Two cameras are modelled to reach "
        f"that less than once in {1 / FALSE_MATCH:,.0f} checks; no measured rate applies.",
        *([wording.COPIES] if copies else []),
        wording.SAME_SENSOR_ONLY,
    )


def _shared(known: str | None) -> tuple[str, ...]:
    return (
        f"{_UNKNOWN}: they agree through a pattern that other units of the model may share.",
        wording.SHARING.format(known) if known else "It repeats, which no sensor’s own does.",
        _SETTLE,
    )


def _no_link(hit: Hit, same_view: bool, same_exposure: bool, cut_short: bool) -> tuple[str, ...]:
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
    if hit.evidence.score > hit.threshold:
        return (
            f"{_UNKNOWN}: they agree only along edges or in a few spots, as a shared watermark "
            "would make them.",
            "Compare the original files.",
        )
    score, threshold = wording.shown(hit.evidence.score, hit.threshold)
    return (
        f"{_UNKNOWN}: {'time ran out' if cut_short else 'no shared fingerprint shows'}.",
        f"They score {score}, and a match needs {threshold}.",
        "One photo holds too little of a fingerprint to rule a camera out. For a firmer answer, "
        "enroll the camera from about ten photos.",
    )
