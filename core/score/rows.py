"""Finding things in a row: one dancer's entries in one lane, in order."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any

from core.motion.moves.move import Lane
from core.score.parts import Entry

LANES: tuple[Lane, Lane] = ("steps", "arms")
Row = Sequence[Entry]
START = attrgetter("start")


def index_at(items: Sequence[Any], tick: float, key: Callable[[Any], float] = START) -> int:
    """The last item that starts at or before `tick`, or else the first."""
    return max(bisect_right(items, tick, key=key) - 1, 0)


def entry_at(row: Row, tick: float) -> Entry | None:
    entry = row[index_at(row, tick)] if row else None
    return entry if entry and entry.start <= tick < entry.end else None


def overlapping(row: Row, first: float, last: float) -> Row:
    begin = index_at(row, first)
    begin += bool(row) and row[begin].end <= first
    return row[begin : bisect_left(row, last, key=START)]


def within(row: Row, first: float, last: float) -> list[Entry]:
    return [entry for entry in overlapping(row, first, last) if first <= entry.start and entry.end <= last]


def shifted(entries: Iterable[Entry], ticks: int) -> list[Entry]:
    return [entry._replace(start=entry.start + ticks) for entry in entries]


def mirrored(entries: Iterable[Entry]) -> list[Entry]:
    return [entry._replace(mirrored=not entry.mirrored, facing=0 - entry.facing) for entry in entries]


def cut(entries: Iterable[Entry], last: int) -> list[Entry]:
    """What is danced before `last`."""
    return [
        entry if entry.end <= last else entry._replace(length=last - entry.start)
        for entry in entries
        if entry.start < last
    ]
