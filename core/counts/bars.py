"""Which beats start bars, and whether bars have three beats or four."""

import numpy as np
from numpy.typing import NDArray

from core.audio.song import Samples
from core.counts.cues import Cues, means, smoothed, unit
from core.counts.grid import Indices
from core.counts.model import Metre
from core.counts.viterbi import best_path

_ODD_BAR = 14.0


def change(rows: Samples, reach: int) -> Samples:
    """How unlike the `reach` rows from each row on are to the `reach` rows before it, from 0 to 2."""
    sums = np.cumsum(np.pad(rows, ((reach + 1, reach), (0, 0)), mode="edge"), axis=0, dtype=np.float64)
    spans = unit(
        sums[reach:] - sums[:-reach], 0.1 * reach * float(np.linalg.norm(rows, axis=1).mean()) + 1e-9
    )
    return ((spans[reach : reach + len(rows)] - spans[: len(rows)]) ** 2).sum(axis=1) / 2


def standard(values: NDArray[np.floating], reach: int = 16) -> Samples:
    """Each column in standard deviations from its surroundings."""
    centred = values - smoothed(values, reach)
    power = smoothed(centred**2, 2 * reach)
    return np.clip(centred / np.sqrt(power + 0.2 * power.mean(axis=0) + 1e-9), -3, 3)


def downbeat_evidence(cues: Cues, edges: NDArray[np.float64]) -> Samples:
    bass, chords = cues.harmony(edges)
    levels = np.sqrt(means(cues.levels, edges))
    signs = [change(chords, 2), change(chords, 4), change(bass, 2), levels[:, 0]]
    return standard(np.transpose(signs)) @ np.array([1, 0.5, 0.7, 0.4], np.float32) / 2


def find_metre(evidence: Samples) -> Metre:
    def repeat(lag: int) -> float:
        return float(evidence[lag:] @ evidence[:-lag])

    return 3 if repeat(3) + repeat(6) + repeat(9) > repeat(2) + repeat(4) + repeat(8) else 4


def downbeats(evidence: Samples, metre: Metre) -> Indices:
    """The indices of the beats that start bars."""
    moves = np.full((metre, metre), -np.inf)
    moves[:, 0] = -_ODD_BAR
    moves[np.arange(metre), (np.arange(metre) + 1) % metre] = 0
    found = np.flatnonzero(best_path(np.outer(evidence, np.arange(metre) == 0), moves) == 0)
    return found if len(found) else np.zeros(1, np.intp)
