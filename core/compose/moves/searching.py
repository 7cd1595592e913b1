"""One search over a fold, for either lane."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from core.base.arrays import Floats
from core.base.progress import Progress
from core.compose.moves.brief import Brief
from core.compose.moves.fold import Fold, Gap
from core.compose.moves.tokens import ORDER, Token, Tokens
from core.score.model import Score
from core.search.best import best
from core.search.greedy import greedy
from core.search.lattice import closest
from core.search.music import step_music
from core.search.problem import Problem, Pull, Vocabulary

REPEATING = 8.0
"""Lost by a move beside itself, where the joins cannot forbid it. More would make the annealing swing."""
_EFFORT = 0.3
_USUAL_STEPS = 160
"""In the fold of a song. A longer one has to use its moves more often."""
_TURN = 4
"""Counts in a move's usual turn."""


class Terms(NamedTuple):
    tokens: Tokens
    bias: Floats
    start_bias: Floats
    joins: Floats
    counted: NDArray[np.bool_]
    """(V,): true for a token that should not come too often, or twice in a row."""


def search(
    score: Score, fold: Fold, terms: Terms, brief: Brief, *, quickly: bool, progress: Progress
) -> list[tuple[Gap, list[tuple[int, Token]]]]:
    """Each gap with its tokens, by their first counts. `quickly` weighs only biases and joins."""
    tokens, settings = terms.tokens, brief.settings
    same = tokens.same * np.outer(terms.counted, terms.counted)
    vocabulary = Vocabulary(tokens.likeness, terms.joins + ORDER * same, tokens.lengths)
    music = fold.music(step_music(brief.analysis, score.beats))
    pulls = () if quickly else tuple(_pulls(fold, tokens, same, brief))
    problem = Problem(
        music, vocabulary, terms.bias, terms.start_bias, pulls=pulls, weight=brief.weights.music
    )
    if quickly:
        solution = closest(problem)
    elif settings.search == "greedy":
        solution = greedy(problem, progress=progress.showing(None))
    else:
        solution = best(problem, seed=settings.seed, effort=_EFFORT, progress=progress.showing(None))
    starting = dict(zip(solution.starts.tolist(), solution.tokens[solution.starts].tolist(), strict=True))
    return [
        (
            gap,
            [
                (gap.first + count, tokens[starting[gap.step + count]])
                for count in range(gap.counts)
                if gap.step + count in starting
            ],
        )
        for gap in fold.gaps
    ]


def insist(keys: Collection[str], fold: Fold, terms: Terms) -> None:
    """Give each of these moves the place that suits it best, by an order in `terms.start_bias`."""
    tokens, taken = terms.tokens, np.zeros(len(fold) + terms.tokens.lengths.max(), bool)
    firsts = {token.move.key: index for index, token in reversed(list(enumerate(tokens)))}
    for index in sorted((firsts[key] for key in keys if key in firsts), key=lambda one: -tokens.lengths[one]):
        length = tokens.lengths[index]
        free = np.convolve(taken, np.ones(length), "valid")[: len(fold)] == 0
        gains = np.where(free, terms.start_bias[:, index] + length * terms.bias[:, index], -np.inf)
        if np.isfinite(gains.max()):
            step = int(gains.argmax())
            terms.start_bias[step, index] += ORDER
            for earlier in range(max(step - tokens.lengths.max(), 0), step):
                terms.start_bias[earlier, tokens.lengths > step - earlier] = -np.inf
            taken[step : step + length] = True


def leaning(keys: Sequence[str], fold: Fold, tokens: Tokens) -> Floats:
    """(steps, V): how often each token is the move that `keys` name for the step's counts."""
    return tokens.of(fold.mean(np.equal.outer(keys, [move.key for move in tokens.moves]).astype(float)))


def _pulls(fold: Fold, tokens: Tokens, same: Floats, brief: Brief) -> Iterator[Pull]:
    weights, later = brief.weights, np.arange(1, len(fold))
    times, groups = np.unique(fold.times, return_inverse=True)
    crowding = weights.variety / (2 * _TURN) * min(_USUAL_STEPS / len(fold), 1) / fold.times.mean() ** 2
    yield Pull(scipy.sparse.csr_array(-crowding * np.outer(times, times)), same, groups)
    yield Pull(-REPEATING * fold.seams(), same)
    yield Pull(-2 * weights.variety * fold.rivals(), same)
    surges = weights.surge * fold.mean(brief.heard.surge)[1:] / 2
    half = scipy.sparse.csr_array((surges, (later - 1, later)), (len(fold), len(fold)))
    yield Pull(half + half.T, 1 - tokens.likeness)
