"""A score in motion: its cells for the engine, and what is kept so that playing it stays quick."""

from collections.abc import Hashable, Iterable
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from core.base.arrays import Floats
from core.motion.engine.cell import Cell, Row
from core.motion.engine.performance import Performance
from core.motion.moves.move import Move
from core.motion.skeleton import FEET, HANDS, Poses
from core.score.floor.plan import OPEN
from core.score.model import Score
from core.score.parts import TICKS, Entry

_STANDING = Move(key="standing", name="Standing", styles=(), counts=1, cues=())
_SQUEEZES = ((1.0, False), (0.8, False), (1.0, True), (0.65, True))
"""For each `Entry.squeeze`: the share of its size that is left, and whether the arms are compact."""
_RATE, _BLOCK, _MOST_IN_BLOCKS = 60, 30, 8
"""A small cast is posed half a second at once, for little more than one pose costs."""
_TRACE_RATE, _TRACE_BLOCK = 24, 96
_LIMB_ENDS = [*HANDS, *FEET]


def cell_of(entry: Entry, place: complex = 0j) -> Cell:
    share, narrow = _SQUEEZES[entry.squeeze]
    return Cell(
        entry.move,
        entry.start / TICKS,
        entry.length / TICKS,
        entry.mirrored,
        entry.size * share,
        (place.real, place.imag),
        narrow,
        tuple(tick / TICKS for tick in entry.rhythm),
        entry.facing,
        entry.level,
        entry.hit,
    )


def row_of(score: Score, dancer: int) -> Row:
    track = score.floor.track(dancer)
    steps = list(map(cell_of, track.steps, track.places.tolist()))
    for index, bend in track.bends.items():
        steps[index] = steps[index]._replace(bend=tuple((at.real, at.imag) for at in bend.round(3).tolist()))
    # One more cell past the end tells the last where its steps lead.
    steps.append(cell_of(Entry(OPEN, score.ticks + TICKS, TICKS), track.places[-1]))
    steps[-2] = steps[-2]._replace(counts=steps[-2].counts + 1)
    return Row(steps, list(map(cell_of, score.floor.rows(dancer)[1])))


def performance(score: Score, rows: Iterable[Row]) -> Performance:
    return Performance(score.beats, score.moves | {OPEN: _STANDING}, list(rows))


def by_identity(score: Score, *options: Hashable) -> tuple[Hashable, ...]:
    """A cache key for a function of a score. Its floor plan hashes at once, and no other score has it."""
    return score.floor, *options


@cached(LRUCache(48), key=by_identity, lock=Lock())
def perform(score: Score) -> Performance:
    """Its dancers are those who are present."""
    return performance(score, (row_of(score, dancer) for dancer in score.present))


def pose_at(score: Score, time: float) -> Poses:
    if len(score.names) > _MOST_IN_BLOCKS:
        return perform(score).at(time)
    # Each score's blocks start at another moment, so that panes do not all need a new one in one frame.
    early = len(score.entries) * 13 % _BLOCK
    block, sample = divmod(max(time, 0) * _RATE + early, _BLOCK)
    return _block(score, int(block) * _BLOCK - early).between(sample)


def traced(score: Score, times: Floats) -> Floats:
    """(..., 3): the first dancer's level from 0 to 1, and their x and z. Far cheaper than whole poses."""
    samples = np.maximum(times, 0) * _TRACE_RATE
    before = samples.astype(int)
    blocks, rows = np.divmod(before, _TRACE_BLOCK)
    needed = sorted(set(np.ravel(blocks).tolist()))
    table = np.array([_trace(score, block) for block in needed]).reshape(-1, _TRACE_BLOCK + 1, 3)
    blocks, share = np.searchsorted(needed, blocks), (samples - before)[..., None]
    return table[blocks, rows] * (1 - share) + table[blocks, rows + 1] * share


@cached(LRUCache(12 << 20, getsizeof=lambda poses: poses.rotations.nbytes), key=by_identity, lock=Lock())
def _block(score: Score, first: int) -> Poses:
    poses = perform(score).poses((first + np.arange(_BLOCK + 1)) / _RATE)
    return Poses(*(part.astype(np.float32) for part in poses))


@cached(LRUCache(192), key=by_identity, lock=Lock())
def _trace(score: Score, block: int) -> Floats:
    times = (block * _TRACE_BLOCK + np.arange(_TRACE_BLOCK + 1)) / _TRACE_RATE
    joints = perform(score).poses(times, [0]).positions[:, 0]
    hips = joints[:, 0, ::2]
    height = joints[:, HANDS, 1].mean(-1)
    spread = np.linalg.norm(joints[:, _LIMB_ENDS, ::2] - hips[:, None], axis=-1).mean(-1)
    return np.column_stack([0.5 + 0.5 * np.tanh(2 * (height + spread - 1.55)), hips])
