"""From a folder of references to a camera with measured error rates."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from sourceprint.calibration import Calibration, Kind
from sourceprint.camera import advice, likeness, trials
from sourceprint.camera.estimate import Estimate
from sourceprint.camera.geometry import Fingerprint
from sourceprint.camera.model import Camera, Details, Profile, arrays_of
from sourceprint.camera.references import Reference, in_parallel
from sourceprint.camera.residual import Noise
from sourceprint.camera.selection import Group, Selection
from sourceprint.errors import BadInputError
from sourceprint.models import Card, Source
from sourceprint.progress import Progress, silent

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
        others: photos from other cameras, for real trials in place of surrogates.
        neighbours: enrolled cameras, a few of which the references are also tried against.
    """
    arrays: dict[str, Noise] = {}
    profiles, outcomes = [], []
    with ExitStack() as cleanup:
        selection = Selection(cleanup, progress)
        groups = selection.sensors(paths)
        outsiders = selection.read(others)
        for index, group in enumerate(groups):
            label = f"{group.originals[0].shot.lens.focal:g} mm lens, " if index else ""
            quality = float(np.median([each.shot.quality for each in group.references]))
            plan = trials.Plan(group.spool.size, quality, label)
            estimate = Estimate(group.spool, group.references)
            fingerprint = estimate.fingerprint()
            peers = _nearest(neighbours, group, simulated)
            held_out = _held_out(plan, group, estimate, peers, progress)
            outcomes += held_out + _outsiders(plan, fingerprint, outsiders, selection, progress)
            profiles.append(_profile(group, plan, held_out))
            marks = [likeness.marks(group.spool.details(each)) for each in group.references]
            arrays |= arrays_of(index, fingerprint, np.array(marks))
            selection.remarks += advice.on_references(group, label)
            selection.remarks += advice.on_strength(profiles[-1], label)
    used = [each for group in groups for each in group.references]
    card = Card(
        name=name,
        method="fingerprint",
        simulated=simulated,
        note=note,
        sources=tuple(Source(name=each.name, sha256=each.sha256) for each in used),
        remarks=tuple(selection.remarks),
        calibration=Calibration.of(trial for each in outcomes for trial in each.trials),
        details=Details(sensors=tuple(profiles)).model_dump(mode="json"),
    )
    return Camera(card, arrays)


def _nearest(neighbours: Sequence[Camera], group: Group, simulated: bool) -> list[Fingerprint]:
    """The fingerprints likeliest to share patterns with the group's: twins first."""
    profiles = [each.sensors[0] for each in neighbours if each.card.simulated == simulated]
    profiles.sort(
        key=lambda s: (s.profile.model != group.model, s.profile.size != group.spool.size)
    )
    return [each.fingerprint for each in profiles[:_MOST_NEIGHBOURS]]


def _held_out(
    plan: trials.Plan,
    group: Group,
    estimate: Estimate,
    peers: list[Fingerprint],
    progress: Progress,
) -> list[trials.Outcome]:
    """Each reference against the fingerprint of those that show other scenes."""
    foreign: list[tuple[Kind, list[Noise]]] = [("other", plan.patterns(each)) for each in peers]

    def run(reference: Reference) -> trials.Outcome:
        apart = {reference, *group.same_view[reference]}.intersection(group.references)
        if len(group.references) - len(apart) < 2:
            return trials.Outcome([], {})
        own = plan.patterns(estimate.without(apart))
        against: list[tuple[Kind, list[Noise]]] = [("genuine", own), *foreign]
        against += [("surrogate", each) for each in trials.misaligned(own)]
        return plan.run(reference.sha256[:12], reference.luma(), against)

    chosen = group.references[:: -(-len(group.references) // _MOST_HELD_OUT)]
    outcomes = []
    for outcome in in_parallel(run, chosen, group.spool.size):
        outcomes.append(outcome)
        progress("Measuring error rates", len(outcomes), len(chosen))
    return outcomes


def _outsiders(
    plan: trials.Plan,
    fingerprint: Fingerprint,
    outsiders: list[Reference],
    selection: Selection,
    progress: Progress,
) -> list[trials.Outcome]:
    """Other cameras' photos against the whole fingerprint."""
    patterns = plan.patterns(fingerprint) if outsiders else []
    outcomes = []
    for done, each in enumerate(outsiders, start=1):
        try:
            luma = trials.on_sensor(each.luma(), fingerprint.size)
            outcomes.append(plan.run(each.sha256[:12], luma, [("other", patterns)]))
            if not outcomes[-1].trials:
                raise BadInputError("it is among the others, yet carries this camera’s pattern.")
        except BadInputError as error:
            selection.leave_out(each.name, str(error))
        progress("Trying other cameras’ photos", done, len(outsiders))
    return outcomes


def _profile(group: Group, plan: trials.Plan, held_out: list[trials.Outcome]) -> Profile:
    measured = Calibration.of(trial for each in held_out for trial in each.trials)
    scores = measured.scores(plan.original.name, "genuine").scores
    isos = [each.shot.iso for each in group.references if each.shot.iso]
    return Profile(
        size=group.spool.size,
        references=tuple(each.name for each in group.references),
        model=group.model,
        lenses=tuple(dict.fromkeys(each.shot.lens for each in group.originals)),
        encoders=tuple(dict.fromkeys(each.shot.encoder for each in group.originals)),
        strength=plan.strength(held_out, max(isos, default=None)),
        conditions=plan.conditions,
        typical_score=round(float(np.median(scores)), 1) if len(scores) >= 3 else 0,
    )
