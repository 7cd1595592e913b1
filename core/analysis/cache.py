"""Analyses kept on disk by the sound's content."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import scipy
from pydantic import TypeAdapter

from core.analysis.events import Event
from core.analysis.model import Analysis
from core.audio.song import Song
from core.base import disk_cache
from core.base.progress import SILENT, Progress
from core.counts.model import Counts, Tracker

_CURVES = ("loudness", "accents", "note_starts", "timbre")


def cached_analysis(song: Song, *, tracker: Tracker = "builtin", progress: Progress = SILENT) -> Analysis:
    """The song's analysis, made anew only if the cache's is missing, damaged or stale."""
    key = f"{song.digest[:32]}-{tracker}-{_recipe()}"
    marks = TypeAdapter(tuple[Counts, tuple[Event, ...]])
    if kept := disk_cache.fetch(key):
        with suppress(KeyError, ValueError):
            frames = len(kept["loudness"])
            music = scipy.sparse.csr_array((kept["data"], kept["indices"], kept["indptr"]), (frames, frames))
            counts, events = marks.validate_json(kept["marks"].tobytes())
            return Analysis(music, counts=counts, events=events, **{name: kept[name] for name in _CURVES})

    from core.analysis.analyse import analyse

    analysis = analyse(song, tracker=tracker, progress=progress)
    arrays = {name: getattr(analysis.music, name) for name in ("data", "indices", "indptr")}
    arrays["marks"] = np.frombuffer(marks.dump_json((analysis.counts, analysis.events)), np.uint8)
    disk_cache.store(key, arrays | {name: getattr(analysis, name) for name in _CURVES})
    return analysis


@cache
def _recipe() -> str:
    core = Path(__file__).parents[1]
    return disk_cache.recipe(
        [*core.glob("analysis/*.py"), *core.glob("counts/*.py"), core / "audio/spectrum.py"]
    )
