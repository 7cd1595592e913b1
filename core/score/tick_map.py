"""A change to the music or its counts, as a map from old ticks to new. All of a score follows that map."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.base.spans import merged
from core.motion.moves.move import Move
from core.score.cast_edits import in_both
from core.score.mask import cells, mask_of, protected, with_entries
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


def following(score: Score, change: TickMap) -> Score:
    """Where moves come to overlap, the user's and the locked stay, and the composer's give way."""
    return in_both(score, lambda one: _following(one, change))


def _following(score: Score, change: TickMap) -> Score:
    first = score.formations[0].but(paths=())
    empty = Score(
        beats=change.beats, eights=change.eights, cast=score.cast, stage=score.stage, formations=[first]
    )
    kept, free = protected(score, "composer"), mask_of(empty)
    entries, ends = [], [*change.joins, empty.ticks]
    for entry in sorted(score.entries, key=lambda one: not kept[cells(score, one)].any()):
        lane = LANES.index(score.moves[entry.move].lane)
        for start, stretch in (image for image in change.images(entry.start) if image[0] < empty.ticks):
            new = _moved(entry, score.moves[entry.move], start, stretch, ends[bisect_right(ends, start)])
            room = free[lane, new.who, new.start : new.end].all(axis=0)
            if length := int(np.append(room, False).argmin()):
                entries.append(new._replace(length=length))
                free[lane, new.who, new.start : new.start + length] = False
    relations = {0: score.relations[0]} | {
        begin: relation
        for relation, span in score.relation_ranges
        for begin, _ in change.ranges(span)
        if begin < empty.ticks
    }
    starts = sorted(relations)
    changes = [
        start
        for start, before in zip(starts, [None, *starts], strict=False)
        if before is None or relations[start] is not relations[before]
    ]
    marks = [mark.but(tick=tick) for mark in score.marks for tick, _ in change.images(mark.tick)]
    return with_entries(
        score,
        entries,
        score.moves,
        beats=change.beats,
        eights=change.eights,
        formations=_formations(score, change, empty.ticks),
        relations=[relations[start].but(start=start) for start in changes],
        marks=sorted(marks, key=lambda mark: mark.tick),
        locks=merged(span for lock in score.locks for span in change.ranges(lock)),
    )


def _moved(entry: Entry, move: Move, start: int, stretch: Stretch, end: int) -> Entry:
    """At another tempo it takes the same time as before, in a rhythm of its own."""
    if stretch.old[1] - stretch.old[0] == stretch.new[1] - stretch.new[0]:
        return entry._replace(start=start, length=min(entry.length, end - start))
    rhythm = sorted({stretch.moved(entry.start + tick) - start for tick in entry.landings(move)})
    return entry._replace(
        start=start, length=max(min(stretch.moved(entry.end), end) - start, 1), rhythm=tuple(rhythm)
    )


def _formations(score: Score, change: TickMap, ticks: int) -> list[Formation]:
    """Each stands wherever its music is, and takes as long to reach as it did."""
    ends = [*(formation.arrive for formation in score.formations[1:]), score.ticks + 1]
    standing = [
        (begin, index)
        for index, (formation, end) in enumerate(zip(score.formations, ends, strict=True))
        for begin, _ in change.ranges((min(formation.arrive, score.ticks - 1), end))
    ]
    formations: list[Formation] = []
    last = -1
    for arrive, index in sorted(standing) or [(0, 0)]:
        formation, earliest = score.formations[index], formations[-1].arrive if formations else 0
        if not formations:
            formations.append(formation.but(leave=0, arrive=0, paths=()))
        elif index != last and (arrive := min(max(arrive, earliest + 1), ticks)) > earliest:
            shift = arrive - formation.arrive
            paths = [
                path.but(leave=max(path.leave + shift, earliest), arrive=path.arrive + shift)
                for path in formation.paths
                if path.arrive + shift > earliest
            ]
            leave = min(max(formation.leave + shift, earliest), arrive - 1)
            formations.append(formation.but(leave=leave, arrive=arrive, paths=paths))
        last = index
    return formations
