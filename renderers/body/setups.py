"""When a performance's camera cuts, and whom it must hold. It cuts on the music's sections and bars."""

from collections import Counter
from itertools import pairwise
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from core.base.arrays import Floats
from core.counts.model import Section
from core.score.floor.wings import wing_of
from core.score.model import Score
from core.score.parts import TICKS
from core.score.playing import by_identity

_SHORTEST, _SHORTEST_CLOSE = 2.5, 5.0
"""Seconds that a shot lasts at least, unless its section is shorter."""
_CLOSE_IN_A_ROW = 2
_OUTGROWN = 1.25
"""A shot ends where going on would make it this many times as wide as the cast needs."""
_ARMS = 2.0
"""Metres that open arms add to the cast's width."""
_WIDEST = 9.0
"""Metres across a square picture in which a dancer is about a fifth of the height."""


class Setup(NamedTuple):
    """It lasts until the next."""

    start: float
    counts: tuple[int, int]
    """The first and the last that it shows."""
    number: int
    """How many shots of its kind came before."""
    close: bool = False
    """On one dancer and those around, because the whole cast is small in this picture."""


def widest_seen_well(aspect: float) -> int:
    """Metres, in a picture of this shape."""
    return round(_WIDEST * aspect)


@cached(LRUCache(16), key=by_identity, lock=Lock())
def held_spots(score: Score) -> Floats:
    """(counts + 1, present dancers, 2): where each must be in the picture, or NaN while in a wing.

    Those who enter or leave are held at their spot on the stage, and walk into the picture or out of it.
    """
    ticks = np.arange(0, score.ticks + 1, TICKS)
    places = score.floor.places(ticks)
    spots = np.array([formation.spots for formation in score.formations])[:, score.present]
    is_off = wing_of(spots, score.stage) != 0
    # On the count on which they set off they are still in the wing: the shot before ends on that count.
    now = np.array([score.formation_on(tick - 1) for tick in ticks.tolist()])
    before = now - (ticks < np.array([formation.arrive for formation in score.formations])[now])
    places = np.where(is_off[before, :, None], spots[now], places)
    places = np.where(is_off[now, :, None], spots[before], places)
    return np.where((wing_of(places, score.stage) != 0)[..., None], np.nan, places)


@cached(LRUCache(32), key=by_identity, lock=Lock())
def setups_of(score: Score, sections: tuple[Section, ...], widest: int) -> list[Setup]:
    """Sections open on everybody, and the piece ends so. Over `widest` metres, close shots are cut in."""
    across = held_spots(score)[..., 0]
    lefts, rights = np.fmin.reduce(across, axis=1), np.fmax.reduce(across, axis=1)
    eights = np.array([*score.eights, score.ticks]) // TICKS
    bars = np.array(score.beats)[np.union1d(eights, (eights[:-1] + eights[1:]) // 2)]

    def counts(start: float, end: float) -> tuple[int, int]:
        first, last = score.range_of((start, end))
        return first // TICKS, -(-last // TICKS)

    def width(start: float, end: float) -> float:
        first, last = counts(start, end)
        reach = np.fmax.reduce(rights[first : last + 1]) - np.fmin.reduce(lefts[first : last + 1])
        return float(np.nan_to_num(reach)) + _ARMS

    setups, made = list[Setup](), Counter[bool]()

    def add(start: float, end: float, close: bool) -> None:
        setups.append(Setup(start, counts(start, end), made[close], close))
        made[close] += 1

    ending = bars[bars <= score.duration - _SHORTEST].max(initial=0)
    starts = [0.0, *(one.start for one in sections[1:] if one.start < score.duration)]
    for start, end in pairwise([*starts, score.duration]):
        closes, chances = 0, bars[(bars > start) & (bars <= end - _SHORTEST)].tolist()
        for at in chances:
            ahead = end if at == chances[-1] else at + _SHORTEST
            lasted, narrower = at - start, min(width(start, at), width(at, ahead))
            room = (ending if end == score.duration else end) - at
            goes_close = narrower > widest and closes < _CLOSE_IN_A_ROW and room >= _SHORTEST
            if closes:
                # A glimpse of everybody is not worth it just before the next section's.
                cuts = at == ending or (lasted >= _SHORTEST_CLOSE and (goes_close or room >= 2 * _SHORTEST))
            else:
                cuts = lasted >= _SHORTEST and (goes_close or width(start, ahead) > _OUTGROWN * narrower)
            if cuts:
                add(start, at, closes > 0)
                start, closes = at, (closes + 1) * goes_close
        add(start, end, closes > 0)
    return setups
