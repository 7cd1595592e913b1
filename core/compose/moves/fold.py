"""The counts that are to be filled, folded so that eights with the same material are searched once.

The paper's objective stays that of the whole song: each folded step holds the frames of all its counts.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from core.base.arrays import Floats, runs
from core.compose.moves.brief import Brief
from core.compose.moves.form import Turn
from core.score.parts import TICKS
from core.search.music import StepMusic
from core.search.problem import one_hot


class Gap(NamedTuple):
    """Open counts within one eight."""

    first: int
    counts: int
    end: int
    """The tick by which it must be over, which may fall within its last count."""
    step: int
    """The folded step of its first count."""
    turn: Turn


class Fold:
    """`counts` and `steps` pair each open count with its folded step."""

    def __init__(self, brief: Brief, ticks: NDArray[np.bool_]) -> None:
        self.gaps: list[Gap] = []
        models: dict[Hashable, int] = {}
        room: list[int] = []
        for eight, turn in zip(brief.heard.eights, brief.form, strict=True):
            origin, last = eight.ticks
            for begin, end in runs(ticks[origin:last]):
                first = -(-begin // TICKS)
                # Through a gap of under a count, the last shape is held.
                if (counts := (end + TICKS // 2) // TICKS - first) > 0 and end - begin >= TICKS:
                    step = models.setdefault((turn.material, first, counts), len(room))
                    room += range(counts, 0, -1) if step == len(room) else ()
                    self.gaps.append(Gap(eight.first + first, counts, origin + end, step, turn))
        self.room = np.array(room, int)
        """(steps,): the counts left in the gap."""
        self.opens = np.isin(np.arange(len(room)), list(models.values()))
        pairs = [(one.first + count, one.step + count) for one in self.gaps for count in range(one.counts)]
        self.counts, self.steps = np.array(pairs, int).reshape(-1, 2).T
        self.times = np.bincount(self.steps)
        """(steps,): how often each is danced."""
        self._members = one_hot(self.steps, len(room)).T.tocsr()

    def __len__(self) -> int:
        return len(self.room)

    def total(self, by_count: Floats) -> Floats:
        """(steps, ...) from (counts, ...)."""
        return self._members @ by_count[self.counts]

    def mean(self, by_count: Floats) -> Floats:
        return (self.total(by_count).T / self.times).T

    def most(self, by_count: NDArray[np.number]) -> Floats:
        most = np.full(len(self), -np.inf)
        np.maximum.at(most, self.steps, by_count[self.counts])
        return most

    def music(self, by_count: StepMusic) -> StepMusic:
        sums = self._members @ by_count.sums[self.counts][:, self.counts] @ self._members.T
        return StepMusic(self._members @ by_count.weights[self.counts], sums.tocsr(), by_count.squares)

    def seams(self) -> scipy.sparse.csr_array:
        """(steps, steps), symmetric: 1 where one follows the other in the song, but not in the fold."""
        follows = (np.diff(self.counts) == 1) & (np.diff(self.steps) != 1)
        pairs = np.unique(np.sort([self.steps[:-1][follows], self.steps[1:][follows]], axis=0), axis=1)
        return self._linked(pairs)

    def rivals(self) -> scipy.sparse.csr_array:
        """(steps, steps), symmetric: 1 between the counts of an eight and those of one danced instead."""
        olds = {gap.turn.material: gap for gap in self.gaps}
        pairs = [
            (old.step + count, new.step + count)
            for new in self.gaps
            if (old := olds.get(new.turn.instead_of))
            for count in range(min(old.counts, new.counts))
        ]
        return self._linked(np.unique(np.array(pairs, int).reshape(-1, 2), axis=0).T)

    def _linked(self, pairs: NDArray[np.intp]) -> scipy.sparse.csr_array:
        half = scipy.sparse.csr_array((np.full(pairs.shape[1], 0.5), tuple(pairs)), (len(self), len(self)))
        return half + half.T
