"""Did this camera take a set of photos, each of which may be too faint alone?"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sourceprint.camera.decide.attempt import Attempt
from sourceprint.camera.decide.examination import Examination, Examiner
from sourceprint.camera.decide.shared_patterns import Discount
from sourceprint.camera.explain import sets
from sourceprint.camera.explain.finding import finding as explained
from sourceprint.camera.fingerprint.evidence import BLOCK, Evidence
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.model import Camera, Sensor
from sourceprint.camera.fingerprint.same_scene import Marks, View
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.residual.denoising import Plane
from sourceprint.camera.residual.pooling import Weighted, pooled
from sourceprint.camera.search.state import FALSE_MATCH, Search
from sourceprint.camera.verification import verify
from sourceprint.core.errors import BadInputError, TooLargeError
from sourceprint.core.findings import Finding, Scope
from sourceprint.core.parallel import helpers, in_order
from sourceprint.core.progress import Progress, silent
from sourceprint.core.sets import FileFinding, SetFinding, Unusable
from sourceprint.media.files import Named
from sourceprint.media.orientation import inverse, orient_points
from sourceprint.media.sizes import scaled, turned
from sourceprint.media.video import Clip, opened

MOST_FILES = 200

_ACROSS = 48  # blocks along the sensor, on which files of any size are summed
_UPSIDE_DOWN = 2.5  # the score at which a faint copy is taken to lie the rarer way up
_WEIGHTS = (1, 5)  # a file's is its expected score, within these
_NOT_POOLED = {
    "is_reference": "it is a reference, or shows a reference’s scene",
    "shared_processing": "it shares processing with the references",
}


class _Part(NamedTuple):
    """What one file shows on one sensor. Its `blocks` are from `_on_sensor`."""

    blocks: Weighted
    discount: Discount
    turned: bool
    view: View
    scale: float
    scope: Scope
    unsettled: str | None


class _Checked(NamedTuple):
    result: FileFinding | Unusable
    parts: dict[Sensor, _Part]


def together(
    camera: Camera,
    files: Sequence[Named],
    *,
    deadline: float | None = None,
    progress: Progress = silent,
) -> SetFinding:
    """Each file's own result, and one answer for them all that no single file decides."""
    if len(files) > MOST_FILES:
        raise TooLargeError(
            f"The set has {len(files):,} files, over the limit of {MOST_FILES} that are pooled."
        )
    checked = []
    for each in in_order(lambda file: _check(camera, file, deadline), files, helpers()):
        checked.append(each)
        progress("each file", len(checked) - 1, len(files))
    checked = _scenes_once(checked)
    parts = {s: [e.parts[s] for e in checked if s in e.parts] for s in camera.sensors}
    chance = FALSE_MATCH / len(camera.sensors)
    pools = [_pool(each, chance) for each in parts.values() if len(each) > 1]
    best = max(pools, key=lambda each: each.score - each.threshold, default=None)
    return sets.finding(camera, [each.result for each in checked], best)


def _check(camera: Camera, file: Named, deadline: float | None) -> _Checked:
    def alone(finding: Finding, why: str | None = None) -> FileFinding:
        return FileFinding(**dict(finding), file=file.name, not_counted=why)

    try:
        picture = opened(file.read())
        if isinstance(picture, Clip) or (photo := DecodedPhoto(picture)).probe.is_blank:
            why = "it is a video" if isinstance(picture, Clip) else "it is too small or blank"
            return _Checked(alone(verify(camera, picture, deadline=deadline), why), {})
    except BadInputError as error:
        return _Checked(Unusable(file=file.name, error=str(error)), {})
    examiner = Examiner(deadline=deadline)
    examination = examiner.further(examiner.first_look(camera, photo))
    attempt, parts = examination.attempt, {}
    if examination.basis not in _NOT_POOLED:
        sensors = [attempt.sensor] if attempt.hit.found else camera.sensors
        parts = {each: _part(examination, each) for each in sensors}
    if not parts or any(s.marks.lining_up(part.view).any() for s, part in parts.items()):
        why = _NOT_POOLED.get(examination.basis, _NOT_POOLED["is_reference"])
        return _Checked(alone(explained(examination), why), {})
    return _Checked(alone(explained(examination)), parts)


def _part(examination: Examination, sensor: Sensor) -> _Part:
    """Where the file was found, or else as the whole frame: a search's mere hints are biased."""
    hit, photo, upside_down = examination.attempt.hit, examination.photo, False
    if not hit.found:
        probe = photo.probe.main
        search = Search(probe, sensor.fingerprint, reading=sensor.profile.residual)
        usual, other = (
            search.measure(probe, Geometry.centred(search.sensor, each, probe.size), FALSE_MATCH)
            for each in search.upright(probe)
        )
        upside_down = other.evidence.score > max(usual.evidence.score, _UPSIDE_DOWN)
        hit = other if upside_down else usual
    attempt = Attempt.discounted(examination.camera, sensor, hit, photo.meta)
    return _Part(
        Weighted(_on_sensor(hit), float(np.clip(attempt.expected, *_WEIGHTS))),
        attempt.discount,
        upside_down,
        View.of(hit.probe.luma, hit.geometry),
        max(hit.measured) / hit.geometry.longest,
        attempt.scope,
        attempt.unsettled,
    )


def _on_sensor(hit: Hit) -> Plane:
    """Blocks that sum to its score, and the same without that, whose scatter is chance alone."""
    geometry, evidence = hit.geometry, hit.evidence
    fitted = evidence.strength * np.kron(evidence.variances, np.full((4, 4), 1 / 16))
    centres = (np.indices(hit.blocks.shape)[::-1].T + 0.5) * BLOCK / hit.measured
    shown = centres * (geometry.width, geometry.height) + (geometry.x, geometry.y)
    frame = turned(geometry.sensor, geometry.orientation)
    places = orient_points(shown, frame, inverse(geometry.orientation)) / geometry.sensor
    grid = -(-np.array(scaled(geometry.sensor, _ACROSS)) // 4) * 4
    x, y = np.clip(places * grid, 0, grid - 1).astype(int).T
    blocks = np.zeros((2, *grid[::-1]), np.float32)
    for plane, taken in zip(blocks, (np.zeros_like(fitted), fitted), strict=True):
        np.add.at(plane, (y, x), (hit.blocks - taken) / evidence.deviation)
    return blocks


def _scenes_once(checked: list[_Checked]) -> list[_Checked]:
    """Of the files that show one view, only the one that should show the most is kept."""
    kept: list[tuple[str, Sensor, Marks]] = []
    results = list(checked)
    weights = [max((p.blocks.weight for p in e.parts.values()), default=0) for e in checked]
    for index in sorted(range(len(checked)), key=lambda index: -weights[index]):
        result, parts = checked[index]
        same = (
            name
            for name, sensor, marks in kept
            if sensor in parts and marks.lining_up(parts[sensor].view).any()
        )
        if first := next(same, None):
            why = f"it repeats {first}, or its scene"
            results[index] = _Checked(result.model_copy(update={"not_counted": why}), {})
            continue
        for sensor, part in parts.items():
            other_way = part.view._replace(geometry=part.view.geometry.half_turned())
            kept.append((result.file, sensor, Marks.of([part.view, other_way])))
    return results


def _pool(parts: list[_Part], chance: float) -> sets.Pool:
    """The weakest of the sets that lack one file. The budget pays for choosing each way up."""
    chance /= (len(parts) + 1) * math.comb(len(parts), sum(each.turned for each in parts))
    pools = (_summed(parts[:left] + parts[left + 1 :], chance) for left in range(len(parts)))
    weakest = min(pools, key=lambda each: each.score - each.threshold)
    return weakest._replace(counted=len(parts))


def _summed(parts: list[_Part], chance: float) -> sets.Pool:
    mean, weight = pooled(each.blocks for each in parts)
    unit = 1e4  # since `Evidence` takes a variance under 1 for none
    whole, scatter = (Evidence.from_blocks(each * unit) for each in mean)
    evidence = replace(scatter, sums=whole.sums)
    shares = np.array([each.blocks.weight for each in parts]) / weight * unit / evidence.deviation
    shared, margin = shares @ np.array([each.discount for each in parts])
    return sets.Pool(
        score=evidence.score - shared,
        threshold=evidence.threshold(chance, max(each.scale for each in parts)) + margin,
        counted=len(parts),
        is_local=evidence.is_local(),
        scope=parts[0].scope,
        unsettled=parts[0].unsettled,
    )
