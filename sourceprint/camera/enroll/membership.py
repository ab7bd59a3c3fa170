"""Telling a reference that is faint or displaced from one that another sensor took."""

from typing import NamedTuple

from sourceprint.camera.enroll.alignment import Comparer
from sourceprint.camera.enroll.grouping import Grouping, Outlier
from sourceprint.camera.enroll.references import Reference, Spool, commonest_model, in_parallel
from sourceprint.camera.fingerprint import echoes, known_models
from sourceprint.camera.fingerprint.expected_scores import chance_so_low, rules_out
from sourceprint.media.orientation import compose, swaps_axes

_SHARED = 0.15  # agreement under this share of what was expected is what twins have in common
_AGREES = 3.5  # the z-score at which a photo shows something of the main group's pattern
_OWN_PATTERN = 1 / 50  # the risk in leaving out photos that show a pattern among themselves


class Members(NamedTuple):
    """`own` are the main sensor's, and each of `strays` is a group that is shown not to be."""

    own: list[Reference]
    strays: list[list[Reference]]


def settle(spool: Spool, grouping: Grouping) -> Members:
    """Search each photo outside the main group for its pattern, and keep it unless ruled out."""
    main = grouping.main
    if not grouping.outliers:
        return Members(main, [])
    outside = [each for outlier in grouping.outliers for each in outlier.references]
    scores = _best_turns(spool, outside, Comparer(spool, main, grouping.same_view))
    own, strays, faint = list(main), [], []
    for outlier in grouping.outliers:
        members = outlier.references
        needed = _SHARED * outlier.expected / len(members) ** 0.5
        found = [each for each in members if scores[each] > needed]
        if 2 * len(found) < len(members) and _is_another_sensor(outlier, main, len(outside)):
            strays.append(members)
        else:
            own += members
            faint += [each for each in members if each not in found]
    if faint:  # all together may now show which way up these lie
        _best_turns(spool, faint, Comparer(spool, own, grouping.same_view))
    return Members(sorted(own, key=spool.references.index), strays)


def _best_turns(
    spool: Spool, references: list[Reference], comparer: Comparer
) -> dict[Reference, float]:
    """Give each a half turn if it then agrees. Returns what each scores where it was not tried yet.

    In place they were judged by their calm parts, which no watermark can sway.
    """

    def best(reference: Reference) -> tuple[bool, float]:
        upright = comparer.agreement(reference)
        if upright is None or upright.echoes:
            return False, echoes.together(upright.displaced) if upright else 0
        turned = comparer.agreement(reference, half_turned=True) or upright
        # Nothing says which way a photo on its side was turned, so the fainter sign decides.
        guess = swaps_axes(reference.turn) and turned.score > upright.score
        return bool(turned.echoes or guess), turned.score if turned.echoes else 0

    found = dict(zip(references, list(in_parallel(best, references, spool.size)), strict=True))
    for reference, (turn, _) in found.items():
        reference.turn = compose(reference.turn, 3 if turn else 1)
    return {reference: score for reference, (_, score) in found.items()}


def _is_another_sensor(outlier: Outlier, main: list[Reference], outside: int) -> bool:
    """`outside` counts the photos that are not in the main group."""
    model, first = commonest_model(main), outlier.references[0]
    lenses = [each.meta.lens for each in main if each.meta.lens.focal]
    if first.meta.names_another_model_than(model):
        return True
    if lenses and first.meta.lens.focal and not any(map(first.meta.lens.same_optics, lenses)):
        return True
    if known_models.known_sharing(model, first.size, resized=bool(first.meta.edited)):
        return False  # its modes' patterns part one phone's photos as two sensors would
    merged = not first.meta.single_frame
    # A phone's mode can add a pattern many times its sensor's, so any agreement at all speaks for
    # a photo, and a few that agree well do not say what the rest should show.
    score = outlier.score - (0 if merged else _SHARED * outlier.expected / 2)
    if merged and (score > _AGREES or (len(outlier.references) == 1 and len(main) <= outside)):
        return False
    if len(outlier.references) > 1:
        return chance_so_low(score, outlier.expected) < _OWN_PATTERN
    return rules_out(score, outlier.expected, merged=merged)
