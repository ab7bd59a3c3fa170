"""Did one sensor take these two photos?"""

from sourceprint.camera.decide import grain_filters, shared_patterns
from sourceprint.camera.decide.shared_patterns import Discount
from sourceprint.camera.enroll.references import pattern_in
from sourceprint.camera.explain import wording
from sourceprint.camera.fingerprint import known_models, repeats, same_scene
from sourceprint.camera.fingerprint.hits import Hit, best
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.fingerprint.same_scene import Marks, View
from sourceprint.camera.fingerprint.warp import Warp
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.residual.probe import Probe, shrunk
from sourceprint.camera.search import stages
from sourceprint.camera.search.state import FALSE_MATCH, Search, Situation
from sourceprint.core.findings import Comparison, Scope
from sourceprint.core.progress import Progress, silent
from sourceprint.media.pictures import Picture
from sourceprint.media.sizes import averaged, turned

_UNKNOWN = "We cannot tell whether one camera took these two photos"
_SETTLE = (
    "To settle it, enroll the phone and a second of its model, from about ten photos each, and "
    "verify both photos."
)
_MOST_PIXELS = 80_000_000
_COPY = 0.75  # the agreement of edges above which two pictures are copies of one exposure


def compare(
    first: Picture, second: Picture, *, deadline: float | None = None, progress: Progress = silent
) -> Comparison:
    return compare_decoded(
        DecodedPhoto(first), DecodedPhoto(second), deadline=deadline, progress=progress
    )


def compare_decoded(
    first: DecodedPhoto,
    second: DecodedPhoto,
    *,
    deadline: float | None = None,
    progress: Progress = silent,
) -> Comparison:
    """The larger photo stands in for a fingerprint, and the other is searched for on it."""
    large, small = sorted(
        map(_capped, (first, second)), key=lambda s: (-s.probe.luma.size, s.picture.sha256)
    )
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
    originals = not (large.meta.edited or small.meta.edited)
    raw = "raw" in (large.meta.kind, small.meta.kind)
    alike = originals and not raw and small.meta.lens.same_framing(large.meta.lens)
    situation = Situation(copy=not alike, raw=raw)
    search = Search(
        small.probe, Fingerprint.of(pattern), situation, deadline=deadline, progress=progress
    )
    hit = best(stages.run(stages.FIRST_LOOK, search))
    assert hit is not None
    if not hit.found:
        hit = next((each for each in stages.run(stages.FURTHER, search) if each.found), hit)
    same_view, same_exposure = _likeness(large, small, hit)
    linked = hit.found and not same_view
    lags = repeats.lags_in(pattern) if linked else ()
    discount = shared_patterns.discount(hit, lags) if linked else Discount()
    score, threshold = hit.evidence.score - discount.shared, hit.threshold + discount.margin
    copies = bool(large.meta.edited and small.meta.edited)
    unproven = all(each.meta.edited or each.meta.is_only_tagged for each in (large, small))
    beyond = linked and score > threshold  # a filter can repeat in part, and outlast the discount
    filtered = beyond and unproven and _share_processing(hit, large, tagged=not copies)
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


def _capped(photo: DecodedPhoto) -> DecodedPhoto:
    """At half its width, a larger picture still has more pixels than a match needs."""
    luma, (width, height) = photo.probe.luma, photo.probe.size
    if luma.size <= _MOST_PIXELS:
        return photo
    return DecodedPhoto(photo.picture, Probe(averaged(luma, (width // 2, height // 2))))


def _share_processing(hit: Hit, large: DecodedPhoto, *, tagged: bool) -> bool:
    """Compression can hide a filter's strength in a smooth picture, so each is tried in turn."""
    if grain_filters.is_shared(hit, tagged=tagged):
        return True
    left, top, right, bottom = (max(round(each), 0) for each in hit.geometry.on_sensor)
    size = turned(hit.probe.size, hit.geometry.orientation)
    part = Probe(shrunk(large.probe.luma[top:bottom, left:right], size))
    pattern = Fingerprint.of(pattern_in(hit.probe.luma))
    back = best(stages.run(stages.FIRST_LOOK, Search(part, pattern)))
    return back is not None and grain_filters.is_shared(back, tagged=tagged)


def _likeness(large: DecodedPhoto, small: DecodedPhoto, hit: Hit) -> tuple[bool, bool]:
    """Whether the two show one view, and whether they are even one exposure."""
    marks, view = Marks.of([View.of(large.probe.luma)]), View.of(hit.probe.luma, hit.geometry)
    agreement = 0.0
    for warp in {Warp(), *(each.warp for each in hit.echoes)}:
        details = view.details(warp)
        edges = same_scene.edge_agreement(details, marks.fine)[0]
        overall = same_scene.overall_agreement(details, marks.fine)[0]
        if marks.broad_agreement(view, warp)[0] > same_scene.SAME_OUTLINE:
            agreement = max(agreement, edges, overall)
    one_time = len({large.meta.taken, small.meta.taken} - {""}) < 2
    return bool(agreement > same_scene.SAME_VIEW), bool(one_time and agreement > _COPY)


def _known_sharing(photo: DecodedPhoto) -> str | None:
    meta = photo.meta
    return known_models.known_sharing(meta.model, photo.probe.size, resized=bool(meta.edited))


def _scope(*photos: DecodedPhoto) -> Scope:
    """A pattern can be shared only if both photos have it, so one known model is enough."""
    distinct = (
        each.meta.single_frame or known_models.was_told_apart(each.meta.model, each.probe.size)
        for each in photos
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
