"""How alike two moves look: the paper's dance matrix, for a body."""

from collections.abc import Sequence

import numpy as np

from core.analysis.model import Analysis
from core.base.arrays import Floats, Indices
from core.motion.engine.traits import traits
from core.motion.moves.move import Move
from core.score.model import Score
from core.score.parts import TICKS
from core.score.relations import lead
from core.score.rows import Row
from core.search.music import step_music
from core.search.problem import one_hot

A_DEVIATION = 0.1
"""Of `Weights.music`: earned a count for each deviation of `like_where_it_returns`."""
_FAR_APART = 0.9
"""A distance between features at which two moves have little in common."""


def move_likeness(moves: Sequence[Move]) -> Floats:
    """(moves, moves): 1 for the same move to either side, falling towards 0 as their motion differs."""
    features = np.array([traits(move).features for move in moves])
    return np.exp(-np.linalg.norm(features[:, None] - features, axis=-1) / _FAR_APART)


def tokens_by_count(row: Row, score: Score) -> tuple[Indices, list[Move]]:
    """Each count's move, as an index into the row's moves. An open count has the index after the last."""
    index = {key: token for token, key in enumerate(sorted({entry.move for entry in row}))}
    tokens = np.full(len(score.beats) - 1, len(index))
    for entry in row:
        tokens[entry.start // TICKS : -(-entry.end // TICKS)] = index[entry.move]
    return tokens, [score.moves[key] for key in index]


def lead_tokens(score: Score) -> tuple[Indices, Floats]:
    """The lead's move on each count, and the likeness of those moves. Open counts are like no move."""
    tokens, moves = tokens_by_count(lead(score), score)
    likeness = np.eye(len(moves) + 1)
    likeness[:-1, :-1] = move_likeness(moves) if moves else 0
    return tokens, likeness


def like_where_it_returns(moves: Sequence[Move], row: Row, score: Score, analysis: Analysis) -> Floats:
    """(counts, moves), in deviations: how like each move is to what `row` dances to that count's music."""
    music, (tokens, danced) = step_music(analysis, score.beats), tokens_by_count(row, score)
    members = one_hot(tokens, len(danced) + 1)
    heard = (music.sums @ members).toarray() - np.outer(
        music.weights, music.weights @ members
    ) * music.total / music.cells
    fit = heard[:, :-1] @ move_likeness([*danced, *moves])[: len(danced), len(danced) :]
    return (fit - fit.mean(axis=1, keepdims=True)) / np.maximum(fit.std(axis=1, keepdims=True), 1e-9)
