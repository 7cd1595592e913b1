"""Groups on whole songs: collisions, skating, spacing, use of the stage, and time.

python -m benchmarks.group [PART OF A SONG'S NAME ...]
"""

import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.common import analysed, songs, table
from core.analysis.model import Analysis
from core.body.dance import BodyDance
from core.body.performance import perform
from core.choreography.lead import find_lead
from core.choreography.repertoire import repertoire
from core.choreography.slots import count_times
from core.group.collisions import capsules, closest_approach, contacts, floor_boxes
from core.group.layout import hidden
from core.group.paths import formation_at
from core.group.phrases import phrases_of
from core.group.staging import stage_dance
from core.metrics.feet import TOES, foot_skating
from core.settings import Settings

CASTS = {1: (6, 5), 2: (6, 5), 7: (10, 8), 24: (14, 10), 40: (18, 14)}
FPS = 30
_POSES_AT_ONCE = 6000


class Figures(NamedTuple):
    colliding: int
    off_stage: int
    closest: float
    skating: float
    fastest: float
    hidden: float
    ranging: float
    lead_moves: float
    compact: float
    returning: float
    seconds: float
    """Of processor time for 3½ minutes of music, with the search for the lead."""


def measured(dance: BodyDance, analysis: Analysis, seconds: float) -> Figures:
    """From every frame of the real poses, with no use of the staging's own checks."""
    times, performance = np.arange(0, dance.beats[-1], 1 / FPS), perform(dance)
    colliding, off_stage, closest, hips, toes = 0, 0, np.inf, [], []
    for frames in np.array_split(times, len(times) * len(dance.cast) // _POSES_AT_ONCE + 1):
        poses = performance.poses(frames)
        bodies = capsules(poses)
        colliding += len(set(contacts(bodies).frame))
        off_stage += int((np.abs(floor_boxes(bodies)) > np.array(dance.stage) / 2).any(axis=(1, 2, 3)).sum())
        closest = min(closest, closest_approach(poses))
        hips.append(poses.positions[:, :, 0, ::2])
        toes.append(poses.positions[:, :, TOES])
    floor = np.concatenate(hips)
    each_second = floor[::FPS]
    ranges = np.linalg.norm(each_second[:, None] - each_second, axis=-1).max(axis=(0, 1))
    cells = [cell for dancer in dance.cast for cell in dancer.cells]
    counts = np.array([cell.counts for cell in cells])
    # A canon's late voices dance the lead's moves too, up to two bars after it.
    lead = {(cell.move, cell.start + late) for cell in dance.lead for late in range(9)}
    return Figures(
        colliding,
        off_stage,
        closest,
        foot_skating(np.concatenate(toes)),
        float(np.linalg.norm(floor[FPS:] - floor[:-FPS], axis=-1).max()),
        float(hidden(each_second).mean()),
        float((ranges >= 3).mean()),
        float(np.average([(cell.move, cell.start) in lead for cell in cells], weights=counts)),
        float(np.average([cell.narrow for cell in cells], weights=counts)),
        _returning(dance, analysis),
        seconds * 210 / analysis.duration,
    )


def _returning(dance: BodyDance, analysis: Analysis) -> float:
    """The share of returning phrases that stand in the shape that the same music had first."""
    shapes = defaultdict(list)
    for phrase in phrases_of(dance, analysis):
        shapes[phrase.music].append(dance.formations[formation_at(dance, dance.beats[phrase.first])].shape)
    again = [shape == first for first, *rest in shapes.values() for shape in rest]
    return float(np.mean(again)) if again else np.nan


def song_figures(path: Path) -> dict[int, Figures]:
    analysis, figures = analysed(path), {}
    began = time.process_time()
    chosen, beats = repertoire(analysis, Settings(), {}), count_times(analysis.counts)
    lead = find_lead(analysis, Settings(), beats, chosen)
    searching = time.process_time() - began
    for dancers, stage in CASTS.items():
        began = time.process_time()
        dance = stage_dance(lead, chosen.moves, beats, analysis, Settings(dancers=dancers, stage=stage))
        figures[dancers] = measured(dance, analysis, searching + time.process_time() - began)
        print(path.stem, dancers, *(f"{value:.3g}" for value in figures[dancers]), file=sys.stderr)
    return figures


def main() -> None:
    chosen = [path for path in songs() if any(part in path.name for part in sys.argv[1:] or [""])]
    results = [song_figures(path) for path in chosen]
    long = np.array([analysed(path).duration >= 120 for path in chosen])
    long |= not long.any()
    each = [Figures(*np.array([result[dancers] for result in results]).T) for dancers in CASTS]
    print(f"{len(chosen)} songs; * is over the {long.sum()} of two minutes or more.\n")
    table(
        [
            ["dancers", *(f"{dancers} on {w}x{d} m" for dancers, (w, d) in CASTS.items())],
            ["frames with a collision", *(int(np.sum(one.colliding)) for one in each)],
            ["frames with a limb off the stage", *(int(np.sum(one.off_stage)) for one in each)],
            ["closest hips, m", *(np.min(one.closest) for one in each)],
            ["foot skating, worst song, %", *(100 * np.max(one.skating) for one in each)],
            ["most metres in a second", *(np.max(one.fastest) for one in each)],
            ["hidden, mean, %", *(100 * np.mean(one.hidden) for one in each)],
            ["dancers who range 3 m or more*, %", *(100 * np.mean(one.ranging, where=long) for one in each)],
            ["counts on the lead's moves, mean, %", *(100 * np.mean(one.lead_moves) for one in each)],
            ["counts with compact arms, mean, %", *(100 * np.mean(one.compact) for one in each)],
            ["formations that return with the music, %", *(100 * np.nanmean(one.returning) for one in each)],
            ["seconds for 3½ minutes*, mean", *(np.mean(one.seconds, where=long) for one in each)],
            ["seconds for 3½ minutes*, worst", *(np.max(one.seconds, where=long, initial=0) for one in each)],
        ]
    )


if __name__ == "__main__":
    main()
