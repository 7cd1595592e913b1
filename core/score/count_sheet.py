"""The count sheet: a row per eight, a column per count. The PDF and the CSV are both made from it.

Whatever is danced is placed by its time on the counts that are passed in, so a take that was made before
the counts were corrected appears where the screen shows it.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from core.base.arrays import Floats
from core.counts.model import Counts
from core.motion.moves.move import Move
from core.score.line import LineDance
from core.score.model import Score
from core.score.parts import TICKS, Entry, Mark
from core.score.playing import cell_of
from core.score.relations import RELATIONS
from core.score.rows import overlapping
from core.score.words import fraction_words, manner_words

_ACTIONS = {-1: "down", 0: "stay", 1: "up"}
_MOST_NAMED_STEPS = 4
_MOVE_COLUMNS = (
    "dancer", "start", "end", "move", "side", "counts", "section", "eight", "count", "x", "z", "size",
    "number", "key", "arms",
)  # fmt: skip


class SheetRow(NamedTuple):
    section: str
    eight: int
    """Its place in its section, from 1; 0 for the lead-in."""
    time: float
    first: int
    after: int
    """It holds the beats from `first` up to `after`."""
    origin: int
    """The beat that would be under count 1. A lead-in starts some columns in."""


class Bar(NamedTuple):
    """A move, or a count of the paper's agent, from `start` to `end` in beats of the song."""

    start: float
    end: float
    text: str
    side: str = ""
    """R for a move as it is written, L for its mirror image."""
    manner: str = ""
    """Such as `half time`."""
    is_arms: bool = False
    is_hit: bool = False
    state: int | None = None
    """Where the paper's agent is at the end of the count."""


class Part(NamedTuple):
    """The dancers who do the same throughout a row. A first bar may have begun in an earlier row."""

    dancers: list[int]
    bars: tuple[Bar, ...]


class CountSheet:
    """`bars` has two lanes for each dancer who is present: the steps and the arms."""

    def __init__(self, dance: LineDance | Score, counts: Counts) -> None:
        self.dance, self.counts = dance, counts
        self.columns = max(*(part.phrase for part in counts.parts), *counts.numbers)
        self.rows = list(rows_of(counts))
        self.notes: dict[SheetRow, list[str]] = defaultdict(list)
        """The relations that begin in each row, and the formations that are reached in it."""
        if isinstance(dance, LineDance):
            self.bars = {0: [_counted_steps(dance, counts), []]}
            return
        self._beats = _snapped(_in_beats(dance.beats, counts))
        counted = {entry: self._on_the_counts(dance, entry) for entry in dance.entries}
        self.entries = {
            one: [[counted[entry] for entry in row] for row in dance.floor.rows(one)] for one in dance.present
        }
        """As `bars`, in ticks of these counts."""
        bars = {entry: self._bar(entry, dance.moves[entry.move]) for entry in counted.values()}
        self.bars = {
            one: [[bars[entry] for entry in row] for row in rows] for one, rows in self.entries.items()
        }
        self.marks: dict[SheetRow, list[Mark]] = defaultdict(list)
        for mark in dance.marks:
            if not mark.who or not dance.names.keys().isdisjoint(mark.who):
                self.marks[self.row_at(self.beat(mark.tick))].append(mark)
        changes = [(relation.start, RELATIONS[relation.kind].title) for relation in dance.relations]
        changes += [
            (each.arrive, f"Formation {n}: {each.name}") for n, each in enumerate(dance.formations, 1)
        ]
        for tick, text in sorted(changes) if len(self.bars) > 1 else ():
            row = self.row_at(self.beat(tick))
            self.notes[row].append(f"{text} (count {self.beat(tick) - row.origin + 1:g})")

    def beat(self, tick: float) -> float:
        """Where a tick of the score falls, in beats of the song."""
        count = min(int(tick // TICKS), len(self._beats) - 2)
        return round(
            self._beats[count] + (self._beats[count + 1] - self._beats[count]) * (tick / TICKS - count), 6
        )

    def bars_in(self, row: SheetRow, dancer: int) -> tuple[Bar, ...]:
        """The steps, and then the arms."""
        found = []
        for bars in self.bars[dancer]:
            first, after = (
                bisect_left(bars, beat, key=attrgetter("start")) for beat in (row.first, row.after)
            )
            found += bars[first - (first > 0 and bars[first - 1].end > row.first) : after]
        return tuple(bar._replace(end=row.after) if bar.end > row.after else bar for bar in found)

    def parts(self, row: SheetRow) -> list[Part]:
        """The largest first."""
        groups = defaultdict(list)
        for dancer in self.bars:
            groups[self.bars_in(row, dancer)].append(dancer)
        return sorted(
            (Part(dancers, bars) for bars, dancers in groups.items()), key=lambda part: -len(part.dancers)
        )

    def row_at(self, beat: float) -> SheetRow:
        return self.rows[max(bisect_right(self.rows, beat, key=lambda row: row.first) - 1, 0)]

    def place(self, tick: int) -> str:
        """Such as `Chorus 1, eight 3, count 5&`."""
        beat = self.beat(tick)
        if beat >= len(self.counts.beats):
            return "the end"
        return self.counts.place(self.counts.beats[int(beat)]) + _after_the_count(beat)

    def _on_the_counts(self, score: Score, entry: Entry) -> Entry:
        """With its ticks counted from the song's first beat, on the counts of the sheet."""
        rhythm = entry.timing(score.moves[entry.move])
        start, end, *landings = (
            round(TICKS * self.beat(entry.start + tick)) for tick in (0, entry.length, *rhythm)
        )
        landed = tuple(dict.fromkeys(tick - start for tick in landings))
        return entry._replace(
            start=start,
            length=max(end - start, 1),
            rhythm=entry.rhythm if landed == tuple(rhythm) else landed,
        )

    def _bar(self, entry: Entry, move: Move) -> Bar:
        start, end = entry.start / TICKS, entry.end / TICKS
        row = self.row_at(start)
        words = manner_words(entry, move, entry.start - TICKS * row.origin, TICKS * (row.after - row.origin))
        return Bar(
            start, end, move.name, side_of(entry, move), ", ".join(words), move.lane == "arms", entry.hit
        )


def side_of(entry: Entry, move: Move) -> str:
    """R for a move as it is written, L for its mirror image. Shapes and arms leave the R unsaid."""
    unsided = move.role in ("freeze", "placeholder") or move.lane == "arms"
    return "L" if entry.mirrored else "R" * (not unsided)


def move_rows(score: Score, counts: Counts) -> list[list[object]]:
    """A header, then every step of every dancer who is present, with the arms over it. Seconds and metres."""
    sheet = CountSheet(score, counts)
    table: list[list[object]] = [[*_MOVE_COLUMNS]]
    for dancer, name in score.names.items():
        steps, arms = score.floor.rows(dancer)
        places = score.floor.places([entry.start for entry in steps], [dancer])[:, 0].tolist()
        for entry, bar, spot in zip(steps, sheet.bars[dancer][0], places, strict=True):
            row = sheet.row_at(bar.start)
            times = [round(score.time_of(tick), 6) for tick in (entry.start, entry.end)]
            what = [bar.text, {"R": "right", "L": "left", "": ""}[bar.side], _short(bar.end - bar.start)]
            when = [row.section, row.eight, _short(bar.start - row.origin + 1)]
            where = map(_short, (*spot, cell_of(entry).size))
            over = dict.fromkeys(
                score.moves[one.move].name for one in overlapping(arms, entry.start, entry.end)
            )
            table.append([name, *times, *what, *when, *where, dancer + 1, entry.move, " + ".join(over)])
    return table


def _after_the_count(beat: float) -> str:
    return fraction_words(min(round(beat % 1 * TICKS), TICKS - 1))


def _short(number: float) -> float:
    number = round(number, 3)
    return int(number) if number == int(number) else number


def rows_of(counts: Counts) -> Iterator[SheetRow]:
    numbers = counts.numbers
    for eight in counts.eights:
        end = eight.first + eight.length
        # A long lead-in counts round more than once.
        turns = [beat for beat in range(eight.first + 1, end) if numbers[beat] != numbers[beat - 1] + 1]
        name = counts.sections[eight.section].name if eight.number else "Lead-in"
        for first, after in pairwise([eight.first, *turns, end]):
            yield SheetRow(name, eight.number, counts.beats[first], first, after, first - numbers[first] + 1)


def _in_beats(times: Sequence[float], counts: Counts) -> Floats:
    edges = [*counts.beats, max(counts.duration, counts.beats[-1] + 1e-3)]
    return np.interp(times, edges, range(len(edges)))


def _snapped(beats: Floats) -> list[float]:
    """To half counts, unless the dance is so much quicker than the counts that moves would merge."""
    grid = 2 if np.median(np.diff(beats)) > 0.45 else 8
    snapped = np.round(beats * grid) / grid
    if len(snapped) > 2:  # The last count takes in whatever is left of the song, and is no longer for it.
        snapped[-1] = min(snapped[-1], 2 * snapped[-2] - snapped[-3])
    return snapped.tolist()


def _counted_steps(dance: LineDance, counts: Counts) -> list[Bar]:
    """A bar for each beat, with the agent's actions in words."""
    # A step that is a hair early belongs to the count that it anticipates.
    starts = np.minimum(_in_beats(dance.times[:-1], counts) + 0.1, len(counts.beats) - 0.5)
    edges = np.searchsorted(starts, range(len(counts.beats) + 1)).tolist()
    actions, bars = dance.actions, []
    for beat, (first, after) in enumerate(pairwise(edges)):
        taken = actions[first:after] or [0]
        words = " ".join(_ACTIONS[action] for action in taken)
        if len(taken) > _MOST_NAMED_STEPS:
            words = f"{taken.count(1)} up, {taken.count(-1)} down" if any(taken) else "stay"
        bars.append(Bar(beat, beat + 1, words, state=dance.states[max(after - 1, 0)]))
    return bars
