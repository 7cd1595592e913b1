"""Beats, eights and sections: how dancers name a place in the music."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from core.base.model import Model, Seconds

Tracker = Literal["builtin", "madmom", "librosa"]
Metre = Literal[3, 4, 5, 7]
"""Beats in a bar."""
PHRASES: dict[Metre, int] = {4: 8, 3: 6, 5: 5, 7: 7}
"""Counts in a full row: two bars of three or of four, and one of five or of seven."""
_UNITS: dict[Metre, str] = {4: "eight", 3: "six", 5: "five", 7: "seven"}

SLOWEST, FASTEST = 30, 400
"""The counts a minute that a correction may lead to."""
SHORTEST_COUNT = 0.05
MAX_BEATS = 40_000
MAX_SECTIONS = 1000
MAX_NAME = 80


class Section(Model):
    """Runs until the next one. Sections with one `label` are the same music."""

    start: Seconds
    label: str = Field(min_length=1, max_length=MAX_NAME)
    name: str = Field(max_length=MAX_NAME)

    @property
    def is_chorus(self) -> bool:
        return self.name.casefold().startswith("chorus")


class Part(Model):
    """Runs until the next one: music with a tempo and a metre of its own, such as one song of a mix."""

    start: Seconds
    metre: Metre = 4
    is_unsure: bool = False
    """The tracker could not tell where the 1 is, and the user has not said."""

    @property
    def phrase(self) -> int:
        return PHRASES[self.metre]

    @property
    def unit(self) -> str:
        """What a full row is called: `eight`, `six`, `five` or `seven`."""
        return _UNITS[self.metre]

    @property
    def units(self) -> str:
        return self.unit + ("es" if self.metre == 3 else "s")


class Eight(NamedTuple):
    """A row of the count sheet: an eight (or a six, five or seven), a lead-in, or a few spare counts."""

    first: int
    length: int
    start: float
    end: float
    section: int
    number: int
    """Its place in its section, from 1; 0 for a lead-in: the song's, or the short row that opens a part."""
    part: int = 0


class Counts(Model):
    """`beats` covers the whole song; `numbers` is each beat's count, and a 1 starts an eight.

    Beats before the one at index `first` are the lead-in. The first section and the first part start at 0.
    A row belongs whole to the part in which most of its beats lie.
    """

    beats: tuple[Seconds, ...] = Field(min_length=1, max_length=MAX_BEATS)
    numbers: tuple[int, ...] = Field(max_length=MAX_BEATS)
    first: int = Field(default=0, ge=0)
    parts: tuple[Part, ...] = Field(
        default_factory=lambda: (Part(start=0),), min_length=1, max_length=MAX_SECTIONS
    )
    sections: tuple[Section, ...] = Field(min_length=1, max_length=MAX_SECTIONS)
    duration: Seconds = Field(gt=0)
    tracker: Tracker = "builtin"
    has_pulse: bool = True

    @model_validator(mode="after")
    def _check_beats(self) -> Self:
        if len(self.numbers) != len(self.beats):
            raise ValueError(f"there are {len(self.beats)} beats but {len(self.numbers)} counts")
        if any(later - earlier < SHORTEST_COUNT for earlier, later in pairwise(self.beats)):
            raise ValueError(f"each beat must come at least {SHORTEST_COUNT} s after the last")
        if self.beats[-1] > self.duration:
            raise ValueError(f"a beat at {self.beats[-1]} s lies past the song's end at {self.duration} s")
        if not 1 <= min(self.numbers) <= max(self.numbers) <= PHRASES[4]:
            raise ValueError(f"counts must run from 1 to {PHRASES[4]} at most")
        if any(later not in (1, earlier + 1) for earlier, later in pairwise(self.numbers)):
            raise ValueError("each count must be a 1, or one more than the last")
        if self.first and self.numbers[self.first : self.first + 1] != (1,):
            raise ValueError(f"the lead-in must end before a count 1, and beat {self.first} is none")
        return self

    @model_validator(mode="after")
    def _check_sections(self) -> Self:
        if self.sections[0].start != 0 or any(start >= end for start, end in self.section_spans):
            raise ValueError("sections must start at 0 and follow each other within the song")
        if self.parts[0].start != 0 or any(start >= end for start, end in self.part_spans):
            raise ValueError("parts must start at 0 and follow each other within the song")
        return self

    @cached_property
    def main_part(self) -> int:
        """The index of the longest part."""
        lengths = [end - start for start, end in self.part_spans]
        return lengths.index(max(lengths))

    @property
    def metre(self) -> Metre:
        """That of the longest part. For a place in the music, ask `part_at`."""
        return self.parts[self.main_part].metre

    @property
    def phrase(self) -> int:
        """Counts in a full row of the longest part."""
        return PHRASES[self.metre]

    @cached_property
    def tempo(self) -> float:
        """Counts a minute, in the longest part."""
        return self.tempos[self.main_part]

    @cached_property
    def tempos(self) -> list[float]:
        """Each part's counts a minute."""
        return [
            _tempo(self.beats[beats.start : beats.stop] if len(beats) > 1 else self.beats)
            for beats in self.part_beats
        ]

    @cached_property
    def section_spans(self) -> list[tuple[float, float]]:
        return list(pairwise([*(section.start for section in self.sections), self.duration]))

    @cached_property
    def part_spans(self) -> list[tuple[float, float]]:
        return list(pairwise([*(part.start for part in self.parts), self.duration]))

    @cached_property
    def part_beats(self) -> list[range]:
        """The indices of each part's beats. A part too short to hold a row has none."""
        firsts = [*(eight.first for eight in self.eights), len(self.beats)]
        owners = [eight.part for eight in self.eights]
        edges = (firsts[bisect_right(owners, index - 1)] for index in range(len(self.parts) + 1))
        return [range(*ends) for ends in pairwise(edges)]

    @cached_property
    def eights(self) -> list[Eight]:
        ones = [i for i, number in enumerate(self.numbers) if i == 0 or number == 1]
        times, starts = [*self.beats, self.duration], [part.start for part in self.parts]
        eights: list[Eight] = []
        for first, after in pairwise([*ones, len(self.beats)]):
            middle = (times[first] + times[after - 1] + SHORTEST_COUNT) / 2
            part = bisect_right(starts, middle) - 1
            section = self.section_at((times[first] + min(times[after], self.part_spans[part][1])) / 2)
            number = eights[-1].number + 1 if eights and eights[-1].section == section else 1
            opens = number == 1 and eights and eights[-1].part != part and after < len(self.beats)
            if first < self.first or (opens and after - first < self.parts[part].phrase):
                number = 0
            eights.append(Eight(first, after - first, times[first], times[after], section, number, part))
        return eights

    @cached_property
    def are_downbeats(self) -> list[bool]:
        """For each beat, whether it starts a bar."""
        return [
            self.numbers[beat] % part.metre == 1
            for part, beats in zip(self.parts, self.part_beats, strict=True)
            for beat in beats
        ]

    def part_at(self, time: float) -> Part:
        return self.parts[self.eight_at(time).part]

    def tempo_at(self, time: float) -> float:
        return self.tempos[self.eight_at(time).part]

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
        unit = self.parts[eight.part].unit
        return f"{self.sections[eight.section].name}, {unit} {eight.number}, count {count}"


def _tempo(beats: Sequence[float]) -> float:
    # Over several counts at a time, so that the rounding of single beats averages out.
    reach = min(8, len(beats) - 1)
    lengths = [later - earlier for earlier, later in zip(beats, beats[reach:], strict=False)]
    return 60 * reach / median(lengths) if reach else 60.0
