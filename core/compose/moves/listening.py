"""The song as a choreographer hears it, on a score's counts: its eights, energy, peaks and events."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from core.analysis.model import Analysis
from core.analysis.rhythm import rhythm
from core.base.arrays import Floats, Indices
from core.counts.model import SHORTEST_COUNT, Counts
from core.score.model import Score
from core.score.moments import Moment, moments_of
from core.score.parts import TICKS, Range
from core.search.music import step_means
from core.search.silence import silent_steps

_FADED = 32.0
"""Decibels under the song's usual level at which it has not begun, or has ended."""
_LEAST_RANGE, _LEAST_CONTRAST = 2.5, 0.35
"""In decibels, and in deviations: a song that varies less than this is not stretched to seem to."""
_CHORUS, _FINALE = 0.5, 0.6
"""Energy that is added to a chorus, and by the time of the last one."""
_COMBINATION = 8
"""The most eights in a combination, which is all dancing."""


class Eight(NamedTuple):
    first: int
    """A count of the score."""
    length: int
    section: int
    number: int
    part: int

    @property
    def ticks(self) -> Range:
        return TICKS * self.first, TICKS * (self.first + self.length)


@dataclass(frozen=True, eq=False)
class Heard:
    """Arrays run over the score's counts."""

    eights: list[Eight]
    place: Indices
    """How many counts it comes after a count 1."""
    metre: Indices
    choruses: list[int]
    """The sections of the song's biggest music that returns."""
    energy: Floats
    """About −1 in the song's calmest sections and 1 in its biggest."""
    surge: Floats
    """About −1 to 1: how hard the count is struck, and how much the level changes."""
    peak: Floats
    """From 0 to 1: the last bar of a phrase, the more so the bigger its music, and the bar after a drop."""
    rhythm: Floats
    """(counts, 4): how far a note on each quarter stands out from the usual, from about −0.5 to 0.5."""
    playing: NDArray[np.bool_]
    """From where the music has begun to where it has faded."""
    silent: NDArray[np.bool_]
    moments: list[Moment]

    @property
    def is_combination(self) -> bool:
        return sum(eight.number > 0 for eight in self.eights) <= _COMBINATION


def count_times(counts: Counts) -> tuple[float, ...]:
    """`Score.beats` for a score on these counts."""
    beats = [round(beat, 4) for beat in counts.beats]
    if counts.duration - beats[-1] < SHORTEST_COUNT:
        beats = beats[:-1] or [0.0]
    return (*beats, counts.duration)


def eights_on(beats: Sequence[float], counts: Counts) -> list[Eight]:
    """The song's eights on `beats`, which may be from before the counts were corrected."""
    starts = np.interp([eight.start for eight in counts.eights[1:]], beats, np.arange(len(beats)))
    firsts = [0, *np.rint(starts).astype(int).tolist(), len(beats) - 1]
    return [
        Eight(first, min(phrase, after - first), eight.section, eight.number, eight.part)
        for eight, start, after in zip(counts.eights, firsts, firsts[1:], strict=False)
        for phrase in [counts.parts[eight.part].phrase]
        for first in range(start, after, phrase)
    ]


def hear(analysis: Analysis, score: Score) -> Heard:
    counts, beats = analysis.counts, np.array(score.beats)
    eights = eights_on(score.beats, counts)
    first, length, section, number, part = np.repeat(eights, [eight.length for eight in eights], axis=0).T
    metre, phrase = np.array([(one.metre, one.phrase) for one in counts.parts])[part].T
    place = np.arange(len(first)) - first + np.where(number, 0, phrase - length)

    levels = 10 * np.log10(np.maximum(step_means(10 ** (analysis.loudness / 10), beats), 1e-10))
    silent = silent_steps(analysis, beats)
    audible = ~silent & (levels > np.quantile(levels, 0.8) - _FADED)
    playing = np.maximum.accumulate(audible) & np.maximum.accumulate(audible[::-1])[::-1]
    energy, choruses = _energy(analysis, beats, levels, ~silent | silent.all(), section)

    onsets = np.column_stack([beats[:-1] - 0.04, beats[:-1] + 0.06]).ravel().clip(0)
    struck = step_means(analysis.accents, onsets)[::2]
    accents = np.tanh(_standard(struck - _around(struck, 4), np.ones(len(struck), bool), 0.3))
    surge = np.tanh(0.5 * accents + 2 * np.abs(np.diff(energy, prepend=energy[0])))

    moments = moments_of(analysis.events, score)
    lasts = np.zeros(section.max() + 1, int)
    np.maximum.at(lasts, section, number * (length == phrase))
    closing = (number > 0) & ((number % 4 == 0) | (number == lasts[section])) & (place >= phrase // 2)
    peak = closing * np.clip(0.55 + 0.35 * energy, 0.2, 1)
    for drop in (
        moment.start // TICKS for moment in moments if moment.kind == "drop" and moment.start < score.ticks
    ):
        peak[drop + phrase[drop] // 2 : drop + phrase[drop]] = 1
    notes = rhythm(analysis, beats)
    notes -= _around(notes.mean(axis=1), 4)[:, None]
    return Heard(
        eights, place, metre, choruses, energy, surge - surge.mean(), peak, notes, playing, silent, moments
    )


def _energy(
    analysis: Analysis, beats: Floats, levels: Floats, sounding: NDArray[np.bool_], section: Indices
) -> tuple[Floats, list[int]]:
    """Each count's energy, mostly its section's, and the choruses, which build to the last."""
    sections = analysis.counts.sections
    levels = np.maximum(levels, np.median(levels[sounding]) - 15)
    busy = step_means(analysis.accents, beats)
    drive = 0.8 * _standard(levels, sounding, _LEAST_RANGE) + 0.3 * _standard(busy, sounding, 0.2)
    sums, sizes = (np.bincount(section, each, len(sections)) for each in (drive * sounding, sounding))
    by_section = sums / np.maximum(sizes, 1)
    # A heavily compressed song's sections differ little in level, and should still be told apart.
    by_section *= 0.75 / np.clip(by_section[section][sounding].std(), _LEAST_CONTRAST, 1)

    choruses = [index for index, one in enumerate(sections) if one.is_chorus]
    labels = [one.label for one in sections]
    if not choruses and (
        returning := [index for index, label in enumerate(labels) if labels.count(label) > 1]
    ):
        biggest = labels[max(returning, key=lambda index: by_section[index])]
        choruses = [index for index, label in enumerate(labels) if label == biggest]
    if choruses[1:]:
        by_section[choruses] = by_section[choruses].mean() + np.linspace(-_FINALE, _FINALE, len(choruses)) / 2
    by_section[choruses] += _CHORUS
    energy = by_section[section] + 0.25 * _around(drive, 4)
    return 1.5 * np.tanh((energy - energy[sounding].mean()) / 1.2), choruses


def _standard(values: Floats, among: NDArray[np.bool_], least_spread: float) -> Floats:
    return (values - values[among].mean()) / max(values[among].std(), least_spread)


def _around(values: Floats, reach: int) -> Floats:
    """The mean of each value and its neighbours."""
    return sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1).mean(axis=1)
