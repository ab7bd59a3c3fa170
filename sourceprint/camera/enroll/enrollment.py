"""From a folder of references to a camera with measured error rates."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from sourceprint.camera.decide import grain_filters
from sourceprint.camera.enroll import advice, alignment, other_cameras, trials
from sourceprint.camera.enroll.estimate import Estimate
from sourceprint.camera.enroll.references import Reference, commonest, in_parallel
from sourceprint.camera.enroll.selection import Group, Selection
from sourceprint.camera.fingerprint import repeats
from sourceprint.camera.fingerprint.geometry import Geometry
from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.fingerprint.kinship import Kin, Others, Unit, relate
from sourceprint.camera.fingerprint.model import (
    ENOUGH_REFERENCES,
    Camera,
    Details,
    Profile,
    arrays_of,
)
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.fingerprint.repeats import Lag
from sourceprint.camera.fingerprint.same_scene import Marks
from sourceprint.camera.residual import denoising
from sourceprint.camera.residual.denoising import Noise
from sourceprint.camera.residual.probe import Probe
from sourceprint.camera.search.state import FALSE_MATCH
from sourceprint.core.calibration import Calibration, Kind
from sourceprint.core.errors import BadInputError
from sourceprint.core.models import Card, Source
from sourceprint.core.progress import Progress, silent

_MOST_HELD_OUT = 30
_MOST_NEIGHBOURS = 2


def enroll(
    name: str,
    paths: Iterable[str | Path],
    *,
    others: Iterable[str | Path] = (),
    neighbours: Sequence[Camera] = (),
    note: str = "",
    simulated: bool = False,
    progress: Progress = silent,
) -> Camera:
    """Learn the camera that took the photos under `paths`. The result is not yet published.

    Args:
        others: photos from other cameras, for real trials in place of surrogates. Whatever pattern
            they share with this one is cancelled from every match.
        neighbours: enrolled cameras, a few of which the references are also tried against.
    """
    arrays: dict[str, Noise] = {}
    profiles, measurements = [], []
    with ExitStack() as cleanup:
        selection = Selection(cleanup, progress)
        groups = selection.sensors(paths)
        foreign = selection.read(others)
        for index, group in enumerate(groups):
            label = _label(group) if index else ""
            measurable = len(groups[0].references) >= ENOUGH_REFERENCES and group.kind != "video"
            quality = float(np.median([each.meta.quality for each in group.references]))
            plan = trials.Plan(group.spool.size, quality, label)
            weights = alignment.weights(group.spool, group.references, group.agreements)
            unusual = alignment.unusual(group.agreements)
            estimate = Estimate(group.spool, weights, group.same_view, unusual)
            unit = Unit(estimate.fingerprint(), estimate.purity, group.model)
            lags = repeats.lags_in(unit.fingerprint.full())
            kin, own = other_cameras.relate_photos(unit, group, foreign)
            for each in own:
                selection.leave_out(each.name, "it is among the others, yet this camera took it.")
                foreign.remove(each)
            if not (kin and kin.relation == "sharing"):  # or it is cancelled
                _refuse_shared_processing(group, estimate)
            peers = _nearest(neighbours, unit, simulated)
            units = [unit for unit, _ in peers]
            held_out = _held_out(plan, group, estimate, lags, units, progress) if measurable else []
            measurements += held_out + _outsiders(
                plan, unit.fingerprint, foreign, selection, progress
            )
            profiles.append(
                _profile(
                    group,
                    plan,
                    held_out,
                    unit,
                    lags,
                    kin,
                    [*(e.model for e, _ in peers), *(e.meta.model for e in foreign)],
                )
            )
            marks = Marks.of(map(group.spool.view, group.references))
            arrays |= arrays_of(index, unit.fingerprint, marks, kin)
            selection.remarks += advice.on_references(group, label)
            known = [each for each in (kin, *(k for _, k in peers)) if each]
            selection.remarks += advice.on_sharing(profiles[-1], known, label)
            selection.remarks += advice.on_strength(profiles[-1], label, measurable=measurable)
    used = [each for group in groups for each in group.references]
    card = Card(
        name=name,
        method="fingerprint",
        simulated=simulated,
        note=note,
        sources=tuple(Source(name=each.name, sha256=each.sha256) for each in used),
        remarks=tuple(selection.remarks),
        calibration=Calibration.of(trial for each in measurements for trial in each.trials),
        details=Details(sensors=tuple(profiles)).model_dump(mode="json"),
    )
    camera = Camera(card, arrays)
    camera.neighbours = lambda: neighbours
    return camera


def _label(group: Group) -> str:
    if group.kind == "video":
        return "video mode, "
    return f"{group.originals[0].meta.lens.focal:g} mm lens, "


def _refuse_shared_processing(group: Group, estimate: Estimate) -> None:
    """Edited references can agree through a filter's grain, which would then match any photo."""
    most = len(group.references) / 2
    if sum(not each.meta.is_only_tagged for each in group.originals) > most:
        return
    shared, tagged = [], len(group.originals) > most
    for each in group.references[:5]:
        hit = _in_place(Probe(each.luma()), estimate.without([each, *group.same_view[each]]))
        shared.append(hit.found and grain_filters.is_shared(hit, estimate.purity, tagged=tagged))
    if 2 * sum(shared) > len(shared):
        raise BadInputError(
            "The references share processing, such as a grain filter, that no sensor would leave "
            "and that any photo could be given: enroll the files as the camera saved them."
        )


def _in_place(probe: Probe, fingerprint: Fingerprint) -> Hit:
    geometry = Geometry.centred(probe.size, 1, probe.size)
    return Hit(probe, fingerprint, geometry, probe.quick, FALSE_MATCH, quick=True)


def _nearest(
    neighbours: Sequence[Camera], own: Unit, simulated: bool
) -> list[tuple[Unit, Kin | None]]:
    """Other sensors' fingerprints, those likeliest to share patterns with this one first."""
    size = sorted(own.fingerprint.size)
    sensors = [each.sensors[0] for each in neighbours if each.card.simulated == simulated]
    sensors.sort(key=lambda s: (s.profile.model != own.model, sorted(s.profile.size) != size))
    nearest: list[tuple[Unit, Kin | None]] = []
    for each in sensors:
        kin = relate(own, each.unit) if sorted(each.profile.size) == size else None
        if not kin or kin.relation != "same_sensor":
            laid = kin.fingerprint if kin else each.fingerprint
            nearest.append((each.unit._replace(fingerprint=laid), kin))
        if len(nearest) == _MOST_NEIGHBOURS:
            break
    return nearest


def _held_out(
    plan: trials.Plan,
    group: Group,
    estimate: Estimate,
    lags: Sequence[Lag],
    peers: list[Unit],
    progress: Progress,
) -> list[trials.Measurement]:
    """Each reference against the fingerprint of those that show other scenes."""
    foreign: list[tuple[Kind, list[Noise]]] = [
        ("other", plan.patterns(each.fingerprint)) for each in peers
    ]

    def run(reference: Reference) -> trials.Measurement:
        apart = {reference, *group.same_view[reference]}.intersection(group.references)
        if len(group.references) - len(apart) < 2:
            return trials.Measurement([], {})
        rest, probe = estimate.without(apart), Probe(reference.luma())
        own = plan.patterns(rest)
        against: list[tuple[Kind, list[Noise]]] = [("genuine", own), *foreign]
        against += [("surrogate", each) for each in trials.misaligned(own)]
        return plan.run(reference.sha256[:12], probe, against, _own_share(probe, rest, lags))

    chosen = group.references[:: -(-len(group.references) // _MOST_HELD_OUT)]
    measurements = []
    for measurement in in_parallel(run, chosen, group.spool.size):
        measurements.append(measurement)
        progress("Measuring error rates", len(measurements), len(chosen))
    return measurements


def _own_share(probe: Probe, fingerprint: Fingerprint, lags: Sequence[Lag]) -> float:
    """How much of a reference's score no repeating pattern explains."""
    if not lags:
        return 1
    hit = _in_place(probe, fingerprint)
    shared = repeats.shared_score(hit.evidence, lags, lambda lag: hit.against(fingerprint, lag))
    return max(1 - shared / max(hit.evidence.score, 1), 0)


def _outsiders(
    plan: trials.Plan,
    fingerprint: Fingerprint,
    foreign: list[Reference],
    selection: Selection,
    progress: Progress,
) -> list[trials.Measurement]:
    """Other cameras' photos against the whole fingerprint, with nothing cancelled."""
    patterns = plan.patterns(fingerprint) if foreign else []
    measurements = []
    for done, each in enumerate(foreign, start=1):
        try:
            probe = Probe(trials.on_sensor(each.luma(), fingerprint.size))
            measurements.append(plan.run(each.sha256[:12], probe, [("other", patterns)]))
        except BadInputError as error:
            selection.leave_out(each.name, str(error))
        progress("Trying other cameras’ photos", done, len(foreign))
    return measurements


def _profile(
    group: Group,
    plan: trials.Plan,
    held_out: list[trials.Measurement],
    unit: Unit,
    lags: tuple[Lag, ...],
    kin: Kin | None,
    tried_against: list[str],
) -> Profile:
    measured = Calibration.of(trial for each in held_out for trial in each.trials)
    scores = measured.scores(plan.original.name, "genuine").scores
    isos = [each.meta.iso for each in group.references if each.meta.iso]
    merged = sum(len(each.echoes) > 1 for each in group.agreements.values())
    return Profile(
        size=group.spool.size,
        references=tuple(each.name for each in group.references),
        model=group.model,
        lenses=tuple(dict.fromkeys(each.meta.lens for each in group.originals)),
        encoders=tuple(dict.fromkeys(each.meta.encoder for each in group.originals)),
        strength=plan.strength(held_out, max(isos, default=None)),
        conditions=plan.conditions,
        typical_score=max(round(float(np.median(scores)), 1), 0.1) if len(scores) >= 3 else 0,
        make=commonest(each.meta.make for each in group.originals),
        notes=commonest(each.meta.notes for each in group.originals),
        tried_against=tuple(dict.fromkeys(each or "unnamed" for each in tried_against)),
        residual=denoising.LATEST,
        single_frame=group.is_single_frame and merged < 2,
        purity=unit.purity,
        repeats=lags,
        others=Others.of(kin) if kin else None,
        kind=group.kind,
    )
