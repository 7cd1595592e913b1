"""From a song to its counts."""

import numpy as np

from core.audio.song import Samples, Song
from core.counts.model import Counts, Section, Tracker
from core.progress import SILENT, Progress


def find_counts(
    song: Song, mono: Samples, mel: Samples, *, tracker: Tracker = "builtin", progress: Progress = SILENT
) -> Counts:
    """`mono` is the song at `spectrum.RATE`; `mel` is its (frames, 128) mel power."""
    beats = np.arange(0, song.duration, 0.5)
    numbers = tuple(int(index) % 8 + 1 for index in range(len(beats)))
    sections = (Section(start=0, label="A", name="Section A"),)
    return Counts(
        beats=tuple(beats), numbers=numbers, sections=sections, duration=song.duration, has_pulse=False
    )
