"""Where sections start, and which are the same music. Everything here is counted in bars.

A good section sounds the same throughout, returns somewhere as a whole, is entered with a change, and has a
usual length. Dynamic programming finds the cut of the song with the best sections.
"""

import numpy as np
from numpy.typing import NDArray

from core.audio.song import Samples
from core.counts.cues import running_mean, unit
from core.counts.grid import Indices
from core.counts.likeness import Likeness

Scores = NDArray[np.float64]

_LONGEST = 32
_USUAL_SECONDS = (10, 20)
"""A section is usually a sixth of the song, within these bounds."""
# What a section costs, where a usual one that is uniform and returns exactly earns about 40.
_ANY = 4.0
_BY_FOURS, _BY_TWOS, _ODD = 0.2, 0.7, 1.5
_SAME = 0.5
"""Two sections are the same music from this far between the song's usual likeness and its repeats'."""
_NEVER_SAME = 0.3


def find_sections(
    likeness: Likeness, odd: NDArray[np.bool_], bar_seconds: float, joins: Indices
) -> tuple[Indices, list[int]]:
    """The bar on which each section starts, and a number from 0 that is equal for the same music.

    `odd` marks the bars that are cut short. A section starts on each of `joins`, where a part does.
    """
    bars = len(odd)
    usual = float(np.clip(bars * bar_seconds / 6, *_USUAL_SECONDS)) / max(bar_seconds, 0.5)
    scores = _fits(likeness) * 10 / usual - _costs(odd, usual)
    for join in joins:
        for end in range(join + 1, min(join + _LONGEST, bars) + 1):
            scores[end, end - join + 1 :] = -np.inf
    entries = _entries(likeness.sound)
    starts = _best_cut(scores, entries)
    starts = _best_cut(scores, entries + _echoes(likeness, starts))
    groups, lengths = _groups(likeness, starts), np.diff(starts, append=bars)
    kept = [0]
    for index in range(1, len(starts)):
        # A scrap is joined to the same music before it, unless that would put its eights out of step.
        before = starts[index] - starts[kept[-1]]
        scrap = min(before, lengths[index]) <= 0.6 * usual and before + lengths[index] <= 2 * usual
        if groups[index] != groups[kept[-1]] or before % 2 or not scrap or starts[index] in joins:
            kept.append(index)
    return starts[kept], [groups[index] for index in kept]


def _fits(likeness: Likeness) -> Scores:
    """[end, length]: how uniform those bars are in sound, notes and repeats, and how well they return."""
    sound = likeness.sound / (1 + (likeness.sound**2).sum(axis=1, keepdims=True)) ** 0.25
    repeats = unit(np.maximum(likeness.by_lag - 0.2, 0) ** 2, 0.1)
    traits, matches = (
        np.cumsum(np.pad(rows, ((1, 0), (0, 0))), axis=0)
        for rows in (np.hstack([sound, likeness.notes, repeats]), likeness.by_lag)
    )
    fits = np.full((len(traits), _LONGEST + 1), -np.inf)
    for length in range(1, min(_LONGEST, len(sound)) + 1):
        sums = traits[length:] - traits[:-length]
        best_return = (matches[length:] - matches[:-length])[:, np.abs(likeness.lags) >= length].max(axis=1)
        fits[length:, length] = np.einsum("ij,ij->i", sums, sums) / length + 2 * best_return
    return fits


def _costs(odd: NDArray[np.bool_], usual: float) -> Scores:
    """[end, length]: how unusual the length is. The song's ends and odd bars are excuses."""
    ends, lengths = np.arange(len(odd) + 1)[:, None], np.maximum(np.arange(_LONGEST + 1), 1)
    outer = (ends == lengths) | (ends == len(odd))
    odd_so_far = np.append(0, np.cumsum(odd))
    irregular = odd_so_far[ends] > odd_so_far[np.maximum(ends - lengths, 0)]
    shape = np.select([lengths % 8 == 0, lengths % 4 == 0, lengths % 2 == 0], [0, _BY_FOURS, _BY_TWOS], _ODD)
    size = np.log2(lengths / usual) ** 2 * np.where(outer & (lengths < usual), 0.3, 1)
    return (
        _ANY
        + np.select([irregular | (ends == len(odd)), outer], [0.3, 0.6], 1) * shape
        + size
        + 1.5 * (~outer & (lengths < 4))
        + 100 * (lengths == 1)
    )


def _entries(sound: Samples) -> Scores:
    """How much each bar sounds like a start: new, like what follows it (as a fill is not), and louder."""
    padded = np.pad(sound, ((1, 2), (0, 0)), mode="edge")
    last, following, third = (
        np.tanh(np.linalg.norm(padded[shift : shift + len(sound)] - sound, axis=1)) for shift in (0, 2, 3)
    )
    rise = np.tanh(4 * np.diff(padded.mean(axis=1))[: len(sound)])
    return 1.4 * (last - np.minimum(following, third)) + rise


def _echoes(likeness: Likeness, starts: Indices) -> Scores:
    """Votes for the bars at which the openings of these sections are heard again."""
    votes = np.zeros(len(likeness.by_lag))
    for start in starts[1:]:
        match = likeness.by_lag[start : start + 6].mean(axis=0) * (np.abs(likeness.lags) >= 8)
        places = start + likeness.lags
        inside = (places >= 0) & (places < len(votes))
        votes[places[inside]] += 3 * np.maximum(match[inside] / max(match.max(), 0.4) - 0.75, 0)
    return np.minimum(votes, 1.5)


def _best_cut(scores: Scores, entries: Scores) -> Indices:
    bars = len(entries)
    best, lengths = np.zeros(bars + 1), np.zeros(bars + 1, np.intp)
    for end in range(1, bars + 1):
        options = best[end - 1 :: -1][:_LONGEST] + scores[end, 1 : end + 1]
        best[end], lengths[end] = options.max() + entries[end % bars], options.argmax() + 1
    starts = [bars - lengths[bars]]
    while starts[-1]:
        starts.append(starts[-1] - lengths[starts[-1]])
    return np.array(starts[::-1])


def _groups(likeness: Likeness, starts: Indices) -> list[int]:
    """Sections are compared bar by bar from their starts, and joined by average linkage, likest first."""
    by_lag, reach = likeness.by_lag, likeness.reach
    lengths = np.diff(starts, append=len(by_lag))
    match = np.full((len(starts), len(starts)), np.nan)
    for one, start in enumerate(starts):
        for other in np.flatnonzero((starts > start) & (starts < start + reach)):
            shorter, longer = sorted((lengths[one], lengths[other]))
            fit = by_lag[start : start + shorter, reach + starts[other] - start].mean()
            match[one, other] = match[other, one] = fit * min(1, 0.6 + 0.6 * shorter / longer)
    usual = by_lag.sum() / max(np.count_nonzero(by_lag), 1)
    repeated = np.quantile(running_mean(by_lag, 3).max(axis=1), 0.6)
    needed = max(usual + _SAME * (repeated - usual), _NEVER_SAME)
    groups = np.arange(len(starts))
    for one, two in sorted(np.argwhere(np.triu(match) > needed).tolist(), key=lambda pair: -match[*pair]):
        ours, theirs = groups == groups[one], groups == groups[two]
        if groups[one] != groups[two] and np.nanmean(match[np.ix_(ours, theirs)]) > 0.9 * needed:
            groups[theirs] = groups[one]
    order = list(dict.fromkeys(groups))
    return [order.index(group) for group in groups]
