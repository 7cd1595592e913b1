"""Trying moves out before they are kept. A phrase that was smooth as captured can jerk once it is joined."""

import numpy as np

from core.body.dance import BodyDance, Cell, Dancer
from core.body.performance import perform
from core.metrics.beat_align import FPS
from core.mocap.geometry import length
from core.moves.move import Move
from core.progress import SILENT, Progress

_PERIOD = 0.5
_SMOOTH, _TOLERABLE = 0.3, 0.65
"""As `roughness`. A captured kick reaches about 0.2."""
_CRAMPED = 0.3
"""The share of its travel that a move may be left with on a small stage."""


def smooth_enough(moves: list[Move], *, needed: bool, progress: Progress = SILENT) -> list[Move]:
    """The smooth moves, or failing that the best two if they are tolerable. If `needed`, at least one."""
    found: list[float] = []
    for move in moves:
        progress.report(len(found) / len(moves), "Trying the moves out")
        found.append(roughness(move))
    best = sorted(found)[:2]
    limit = max([_SMOOTH, *(value for value in best if value <= _TOLERABLE), *best[:needed]])
    return [move for move, value in zip(moves, found, strict=True) if value <= limit]


def roughness(move: Move) -> float:
    """The most that any joint's step changes in a frame, in metres: cramped, and into its other side."""
    spot = (_CRAMPED * move.travel[0], _CRAMPED * move.travel[1])
    cells = (Cell(move.key, 0, move.counts), Cell(move.key, move.counts, move.counts, True, at=spot))
    dance = BodyDance(
        beats=tuple(count * _PERIOD for count in range(2 * move.counts + 1)),
        moves={move.key: move},
        lead=cells,
        cast=(Dancer(name="Dancer", cells=cells),),
        stage=(60, 60),
    )
    joints = perform(dance).poses(np.arange(0, (move.counts + 1) * _PERIOD, 1 / FPS)).positions
    return float(length(np.diff(joints, 2, axis=0)).max())
