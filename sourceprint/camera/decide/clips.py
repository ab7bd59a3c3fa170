"""One clip against one camera: a few frames first, and more until the evidence is enough."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sourceprint.camera.decide import timeline
from sourceprint.camera.decide.attempt import Attempt
from sourceprint.camera.decide.examination import Examination, Examiner, concluded
from sourceprint.camera.fingerprint.model import Camera, Sensor
from sourceprint.camera.fingerprint.planes import Fingerprint
from sourceprint.camera.residual import pooling
from sourceprint.camera.residual.decoded import DecodedPhoto
from sourceprint.camera.residual.pooling import Stack
from sourceprint.camera.search import steadying
from sourceprint.camera.search.state import Search, Situation
from sourceprint.media.video import Clip

_ROUNDS = (6, 90)  # frames in all. Every stretch gives at least one.
_LOOKS = 3  # in a round: at the whole frame, at the place found, and with the frames steadied


class ClipExamination(NamedTuple):
    examination: Examination
    stretches: list[timeline.Stretch]
    steadied: bool

    @property
    def rank(self) -> tuple[bool, bool, int, float]:
        attempt = self.examination.attempt
        told = sum(each.reading == "present" for each in self.stretches)
        return attempt.holds, attempt.hit.found, told, attempt.score - attempt.threshold

    @property
    def is_enough(self) -> bool:
        throughout = all(each.reading == "present" for each in self.stretches)
        return throughout or self.examination.basis == "is_reference"


def examine(camera: Camera, clip: Clip, examiner: Examiner) -> ClipExamination:
    best = None
    looks = _Looks(camera, clip, replace(examiner, budget=examiner.budget / len(_ROUNDS) / _LOOKS))
    for each in looks:
        best = max(best or each, each, key=lambda found: found.rank)
        if best.is_enough:
            break
        if examiner.out_of_time:
            late = replace(best.examination, basis="cut_short")
            return best if best.examination.attempt.hit.found else best._replace(examination=late)
    assert best
    return best


class _Looks:
    """Every way of scoring the clip, cheapest first. Each may spend the examiner's budget."""

    def __init__(self, camera: Camera, clip: Clip, examiner: Examiner) -> None:
        self._camera, self._clip, self._examiner = camera, clip, examiner
        self._places: dict[Sensor, steadying.Place] = {}

    def __iter__(self) -> Iterator[ClipExamination]:
        for done, frames in enumerate(_ROUNDS):
            self._report("more frames" if done else "a frame of each stretch", _LOOKS * done)
            parts = list(pooling.stacks(self._clip, frames))
            photo = DecodedPhoto(self._clip, pooling.whole(parts))
            first = Examiner(self._examiner.budget).first_look(self._camera, photo)
            yield (looked := self._timed(first, parts, steadied=False))
            attempt, hit = first.attempt, first.attempt.hit
            if hit.found and hit.probe.part == "whole":
                self._places = {attempt.sensor: steadying.Place(hit.geometry)}
            if not (hit.found and all(each.reading != "absent" for each in looked.stretches)):
                yield from self._guided(first, parts, frames, _LOOKS * done)

    def _guided(
        self, first: Examination, parts: list[Stack], frames: int, step: int
    ) -> Iterator[ClipExamination]:
        stack = first.photo.probe
        for sensor in list(self._places) or self._camera.sensors:
            guide, judge = steadying.halves(sensor.fingerprint)
            if sensor not in self._places:
                self._report("the frame’s place on the sensor", step + 1)
                deadline = self._examiner.deadline
                search = Search(stack, sensor.fingerprint, Situation(copy=True), deadline=deadline)
                best = sorted(parts, key=lambda each: -each.summed.weight) if not step else []
                if not (place := steadying.place(search, guide, [each.luma for each in best])):
                    continue
                self._places[sensor] = place
            yield self._judged(first, sensor, judge, parts, steadied=False)
            self._report("stabilisation, frame by frame", step + 2)
            follower = steadying.Follower(guide, self._places[sensor].geometry, stack.size)
            steadied = list(pooling.stacks(self._clip, frames, follower.steadied))
            yield self._judged(first, sensor, judge, steadied, steadied=True)

    def _judged(
        self,
        first: Examination,
        sensor: Sensor,
        judge: Fingerprint,
        parts: list[Stack],
        *,
        steadied: bool,
    ) -> ClipExamination:
        stack, chance = pooling.whole(parts), self._examiner.budget / len(self._camera.sensors)
        geometry, share = self._places[sensor]
        hit = Search(stack, judge).measure(stack, geometry, chance * share)
        attempt = Attempt.of(self._camera, sensor, hit, first.photo.meta)
        examination = concluded(self._camera, first.standing, attempt, cut_short=False)
        return self._timed(examination, parts, steadied=steadied)

    def _report(self, stage: str, done: int) -> None:
        self._examiner.progress(stage, done, _LOOKS * len(_ROUNDS))

    def _timed(
        self, examination: Examination, parts: list[Stack], *, steadied: bool
    ) -> ClipExamination:
        keyed = [each.frames[0].is_key for each in self._clip.stretches]
        found = timeline.stretches(examination, parts, keyed, steadied=steadied)
        return ClipExamination(examination, found, steadied)
