"""Beats, eights and sections: how dancers name a place in the music."""

from bisect import bisect_right
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from core.model import Model, Seconds

Tracker = Literal["builtin", "madmom"]


class Section(Model):
    """Runs until the next one. Sections with one `label` are the same music."""

    start: Seconds
    label: str
    name: str


class Eight(NamedTuple):
    """A row of the count sheet: an eight, a six, the lead-in, or a few spare counts."""

    first: int
    length: int
    start: float
    end: float
    section: int
    number: int
    """Its place in its section, from 1; 0 for the lead-in."""


class Counts(Model):
    """`beats` covers the whole song; `numbers` is each beat's count, and a 1 starts an eight.

    Beats before the one at index `first` are the lead-in. The first section starts at 0.
    """

    beats: tuple[Seconds, ...] = Field(min_length=1)
    numbers: tuple[int, ...]
    first: int = 0
    metre: Literal[3, 4] = 4
    sections: tuple[Section, ...] = Field(min_length=1)
    duration: Seconds
    tracker: Tracker = "builtin"
    has_pulse: bool = True

    @property
    def phrase(self) -> int:
        """Counts in a full eight: 8, or 6 in a waltz."""
        return 2 * self.metre

    @cached_property
    def tempo(self) -> float:
        """Counts a minute."""
        return 60 / float(np.median(np.diff(self.beats))) if len(self.beats) > 1 else 60.0

    @cached_property
    def section_spans(self) -> list[tuple[float, float]]:
        starts = [section.start for section in self.sections]
        return list(zip(starts, [*starts[1:], self.duration], strict=True))

    @cached_property
    def eights(self) -> list[Eight]:
        ones = [i for i, number in enumerate(self.numbers) if i == 0 or (number == 1 and i >= self.first)]
        times = [*self.beats, self.duration]
        eights: list[Eight] = []
        for first, after in zip(ones, [*ones[1:], len(self.beats)], strict=True):
            section = self.section_at((times[first] + times[after]) / 2)
            number = eights[-1].number + 1 if eights and eights[-1].section == section else 1
            number = 0 if first < self.first else number
            eights.append(Eight(first, after - first, times[first], times[after], section, number))
        return eights

    def beat_at(self, time: float) -> int:
        """The index of the last beat at or before `time`; −1 before the first."""
        return bisect_right(self.beats, time) - 1

    def section_at(self, time: float) -> int:
        return max(bisect_right(self.sections, time, key=lambda section: section.start) - 1, 0)

    def eight_at(self, time: float) -> Eight:
        return self.eights[max(bisect_right(self.eights, time, key=lambda eight: eight.start) - 1, 0)]

    def place(self, time: float) -> str:
        """`Chorus 1, eight 3, count 5`."""
        eight, count = self.eight_at(time), self.numbers[max(self.beat_at(time), 0)]
        if not eight.number:
            return f"Lead-in, count {count}"
        unit = "six" if self.metre == 3 else "eight"
        return f"{self.sections[eight.section].name}, {unit} {eight.number}, count {count}"
