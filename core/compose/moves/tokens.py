"""The tokens of the search for moves, and the terms that footwork and arm phrases share."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from core.base.arrays import Floats
from core.compose.moves.brief import Brief
from core.compose.moves.fold import Fold
from core.compose.moves.likeness import move_likeness
from core.motion.engine.traits import traits
from core.motion.moves.channels import unpack
from core.motion.moves.move import Move
from core.score.feet import natural_length, rhythm_at
from core.score.parts import TICKS

ORDER = 1000.0
"""A bias that outweighs all wishes, yet leaves a dance possible."""
_CUT = ORDER / 10
"""Lost by a move that is cut to fit, so that one is only where no whole move fits."""
_ENERGY_RANGE = 0.27
"""Of the ladder of moves, from the smallest to the biggest: how far the music's energy moves along it."""


class Token(NamedTuple):
    """A move, once or several times in a row."""

    move: Move
    rhythm: tuple[int, ...]
    each: int
    """The counts that each time takes."""
    times: int = 1
    whole: bool = True
    """False if it is cut to fit spare counts."""


def tokens_of(move: Move, brief: Brief, *, most_times: int) -> list[Token]:
    feel = brief.feel
    rhythm = rhythm_at(move, feel.tempo)
    each = -(-natural_length(move, rhythm) // TICKS)
    if move.metre == 3 and feel.metre == 4:  # It holds on each fourth count.
        each = 4 * -(-each // 3)
    tokens = [
        Token(move, rhythm, each, times)
        for times in (1, 2, 3, 4)
        if times == 1
        or (
            times <= most_times
            and not move.heads
            and (times * each < feel.phrase if feel.is_uneven else feel.phrase % (times * each) == 0)
        )
    ]
    return tokens + [Token(move, rhythm, each + 1)] * (feel.is_uneven and each % 2 == 0)


class Tokens(list[Token]):
    """Arrays run over the tokens."""

    def of(self, values: ArrayLike) -> Floats:
        """Values for each of `moves`, along the last axis, as values for each token."""
        return np.asarray(values, float)[..., self.move]

    @cached_property
    def moves(self) -> list[Move]:
        return list({token.move.key: token.move for token in self}.values())

    @cached_property
    def move(self) -> np.ndarray:
        index = {move.key: number for number, move in enumerate(self.moves)}
        return np.array([index[token.move.key] for token in self])

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.array([token.each * token.times for token in self])

    @cached_property
    def likeness(self) -> Floats:
        return move_likeness(self.moves)[np.ix_(self.move, self.move)]

    @cached_property
    def same(self) -> Floats:
        return (self.move[:, None] == self.move).astype(float)


def placings(tokens: Tokens, fold: Fold, brief: Brief) -> Floats:
    """Start bias (steps, V): a token ends within its gap, and starts where one of its length would."""
    feel, lengths = brief.feel, tokens.lengths
    place = fold.most(brief.heard.place)[:, None]
    if feel.is_uneven:
        left = fold.room[:, None] - lengths
        in_step = (place % 2 == 0) & np.where(lengths % 2, left == 0, left != 1) | (lengths == 1)
    else:
        grid = np.where(lengths % feel.metre, np.where(lengths % 2, 1, 2), np.minimum(lengths, feel.phrase))
        in_step = place % grid == 0
    in_step |= fold.opens[:, None] & ((place > 0) | (fold.room[:, None] < feel.phrase) | (not feel.is_uneven))
    cut = np.array([not token.whole for token in tokens])
    return np.where(in_step & (lengths <= fold.room[:, None]), -_CUT * cut, -np.inf)


def wishes(tokens: Tokens, fold: Fold, brief: Brief, room: Floats, voice: int) -> tuple[Floats, Floats]:
    """Bias and start bias (steps, V) for energy, rhythm, room, style, level and the seed's taste."""
    weights, settings, moves = brief.weights, brief.settings, tokens.moves
    widths = tokens.of([traits(move).extent[1] - traits(move).extent[0] for move in moves])
    bias = energy_fit(moves, fold.mean(brief.heard.energy), brief)[:, tokens.move]
    bias -= weights.room * np.maximum(widths + fold.most(-room)[:, None], 0)
    bias -= weights.style * tokens.of([brief.repertoire.is_borrowed(move) for move in moves])
    bias -= weights.level * tokens.of([settings.difficulty - move.difficulty for move in moves])
    likings = brief.chance(4, voice).standard_normal((fold.opens.sum(), len(moves)))
    bias += weights.taste * tokens.of(likings[np.cumsum(fold.opens) - 1])

    patterns = np.zeros((4 * tokens.lengths.max(), len(tokens)))
    for index, token in enumerate(tokens):
        quarters = np.add.outer(
            4 * token.each * np.arange(token.times), quarters_of(token.move, token.rhythm)
        )
        patterns[quarters[quarters < 4 * tokens.lengths[index]], index] = 1
    notes = np.pad(fold.mean(brief.heard.rhythm).ravel(), (0, len(patterns)))
    on_the_notes = sliding_window_view(notes, len(patterns))[: 4 * len(fold) : 4] @ patterns
    return bias, placings(tokens, fold, brief) + weights.rhythm * on_the_notes


def energy_fit(moves: Sequence[Move], energy: Floats, brief: Brief) -> Floats:
    """(n, moves): big moves where the music is big. They are ranked, so a calm song still gets big ones."""
    wanted = np.clip(0.15 + 0.7 * brief.settings.energy + _ENERGY_RANGE * energy, 0.1, 0.95)
    # Joint speed overrates turning and walking, which carry every joint along.
    sizes = [traits(move).energy * (0.75 if move.role == "turn" or move.heads else 1) for move in moves]
    rank = np.interp(sizes, np.sort(sizes), np.linspace(0, 1, len(sizes)))
    return -brief.weights.energy * (rank - wanted[:, None]) ** 2


@lru_cache(maxsize=2048)
def quarters_of(move: Move, rhythm: tuple[int, ...]) -> np.ndarray:
    """The quarters of a count, from its start, on which a move's feet land or its arms arrive."""
    times = [step.time for step in move.steps if step.kind in ("step", "jump")]
    for layer in ("left_arm", "right_arm") if move.lane == "arms" else ():
        times += unpack(move.tracks[layer], layer)[:, 0].tolist() if layer in move.tracks else []
    landings = [*(rhythm or range(0, TICKS * move.counts, TICKS)), natural_length(move, rhythm)]
    return np.unique(np.rint(4 * np.interp(times, range(len(landings)), landings) / TICKS).astype(int))
