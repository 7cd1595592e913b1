"""Which beats start bars, how sure that is, and whether to count half or twice as fast."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.audio.song import Samples
from core.base.viterbi import best_path
from core.counts.cues import RATE, Cues, means, peaks_at, running_mean, sharpened, unit
from core.counts.grid import Indices, Times, halved

_ODD_BAR = 14.0
"""What a bar of another length costs, where a clear downbeat earns about 1."""
_PUSH = 0.4
"""Beats by which a chord may come early, as it does in swing and much pop, and still be the next bar's."""
_ROOT = np.array([1, 0, 0, 0.5, 0.5, -1, 0, 1, 0, 0, 0, 0], np.float32)
"""What each semitone above a bass note says for its being the root. A fourth makes it the fifth."""
_CLEAR, _PROVEN = 0.3, 2.0
"""A 1 is sure if it leads each other place in the bar by so much evidence, and so many standard errors."""
_SLOW = 50
_BRISK, _BREATHLESS = 156, 200
"""From the first tempo on, people count half time too; from the second, they prefer it."""
_FASTEST_SWING = 230


def downbeat_evidence(cues: Cues, beats: Times) -> Samples:
    """How much each beat sounds like a downbeat: about 1 for a clear one, and 0 for the beats around it."""
    edges = np.append(beats * RATE, cues.frames)
    notes, fresh = cues.notes_between(edges), cues.fresh_notes(edges)
    change = _chord_change(cues.notes_between(_within(edges, -_PUSH))[:, 1:].sum(axis=1))
    # Nothing is heard before the first beat, which says nothing against it.
    fresh[0], change[0] = fresh.mean(axis=0), change.mean()
    starts = peaks_at(cues.onsets, edges[:-1])
    between = np.column_stack([_within(edges, 0.15), _within(edges, 0.85)]).ravel()
    # Each sign, with what one standard deviation of it is worth.
    signs = [
        (peaks_at(cues.punches, edges[:-1])[:, 0], 0.3),  # The kick.
        (np.sqrt(means(cues.levels, edges)[:, 0]), 0.1),  # A loud bass.
        (change, 0.25),
        (fresh[:, 0], 0.15),  # A new bass note.
        (fresh[:, 1], 0.2),  # New notes above it.
        (_rootedness(notes), 0.2),
        (means(cues.onsets[:, :2], between)[:-1:2].mean(axis=1), -0.25),  # Short notes lead to a long one.
        (starts[:, 3], 0.125),  # The band's attack,
        (starts[:, 4], -0.25),  # but not the backbeat's hi-hat, clap and snare.
    ]
    values, worths = zip(*signs, strict=True)
    return standard(np.transpose(values)) @ np.array(worths, np.float32)


def downbeats(evidence: Samples, length: int, *, firmness: ArrayLike = 1.0) -> Indices:
    """The indices of the beats that start bars of `length` beats.

    Now and then a bar is cut short, and the more readily where `firmness` is under 1.
    """
    places = np.arange(length)
    moves = np.full((length, length), -np.inf)
    moves[:, 0] = -_ODD_BAR
    moves[places, (places + 1) % length] = 0
    # Seven mostly goes 4 + 3, which tells its 1 from its 5. Five is as often 2 + 3 as 3 + 2.
    scores = np.outer(evidence, (places == 0) + 0.5 * (places == 4) * (length == 7))
    scores[0, 0] += 0.5
    found = np.flatnonzero(best_path(scores, moves, stiffness=firmness) == 0)
    return found if len(found) else np.zeros(1, np.intp)


def is_unsure(evidence: Samples, ones: Indices, length: int) -> bool:
    """Whether some other beat of the bar sounds nearly as much like the 1."""
    whole = ones[np.diff(ones, append=len(evidence)) >= length]
    if len(whole) < 4:  # Too little music to build on, so not worth a question.
        return False
    leads = evidence[whole, None] - evidence[whole[:, None] + np.arange(1, length)]
    needed = np.maximum(_CLEAR, _PROVEN * leads.std(axis=0) / np.sqrt(len(whole)))
    return bool((leads.mean(axis=0) < needed).any())


def as_counted(cues: Cues, beats: Times) -> Times:
    """The beats at the pace at which people count them.

    That is half time if every other is empty, or if they are fast and a bar takes eight of them. It is double
    time if they are the 1 and the 3 of a swinging band.
    """
    if len(beats) <= 16:
        return beats
    tempo = 60 / np.median(np.diff(beats))
    starts = peaks_at(cues.onsets, beats * RATE).mean(axis=1)
    played = downbeats(np.minimum(2 * starts / (starts.mean() + 1e-9), 4), 2)
    if tempo > 2 * _SLOW and np.delete(starts, played).sum() < starts[played].sum() / 8:
        return beats[played]
    if 2 * tempo < _FASTEST_SWING and _walks(cues, halved(beats)):
        return halved(beats)
    if tempo < _BRISK or _walks(cues, beats):
        return beats
    evidence = downbeat_evidence(cues, beats)
    two, three, four, five, seven, eight = (repeats(evidence, lag) for lag in (2, 3, 4, 5, 7, 8))
    if eight > max(0, two, three, four, five, seven) + 0.2 or (
        tempo > _BREATHLESS and max(three, five, seven) < 0.2
    ):
        return beats[downbeats(evidence, 2, firmness=2)]
    return beats


def standard(values: Samples) -> Samples:
    """In standard deviations from the rows around."""
    centred = values - running_mean(values, 16)
    power = running_mean(centred**2, 32)
    return np.clip(centred / np.sqrt(power + 0.2 * power.mean(axis=0) + 1e-9), -3, 3)


def repeats(values: Samples, lag: int) -> float:
    """The correlation of centred `values` with themselves, `lag` beats on."""
    return float(np.sum(values[lag:] * values[:-lag]) / (np.sum(values**2) + 1e-9))


def _walks(cues: Cues, beats: Times) -> bool:
    """Whether each of these beats divides long and short, and has a bass note of its own."""
    edges = beats * RATE
    starts = sharpened(cues.onsets).mean(axis=1)
    early, half, late = (
        np.interp([_within(edges, part) for part in parts], np.arange(len(starts)), starts).mean(axis=1).max()
        for parts in ((0.25, 0.33), (0.47, 0.5), (0.6, 0.64, 0.68))
    )
    bass = cues.fresh_notes(edges)[:, 0]
    weaker, stronger = sorted(np.median(bass[half::2]) for half in (0, 1))
    return bool(late > 1.5 * max(early, half) and weaker > 0.8 * stronger)


def _within(edges: NDArray[np.float64], part: float) -> NDArray[np.float64]:
    """That part of the way from each edge to the next."""
    index = np.arange(len(edges))
    return np.interp(index + part, index, edges)


def _chord_change(chords: Samples) -> Samples:
    """How unlike the two beats from each beat on are to the two before it."""
    padded = np.pad(chords, ((2, 1), (0, 0)), mode="edge")
    pairs = unit(padded[1:] + padded[:-1], 0.2 * float(np.linalg.norm(chords, axis=1).mean()) + 1e-9)
    return np.linalg.norm(pairs[2:] - pairs[:-2], axis=1)


def _rootedness(notes: Samples) -> Samples:
    """How far each beat's bass is the root of the chord that follows. `notes` is (beats, octaves, 12)."""
    chords = np.pad(notes[:, 1:].sum(axis=1), ((0, 2), (0, 0)), mode="edge")
    following = unit(chords[:-2] + chords[1:-1] + chords[2:], 0.3)
    roots = following @ np.array([np.roll(_ROOT, root) for root in range(12)]).T
    return (unit(notes[:, :2].sum(axis=1) ** 2, 0.1) * roots).sum(axis=1)
