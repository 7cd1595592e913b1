"""Forward-backward over a lattice, for several dances at once.

A Python loop over every step would be the whole cost. So the steps are cut into blocks that are all
swept together, and each block starts from what its neighbours sent it on the last sweep, as the
sliding-window decoders of turbo codes do.
"""

import math

import numpy as np

from core.search.lattice import Lattice
from core.search.music import Floats

_FAINTEST = -18.0
"""The log of the least weight of a legal node or edge, which keeps float32 from underflowing."""
_BANNED = -40.0
_LEAK = np.float32(1e-17)
_DENSE = 0.04
_BLOCK = 25


class Chain:
    """Arrays inside are folded: (step within the block, node or feature, block, dance)."""

    def __init__(self, lattice: Lattice, features: Floats, dances: int) -> None:
        """`features` (nodes, R) are what the field acts on, and what is averaged."""
        self.lattice, self.features, self.dances = lattice, features, dances
        self.steps, nodes = lattice.scores.shape
        self.blocks = math.ceil(self.steps / _BLOCK)
        self.length = math.ceil(self.steps / self.blocks)
        self.scores = np.repeat(self._folded(lattice.scores[:, :, None]), dances, axis=3).reshape(
            self.length, nodes, -1
        )
        self.floor = np.where(np.isfinite(self.scores), np.float32(_FAINTEST), np.float32(_BANNED))
        self.from_before = np.ones((nodes, self.blocks, dances), np.float32)
        self.from_after = np.ones((nodes, self.blocks, dances), np.float32)

    def means(self, field: Floats, sharpness: float) -> Floats:
        """(n, R, dances) mean features, each path weighing exp(sharpness · (its score + field · features))."""
        length, nodes, blocks, dances = self.length, len(self.features), self.blocks, self.dances
        folded = self._folded(field * np.float32(sharpness)).reshape(length, -1, blocks * dances)
        weights = self.features @ folded
        weights += self.scores * np.float32(sharpness)
        weights -= weights.max(axis=1, keepdims=True)
        np.maximum(weights, self.floor, out=weights)
        np.exp(weights, out=weights)

        gains = self.lattice.gains - self.lattice.gains.max(initial=-np.inf)
        edges = self.lattice.transitions(np.exp(np.maximum(sharpness * gains, _FAINTEST), dtype=np.float32))
        backward = edges.toarray() if edges.nnz > _DENSE * nodes**2 else edges
        forward, ones = backward.T, np.ones(nodes, np.float32)

        chances = np.empty_like(weights)
        message = self.from_before.reshape(nodes, -1)
        for weight, chance in zip(weights, chances, strict=True):
            np.multiply(message, weight, out=chance)
            chance /= ones @ chance
            chance += _LEAK
            message = forward @ chance
            message += _LEAK
        self.from_before[:, 1:] = message.reshape(nodes, blocks, dances)[:, :-1]

        message = self.from_after.reshape(nodes, -1)
        for weight, chance in zip(weights[::-1], chances[::-1], strict=True):
            chance *= message
            weight *= message
            weight /= ones @ weight
            weight += _LEAK
            message = backward @ weight
            message += _LEAK
        self.from_after[:, :-1] = message.reshape(nodes, blocks, dances)[:, 1:]

        means = (self.features.T @ chances) / (ones @ chances)[:, None]
        unfolded = means.reshape(length, -1, blocks, dances).transpose(2, 0, 1, 3)
        return unfolded.reshape(blocks * length, -1, dances)[: self.steps]

    def _folded(self, values: Floats) -> Floats:
        padded = np.zeros((self.blocks * self.length, *values.shape[1:]), np.float32)
        padded[: self.steps] = values
        return np.ascontiguousarray(
            padded.reshape(self.blocks, self.length, *values.shape[1:]).transpose(1, 2, 0, 3)
        )
