"""All the metrics of one take. Bodies are posed a window at a time, so a long dance needs little memory."""

from typing import NamedTuple

import numpy as np

from core.base.arrays import Floats, Indices
from core.base.progress import SILENT, Progress
from core.base.spans import outside
from core.compose.take import Take
from core.counts.model import Counts
from core.metrics.beat_align import beat_alignment, joint_speed, scored_counts
from core.metrics.feet import foot_skating
from core.metrics.published_beat_align import published_beat_alignment
from core.motion.capsules import colliding_frames
from core.motion.skeleton import FPS, TOES
from core.score.model import Score

_POSES_AT_ONCE = 2000
_NEVER = 10**9


class Measures(NamedTuple):
    """Foot skating and collisions are None for the paper's agent, which has no body."""

    alignment: float
    beat_alignment: float
    beat_chance: float
    foot_skating: float | None = None
    collisions: float | None = None
    beat_alignment_librosa: float | None = None
    """None unless librosa's beats are given."""


def measure(
    take: Take, counts: Counts, *, librosa_frames: Indices | None = None, progress: Progress = SILENT
) -> Measures:
    """The take against `counts`, over the whole song. A group's beat alignment is its dancers' mean."""
    times, beats = np.arange(max(int(counts.duration * FPS), 1) + 1) / FPS, scored_counts(counts)
    if take.score:
        speeds, of_bodies = _measure_bodies(take.score, times, progress)
    else:
        speeds, of_bodies = np.abs(np.diff(take.dance.level_at(times)))[None], ()
    seen = _on_stage(take.score, speeds)
    aligned = [
        beat_alignment(speed, beats[(first <= beats * FPS) & (beats * FPS < last)] - first / FPS)
        for speed, first, last in seen
    ]
    lengths = [len(speed) for speed, _, _ in seen]
    on_beat, chance = np.average(aligned, axis=0, weights=lengths).tolist()
    measures = Measures(take.alignment, on_beat, chance, *of_bodies)
    if librosa_frames is None:
        return measures
    each = [
        published_beat_alignment(
            speed, librosa_frames[(first <= librosa_frames) & (librosa_frames < last)] - first
        )
        for speed, first, last in seen
    ]
    return measures._replace(beat_alignment_librosa=float(np.average(each, weights=lengths)))


def _on_stage(score: Score | None, speeds: Floats) -> list[tuple[Floats, int, int]]:
    """Each dancer's speed for each of their stays on the stage, with its frames. Waiting is not judged."""
    stays = []
    for row, speed in enumerate(speeds):
        off = score.floor.off(score.present[row]) if score else []
        holes = [
            (int(FPS * score.time_of(first)) * bool(first), int(FPS * score.time_of(last)))
            for first, last in off
            if score
        ]
        stays += [
            (speed[first:last], first, last)
            for first, last in outside([(0, _NEVER)], holes)
            if first < len(speed) - 1
        ]
    return stays or [(speeds[0], 0, _NEVER)]


def _measure_bodies(score: Score, times: Floats, progress: Progress) -> tuple[Floats, tuple[float, ...]]:
    """Each dancer's speed; and foot skating and collisions."""
    dancers = len(score.names)
    speeds = np.empty((dancers, len(times) - 1), np.float32)
    toes = np.empty((dancers, len(times), 2, 3), np.float32)
    collided = np.zeros(len(times), bool)
    window = _POSES_AT_ONCE // dancers
    for first in range(0, len(times) - 1, window):
        progress.report(first / len(times), "Measuring")
        frames = slice(first, first + window + 1)
        poses = score.poses(times[frames])
        speeds[:, first : first + window] = joint_speed(poses.positions).T
        toes[:, frames] = poses.positions[:, :, TOES].swapaxes(0, 1)
        if dancers > 1:
            collided[frames] = colliding_frames(poses)
    return speeds, (float(np.mean([foot_skating(each) for each in toes])), float(collided.mean()))
