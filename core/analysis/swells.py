"""Where the whole band falls away or comes in: stops, builds and drops. Levels are in decibels."""

import numpy as np

from core.analysis.bands import Bands, peaks, shifted
from core.analysis.events import Event
from core.base.arrays import Floats, best_stretch, runs
from core.counts.cues import means

_HOLLOW, _STOP, _SILENT = 6, 10, 30
"""The loss of fullness at a stop's edge, the least within it, and that of a stop of strength 1."""
_STOP_COUNTS = 0.8, 9
_SWELL, _GREAT = 3.5, 10
"""The least that a build or a drop gains, and the gain of one of strength 1."""
_FORM = 2
"""What it is worth to land on a bar's first count, and again to open a section."""


def find_stops(bands: Bands) -> list[Event]:
    level, count = bands.fullness, round(bands.period)
    # A gap that the two bars before, or the two after, have as well is part of the groove.
    groove = (
        level[bands.around(np.arange(len(level)), -2, -1, 1, 2)].reshape(2, 2, -1).max(axis=1).min(axis=0)
    )
    stops = []
    for first, last in runs(level < shifted(groove, *range(-count // 2, count // 2)).max(axis=0) - _HOLLOW):
        shortest, longest = np.multiply(_STOP_COUNTS, bands.period_at(first))
        if last - first < shortest:
            continue
        lack = groove[first:last] - level[first:last]
        lack -= max(_HOLLOW, np.quantile(lack, 0.75) / 2)
        # The bottom of the hole belongs to it, even where the groove would have rested too.
        lack[level[first:last] < level[first:last].min() + 1] = _HOLLOW
        start, end = first + best_stretch(lack)
        if not (start >= count and end < len(level) and shortest <= end - start <= longest):
            continue
        before = level[max(start - 4 * count, 0) : start]
        rims = (
            np.median(groove[start:end]),
            before.mean() + _HOLLOW / 2,
            before[-count:].max(),
            level[end : end + count].max(),
        )
        if (depth := min(rims) - np.median(level[start:end])) > _STOP:
            # A frame hears the sound on either side of it, which narrows the hole.
            stops.append(bands.event("stop", start - 2, end + 1, depth / _SILENT))
    return stops


def find_swells(bands: Bands) -> list[Event]:
    """Drops, and the builds into them or into any bigger passage."""
    bar = bands.counts.metre
    # A riser fills the spectrum before a drop, so a landing is told by the total and, for a third, the bass.
    fullness, total, bass = means(np.column_stack([bands.fullness, bands.total, bands.bass]), bands.beats).T
    level = 20 * np.log10(total**2 * bass) / 3
    before, after = shifted(level, *range(-2 * bar, 2 * bar)).reshape(2, 2 * bar, -1)
    reached, jump = np.median(after, axis=0), level - before[-1]
    gains = after[:bar].mean(axis=0) - before[bar:].mean(axis=0), reached - np.median(before, axis=0)
    # Within a section, the band's return from a short stop is no drop.
    opens = np.isin(range(len(level)), np.searchsorted(bands.beats, bands.sections - 1)[:, None] + [-1, 0])
    gain = np.where(opens, np.max(gains, axis=0), np.min(gains, axis=0) - _FORM)
    full = (
        np.minimum(reached, level + _SWELL)
        > np.quantile(shifted(reached, *range(-256, 257, 4)), 0.9, axis=0) - _SWELL
    )
    swells, free = [], 0
    for beat in peaks(gain + jump / 2 + _FORM * np.array(bands.counts.are_downbeats), 2 * bar):
        if not (full[beat] and beat >= bar and gain[beat] > 1):
            continue
        landing, (counts, rise) = _landing(bands, beat), _climb(fullness[free:beat], bar)
        if counts:
            swells.append(bands.event("build", bands.beats[beat - counts], landing, rise / _GREAT))
        if lands := min(gain[beat], 2 * jump[beat]) > (_SWELL / 2 if counts else _SWELL):
            swells.append(bands.event("drop", landing, landing, (gain[beat] + rise / 2) / _GREAT))
        if counts or lands:
            free = beat
    return swells


def _climb(fullness: Floats, bar: int) -> tuple[int, float]:
    """The counts and the gain of the last eight, four or two bars, if each quarter of them rises."""
    for counts in (8 * bar, 4 * bar, 2 * bar):
        if counts <= len(fullness):
            steps = np.diff(np.quantile(fullness[-counts:].repeat(2).reshape(4, -1), 0.75, axis=1))
            if steps.sum() > _SWELL and steps.min() > steps.mean() / 4:
                return counts, steps.sum()
    return 0, 0


def _landing(bands: Bands, beat: int) -> float:
    """The frame of the sharpest rise within about half a count of `beat`."""
    frames = np.arange(-0.6 * bands.period, 0.6 * bands.period).astype(int) + round(bands.beats[beat])
    level = np.sqrt(bands.total.take(frames[:, None] + np.arange(-4, 4), mode="clip"))
    return frames[(level[:, 4:] - level[:, :4]).sum(axis=1).argmax()] + 0.5
