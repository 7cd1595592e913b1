"""Which beats start bars, whether bars have three beats or four, and whether to count half as fast."""

import numpy as np
from numpy.typing import NDArray

from core.audio.song import Samples
from core.counts.cues import RATE, Cues, means, peaks_at, sharpened, smoothed, unit
from core.counts.grid import Indices, Times
from core.counts.model import Metre
from core.counts.viterbi import best_path

_ODD_BAR = 14.0
"""What a bar of another length costs, where a clear downbeat earns about 1."""
_FOR_FOUR = 0.12
"""Most music is in four: three must repeat this much better."""
_BRISK, _BREATHLESS = 156, 200
"""From the first tempo on, people count half time too; from the second, they prefer it."""


def downbeat_evidence(cues: Cues, beats: Times) -> Samples:
    """How much each beat sounds like a downbeat, in standard deviations from the beats around it."""
    edges = _edges(cues, beats)
    fresh = cues.fresh_notes(edges)
    chords = cues.notes_between(edges)[:, 1:].sum(axis=1)
    strong = [peaks_at(cues.punches, edges[:-1])[:, 0], _chord_change(chords)]
    weak = [np.sqrt(means(cues.levels, edges)[:, 0]), peaks_at(cues.onsets, edges[:-1])[:, 1], *fresh.T]
    return (2 * sum(map(_standard, strong)) + sum(map(_standard, weak), np.zeros(len(beats), np.float32))) / 5


def find_metre(cues: Cues, beats: Times, evidence: Samples) -> Metre:
    """Whether the accents repeat in threes or in fours."""
    accents = _standard(peaks_at(sharpened(cues.punches), beats * RATE))
    threes, fours = (
        np.mean([_repeats(values, lag) for values in (evidence, accents) for lag in lags])
        for lags in ((3, 6), (4, 8))
    )
    return 3 if threes > max(fours, 0) + _FOR_FOUR and len(beats) > 8 else 4


def downbeats(evidence: Samples, length: int, *, odd_bar: float = _ODD_BAR) -> Indices:
    """The indices of the beats that start bars of `length` beats. Now and then a bar is cut short."""
    places = np.arange(length)
    moves = np.full((length, length), -np.inf)
    moves[:, 0] = -odd_bar
    moves[places, (places + 1) % length] = 0
    scores = np.outer(evidence, places == 0)
    scores[0, 0] += 0.5
    found = np.flatnonzero(best_path(scores, moves) == 0)
    return found if len(found) else np.zeros(1, np.intp)


def unhurried(cues: Cues, beats: Times) -> Times:
    """The beats, in half time wherever they are fast and their bar comes round only every eight of them."""
    evidence, kept = downbeat_evidence(cues, beats), []
    for stretch in _steady_stretches(beats):
        signs = evidence[stretch]
        tempo = 60 / np.median(np.diff(beats[stretch])) if len(stretch) > 16 else 0
        two, three, four, eight = (_repeats(signs, lag) for lag in (2, 3, 4, 8))
        if (tempo > _BRISK and eight > max(0, two, three, four) + 0.2) or (
            tempo > _BREATHLESS and three < 0.2
        ):
            stretch = stretch[downbeats(signs, 2, odd_bar=2 * _ODD_BAR)]
        kept.append(beats[stretch])
    return np.concatenate(kept)


def _steady_stretches(beats: Times) -> list[Indices]:
    """The beats' indices, cut where the tempo jumps, as between the songs of a mix."""
    spans = beats[16:] - beats[:-16]
    jumps = np.abs(np.log(spans[16:] / spans[:-16]))
    cuts = [i + 16 for i in np.flatnonzero(jumps > 0.12) if jumps[i] == jumps[max(i - 32, 0) : i + 32].max()]
    return np.split(np.arange(len(beats)), cuts)


def _edges(cues: Cues, beats: Times) -> NDArray[np.float64]:
    return np.append(beats * RATE, cues.frames)


def _chord_change(chords: Samples) -> Samples:
    """How unlike the two beats from each beat on are to the two before it."""
    padded = np.pad(chords, ((2, 1), (0, 0)), mode="edge")
    pairs = unit(padded[1:] + padded[:-1], 0.2 * float(np.linalg.norm(chords, axis=1).mean()) + 1e-9)
    return np.linalg.norm(pairs[2:] - pairs[:-2], axis=1)


def _standard(values: Samples) -> Samples:
    centred = values - smoothed(values, 16)
    power = smoothed(centred**2, 32)
    return np.clip(centred / np.sqrt(power + 0.2 * power.mean(axis=0) + 1e-9), -3, 3)


def _repeats(values: Samples, lag: int) -> float:
    """The correlation of centred `values` with themselves, `lag` beats on."""
    if len(values) <= lag:
        return 0.0
    return float(np.mean(values[lag:] * values[:-lag]) / (np.mean(values**2) + 1e-9))
