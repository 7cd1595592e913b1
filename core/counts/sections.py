"""Where sections start, and which are the same music."""

import numpy as np
from numpy.typing import NDArray

from core.audio.song import Samples
from core.counts.cues import RATE, Cues, means, unit
from core.counts.grid import Indices

_REACH = 160
_LONGEST = 32


def describe(cues: Cues, edges: NDArray[np.float64]) -> tuple[Samples, Samples]:
    bars = len(edges) - 1
    quarters = np.interp(np.arange(4 * bars + 1) / 4, np.arange(bars + 1), edges)
    octaves = cues.notes_between(quarters)
    bass, chords = octaves[:, :2].sum(axis=1), octaves[:, 1:].sum(axis=1)
    notes = np.hstack([0.6 * unit(bass, 0.3), unit(chords, 0.3)])
    notes = unit((notes - notes.mean(axis=0)).reshape(bars, -1), 0.3)
    timbre = means(cues.timbre, edges)
    timbre = timbre.reshape(bars, -1, 4).mean(axis=2)
    attack = np.log(means(cues.onsets, edges) + 0.02)
    sound = np.hstack([timbre, attack])
    sound -= sound.mean(axis=0)
    spread = np.sqrt(np.median((sound**2).sum(axis=1))) + 0.3
    return notes, sound / spread


def likeness(notes: Samples, sound: Samples) -> Samples:
    bars = len(notes)
    reach = min(_REACH, bars)
    alike = np.zeros((bars, 2 * reach + 1), np.float32)
    for lag in range(1, reach):
        same = 0.6 * (notes[lag:] * notes[:-lag]).sum(axis=1)
        same += 0.4 * np.exp(-((sound[lag:] - sound[:-lag]) ** 2).sum(axis=1))
        alike[:-lag, reach + lag] = alike[lag:, reach - lag] = same
    return alike


def find_sections(cues: Cues, edges: NDArray[np.float64], odd, progress) -> tuple[Indices, list[int]]:
    notes, sound = describe(cues, edges)
    alike = likeness(notes, sound)
    starts = _starts(alike, sound, np.diff(edges) / RATE)
    return starts, _groups(alike, starts)


def _starts(alike: Samples, sound: Samples, seconds: NDArray[np.float64]) -> Indices:
    bars, reach = len(sound), alike.shape[1] // 2
    bar = float(np.median(seconds))
    usual = float(np.clip(seconds.sum() / 6, 8, 20))
    sums = np.cumsum(np.pad(alike, ((1, 0), (0, 0))), axis=0)
    soft = sound / (1 + (sound**2).sum(axis=1, keepdims=True)) ** 0.25
    totals = np.cumsum(np.pad(soft, ((1, 0), (0, 0))), axis=0)
    scores = np.full((bars + 1, _LONGEST + 1), -np.inf)
    lags = np.abs(np.arange(-reach, reach + 1))
    for length in range(1, min(_LONGEST, bars) + 1):
        repeat = (sums[length:] - sums[:-length])[:, lags >= length].max(axis=1)
        even = ((totals[length:] - totals[:-length]) ** 2).sum(axis=1) / length
        shape = np.full(len(even), 0.0 if length % 8 == 0 else 0.2 if length % 4 == 0 else 0.7 + length % 2)
        size = np.full(len(even), np.log2(length * bar / usual) ** 2)
        shape[[0, -1]] *= 0.3
        if length * bar < usual:
            size[[0, -1]] *= 0.3
        scores[length:, length] = (2 * repeat + even) * bar * 10 / usual - shape - size - 1.5
    best, lengths = np.zeros(bars + 1), np.zeros(bars + 1, np.intp)
    for end in range(1, bars + 1):
        options = best[end - 1 :: -1][:_LONGEST] + scores[end, 1 : end + 1]
        best[end], lengths[end] = options.max(), options.argmax() + 1
    starts = [bars - lengths[bars]]
    while starts[-1]:
        starts.append(starts[-1] - lengths[starts[-1]])
    return np.array(starts[::-1])


def _groups(alike: Samples, starts: Indices) -> list[int]:
    reach, ends = alike.shape[1] // 2, [*starts[1:], len(alike)]
    groups: list[int] = []
    for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
        matches = [
            alike[start : start + min(end - start, until - other), reach + other - start].mean()
            if start - other < reach
            else 0
            for other, until in zip(starts[:index], ends, strict=False)
        ]
        groups.append(
            groups[int(np.argmax(matches))] if matches and max(matches) > 0.5 else max(groups, default=-1) + 1
        )
    return groups
