"""How dancers relate, and who takes which part."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Floats
from core.motion.moves.move import Lane
from core.score.model import Score
from core.score.parts import Author, Entry, Order, Range, Relation, RelationKind
from core.score.rows import index_at, overlapping

SOLOIST = 1
"""The soloist's part in a solo."""


class Kind(NamedTuple):
    title: str
    description: str
    togetherness: float
    """From 0, individuals, to 1."""


RELATIONS: dict[RelationKind, Kind] = {
    "unison": Kind("Unison", "Everybody dances the same move at the same time.", 1.0),
    "levels": Kind("Levels", "The same moves, with the front low and the back high.", 0.86),
    "mirror": Kind("Mirrored halves", "One half of the stage dances to the other side.", 0.78),
    "ripple": Kind("Ripple", "Each move runs through the dancers, one after another.", 0.66),
    "canon": Kind("Canon", "Groups start the same phrase one after another.", 0.58),
    "call": Kind("Call and response", "Two groups take turns; the one that waits holds its shape.", 0.48),
    "solo": Kind("Solo and group", "One dancer dances full out, and the group goes low and still.", 0.42),
    "individual": Kind("Individual", "Each dancer has moves of their own, in the same phrasing.", 0.0),
}
BY_PLACE = ("levels", "mirror", "ripple", "canon", "call")
"""Those whose parts go by where the dancers stand."""
ORDERS: dict[Order, str] = {
    "from-right": "From stage right",
    "from-left": "From stage left",
    "from-front": "From the front",
    "from-back": "From the back",
    "from-centre": "From the centre out",
    "from-ends": "From the ends in",
    "by-number": "In the cast’s order",
}


def related(
    score: Score, start: int, kind: RelationKind, *, soloist: int | None = None, author: Author = "composer"
) -> Relation:
    """A relation from `start`, with parts dealt by where everybody stands then."""
    return with_parts(score, Relation(start=start, kind=kind, author=author), soloist)


def with_parts(score: Score, relation: Relation, soloist: int | None = None) -> Relation:
    """Dealt among its dancers who are on the stage."""
    kind, index = relation.kind, score.formation_on(relation.start)
    members = relation.who or score.everybody
    who = [one for one in members if not score.floor.wings[one][index]] or list(members)
    if kind == "unison" or len(score.cast) == 1:
        return relation.but(parts=())
    x, z = np.array(score.formations[index].spots)[who].T
    across, back = (x if np.ptp(x) else z), (-z if np.ptp(z) else x)
    parts = np.zeros(len(score.cast), int)
    if kind in ("solo", "individual"):
        parts[list(members)] = kind == "individual"
        seen = [one for one in who if one in score.names] or who
        if kind == "solo" or not relation.who:
            parts[_in_front(score, relation.start, seen) if soloist is None else soloist] = kind == "solo"
    elif kind in ("ripple", "canon") and relation.order:
        out = np.abs(across - (across.min() + across.max()) / 2)
        ranks = dict(
            zip(ORDERS, (across, -across, back, -back, out, -out, np.array(who, float)), strict=True)
        )
        parts[who] = bands(
            np.array(ranks[relation.order]).round(1), len(who) if kind == "ripple" else _voices(who)
        )
    elif kind == "ripple":
        parts[who] = bands(across, 4)
    elif kind == "canon":
        parts[who] = bands(back, _voices(who))
    elif kind == "levels":
        parts[who] = bands(z if np.ptp(z) > 0.5 else np.abs(x - x.mean()).round(1), _voices(who))
    else:
        parts[who] = across < (across.min() + across.max()) / 2 - 0.2
    return relation.but(parts=parts.tolist())


def _voices(who: Sequence[int]) -> int:
    return 2 if len(who) < 6 else 3


def lead(score: Score, lane: Lane = "steps", *, soloist: bool = True) -> list[Entry]:
    """The phrase that the parts derive from: in each relation, what most of its first voice dance.

    In a solo it is the soloist's or, without `soloist`, the group's.
    """
    row: list[Entry] = []
    for relation, span in score.relation_ranges:
        part = SOLOIST if soloist and relation.kind == "solo" else 0
        voice = [dancer for dancer in score.everybody if relation.part(dancer) == part] or [0]
        rows = (overlapping(score.rows[lane][dancer], *span) for dancer in voice)
        shared = max(rows, key=lambda each: sum(len(entry.who) * entry.length for entry in each))
        row += [entry for entry in shared if entry.start >= (row[-1].end if row else 0)]
    return row


def whole_moves(score: Score, span: Range) -> Range:
    """The range, out to the ends of the lead's moves."""
    found = overlapping(lead(score), *span)
    return min([span[0], *(one.start for one in found)]), max([span[1], *(one.end for one in found)])


def with_relations(score: Score, chosen: Sequence[Relation], first: int, last: int) -> Score:
    """It relates as `chosen` does from `first` to `last`, and as before elsewhere. No move changes."""

    def during(relations: Sequence[Relation], begin: int, end: int) -> list[Relation]:
        opening = index_at(relations, begin)
        later = [one for one in relations[opening + 1 :] if one.start < end]
        return [relations[opening].but(start=begin), *later] if begin < end else []

    old = score.relations
    every = during(old, 0, first) + during(chosen, first, last) + during(old, last, score.ticks)
    runs = groupby(every, key=lambda one: one.but(start=0))
    return score.but(relations=[next(run) for _, run in runs])


def understudies(score: Score) -> dict[int, list[tuple[int, Range]]]:
    """For each dancer who stands in for an absent soloist: whose solo, and when."""
    found: dict[int, list[tuple[int, Range]]] = {}
    for relation, span in score.relation_ranges if score.absence else ():
        soloist = (
            relation.parts.index(SOLOIST) if relation.kind == "solo" and SOLOIST in relation.parts else None
        )
        if soloist is not None and soloist not in score.names:
            free = [
                dancer
                for dancer in score.present
                if all(entry.author != "user" for entry in overlapping(score.rows["steps"][dancer], *span))
            ]
            found.setdefault(_in_front(score, span[0], free or score.present), []).append((soloist, span))
    return found


def _in_front(score: Score, tick: int, dancers: Sequence[int]) -> int:
    """Which of the dancers is nearest to downstage centre."""
    spots = score.formations[score.formation_on(tick)].spots
    return max(dancers, key=lambda dancer: spots[dancer][1] - 1.5 * abs(spots[dancer][0]))


def bands(values: Floats, most: int) -> NDArray[np.intp]:
    """Up to `most` groups of about one size, in order of `values`. Equal values stay together."""
    levels, level_of, sizes = np.unique(values, return_inverse=True, return_counts=True)
    if len(levels) <= most:
        return level_of
    middles = (np.cumsum(sizes) - sizes / 2) / len(values)
    return np.unique((middles * most).astype(int), return_inverse=True)[1][level_of]
