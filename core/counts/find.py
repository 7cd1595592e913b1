"""From a song to its counts."""

import numpy as np

from core.audio.song import Samples, Song
from core.counts import bars, tempo
from core.counts.beats import evened, find_beats
from core.counts.cues import RATE, Cues, listen, means, sharpened
from core.counts.grid import Indices, Times, covering, even_grid, first_one, nearest, numbered
from core.counts.madmom_tracker import madmom_beats
from core.counts.model import Counts, Metre, Section, Tracker
from core.counts.naming import letters, section_names
from core.counts.sections import find_sections
from core.progress import SILENT, Progress

_FREE_PERIOD = 0.6
"""Seconds a count, for music with no pulse."""
_FEWEST_BEATS = 3


def find_counts(
    song: Song,
    mono: Samples,
    mel: Samples | None = None,
    *,
    tracker: Tracker = "builtin",
    progress: Progress = SILENT,
) -> Counts:
    """`mono` is the song at `spectrum.RATE`."""
    heard = madmom_beats(song, progress.part(0, 0.97)) if tracker == "madmom" else None
    progress = progress.part(0.97 if heard else 0, 1)
    cues = listen(mono, progress.part(0, 0.7))
    onsets = sharpened(cues.onsets)
    pulse = tempo.find_pulse(onsets, progress.part(0.7, 0.75))
    found = np.empty(0)
    if tempo.has_pulse(cues, pulse):
        found = (
            heard[0]
            if heard
            else bars.unhurried(cues, find_beats(cues, onsets, pulse, progress.part(0.75, 0.9)))
        )

    has_pulse = len(found) >= _FEWEST_BEATS
    metre: Metre = 4
    if has_pulse:
        beats = covering(evened(found), song.duration)
        evidence = bars.downbeat_evidence(cues, beats)
        if heard:
            places = heard[1]
            metre = 4 if 2 * np.sum(places == 4) > np.sum(places == 3) else 3
            evidence[nearest(beats, found[places == 1])] += 4
        else:
            metre = bars.find_metre(cues, beats, evidence)
    else:
        beats = even_grid(_FREE_PERIOD, song.duration, through=cues.sounding[0])
        evidence = np.zeros(len(beats), np.float32)
        evidence[nearest(beats, cues.sounding[0])] = 1
    progress.report(0.9, "Finding the sections")
    counts = _phrased(cues, beats, evidence, metre, song.duration, progress.part(0.9, 1))
    return counts.but(tracker=tracker, has_pulse=has_pulse)


def _phrased(
    cues: Cues, beats: Times, evidence: Samples, metre: Metre, duration: float, progress: Progress
) -> Counts:
    """Counts whose eights start with the sections."""
    opening, closing = cues.sounding
    # A beat just before the first sound is that sound's.
    opening -= 0.15
    downbeats = bars.downbeats(evidence, metre)
    danced = downbeats[(beats[downbeats] >= opening) & (beats[downbeats] < closing)]
    downbeats = danced if len(danced) else downbeats[:1]
    odd = np.append(np.diff(downbeats) != metre, False)
    starts, groups = find_sections(cues, np.append(beats[downbeats], closing) * RATE, odd, progress)
    numbers = numbered(len(beats), downbeats[_eights(starts, odd, evidence[downbeats])], 2 * metre)
    edges = np.array([0, *beats[downbeats[starts[1:]]], duration])
    return Counts(
        beats=beats.tolist(),
        numbers=numbers.tolist(),
        first=first_one(beats, numbers, opening),
        metre=metre,
        sections=_named(cues, edges, groups),
        duration=duration,
    )


def _eights(starts: Indices, odd: Indices, evidence: Samples) -> list[int]:
    """The bars from which to count eights: those that start sections, and those after odd bars."""
    ones = sorted({*starts[1:], *(np.flatnonzero(odd) + 1)})
    if ones:
        # An odd bar at the very start is a lead-in, so the opening is counted backwards.
        return [ones[0] % 2, *ones]
    second_is_stronger = len(evidence) > 3 and evidence[1::2].mean() > evidence[2::2].mean() + 0.5
    return [int(second_is_stronger)]


def _named(cues: Cues, edges: Times, groups: list[int]) -> tuple[Section, ...]:
    labels = [letters(group) for group in groups]
    loudness = 20 * np.log10(means(cues.levels, edges * RATE) + 1e-3).mean(axis=1)
    names = section_names(labels, np.diff(edges).tolist(), loudness.tolist())
    return tuple(
        Section(start=start, label=label, name=name)
        for start, label, name in zip(edges[:-1], labels, names, strict=True)
    )
