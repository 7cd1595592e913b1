"""Beats at a known tempo.

The loudest onsets are often off the beat, and a tracker that chases them slips there and back. So a clock is
first locked to the music's finest grid, blind to which of its ticks is the beat; the beat is then chosen
among the ticks from the whole song's evidence; and last each beat is set on its onset.
"""

import numpy as np
from numpy.typing import NDArray

from core.audio.song import Samples
from core.base.progress import SILENT, Progress
from core.base.viterbi import best_path
from core.counts.cues import RATE, Cues, peaks_at, running_mean, sharpened
from core.counts.grid import Indices, Times, nearest
from core.counts.tempo import DIVISIONS, Stretch

_PHASES = np.unique([0, *DIVISIONS, *(1 - DIVISIONS), 5 / 12, 7 / 12])
"""Where in the clock's beat the true one may lie. The last two are for a light swing."""
_SWINGS = np.array([0.6, 2 / 3, 3 / 4])
"""Where a swung or dotted "&" falls."""
_LEEWAY = 0.2
"""How far one beat's length may stray from the tempo."""
_STEADINESS = 400.0
"""A beat that strays by 5% costs 1, where a clear onset earns about 3."""
_STEADY_SLIP, _SHAKY_SLIP = 60.0, 10.0
"""What a change to another tick costs, where a clear onset earns about 2."""
_JITTER = 0.02
"""Seconds by which a beat may be moved to even it with its neighbours."""
_NEAR = 0.12
"""How far from its tick a beat may be set, in beats."""


def find_beats(cues: Cues, stretch: Stretch, progress: Progress = SILENT) -> Times:
    """The beats, in seconds from the start of `cues`, which are the stretch's own."""
    strength = _scaled(running_mean(sharpened(cues.onsets).mean(axis=1), 1))
    clock = follow(_blind(strength, stretch), stretch.periods, progress.part(0, 0.5))
    lengths = np.append(np.diff(clock), stretch.periods[-1])[:, None]
    ticks = clock[:, None] + lengths * _PHASES
    path = best_path(_weights(cues, ticks, lengths), np.eye(len(_PHASES)) - 1, stiffness=_slip_costs(clock))
    chosen, frames = np.sort(ticks[np.arange(len(path)), path]), np.arange(len(strength))
    near = np.abs(frames - chosen[nearest(chosen, frames)]) < _NEAR * stretch.periods
    return follow(np.where(near, strength, -2), stretch.periods, progress.part(0.5, 1)) / RATE


def evened(beats: Times) -> Times:
    """The beats without the jitter of frames and of players. Greater changes of pace are kept."""
    padded = np.pad(beats, 4, mode="reflect", reflect_type="odd")
    steady = np.convolve(padded, np.bartlett(11)[1:-1] / 5, mode="valid")
    return beats + np.clip(steady - beats, -_JITTER, _JITTER)


def _blind(strength: Samples, stretch: Stretch) -> Samples:
    """`strength` with its divisions of the beat added in, so that it is about the same on each of them."""
    frames, blind = np.arange(len(strength)), strength.copy()
    for division, likeness in zip(DIVISIONS, stretch.divisions.T, strict=True):
        sides = sum(
            np.interp(frames + side * division * stretch.periods, frames, strength) for side in (-1, 1)
        )
        blind += sides * np.sqrt(likeness) / (2 if division == 1 / 2 else 1)
    return _scaled(blind)


def _weights(cues: Cues, ticks: NDArray[np.float64], lengths: NDArray[np.float64]) -> Samples:
    """How much each tick sounds like a beat.

    Hi-hats and strums start sharply anywhere, but hard hits, above all the kick, favour the beat.
    So do new notes, most in the bass. And where a beat divides unevenly, as in swing, the long note is first.
    """
    punches = sharpened(cues.punches)
    hits = np.sqrt(peaks_at(_scaled(punches.mean(axis=1)), ticks)) + peaks_at(punches[:, 0], ticks) / 4
    fresh = np.stack([cues.fresh_notes(np.append(tick, cues.frames)) for tick in ticks.T], axis=1) ** 2
    starts = np.sqrt(_scaled(sharpened(cues.onsets).mean(axis=1)))
    own, soon, half, late = (
        np.max([peaks_at(starts, ticks + part * lengths) for part in parts], axis=0)
        for parts in ((0,), 1 - _SWINGS, (1 / 2,), _SWINGS)
    )
    # Straight music plays the half too, and its sixteenths say nothing.
    swung = np.clip(1 - half.mean(axis=0) / (np.maximum(late, soon).mean(axis=0) + 1e-9), 0, 1)
    long_first = swung * np.minimum(own, 1) * (late - soon)
    return hits + (fresh / (fresh.mean(axis=(0, 1)) + 1e-9)) @ np.array([1, 0.6]) + 1.2 * long_first


def _slip_costs(clock: Indices) -> NDArray[np.float64]:
    """A clock that runs like a metronome has not slipped there. One that stumbles may have."""
    padded = np.pad(clock, 8, mode="reflect", reflect_type="odd")
    spans = padded[8:] - padded[:-8]
    gained = 8 * np.abs(spans[8:] / np.maximum(spans[:-8], 1) - 1)
    return np.interp(running_mean(gained, 4), [0.05, 0.2], [_STEADY_SLIP, _SHAKY_SLIP])


def _scaled(values: Samples) -> Samples:
    return values / (values.std() + 1e-9)


def follow(strength: Samples, periods: NDArray[np.float64], progress: Progress = SILENT) -> Indices:
    """The frames with the highest sum of `strength`, less a cost for gaps that stray from `periods`."""
    frames, margin = len(strength), int(2 * periods.max())
    totals = np.zeros(margin + frames)
    origins = np.empty(frames, np.intp)
    first = 0
    while first < frames:
        progress.report(first / frames, "Finding the beats")
        period = periods[first]
        gaps = np.arange(int(period * (1 - _LEEWAY)), int(period * (1 + _LEEWAY)) + 2)
        # No frame of a block this short can follow another of the same block.
        block = np.arange(first, min(first + gaps[0], frames))
        options = totals[margin + block[:, None] - gaps] - _STEADINESS * np.log(gaps / period) ** 2
        totals[margin + block] = strength[block] + options.max(axis=1)
        origins[block] = block - gaps[options.argmax(axis=1)]
        first += len(block)
    last = min(int(periods[-1]) + 1, frames)
    beats = [frames - last + int(totals[-last:].argmax())]
    while origins[beats[-1]] >= 0:
        beats.append(origins[beats[-1]])
    return np.array(beats[::-1])
