"""The counts as a choreographer divides them: where a move may start, and which places repeat which."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.body.dance import Cell
from core.counts.model import Counts
from core.search.music import Floats, Indices

_FORMS = ((0, 1, 0, 3), (0, 1, 0, 3), (0, 0, 2, 3), (0, 1, 2, 3), (0, 1, 2, 1))
"""Ways to build four eights: which of them each one dances again, to the other side."""
_THROUGH = (0, 1, 2, 3)
"""For moves in three, where a six often holds only one move."""
_MOST_NEW = 0.28
"""The share of a returning section that may be new."""
_SHORTEST_LAST_COUNT = 0.05


class Row(NamedTuple):
    """An eight, on a take's own counts."""

    first: int
    length: int
    section: int
    number: int


@dataclass(frozen=True, eq=False)
class Slots:
    """The search's steps: pairs of counts, or bars for moves in three. Arrays run over slots."""

    edges: Indices
    """(n + 1,) the count on which each starts, and the count after the last."""
    times: Floats
    """(n + 1,) the same in seconds."""
    unit: int
    """The counts of a move that fit a slot."""
    per_eight: int
    place: Indices
    """Which slot of its eight it is, from 0."""
    room: Indices
    """The most slots that a figure starting here may fill."""
    section: Indices
    number: Indices
    """Its eight's place in its section, from 1; 0 in the lead-in."""
    kept: Indices
    """The index of the kept cell that covers it, or −1."""

    def __len__(self) -> int:
        return len(self.place)

    def means(self, by_count: Floats) -> Floats:
        return np.add.reduceat(by_count, self.edges[:-1]) / np.diff(self.edges)


def count_times(counts: Counts) -> tuple[float, ...]:
    """`BodyDance.beats` for a dance on these counts."""
    beats = [round(beat, 4) for beat in counts.beats]
    if counts.duration - beats[-1] < _SHORTEST_LAST_COUNT:
        beats = beats[:-1] or [0.0]
    return (*beats, counts.duration)


def nearest_counts(beats: Sequence[float], times: Sequence[float]) -> Indices:
    """For each time, the index of the nearest of `beats`."""
    return np.rint(np.interp(times, beats, np.arange(len(beats)))).astype(int)


def eights_on(beats: Sequence[float], counts: Counts) -> list[Row]:
    """The song's eights on `beats`, which may be from before the counts were corrected."""
    firsts = [
        0,
        *nearest_counts(beats, [eight.start for eight in counts.eights[1:]]).tolist(),
        len(beats) - 1,
    ]
    return [
        Row(first, min(counts.phrase, after - first), eight.section, eight.number)
        for eight, start, after in zip(counts.eights, firsts, firsts[1:], strict=False)
        for first in range(start, after, counts.phrase)
    ]


def divide(beats: Sequence[float], counts: Counts, metre: int, kept: Sequence[Cell] = ()) -> Slots:
    """Slots for moves in `metre`. An odd spare count joins the slot before it, whose move then holds."""
    unit, stride = (2, 2) if metre == 4 else (3, counts.metre)
    rows, total = eights_on(beats, counts), len(beats) - 1
    keeper = np.full(total, -1)
    for index, cell in enumerate(kept):
        keeper[cell.start : cell.end] = index
    fixed = np.diff(keeper, prepend=-2) != 0
    starts = fixed.copy()
    for eight in rows:
        starts[eight.first : eight.first + eight.length : stride] = True
    edges = np.flatnonzero(starts)
    edges = np.append(edges[fixed[edges] | (np.diff(edges, append=total) >= unit)], total)

    table = np.array(rows)
    row = np.searchsorted(table[:, 0], edges[:-1], side="right") - 1
    first, _, section, number = table[row].T
    # A figure ends with its eight, or with the second of a pair of eights.
    whole = table[:, 1] == counts.phrase
    paired = whole[:-1] & whole[1:] & (table[:-1, 3] % 2 == 1) & (np.diff(table[:, 3]) == 1)
    last_row = row + np.append(paired, False)[row]
    room = np.searchsorted(row, last_row, side="right") - np.arange(len(row))
    room[np.diff(edges) < unit] = 0
    place = (edges[:-1] - first) // stride
    times = np.asarray(beats)[edges]
    return Slots(
        edges, times, unit, counts.phrase // stride, place, room, section, number, keeper[edges[:-1]]
    )


@dataclass(frozen=True, eq=False)
class Form:
    """What repeats what. Arrays run over slots."""

    label: Indices
    """Equal for sections of the same music."""
    source: Indices
    """The earlier slot that this one dances again, or itself."""
    other_side: NDArray[np.bool_]
    returns: NDArray[np.bool_]
    """Where a returning section should keep to the moves of its first time."""


def plan_form(slots: Slots, counts: Counts, open_slots: NDArray[np.bool_], seed: int) -> Form:
    """Only `open_slots` repeat each other: the rest are kept, or are poses."""
    names = [section.label for section in counts.sections]
    labels = np.array([names.index(name) for name in names])
    lengths = np.zeros(len(names), int)
    np.maximum.at(lengths, slots.section, slots.number)
    forms = np.random.default_rng([seed, 2]).integers(len(_FORMS), size=len(names))

    # Music that only carries on, or outlasts its first time, earns a new last eight in four.
    label, eights = labels[slots.section], slots.number - 1
    returns, carries_on = label != slots.section, np.diff(labels, prepend=-1) == 0
    dancing = open_slots & (slots.number > 0)
    new = dancing & returns & (eights % 4 == 3) & (carries_on[slots.section] | (eights >= lengths[label]))
    row = np.cumsum(slots.place == 0)
    spare = dancing & (np.bincount(row, dancing)[row] < slots.per_eight)
    changed, danced = (np.bincount(slots.section, among)[slots.section] for among in (new | spare, dancing))
    new &= changed <= _MOST_NEW * danced
    indices = np.arange(len(names))
    in_a_row = indices - np.maximum.accumulate(np.where(carries_on, 0, indices))

    source, flipped = np.arange(len(slots)), np.zeros(len(slots), bool)
    firsts: dict[tuple[int, int, int], int] = {}
    for slot in np.flatnonzero(dancing & ~new).tolist():
        original, length = label[slot], max(lengths[label[slot]], 1)
        laps, eight = divmod(eights[slot], length)
        laps += in_a_row[slots.section[slot]]
        if laps % 3 == 2 and eight < length - 1:  # The third time running, the eights come in another order.
            eight = (eight + 1) % (length - 1)
        again = _first_time(eight, length, _FORMS[forms[original]] if slots.unit == 2 else _THROUGH)
        flipped[slot] = (laps + (again != eight)) % 2
        source[slot] = firsts.setdefault((original, again, slots.place[slot]), slot)
    return Form(label, source, flipped ^ flipped[source], returns & dancing & ~new)


def _first_time(eight: int, length: int, form: tuple[int, ...]) -> int:
    """The eight that is danced again here, in a section of `length`. A second four opens like the first."""
    four, place = divmod(eight, 4)
    if four % 2 and place < 2:
        return 4 * (four - 1) + form[place]
    return 4 * four + form[place] if length >= 4 and four % 2 == 0 else eight
