"""Making formations: naming them, and giving their spots to dancers."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from core.body.dance import BodyDance, Formation, Spot
from core.body.skeleton import Floats
from core.errors import EightcountError
from core.group.basics import Basics
from core.group.drafts import drafted
from core.group.layout import as_spots
from core.group.paths import assignment
from core.group.shapes import SHAPES
from core.group.travel import timed
from core.group.words import area_name

_DUET_LINE = "Side by side"
TITLES = {
    _DUET_LINE,
    *(shape.title for shape in SHAPES.values()),
    *map(area_name, product((-1, 0, 1), (-1, 0, 1))),
}
"""Every name that is not the user's."""


def title(shape: str, spots: Floats) -> str:
    """A soloist's formations are called after where they are."""
    if len(spots) == 1:
        return area_name(as_spots(spots)[0])
    return _DUET_LINE if (shape, len(spots)) == ("line", 2) else SHAPES[shape].title


def present_spots(dance: BodyDance, formation: Formation) -> Floats:
    return np.array(formation.spots)[dance.present]


def with_spots(dance: BodyDance, spots: Sequence[Spot], present: Floats) -> tuple[Spot, ...]:
    """`spots` with those of the dancers who are present replaced. The absent keep theirs for their return."""
    every = np.array(spots, float)
    every[dance.present] = present
    return as_spots(every)


def dealt(spots: Floats, *neighbours: Floats) -> Floats:
    """The spots in the order that makes the paths from and to the neighbouring formations shortest."""
    return spots[assignment(np.mean(neighbours, axis=0), spots)]


def replaced(dance: BodyDance, index: int, formation: Formation) -> BodyDance:
    """A draft with one formation changed."""
    formations = (*dance.formations[:index], formation, *dance.formations[index + 1 :])
    return drafted(dance, formations=formations)


def retimed(dance: BodyDance, indices: Sequence[int], basics: Basics, *, afresh: bool = False) -> BodyDance:
    """A draft in which there is time, and a step, to reach each of these formations."""
    dance = drafted(dance, basics.moves)
    for index in indices:
        if index < len(dance.formations):
            dance = replaced(dance, index, timed(dance, index, basics, afresh=afresh))
    return dance


def unlocked(dance: BodyDance, index: int) -> Formation:
    formation = formation_of(dance, index)
    if formation.locked:
        raise EightcountError(f"Formation {index + 1} ({formation.name}) is locked. Unlock it first.")
    return formation


def formation_of(dance: BodyDance, index: int) -> Formation:
    if not 0 <= index < len(dance.formations):
        raise EightcountError(f"There is no formation {index + 1}: this dance has {len(dance.formations)}.")
    return dance.formations[index]
