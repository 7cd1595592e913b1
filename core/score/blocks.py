"""A score as an editor shows it: one row a lane for some dancers, and what a stretch of it takes in."""

from bisect import bisect_left, insort
from collections.abc import Mapping, Sequence
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from core.motion.moves.move import Lane, Move
from core.score.model import Score
from core.score.parts import Entry, Range
from core.score.playing import by_identity
from core.score.rows import LANES, START, Row, overlapping, shifted


class Passage(NamedTuple):
    """Copied entries, from tick 0, with all that another score needs to dance them."""

    entries: list[Entry]
    shown: list[Entry]
    """What the editor showed of them."""
    who: tuple[int, ...]
    moves: Mapping[str, Move]

    def at(self, tick: int, who: Sequence[int]) -> list[Entry]:
        """Part by part for as many dancers as were copied. Any other number all dance what was shown."""
        if len(who) != len(self.who):
            return shifted((entry._replace(who=tuple(who)) for entry in self.shown), tick)
        dancers = dict(zip(self.who, who, strict=True))
        return shifted(
            (one._replace(who=tuple(map(dancers.__getitem__, one.who))) for one in self.entries), tick
        )


@cached(LRUCache(8), key=by_identity, lock=Lock())
def blocks(score: Score, lane: Lane, who: tuple[int, ...]) -> Row:
    """The lead's row, or the first dancer's, with its gaps filled from the others'.

    A block's `who` is all among `who` that dance its move on its counts, to either side and at any size.
    """
    chosen, together = set(who), dict[tuple[str, int, int], set[int]]()
    entries = [one for one in score.entries if score.moves[one.move].lane == lane and chosen & {*one.who}]
    for entry in entries:
        together.setdefault(entry.slot, set()).update(chosen & {*entry.who})
    row = list(score.floor.lead[LANES.index(lane)] if who == score.everybody else score.rows[lane][who[0]])
    others = {one.slot: one for one in entries}
    for key in sorted(
        others.keys() - {one.slot for one in row}, key=lambda each: (-len(together[each]), each)
    ):
        if not overlapping(row, others[key].start, others[key].end):
            insort(row, others[key], key=START)
    return [entry._replace(who=tuple(sorted(together[entry.slot]))) for entry in row]


def taken_in(score: Score, span: Range, lane: Lane, who: Sequence[int]) -> list[Entry]:
    """These dancers' entries that lie wholly in `span`. Steps bring the arms that start over them."""

    first, after = (bisect_left(score.entries, tick, key=START) for tick in span)
    return [
        one._replace(who=tuple(sorted(dancers)))
        for one in score.entries[first:after]
        for own, dancers in [(score.moves[one.move].lane, {*one.who} & {*who})]
        if dancers and (one.end <= span[1] if own == lane else own == "arms")
    ]


def extent(score: Score, entries: Sequence[Entry]) -> Range:
    """From the first to the last of the steps among `entries`, or of the arms if that is all they are."""
    leading = [one for one in entries if score.moves[one.move].lane == "steps"] or entries
    return min(map(START, leading)), max(one.end for one in leading)


def copied(score: Score, span: Range, lane: Lane, who: tuple[int, ...]) -> Passage:
    entries = taken_in(score, span, lane, who)
    taken = {entry.slot for entry in entries}
    shown = [one for each in LANES for one in blocks(score, each, who) if one.slot in taken]
    first = min(map(START, entries), default=0)
    return Passage(shifted(entries, -first), shifted(shown, -first), who, score.moves)
