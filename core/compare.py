"""Methods × songs, with every metric, on all cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from core.analysis.cache import cached_analysis
from core.analysis.model import Analysis
from core.audio.decode import load_song
from core.audio.folder import songs_in
from core.base.arrays import Floats, Indices
from core.base.errors import EightcountError
from core.base.pool import Failed, run_batches
from core.base.progress import SILENT, Progress
from core.base.text import readable
from core.compose.generate import make_take
from core.compose.methods import METHODS, method_for
from core.compose.moves.repertoire import own_moves
from core.compose.settings import Settings
from core.counts.model import Tracker
from core.metrics.distances import diversity, fid
from core.metrics.measures import Measures, measure
from core.metrics.published_beat_align import librosa_frames
from core.metrics.reference import Reference, features_of, load_reference

_COLUMNS = (
    "alignment",
    "beat_alignment",
    "beat_chance",
    "foot_skating",
    "collisions",
    "beat_alignment_librosa",
)
TableRow = list[str | int | float | None]


class Result(NamedTuple):
    song: Path
    method: str
    measures: Measures
    features: Floats
    """Of its clips, for FID and Diversity."""


@dataclass(frozen=True)
class Comparison:
    """The tables start with a header and hold None where a metric does not apply."""

    methods: tuple[str, ...]
    results: list[Result]
    failures: list[str]
    """A line for each song, or method on a song, that gave no result."""
    reference: Reference

    def rows(self) -> list[TableRow]:
        """A row for each song and method. A song is named by its file, or its path if two share a name."""
        names = [song.name for song in {result.song for result in self.results}]
        rows: list[TableRow] = [["song", "method", *_COLUMNS, "fid"]]
        for result in self.results:
            name = result.song.name if names.count(result.song.name) == 1 else str(result.song)
            rows.append([readable(name), result.method, *self._measures([result])[: len(rows[0]) - 2]])
        return rows

    def means(self) -> list[TableRow]:
        """A row for each method, whose FID pools its clips, then the reference's floor and ceilings."""
        rows: list[TableRow] = [["method", "songs", *_COLUMNS, "fid", "diversity"]]
        for method in self.methods:
            if results := [result for result in self.results if result.method == method]:
                rows.append([method, len(results), *self._measures(results)])
        if any(len(result.features) for result in self.results):
            real = self.reference
            bounds = {
                "real, held out": real.floor,
                "real, frozen": real.frozen,
                "real, shuffled": real.shuffled,
            }
            rows += [
                [name, None, *[None] * len(_COLUMNS), round(value, 4), None] for name, value in bounds.items()
            ]
        return rows

    def _measures(self, results: list[Result]) -> list[float | None]:
        columns = ([getattr(result.measures, name) for result in results] for name in _COLUMNS)
        values = [None if None in column else fmean(column) for column in columns]
        dances = [result.features for result in results]
        values += [fid(np.concatenate(dances), self.reference.real), diversity(dances)]
        return [None if value is None else round(value, 4) for value in values]


class _Excerpt(NamedTuple):
    path: Path
    tracker: Tracker
    start: float
    duration: float | None


def compare(
    paths: Sequence[Path],
    *,
    methods: Sequence[str] = (),
    settings: Settings | None = None,
    tracker: Tracker = "builtin",
    reference: Path | None = None,
    start: float = 0.0,
    duration: float | None = None,
    workers: int | None = None,
    progress: Progress = SILENT,
) -> Comparison:
    """Dance every song, or folder of songs, by every method, with `settings` for all else.

    No `methods` means all that differ for this cast, but for the learned composer's ablations. `reference`
    is a folder of BVH to measure FID against, in place of the dancers that the autoencoder learnt from.
    """
    settings = settings or Settings()
    usual = [
        key
        for key, method in METHODS.items()
        if method.differs_for(settings.dancers) and not method.is_ablation
    ]
    chosen = tuple(dict.fromkeys(methods or usual))
    for method in chosen:
        method_for(method)
    songs, failures = _songs(paths)
    own_moves(settings, progress.part(0, 0.05))  # Once for all the workers, and a bad file is named once.
    real = load_reference(reference, progress.part(0.05, 0.1))
    excerpts = [_Excerpt(song, tracker, start, duration) for song in songs]
    outcomes = run_batches(
        partial(_measure, settings),
        [[(excerpt, method) for method in (None, *chosen)] for excerpt in excerpts],
        workers=workers,
        progress=progress.part(0.1, 1),
        message="Comparing",
    )
    results = []
    for excerpt in excerpts:
        name = readable(excerpt.path.name)
        for key in (None, *chosen):
            outcome = outcomes.get((excerpt, key))
            if isinstance(outcome, Failed):
                where = f"{name}, {key}: " if key else "" if name in outcome.cause else f"{name}: "
                failures.append(where + outcome.cause)
            elif outcome:
                results.append(outcome)
    return Comparison(chosen, results, failures, real)


def _songs(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    songs, failures = [], []
    for path in paths:
        try:
            songs += songs_in(path) if path.is_dir() else [path]
        except EightcountError as error:
            failures.append(str(error))
    return list(dict.fromkeys(songs)), failures


def _measure(settings: Settings, task: tuple[_Excerpt, str | None]) -> Result | None:
    """In a worker. With no method it only analyses, so that a bad song fails once."""
    excerpt, method = task
    analysis, frames = _analysis(excerpt)
    if method is None:
        return None
    take = make_take(analysis, settings.but(method=method))
    measures = measure(take, analysis.counts, librosa_frames=frames)
    return Result(excerpt.path, method, measures, features_of(take))


@lru_cache(maxsize=1)
def _analysis(excerpt: _Excerpt) -> tuple[Analysis, Indices]:
    song = load_song(excerpt.path, start=excerpt.start, duration=excerpt.duration)
    return cached_analysis(song, tracker=excerpt.tracker), librosa_frames(song)
