"""Where real poses touch each other or the stage's edge. Only dancers who are near enough get posed."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.base.arrays import Floats, Indices
from core.base.progress import SILENT, Progress
from core.motion.capsules import capsules, floor_boxes, overlapping_boxes, touching
from core.motion.engine.traits import traits
from core.score.model import Score
from core.score.parts import TICKS, Entry, Range
from core.score.playing import perform
from core.score.rows import overlapping

NEAREST = 0.5
"""Metres between two dancers' hips."""
_SAMPLES = 8
"""Poses a count. Limbs are taken to go straight from one to the next."""
_BETWEEN = np.array([0, 1 / 3, 2 / 3], np.float32)[:, None, None, None, None]
_BLOCK = 16
_FELT_FOR = 2
"""Counts for which an entry shows in the poses before and after it."""
_BEYOND_REACH = 0.3


class Collision(NamedTuple):
    tick: float
    dancer: int
    other: int | None
    """None is the edge of the stage."""


def collisions(
    score: Score, ranges: Iterable[Range], margin: float, progress: Progress = SILENT
) -> list[Collision]:
    """Who comes within `margin` metres of whom."""
    found, blocks = [], list(_blocks(score, ranges))
    for number, (first, last) in enumerate(blocks):
        progress.report(number / len(blocks), "Checking the spacing")
        found += _in_block(score, first, last, margin)
    return found


def _blocks(score: Score, ranges: Iterable[Range]) -> Iterator[Range]:
    """In counts. Travel gets blocks of its own, because only there does every dancer move differently."""
    edges = {
        edge for one in score.formations[1:] for edge in (one.leave // TICKS - 1, one.arrive // TICKS + 1)
    }
    for span in ranges:
        first, last = max(span[0] // TICKS, 0), -(-min(span[1], score.ticks) // TICKS)
        for begin, end in pairwise([first, *sorted(edge for edge in edges if first < edge < last), last]):
            yield from pairwise(np.linspace(begin, end, -((begin - end) // _BLOCK) + 1).astype(int).tolist())


def _in_block(score: Score, first: int, last: int, margin: float) -> list[Collision]:
    present, half = np.array(score.present), np.array(score.stage) / 2
    felt = TICKS * (first - _FELT_FOR), TICKS * (last + _FELT_FOR)
    nearby = [
        [one for row in score.floor.rows(dancer) for one in overlapping(row, *felt)] for dancer in present
    ]
    course = score.floor.places(np.arange(felt[0], felt[1] + 1, TICKS))
    tracks = course[_FELT_FOR:-_FELT_FOR]
    reaches = {entry: _reach(score, entry) for entry in set().union(*nearby)}
    reach = (
        np.array([max(map(reaches.__getitem__, row), default=0) for row in nearby]) + _BEYOND_REACH + margin
    )
    near = np.linalg.norm(tracks[:, :, None] - tracks[:, None], axis=-1).min(axis=0) < reach[:, None] + reach
    at_edge = (np.abs(tracks).max(axis=0) + reach[:, None] > half).any(axis=1)
    involved = np.flatnonzero((near.sum(axis=1) > 1) | at_edge)
    if not len(involved):
        return []

    # Dancers who do the same thing are posed once.
    origins = tracks[0, involved]
    doing = [(*nearby[one], ((course[:, one] - tracks[0, one]).round(2) + 0.0).tobytes()) for one in involved]
    models = {key: index for index, key in reversed(list(enumerate(doing)))}
    counts = np.linspace(first, last, (last - first) * _SAMPLES + 1)
    times = np.interp(counts, np.arange(first, last + 1), score.beats[first : last + 1])
    posed = capsules(perform(score).poses(times, involved[list(models.values())].tolist()))
    posed[..., ::2] -= origins[list(models.values())][:, None, None]
    order = {key: index for index, key in enumerate(models)}
    model_of = np.array([order[key] for key in doing])
    boxes = floor_boxes(posed)[:, model_of] + origins[:, None]
    who = present[involved].tolist()

    over = (np.abs(boxes) + margin > half).any(axis=2)
    for column, dancer in enumerate(who):
        for (begin, end), (arrived, leaves) in _in_the_wings(score, dancer):
            over[(begin <= TICKS * counts) & (TICKS * counts <= end), column, 0] = False
            over[(arrived <= TICKS * counts) & (TICKS * counts <= leaves), column] = False
    frames, outside = over.any(axis=2).nonzero()
    found = [
        Collision(TICKS * counts[frame], who[one], None) for frame, one in zip(frames, outside, strict=True)
    ]
    swept = np.stack(
        [np.minimum(boxes[1:], boxes[:-1])[:, :, 0], np.maximum(boxes[1:], boxes[:-1])[:, :, 1]], 2
    )
    frames, ones, others = overlapping_boxes(swept, max(margin, NEAREST - 0.3))
    offsets = np.insert(origins[others] - origins[ones], 1, 0, axis=1).astype(np.float32)
    # So are pairs who stand alike.
    _, distinct, like = np.unique(
        np.column_stack([frames, model_of[ones], model_of[others], offsets.round(2)]),
        axis=0,
        return_index=True,
        return_inverse=True,
    )
    mine, theirs = (_between(posed, frames[distinct], model_of[side[distinct]]) for side in (ones, others))
    theirs += np.tile(offsets[distinct], (len(_BETWEEN), 1))[:, None, None]
    too_near = np.linalg.norm((mine - theirs)[:, 0, 0, ::2], axis=1) < NEAREST + margin
    hit = (too_near | touching(mine, theirs, margin)).reshape(len(_BETWEEN), -1).any(axis=0)[like.ravel()]
    pairs = zip(counts[frames[hit]], ones[hit], others[hit], strict=True)
    return found + [Collision(TICKS * count, who[one], who[other]) for count, one, other in pairs]


def _in_the_wings(score: Score, dancer: int) -> Iterator[tuple[Range, Range]]:
    """For each wait in a wing: with the way there and back, when the stage has no sides, and without."""
    for first, last in score.floor.off(dancer):
        there, back = (
            score.formations[score.formation_on(tick)].path_of(dancer) for tick in (first - 1, last)
        )
        yield (there.leave, max(back.arrive + TICKS, last)), (first, last)


def _reach(score: Score, entry: Entry) -> float:
    return traits(score.moves[entry.move]).reach * max(entry.size, 1)


def _between(posed: Floats, frames: Indices, models: Indices) -> Floats:
    before, after = posed[frames, models], posed[frames + 1, models]
    return (before + _BETWEEN * (after - before)).reshape(-1, *posed.shape[2:])
