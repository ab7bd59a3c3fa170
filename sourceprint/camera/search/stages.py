"""The search, as a table of stages, likeliest first.

Each geometry tried is another chance of a false match. So each stage has a share of one error
budget, which it divides among all the geometries that it could have reported.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sourceprint.camera.fingerprint.hits import Hit
from sourceprint.camera.search import crops, frames, zoom_and_turn
from sourceprint.camera.search.state import Search


class Stage(NamedTuple):
    share: float
    applies: Callable[[Search], bool]
    proposes: Callable[[Search, float], Iterator[Hit]]

    def hits(self, search: Search) -> Iterator[Hit]:
        return self.proposes(search, search.budget * self.share)


WHOLE_FRAME = Stage(
    0.58, lambda s: not (s.situation.other_camera and s.previous), frames.whole_frame
)
ECHOES = Stage(0.08, lambda _: True, frames.echoes)
ZOOMS = Stage(0.05, lambda _: True, zoom_and_turn.zooms)

FIRST_LOOK = (Stage(0.15, lambda _: True, frames.as_shot), WHOLE_FRAME, ECHOES)
FURTHER = (
    Stage(0.03, lambda s: s.situation.copy, frames.other_frames),
    ZOOMS,
    Stage(0.01, lambda s: s.situation.accusing, frames.tilts),
    Stage(0.10, lambda s: s.situation.copy or s.situation.same_optics, crops.crops),
)


def run(stages: Iterable[Stage], search: Search) -> Iterator[Hit]:
    """The hits of every stage that applies. Nothing is measured before it is asked for."""
    for stage in stages:
        hits = []
        for hit in stage.hits(search) if stage.applies(search) else ():
            hits.append(hit)
            yield hit
        search.previous = hits or search.previous
