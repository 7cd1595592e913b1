"""What else could be danced in a move's place, best first, by the composer's own weights."""

from typing import NamedTuple

import numpy as np

from core.compose.moves.brief import Brief
from core.compose.moves.joins import join_costs
from core.compose.moves.likeness import A_DEVIATION, like_where_it_returns
from core.compose.moves.tokens import energy_fit
from core.motion.moves.move import Move
from core.score.feet import FRAMING, POSES, natural_length, on_the_free_foot, rhythm_at
from core.score.model import Score
from core.score.parts import TICKS, Entry
from core.score.relations import lead
from core.score.rows import entry_at

_OTHER_LENGTH = 0.3
"""Lost by a move that is shorter than the one that it replaces, and thrice that by a longer."""


class Alternative(NamedTuple):
    move: Move
    mirrored: bool
    """The side that the feet ask for."""


def alternatives(score: Score, tick: float, dancer: int | None, brief: Brief) -> list[Alternative]:
    row = lead(score) if dancer is None else score.rows["steps"][score.checked([dancer])[0]]
    old = entry_at(row, tick) or Entry("", int(tick) // TICKS * TICKS, 4 * TICKS)
    role, weights = score.moves[old.move].role if old.move else "step", brief.weights
    # An opening or an ending gives way only to another, and stands nowhere else.
    moves = [
        move
        for move in brief.repertoire.moves.values()
        if move.lane == "steps"
        and move.key != old.move
        and (move.role == role or not {move.role, role} & {*FRAMING})
    ]
    if not moves:
        return []
    before, after, count = entry_at(row, old.start - 1), entry_at(row, old.end), old.start // TICKS
    tempo = brief.analysis.counts.tempo_at(score.time_of(old.start))
    lengths = np.array([natural_length(move, rhythm_at(move, tempo)) for move in moves])
    worth = energy_fit(moves, brief.heard.energy[[count]], brief)[0]
    worth -= (
        2
        * weights.style
        * np.array(
            [brief.repertoire.is_borrowed(move) or (move.role in POSES) != (role in POSES) for move in moves]
        )
    )
    worth -= _OTHER_LENGTH * ((lengths != old.length) + 2 * (lengths > old.length)) * (role not in POSES)
    if others := [entry for entry in row if entry != old]:
        worth += (
            A_DEVIATION * weights.music * like_where_it_returns(moves, others, score, brief.analysis)[count]
        )
    if before:
        worth -= weights.join / 4 * join_costs([score.moves[before.move]], moves)[0]
    if after:
        worth -= weights.join / 4 * join_costs(moves, [score.moves[after.move]])[:, 0]
    known = score.moves | brief.repertoire.moves
    return [
        Alternative(move, on_the_free_foot(Entry(move.key, old.start, old.length), before, known).mirrored)
        for move in (moves[rank] for rank in np.argsort(-worth, kind="stable"))
    ]
