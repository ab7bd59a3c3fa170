"""The search, as a table of stages, likeliest first.

Each geometry tried is another chance of a false match. So each stage has a share of one error
budget, which it divides among all the geometries that it could have reported.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.search import crops, frames, perspective, plain_crops, zoom_and_turn
from sourceprint.camera.search.state import Search


class Stage(NamedTuple):
    """`name` tells a waiting user what is being tried."""

    name: str
    share: float
    applies: Callable[[Search], bool]
    proposes: Callable[[Search, float], Iterator[Hit]]

    def hits(self, search: Search) -> Iterator[Hit]:
        return self.proposes(search, search.budget * self.share)


def _always(_: Search) -> bool:
    return True


def _copy(search: Search) -> bool:
    return search.situation.copy


def _reshaped_copy(search: Search) -> bool:
    return _copy(search) and not search.situation.other_camera and frames.is_reshaped(search)


def _not_glanced_at(search: Search) -> bool:
    return not (search.situation.other_camera and search.previous)


def _copy_or_accusing(search: Search) -> bool:
    return _copy(search) or search.situation.accusing


WHOLE_FRAME = Stage("the whole frame, resized", 0.52, _not_glanced_at, frames.whole_frame)
ECHOES = Stage("merged frames and lens correction", 0.08, _always, frames.echoes)
ZOOMS = Stage("zooms and levelling", 0.06, _always, zoom_and_turn.zooms)
PERSPECTIVE = Stage("corrected perspective", 0.01, _copy_or_accusing, perspective.keystones)

FIRST_LOOK = (
    Stage("the photo as it was shot", 0.15, _always, frames.as_shot),
    Stage("a plain crop", 0.01, _reshaped_copy, plain_crops.upright),
    WHOLE_FRAME,
    ECHOES,
)
FURTHER = (
    Stage("mirrors and other shapes", 0.03, _copy, frames.other_frames),
    ZOOMS,
    Stage("plain crops, any way up", 0.01, _copy, plain_crops.any_way_up),
    Stage("traces of turning and resizing", 0.02, _copy_or_accusing, crops.traced),
    PERSPECTIVE,
    Stage("slight turns", 0.01, lambda s: s.situation.accusing, frames.tilts),
    Stage("resized crops", 0.10, lambda s: _copy(s) or s.situation.same_optics, crops.crops),
)
STAGES = FIRST_LOOK + FURTHER


def run(stages: Iterable[Stage], search: Search) -> Iterator[Hit]:
    """The hits of every stage that applies. Nothing is measured before it is asked for."""
    for stage in (each for each in stages if each.applies(search)):
        search.progress(stage.name, STAGES.index(stage), len(STAGES))
        hits = []
        for hit in stage.hits(search):
            hits.append(hit)
            yield hit
        search.previous = hits or search.previous
