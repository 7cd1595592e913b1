"""What the composer's own moves do after an edit, to suit it: new parts, steps that get there, and room."""

from collections.abc import Sequence
from itertools import pairwise

from core.analysis.model import Analysis
from core.base.arrays import runs
from core.base.spans import merged
from core.compose.filling import fill
from core.compose.moves.brief import brief_for
from core.compose.moves.poses import with_ending
from core.compose.settings import Settings
from core.compose.staging.travel import travelled
from core.score import wing_edits
from core.score.floor.demands import floor_demands, off_ticks, travel_ticks
from core.score.floor.plan import LATE
from core.score.floor.routing import routed, unrouted
from core.score.formation_edits import with_time
from core.score.mask import covered, mask_of, unprotected, vacant
from core.score.model import Score
from core.score.parts import TICKS, Formation, Range, Spot
from core.score.relations import BY_PLACE, whole_moves, with_parts, with_relations
from core.score.squeezing import squeezed

_NEAR = 8 * TICKS
"""How far a move that meets a change of formation can reach out of it."""


def settled(before: Score, after: Score, analysis: Analysis, settings: Settings) -> Score:
    """`after`, with the composer's moves adapted to what the user changed since `before`.

    A variant for an absence changes no move, so that the original stays as it was.
    """
    if before.absence and not after.absence:
        return after
    altered = _altered_formations(before, after)
    after = _without_detours(after, altered)
    if after.absence:
        return routed(after, altered)
    changed = _changed_ranges(before, after, altered)
    touched = _travelled_to_during(after, changed)
    after = _restaged(before, with_time(routed(after, touched), touched), analysis, settings)
    ways = [(after.formations[index].leave, after.formations[index].arrive) for index in touched]
    if ways:
        after = _arriving(after, ways, analysis, settings)
        changed = merged([*changed, *((one.start, one.end) for one in {*after.entries} - {*before.entries})])
    return squeezed(after, mask_of(after, [whole_moves(after, span) for span in (*changed, *ways)]))


def mended(before: Score, after: Score, analysis: Analysis, settings: Settings) -> Score:
    """As `settled`, once the counts that the edit has opened are filled in."""
    freed = covered(before, before.entries) & vacant(after)
    freed[1] = freed[0] & vacant(after)[1]
    return settled(before, fill(after, freed, analysis, settings), analysis, settings)


def _altered_formations(before: Score, after: Score) -> list[int]:
    """The indices in `after` of those that stand, or are reached, otherwise than any did."""

    def ways_in(score: Score) -> list[tuple[tuple[Spot, ...], Formation]]:
        pairs = pairwise([score.formations[0], *score.formations])
        return [(last.spots, one.but(name="", author="user", locked=False)) for last, one in pairs]

    old = set(ways_in(before) if before.stage == after.stage else ())
    return [index for index, way in enumerate(ways_in(after)) if way not in old]


def _without_detours(score: Score, indices: Sequence[int]) -> Score:
    formations = [
        unrouted(one) if index in indices and not one.locked else one
        for index, one in enumerate(score.formations)
    ]
    return score.but(formations=formations)


def _changed_ranges(before: Score, after: Score, altered: Sequence[int]) -> tuple[Range, ...]:
    """Where anybody travels, stands or dances otherwise than they did."""
    stood = {(one.arrive, one.spots) for one in before.formations if before.stage == after.stage}
    ends = [*(one.arrive for one in after.formations[1:]), after.ticks]
    ranges = [
        (one.leave, one.arrive if (one.arrive, one.spots) in stood else ends[index])
        for index, one in enumerate(after.formations)
        if index in altered
    ]
    if len(after.formations) < len(before.formations):
        ranges += [(one.leave, after.ticks) for one in before.formations if one not in after.formations]
    old, new = ({entry._replace(who=()) for entry in score.entries} for score in (before, after))
    return merged([*ranges, *((one.start, one.end) for one in old ^ new)])


def _travelled_to_during(score: Score, ranges: Sequence[Range]) -> list[int]:
    return [
        index
        for index, one in enumerate(score.formations)
        if index and any(first <= one.arrive and one.leave < last for first, last in ranges)
    ]


def _arriving(score: Score, ways: Sequence[Range], analysis: Analysis, settings: Settings) -> Score:
    """With another shared phrase on the `ways` where it falls short, and then steps for single dancers."""
    shared = floor_demands(score)[1] > 0
    late = [
        whole_moves(score, (first, last))
        for first, last in ways
        if shared[first // TICKS : last // TICKS].all()
        and max(score.floor.behind(dancer, last) for dancer in score.present) > LATE
    ]
    score = fill(score, mask_of(score, late), analysis, settings)
    near = [(max(first - _NEAR, 0), last + _NEAR) for first, last in ways]
    return travelled(score, mask_of(score, near), brief_for(score, analysis, settings))


def _restaged(before: Score, after: Score, analysis: Analysis, settings: Settings) -> Score:
    """With parts, and the closing picture's levels, for where the dancers now stand.

    Those who no longer travel, or no longer wait in a wing, go back to the shared phrase.
    """
    dealt, again = after, list[Range]()
    for relation, span in after.relation_ranges:
        is_free = relation.kind in BY_PLACE and unprotected(after, span) == (span,)
        if (
            is_free
            and _is_recast(before, after, span[0])
            and (new := with_parts(after, relation)) != relation
        ):
            dealt, again = with_relations(dealt, [new], *span), [*again, span]
    if len(before.cast) == len(after.cast) > 1 and before.ticks == after.ticks:
        freed = travel_ticks(before) & ~travel_ticks(after) & ~off_ticks(after)
        again += [whole_moves(after, span) for span in runs(freed.any(axis=0))]
    dealt = fill(
        dealt, mask_of(after, again) & covered(after, after.entries)[0], analysis, settings, lead_of=after
    )
    tick = wing_edits.closing_tick(dealt)
    if len(after.cast) > 1 and tick < after.ticks and _is_recast(before, after, after.ticks):
        return with_ending(dealt, tick, brief_for(dealt, analysis, settings))
    return dealt


def _is_recast(before: Score, after: Score, tick: int) -> bool:
    """Whether more than one dancer stands somewhere else then. One who is dragged keeps their part."""
    old, new = (one.formations[one.formation_on(tick)].spots for one in (before, after))
    return len(old) != len(new) or sum(one != other for one, other in zip(old, new, strict=True)) > 1
