"""From a song to its counts."""

import numpy as np

from core.audio.song import Samples, Song
from core.counts import bars, beats, tempo
from core.counts.cues import RATE, Cues, listen, means, smoothed
from core.counts.grid import Indices, Times, covering, even_grid, first_one, numbered
from core.counts.madmom_tracker import madmom_beats
from core.counts.model import Counts, Metre, Section, Tracker
from core.counts.naming import letters, section_names
from core.counts.sections import find_sections
from core.progress import SILENT, Progress


def find_counts(
    song: Song, mono: Samples, mel: Samples, *, tracker: Tracker = "builtin", progress: Progress = SILENT
) -> Counts:
    """`mono` is the song at `spectrum.RATE`; `mel` is its (frames, 128) mel power."""
    cues, duration = listen(mono, progress.part(0, 0.1 if tracker == "madmom" else 0.8)), song.duration
    onsets = tempo.sharpened(cues)
    periods, clarity = tempo.periods(onsets)
    if tracker == "madmom":
        found, _ = madmom_beats(song, progress.part(0.1, 1))
    else:
        strength = smoothed(onsets.mean(axis=1), 1)
        found = beats.follow(strength / (strength.std() + 1e-9), periods) / RATE
    has_pulse = len(found) > 3 and clarity > 0.095
    times = covering(found, duration) if has_pulse else even_grid(0.6, duration)
    evidence = bars.downbeat_evidence(cues, np.append(times, duration) * RATE)
    metre = bars.find_metre(evidence) if has_pulse else 4
    downbeats = bars.downbeats(evidence, metre) if has_pulse else np.arange(0, len(times), 4)
    return _counted(cues, times, downbeats, metre, duration).but(tracker=tracker, has_pulse=has_pulse)


def _counted(cues: Cues, times: Times, downbeats: Indices, metre: Metre, duration: float) -> Counts:
    starts, groups = find_sections(cues, np.append(times[downbeats], duration) * RATE)
    odd = downbeats[1:][np.diff(downbeats) != metre]
    numbers = numbered(len(times), [*downbeats[starts], *odd], 2 * metre)
    edges = np.array([0, *times[downbeats[starts[1:]]], duration])
    labels = [letters(group) for group in groups]
    loudness = 20 * np.log10(means(cues.levels, edges * RATE) + 1e-3).mean(axis=1)
    names = section_names(labels, np.diff(edges).tolist(), loudness.tolist())
    sections = [
        Section(start=start, label=label, name=name)
        for start, label, name in zip(edges, labels, names, strict=False)
    ]
    return Counts(
        beats=times.tolist(),
        numbers=numbers.tolist(),
        first=first_one(times, numbers, 0),
        metre=metre,
        sections=tuple(sections),
        duration=duration,
    )
