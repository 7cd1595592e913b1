"""A change to the music or its counts, as a map from old ticks to new. All of a score follows that map."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

import numpy as np

from core.base.spans import merged
from core.motion.moves.move import Move
from core.score.cast_edits import in_both
from core.score.mask import Mask, adopted, cells, mask_of, protected, with_entries
from core.score.model import Score
from core.score.parts import Entry, Formation, Range
from core.score.rows import LANES


class Stretch(NamedTuple):
    """Ticks that stay together. Their two lengths differ where the tempo does."""

    old: Range
    new: Range

    def moved(self, tick: int) -> int:
        (first, last), (begin, end) = self
        return begin + round((tick - first) * (end - begin) / (last - first))


class TickMap(NamedTuple):
    stretches: Sequence[Stretch]
    """In the order of their new ticks. Old ticks may be left out, or come more than once."""
    beats: tuple[float, ...]
    eights: tuple[int, ...]
    """Those of the new score."""
    joins: tuple[int, ...] = ()
    """New ticks at which the music has been cut. No move runs across one."""

    def images(self, tick: int) -> Iterator[tuple[int, Stretch]]:
        return ((each.moved(tick), each) for each in self.stretches if each.old[0] <= tick < each.old[1])

    def ranges(self, span: Range) -> list[Range]:
        shared = ((each, max(span[0], each.old[0]), min(span[1], each.old[1])) for each in self.stretches)
        return [(each.moved(first), each.moved(last)) for each, first, last in shared if first < last]


Moving = tuple[Score, TickMap]


def following(score: Score, change: TickMap, others: Sequence[Moving] = ()) -> Score:
    """Where moves come to overlap, the user's and the locked stay, and the composer's give way.

    `others` are scores of the same cast and stage, whose stretches go where `change` has none.
    """
    return in_both(score, lambda one: _following([(one, change), *others]))


def _following(moving: Sequence[Moving]) -> Score:
    whole, change = moving[0]
    first = whole.formations[0].but(paths=())
    empty = Score(
        beats=change.beats, eights=change.eights, cast=whole.cast, stage=whole.stage, formations=[first]
    )
    moves, free = dict(whole.moves), mask_of(empty)
    entries = [entry for score, each in moving for entry in _entries(score, each, free, moves)]
    relations = {0: whole.relations[0]} | {
        begin: relation
        for score, each in moving
        for relation, span in score.relation_ranges
        for begin, _ in each.ranges(span)
        if begin < empty.ticks
    }
    runs = groupby(sorted(relations), key=lambda start: relations[start].but(start=0))
    marks = [
        mark.but(tick=tick)
        for score, each in moving
        for mark in score.marks
        for tick, _ in each.images(mark.tick)
    ]
    return with_entries(
        whole,
        entries,
        moves,
        beats=change.beats,
        eights=change.eights,
        formations=_formations(moving, empty.ticks),
        relations=[relation.but(start=next(starts)) for relation, starts in runs],
        marks=sorted(marks, key=lambda mark: mark.tick),
        locks=merged(span for score, each in moving for lock in score.locks for span in each.ranges(lock)),
    )


def _entries(score: Score, change: TickMap, free: Mask, moves: dict[str, Move]) -> Iterator[Entry]:
    """Those that find room in `free`, which they take. Their moves are added to `moves`."""
    kept, ticks = protected(score, "composer"), free.shape[-1]
    keys, ends = {key: adopted(move, moves) for key, move in score.moves.items()}, [*change.joins, ticks]
    for entry in sorted(score.entries, key=lambda one: not kept[cells(score, one)].any()):
        lane = LANES.index(score.moves[entry.move].lane)
        for start, stretch in (image for image in change.images(entry.start) if image[0] < ticks):
            new = _moved(entry, score.moves[entry.move], start, stretch, ends[bisect_right(ends, start)])
            room = free[lane, new.who, new.start : new.end].all(axis=0)
            if length := int(np.append(room, False).argmin()):
                free[lane, new.who, new.start : new.start + length] = False
                yield new._replace(move=keys[entry.move], length=length)


def _moved(entry: Entry, move: Move, start: int, stretch: Stretch, end: int) -> Entry:
    """At another tempo it takes the same time as before, in a rhythm of its own."""
    if stretch.old[1] - stretch.old[0] == stretch.new[1] - stretch.new[0]:
        return entry._replace(start=start, length=min(entry.length, end - start))
    rhythm = sorted({stretch.moved(entry.start + tick) - start for tick in entry.landings(move)})
    return entry._replace(
        start=start, length=max(min(stretch.moved(entry.end), end) - start, 1), rhythm=tuple(rhythm)
    )


def _formations(moving: Sequence[Moving], ticks: int) -> list[Formation]:
    """Each stands wherever its music is, and takes as long to reach as it did."""
    standing = [
        (begin, source, index)
        for source, (score, change) in enumerate(moving)
        for index, (one, later) in enumerate(zip_longest(score.formations, score.formations[1:]))
        for begin, _ in change.ranges(
            (min(one.arrive, score.ticks - 1), later.arrive if later else score.ticks + 1)
        )
    ]
    formations: list[Formation] = []
    last = (-1, -1)
    for arrive, source, index in sorted(standing) or [(0, 0, 0)]:
        formation, earliest = moving[source][0].formations[index], formations[-1].arrive if formations else 0
        stands_on = (
            index == last[1] if source == last[0] else formations and formations[-1].spots == formation.spots
        )
        if not formations:
            formations.append(formation.but(leave=0, arrive=0, paths=()))
        elif not stands_on and (arrive := min(max(arrive, earliest + 1), ticks)) > earliest:
            shift = arrive - formation.arrive
            paths = [
                path.but(leave=max(path.leave + shift, earliest), arrive=path.arrive + shift)
                for path in formation.paths
                if path.arrive + shift > earliest
            ]
            leave = min(max(formation.leave + shift, earliest), arrive - 1)
            formations.append(formation.but(leave=leave, arrive=arrive, paths=paths))
        last = source, index
    return formations
