"""Joining photos whose patterns agree: first those of one size, and then across sizes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from sourceprint.camera.enroll.pairs import RUNS, Clusters, Flags, Matrix, likeness, pair_sums
from sourceprint.camera.explain import wording
from sourceprint.camera.fingerprint import repeats
from sourceprint.camera.fingerprint.evidence import NULL_SPREAD, TWIN_LEAD
from sourceprint.camera.fingerprint.planes import oriented
from sourceprint.camera.group import joining
from sourceprint.camera.group.filters import share_grain
from sourceprint.camera.group.photos import Photo
from sourceprint.camera.residual.denoising import Noise, to_noise
from sourceprint.camera.residual.pooling import Weighted, pooled
from sourceprint.camera.search.state import FALSE_MATCH
from sourceprint.media.sizes import Size

_MARGIN = 1.2  # times what a repeating pattern is seen to add, which is taken off
_LAGS = 2
_REPEATING = "It carries a repeating pattern, which other units have too, and too little else."
_FILTERED = f"It agrees with others as if {wording.PROCESSING}"


class Link(NamedTuple):
    """A photo's place in a group. `score` is against the rest of that."""

    photo: Photo
    flipped: bool
    score: float


Group = list[Link]


def threshold(photos: int) -> float:
    """One check's budget, over every pair of photos or groups, either way up, in both steps."""
    return float(-stdtrit(RUNS / 2, FALSE_MATCH / (4 * photos**2)) * NULL_SPREAD + TWIN_LEAD)


class Linker:
    """`same_view` marks the pairs that would agree whatever took them."""

    def __init__(self, photos: list[Photo], same_view: Flags, needed: float) -> None:
        self._photos = photos
        self._index = {photo: index for index, photo in enumerate(photos)}
        self._same_view = same_view
        self._needed = needed
        self._repeating: set[Photo] = set()

    def groups(self) -> list[Group]:
        """Every photo is in one, if only by itself."""
        by_size: dict[Size, list[Photo]] = defaultdict(list)
        for each in self._photos:
            by_size[each.size].append(each)
        found = [group for photos in by_size.values() for group in self._of_one_size(photos)]
        free = [each for each in found if self._may_cross(each)]
        crossed = self._across_sizes(free) if len({g[0].photo.size for g in free}) > 1 else free
        return crossed + [each for each in found if not self._may_cross(each)]

    def _may_cross(self, group: Group) -> bool:
        photos = [each.photo for each in group]
        plain = not (photos[0].doubt or self._repeating.intersection(photos))
        return plain and all(each.strip is not None for each in photos)

    def _clusters(self, photos: Sequence[Photo], sums: Matrix, variances: Matrix) -> Clusters:
        places = [self._index[each] for each in photos]
        apart = ~self._same_view[np.ix_(places, places)]
        alike = likeness(sums) * ~np.eye(len(photos), dtype=bool)
        return Clusters(range(len(photos)), sums * apart, variances * apart, alike)

    def _joined(self, photos: Sequence[Photo], clusters: Clusters) -> list[Group]:
        firm = joining.join(clusters, [each.meta.model for each in photos], self._needed)
        return [_group(photos, clusters, members) for members in firm]

    def _of_one_size(self, photos: list[Photo]) -> list[Group]:
        if len(photos) == 1:
            return [[Link(photos[0], False, 0)]]
        clusters = self._clusters(photos, *_sums([each.window for each in photos]))
        return [kept for group in self._joined(photos, clusters) for kept in self._vetted(group)]

    def _vetted(self, group: Group) -> list[Group]:
        """What is left of a group without the patterns that software adds."""
        if len(group) == 1:
            return [group]
        photos = [each.photo for each in group]
        if self._is_filtered(group):
            for each in photos:
                each.doubt = _FILTERED
            return [[each] for each in group]
        if not (lags := _lags([_laid(each.photo.window, each.flipped) for each in group])):
            return [group]
        self._repeating.update(photos)
        parts = self._beyond_repeats(group, lags)
        for (alone,) in (each for each in parts if len(each) == 1):
            alone.photo.doubt = _REPEATING
        return parts

    def _beyond_repeats(self, group: Group, lags: Sequence[repeats.Lag]) -> list[Group]:
        """A repeating pattern agrees as well one period away as it does in place."""
        photos, count = [each.photo for each in group], len(group)
        for photo, flipped, _ in group:
            photo.window = _laid(photo.window, flipped)
        windows = [each.window for each in photos]
        strength = np.zeros((count, count))
        for across, down in lags[:_LAGS]:
            sums, variances = _sums(windows, round(down) * windows[0].shape[1] + round(across))
            moved, spread = sums[0, :count, count:], variances[0, :count, count:]
            overlap = np.prod(1 - np.abs([down, across]) / windows[0].shape)
            found = (moved + moved.T) / (spread + spread.T + 1) / overlap
            strength = np.maximum(strength, found)
        sums, variances = sums[:, :count, :count], variances[:, :count, :count]
        sums[0] -= _MARGIN * strength * variances[0] * ~np.eye(count, dtype=bool)
        sums[1] = 0
        return self._joined(photos, self._clusters(photos, sums, 2 * variances))

    def _is_filtered(self, group: Group) -> bool:
        first, *rest = sorted(group, key=lambda each: -each.score)
        seen = self._same_view[self._index[first.photo]]
        second = next((each for each in rest if not seen[self._index[each.photo]]), rest[0])
        return share_grain(first.photo, second.photo, half_turned=first.flipped != second.flipped)

    def _across_sizes(self, groups: list[Group]) -> list[Group]:
        links = [each for group in groups for each in group]
        photos = [each.photo for each in links]
        strips = [_laid(e.photo.strip, e.flipped) for e in links if e.photo.strip is not None]
        clusters = self._clusters(photos, *_sums(strips))
        for place, group in enumerate(groups):
            for _ in group[1:]:
                clusters.join(0, place, place + 1)
        # Two originals are told apart by their models, or were by all their pixels.
        barred = np.zeros((len(photos), len(photos)), np.float32)
        for (i, first), (j, second) in combinations(enumerate(photos), 2):
            originals = not (first.meta.edited or second.meta.edited)
            barred[i, j] = barred[j, i] = originals and not first.may_be_resized(second)
        while clusters.join_best(self._needed, _free(barred, clusters.members)):
            pass
        found, first_of = [], {group[0].photo: group for group in groups}
        for members in clusters.members:
            parts = [first_of[photos[each]] for each in members if photos[each] in first_of]
            laid = (_laid(strips[each], bool(clusters.flipped[each])) for each in members)
            turns = {photos[e]: links[e].flipped != bool(clusters.flipped[e]) for e in members}
            first, *rest = (part[0].photo for part in parts)
            filtered = (share_grain(first, e, half_turned=turns[first] != turns[e]) for e in rest)
            if not rest or _lags(list(laid)) or any(filtered):
                found += parts
            else:
                crossed = _group(photos, clusters, members)
                best = (max(links[i].score, e.score) for i, e in zip(members, crossed, strict=True))
                found.append([e._replace(score=s) for e, s in zip(crossed, best, strict=True)])
        return found


def _free(barred: np.ndarray, members: list[list[int]]) -> Flags:
    order, starts = np.concatenate(members), np.cumsum([0, *map(len, members[:-1])])
    by_row = np.add.reduceat(barred[order], starts)
    return np.asarray(np.add.reduceat(by_row[:, order], starts, axis=1) == 0)


def _laid(pattern: Noise, flipped: bool) -> Noise:
    return oriented(pattern, 3) if flipped else pattern


def _lags(patterns: Sequence[Noise]) -> tuple[repeats.Lag, ...]:
    mean = pooled(map(Weighted, patterns)).plane
    return repeats.lags_in(to_noise(mean, len(patterns) ** 0.25))


def _sums(patterns: Sequence[Noise], shift: int | None = None) -> tuple[Matrix, Matrix]:
    """With a `shift`, each is then taken a second time, that many pixels along its rows."""

    def run(item: tuple[Noise, int], start: int, stop: int) -> Noise:
        flat, moved = item
        if moved:
            return flat.take(np.arange(start, stop) + moved, mode="wrap")
        return flat[start:stop]

    shifts = [0] if shift is None else [0, shift]
    items = [(each.ravel(), moved) for moved in shifts for each in patterns]
    return pair_sums(items, patterns[0].size, run)


def _group(photos: Sequence[Photo], clusters: Clusters, members: list[int]) -> Group:
    scores = joining.cut_scores(clusters, members, np.eye(len(members), dtype=bool))
    return [
        Link(photos[each], bool(clusters.flipped[each]), float(score))
        for each, score in zip(members, scores, strict=True)
    ]
