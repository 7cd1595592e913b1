"""Dancing smaller where dancers would touch each other or leave the stage."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from core.base.arrays import runs
from core.base.progress import SILENT, Progress
from core.base.spans import merged
from core.score.collisions import Collision, collisions
from core.score.floor.plan import LATE
from core.score.mask import Mask, cells, covered, opened, protected, written
from core.score.model import Score
from core.score.parts import TICKS, TIGHTEST_SQUEEZE, Author, Entry, Range
from core.score.rows import LANES, entry_at

_MARGIN = 0.07
"""Metres of air between limbs, which also covers what happens between the poses that are checked."""
_WHOLE_VOICE = 0.3
"""When this share of those who dance a move together must give way, all of them do: a unison stays one."""
_JUST_PAST = 0.7
"""Metres between two who could pass each other with nothing held out."""
_JOINING = (0, TICKS // 2, -TICKS // 2)
"""Ticks from a moment at which to look for the moves that show in it."""


def squeezed(score: Score, mask: Mask, by: Author = "composer", progress: Progress = SILENT) -> Score:
    """Each move in `mask` at the first `Entry.squeeze` at which it clears everybody, or else at the last.

    Where even that is not enough for dancers to pass each other, see `_letting_past`.
    """
    mask = opened(score, mask, by)
    ranges: Sequence[Range] = runs(mask.any(axis=(0, 1)))
    score = _set(score, {entry: _free(score, mask, entry) for entry in score.entries if entry.squeeze}, 0, by)
    for squeeze in range(1, TIGHTEST_SQUEEZE + 1):
        felt = merged((first - TICKS, last + TICKS) for first, last in ranges)
        found = collisions(score, felt, _MARGIN, progress.part(1 - 0.4 ** (squeeze - 1), 1 - 0.4**squeeze))
        moments = {
            (int(tick), dancer) for tick, *dancers in found for dancer in dancers if dancer is not None
        }
        blamed: dict[Entry, set[int]] = defaultdict(set)
        for tick, dancer in moments:
            for entry in {
                entry_at(score.rows[lane][dancer], tick + late) for lane in LANES for late in _JOINING
            }:
                if entry:
                    blamed[entry].add(dancer)
        giving = {
            entry: [
                one
                for one in _free(score, mask, entry)
                if one in who or len(who) >= _WHOLE_VOICE * len(entry.who)
            ]
            for entry, who in blamed.items()
        }
        score, ranges = (
            _set(score, giving, squeeze, by),
            [(entry.start, entry.end) for entry in giving if giving[entry]],
        )
    return _letting_past(score, mask & ~protected(score, "composer"), ranges)


def _letting_past(score: Score, mask: Mask, ranges: Sequence[Range]) -> Score:
    """Where limbs still meet in passing, the composer's arm phrase is left out, and then its step.

    The dancers stand or walk on those counts. Those who are sent into each other are left to the user.
    """

    def meetings(tried: Score, around: Sequence[Range], margin: float) -> list[Collision]:
        found = collisions(tried, merged((first - TICKS, last + TICKS) for first, last in around), margin)
        return [one for one in found if _is_in_passing(score, one)]

    # A step is missed more than an arm phrase, so it goes only for a real meeting.
    for lane, margin in zip(LANES[::-1], (_MARGIN, 0.0), strict=True):
        found = meetings(score, ranges, margin)
        ranges = merged((int(one.tick), int(one.tick) + TICKS) for one in found)
        # Each moment by itself: what parts one pair may bring another together.
        for first, last in ranges:
            here, rows = [one for one in found if first <= one.tick < last], score.rows[lane]
            for reach in (_JOINING[:1], _JOINING):
                giving = [
                    entry._replace(who=(dancer,))
                    for tick, *pair in here
                    for dancer, late in product(pair, reach)
                    if dancer is not None and (entry := entry_at(rows[dancer], tick + late))
                ]
                tried = written(score, mask & covered(score, giving), [], {})
                if giving and len(meetings(tried, [(first, last)], margin)) < len(here):
                    score = tried
                    break
    return score


def _is_in_passing(score: Score, collision: Collision) -> bool:
    tick, dancer, other = collision
    if other is None or tick > score.formations[score.formation_on(tick)].arrive + TICKS:
        return False
    if any(score.floor.behind(one, int(tick) + 1) > LATE for one in (dancer, other)):
        return False  # They need quicker steps, not fewer.
    return math.dist(*score.floor.places([tick], [dancer, other])[0]) > _JUST_PAST


def _free(score: Score, mask: Mask, entry: Entry) -> list[int]:
    return [dancer for dancer, free in zip(entry.who, mask[cells(score, entry)][:, 0], strict=True) if free]


def _set(score: Score, dancers: dict[Entry, list[int]], squeeze: int, by: Author) -> Score:
    entries = [entry._replace(who=tuple(who), squeeze=squeeze) for entry, who in dancers.items() if who]
    return written(score, covered(score, entries), entries, {}, by) if entries else score
