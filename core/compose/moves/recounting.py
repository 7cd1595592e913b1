"""How a score's ticks move when its counts are corrected. Rows that were not corrected stay as they are."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.compose.moves.listening import count_times, eights_on
from core.counts.model import SHORTEST_COUNT, Counts
from core.score.model import Score
from core.score.parts import TICKS, Range
from core.score.tick_map import Stretch, TickMap

SAME_TEMPO = 0.2
"""The logarithm of the widest ratio of tempos at which the same moves are danced."""


class Recounting(NamedTuple):
    change: TickMap
    corrected: list[Range]
    """In old ticks: the parts that are counted otherwise than they were."""
    shifted: list[Range]
    """In new ticks: those of them whose rows only moved."""
    anew: list[Range]
    """In new ticks: those of them at another tempo or metre."""


def recounting(score: Score, counts: Counts) -> Recounting:
    """Each row goes to the nearest new one of its part. At another tempo or metre, each keeps its time."""
    beats = count_times(counts)
    eights = eights_on(beats, counts)
    parts = sorted({eight.part for eight in eights})
    # A part's first beat may have moved, but not back past its start.
    firsts = {eight.part: beats[eight.first] for eight in reversed(eights)}
    starts = [min(counts.parts[part].start, firsts[part]) - SHORTEST_COUNT / 2 for part in parts[1:]]
    borders = (TICKS * bisect_right(score.beats[:-1], start) for start in starts)
    olds = list(pairwise(sorted({*score.eights, *borders, score.ticks})))
    owners = [parts[bisect_right(starts, score.time_of(first))] for first, _ in olds]
    stretches: list[Stretch] = []
    result = Recounting(TickMap(stretches, beats, tuple(TICKS * one.first for one in eights)), [], [], [])
    for part in parts:
        old = [row for row, owner in zip(olds, owners, strict=True) if owner == part]
        new = [one.ticks for one in eights if one.part == part]
        if not old:
            result.anew.append(_whole(new))
            continue
        was, now = _times(score.beats, old), _times(beats, new)
        if was[:-1] == now[:-1] and _lengths(old) == _lengths(new):
            stretches += map(Stretch, old, new)
            continue
        result.corrected.append(_whole(old))
        pace = np.median(np.diff(now)) / np.median(np.diff(was))
        times = np.array([beats[first // TICKS] for first, _ in new])
        if abs(np.log(pace)) < SAME_TEMPO and max(_lengths(old)) == max(_lengths(new)):
            result.shifted.append(_whole(new))
            for first, last in old:
                start = new[np.abs(times - score.time_of(first)).argmin()][0]
                length = min(last - first, new[-1][1] - start)
                stretches.append(Stretch((first, first + length), (start, start + length)))
        else:
            result.anew.append(_whole(new))
            edges = np.clip(
                [old[0][0], *(round(score.tick_at(time)) for time in times[1:]), old[-1][1]], *_whole(old)
            )
            stretches += (
                Stretch(span, row)
                for span, row in zip(pairwise(edges.tolist()), new, strict=True)
                if span[0] < span[1]
            )
    return result


def _whole(rows: Sequence[Range]) -> Range:
    return rows[0][0], rows[-1][1]


def _lengths(rows: Sequence[Range]) -> list[int]:
    return [last - first for first, last in rows]


def _times(beats: Sequence[float], rows: Sequence[Range]) -> Sequence[float]:
    return beats[rows[0][0] // TICKS : rows[-1][1] // TICKS + 1]
