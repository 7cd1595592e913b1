"""Fit the music to a time limit with the cuts that are least heard.

A cut jumps from the start of one eight to the start of a later one. It goes unheard where the music around
both is alike, which is what a diagonal of the music matrix says.
"""

from dataclasses import dataclass

import numpy as np

from core.analysis.model import Analysis
from core.analysis.music_matrix import block_sums
from core.audio.spectrum import FRAME_RATE
from core.base.arrays import Floats, Indices
from core.base.errors import EightcountError
from core.base.model import Span
from core.base.spans import outside
from core.base.text import clock
from core.cutting.edits import bar_lines

OFFERS = 3
# Costs are in the worst that the music matrix can say of a join.
_A_JOIN = 0.15
"""Even a good one may clip a word."""
_LEVEL_STEP = 0.06
"""For each decibel by which the join's step in level differs from the steps that the song itself takes."""
_OUT_OF_PHRASE = 0.4
"""For leaving and landing at different places in the phrase of four eights; half of it if two apart."""
_MID_SECTION = 0.2
"""For each end that is inside a section, unless both are in the same music."""
_SHORT = 0.05
"""For each second under the limit."""
_JUST_UNDER = 0.05
"""The share of the limit that may go unused, or an eight if that is more."""
_CONTEXT = 8
"""Counts on each side of a join that are compared."""
_ENDS = 2
"""Eights of the opening and of the ending that always stay."""
_CHORUS_SHARE = 1 / 3
"""Of the limit. A longer chorus need stay only so far."""
_BEST_OF_A_LENGTH, _SHORTEST_STRETCH = 10, 2
_ALIKE = 0.6
"""Two offers that share more of what they cut are the same offer."""
_DIED_AWAY, _INAUDIBLE = -40.0, -60.0
"""Decibels below the loudest."""


@dataclass(frozen=True)
class Offer:
    jumps: tuple[Span, ...]
    tail: tuple[Span, ...]
    """The silence after the song, if it has a bar or more of it."""
    duration: float
    cost: float

    @property
    def spans(self) -> tuple[Span, ...]:
        """All that goes."""
        return *self.jumps, *self.tail


def offers(analysis: Analysis, limit: float) -> list[Offer]:
    """The best first. Each keeps the opening, a chorus and the ending, with one or two joins."""
    eights = analysis.counts.eights
    if analysis.duration <= limit:
        raise EightcountError(
            f"The music is {clock(analysis.duration)} long, so it already fits {clock(limit)}."
        )
    heard = np.flatnonzero(analysis.loudness > _INAUDIBLE)[-1] / FRAME_RATE
    tail = tuple((bar, analysis.duration) for bar in bar_lines(analysis.counts)[:-1] if bar > heard)[:1]
    length = tail[0][0] if tail else analysis.duration
    if (excess := length - limit) <= 0:
        return [Offer((), tail, length, 0.0)]
    starts = np.array([eight.start for eight in eights])
    leave, land, cost = _jumps(analysis, limit)
    order = np.argsort(starts[land] - starts[leave], kind="stable")
    leave, land, cost = leave[order], land[order], cost[order]
    saved, spared = starts[land] - starts[leave], _spared(analysis, limit, leave, land)
    slack = max(1.1 * float(np.median([one.end - one.start for one in eights])), _JUST_UNDER * limit)

    found: list[tuple[float, tuple[int, ...]]] = [
        (cost[one] + _SHORT * (saved[one] - excess), (one,))
        for one in np.flatnonzero(saved >= excess).tolist()
    ]
    lows, highs = np.searchsorted(saved, [excess - saved, excess - saved + slack])
    for one in np.flatnonzero((saved < excess) & (lows < highs)).tolist():
        others = np.arange(lows[one], highs[one])
        others = others[
            (leave[others] >= land[one] + _SHORTEST_STRETCH) & (spared[others] & spared[one]).any(axis=1)
        ]
        if len(others):
            totals = cost[one] + cost[others] + _SHORT * (saved[one] + saved[others] - excess)
            found.append((totals.min(), (one, int(others[totals.argmin()]))))

    chosen: list[Offer] = []
    ranked = [
        Offer(
            tuple((float(starts[leave[jump]]), float(starts[land[jump]])) for jump in jumps),
            tail,
            length - float(saved[list(jumps)].sum()),
            float(total),
        )
        for total, jumps in sorted(found)
    ]
    near = [offer for offer in ranked if offer.duration >= limit - slack]
    for alike, among in ((_ALIKE, near), (0.85, near), (0.999, near), (0.999, ranked)):
        for offer in among:
            if len(chosen) < OFFERS and all(_shared(offer, other) <= alike for other in chosen):
                chosen.append(offer)
    if not chosen:
        raise EightcountError(
            f"{clock(limit)} is too short to keep this music's opening, a chorus and its ending. "
            "Keep a part of it instead, and fade it out."
        )
    return sorted(chosen, key=lambda offer: (offer.duration < limit - slack, offer.cost))


def _jumps(analysis: Analysis, limit: float) -> tuple[Indices, Indices, Floats]:
    """The eights left and landed on, and the cost, of the best jumps of each length."""
    eights, costs = analysis.counts.eights, join_costs(analysis)
    sounding = np.flatnonzero(analysis.loudness > _DIED_AWAY) / FRAME_RATE
    end = min([sounding[-1], *(event.start for event in analysis.events if event.kind == "last")])
    played = [
        i for i, one in enumerate(eights) if one.number and one.end > sounding[0] and one.start < end - 0.1
    ]
    first, last = (played[0] + _ENDS, played[-1] - _ENDS + 1) if played else (0, 0)
    leaves, lands = [], []
    for length in range(1, last - first + 1):
        leave = np.arange(first, last - length + 1)
        leave = leave[_spared(analysis, limit, leave, leave + length).any(axis=1)]
        leave = leave[np.argsort(costs[leave, leave + length], kind="stable")[:_BEST_OF_A_LENGTH]]
        leaves.append(leave)
        lands.append(leave + length)
    leave, land = (np.concatenate([np.zeros(0, np.intp), *each]) for each in (leaves, lands))
    return leave, land, costs[leave, land]


def join_costs(analysis: Analysis) -> Floats:
    """(eights, eights): how much a jump from the start of one to the start of the other would be heard."""
    counts, eights = analysis.counts, analysis.counts.eights
    beats, firsts = len(counts.beats), np.array([eight.first for eight in eights])
    beat_of_frame = (
        np.searchsorted(counts.beats, np.arange(analysis.frames) / FRAME_RATE, "right") - 1
    ).clip(0)
    sizes = np.bincount(beat_of_frame, minlength=beats).clip(1)
    links = block_sums(analysis.music, beat_of_frame, beats)
    offsets = np.arange(-_CONTEXT, _CONTEXT)
    nearness = 1 - np.abs(offsets + 0.5) / (_CONTEXT + 1)
    alike = np.zeros((len(eights), len(eights)))
    for offset, weight in zip(offsets, nearness / nearness.sum(), strict=True):
        at = (firsts + offset).clip(0, beats - 1)
        alike += weight * np.sqrt(links[at][:, at].toarray() / np.outer(sizes[at], sizes[at]))
    np.fill_diagonal(alike, 0)
    unlike = 1 - np.minimum(alike / max(float(np.quantile(alike, 0.99)), 1e-6), 1)

    power = np.cumsum([0, *np.bincount(beat_of_frame, 10 ** (analysis.loudness / 10), beats) / sizes])
    before, after = (
        10 * np.log10(np.abs(power[(firsts + reach).clip(0, beats)] - power[firsts]) + 1e-9)
        for reach in (-4, 4)
    )
    # Either the music that is left, or that which is landed on, may make the step sound meant.
    step = np.minimum(np.abs(after[None] - after[:, None]), np.abs(before[None] - before[:, None]))

    numbers = np.array([eight.number for eight in eights])
    labels = np.array([counts.sections[eight.section].label for eight in eights])
    opens = numbers == 1
    apart = (numbers[None] - numbers[:, None]) % 4
    phrase = np.where(apart == 2, 0.5, apart % 2)
    inside = (2 - opens[None] - opens[:, None].astype(int)) * (labels[None] != labels[:, None])
    return _A_JOIN + unlike + _LEVEL_STEP * step + _OUT_OF_PHRASE * phrase + _MID_SECTION * inside


def _spared(analysis: Analysis, limit: float, leave: Indices, land: Indices) -> np.ndarray:
    """(jumps, choruses): whether the jump leaves that chorus whole."""
    first, after = _choruses(analysis, limit).T
    return (land[:, None] <= first) | (leave[:, None] >= after)


def _choruses(analysis: Analysis, limit: float) -> Indices:
    """(choruses, 2): the first eight and the one after the last. By default, the loudest that returns."""
    counts = analysis.counts
    sections, spans = counts.sections, counts.section_spans
    chosen = [index for index, one in enumerate(sections) if one.is_chorus]
    if not chosen:
        labels = [one.label for one in sections]
        bounds = (np.array(spans) * FRAME_RATE).astype(int)
        levels = [analysis.loudness[first : last + 1].mean() for first, last in bounds]
        loudest = max(range(len(labels)), key=lambda index: (labels.count(labels[index]) > 1, levels[index]))
        chosen = [index for index, label in enumerate(labels) if label == labels[loudest]]
    starts = np.array([eight.start for eight in counts.eights])
    wanted = [
        (spans[index][0], min(spans[index][1], spans[index][0] + _CHORUS_SHARE * limit)) for index in chosen
    ]
    return np.searchsorted(starts, np.array(wanted) - 0.05)


def _shared(one: Offer, other: Offer) -> float:
    def seconds(spans: tuple[Span, ...]) -> float:
        return sum(end - start for start, end in spans)

    return 1 - seconds(outside(one.jumps, other.jumps)) / seconds(one.jumps)
