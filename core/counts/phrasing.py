"""From bars to eights. Of two bars, the one that is count 1 is the one in step with its section's start."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from core.audio.song import Samples
from core.base.progress import SILENT, Progress
from core.counts.cues import RATE, Cues, means
from core.counts.grid import Indices, Times, first_one, from_one, numbered
from core.counts.likeness import compare_bars
from core.counts.model import Counts, Section
from core.counts.naming import Measured, letters, section_names
from core.counts.parts import Bars
from core.counts.sections import find_sections

_EARLY = 0.15
"""Seconds by which a beat may come before the first sound and still be that sound's."""


def phrased(cues: Cues, bars: Bars, duration: float, progress: Progress = SILENT) -> Counts:
    """Counts with named sections. Silence and a pick-up at the start of a part become its lead-in."""
    beats, firsts = bars.beats, list(bars.parts)
    opening, closing = cues.sounding[0] - _EARLY, cues.sounding[1]
    spans = list(pairwise([*firsts, len(beats)]))
    owns = [bars.downbeats[(bars.downbeats >= first) & (bars.downbeats < after)] for first, after in spans]
    heard = [own[(beats[own] >= opening) & (beats[own] < closing)] for own in owns]
    owns = [sounding if len(sounding) else own[:1] for sounding, own in zip(heard, owns, strict=True)]
    downbeats, openings = np.concatenate(owns), np.cumsum([0, *map(len, owns)])
    odd = np.concatenate(
        [
            np.append(np.diff(own) % part.metre != 0, False)
            for own, part in zip(owns, bars.parts.values(), strict=True)
        ]
    )
    edges = np.append(beats[downbeats], max(closing, beats[downbeats[-1]]))

    likeness = compare_bars(cues, edges * RATE)
    progress.report(0.5, "Finding the sections")
    starts, groups = find_sections(likeness, odd, float(np.median(np.diff(edges))), openings[1:-1])
    progress.report(0.9, "Finding the sections")
    numbers = np.empty(len(beats), np.intp)
    for (first, after), (begin, end), part in zip(
        spans, pairwise(openings), bars.parts.values(), strict=True
    ):
        own = downbeats[begin:end]
        ones = own[
            _ones(starts[(starts >= begin) & (starts < end)] - begin, odd[begin:end], bars.evidence[own])
        ]
        numbers[first:after] = numbered(after - first, ones - first, part.phrase)
        if first:
            numbers[first:after] = from_one(numbers[first:after])
            edges[begin] = part.start
    return Counts(
        beats=tuple(beats.tolist()),
        numbers=tuple(numbers.tolist()),
        first=first_one(beats, numbers, opening),
        parts=tuple(bars.parts.values()),
        sections=_named(cues, np.array([0, *edges[starts[1:]], duration]), groups),
        duration=duration,
    )


def _ones(starts: Indices, odd: NDArray[np.bool_], evidence: Samples) -> list[int]:
    """The bars from which eights are counted: those that start sections, and those after odd bars.

    The opening is counted backwards from the first of them, so that a bar too many is a lead-in.
    """
    ones = sorted({*starts[1:], *(np.flatnonzero(odd) + 1)})
    if not ones:
        return [int(len(evidence) > 3 and evidence[1::2].mean() > evidence[2::2].mean() + 0.5)]
    return [0, *ones] if odd[ones[0] - 1] else ones


def _named(cues: Cues, edges: Times, groups: list[int]) -> tuple[Section, ...]:
    loudness = 20 * np.log10(means(cues.levels, edges * RATE) + 1e-3).mean(axis=1)
    measured = [
        Measured(*section) for section in zip(map(letters, groups), np.diff(edges), loudness, strict=True)
    ]
    return tuple(
        Section(start=start, label=section.label, name=name)
        for start, section, name in zip(edges[:-1], measured, section_names(measured), strict=True)
    )
