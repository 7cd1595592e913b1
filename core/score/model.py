"""The score: what each dancer does on each tick, where, and who wrote it. Only poses are derived from it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from core.base.arrays import Floats
from core.base.errors import EightcountError
from core.base.limits import MAX_CLIPS, MAX_DANCERS, MAX_SONGS, MAX_STEPS
from core.base.model import Metres, Model, Seconds, Span
from core.base.spans import merged, outside
from core.motion.moves.move import Lane, Move
from core.motion.skeleton import Poses
from core.score.appearance import Appearance, usual_appearance
from core.score.dance import Dance
from core.score.floor.change import Change, change_of
from core.score.floor.wings import wing_of
from core.score.parts import (
    TICKS,
    DancerIndex,
    Entry,
    Formation,
    Group,
    Mark,
    Name,
    Range,
    Relation,
    Spot,
    Tick,
    Who,
)
from core.score.rows import LANES, Row, entry_at, index_at
from core.score.units import stage_words
from core.score.words import cue_words, entry_words, position_words

if TYPE_CHECKING:
    from core.score.floor.plan import FloorPlan


class Absence(Model):
    """A variant of the piece for the day. It has formations of its own, and these are the original's."""

    dancers: Who = Field(min_length=1)
    formations: tuple[Formation, ...] = ()


class Offcut(Model):
    """The user's work on music that has been cut out, for the day that it is put back."""

    source: int = Field(ge=0, lt=MAX_SONGS)
    start: Seconds
    """Which song, and where in it."""
    score: "Score"
    first: Tick
    """The tick of `score` that is at `start`. Those before it hold the way to its first formation."""
    removed: tuple[DancerIndex, ...] = Field(default=(), max_length=1000)
    """The dancers who have left the cast since, each by their place in it at the time."""


class Score(Dance):
    usual_visual: ClassVar[str] = "body"
    state_count: ClassVar[int] = 20
    """How many of the paper's states the abstract visuals take its range for."""

    kind: Literal["score"] = "score"
    beats: tuple[Seconds, ...] = Field(min_length=2, max_length=MAX_STEPS + 1)
    """The time of every count, and last the time at which the final count ends."""
    eights: tuple[Tick, ...] = Field(default=(0,), min_length=1, max_length=MAX_STEPS)
    """Where each eight starts, as the song was counted when it was written."""
    cast: tuple[Name, ...] = Field(min_length=1, max_length=MAX_DANCERS)
    appearances: tuple[Appearance, ...] = Field(default=(), max_length=MAX_DANCERS)
    """One for each dancer of the cast, or none until somebody is given one."""
    stage: tuple[Metres, Metres]
    formations: tuple[Formation, ...] = Field(min_length=1)
    moves: dict[str, Move] = Field(default_factory=dict)
    """Every move that is danced, whole, so that the score outlives changes to the library."""
    entries: tuple[Entry, ...] = ()
    """In order. Ticks that no entry covers are open, and the dancer stands."""
    relations: tuple[Relation, ...] = Field(default=(Relation(start=0, kind="unison"),), min_length=1)
    groups: tuple[Group, ...] = Field(default=(), max_length=100)
    marks: tuple[Mark, ...] = Field(default=(), max_length=MAX_STEPS)
    locks: tuple[tuple[Tick, Tick], ...] = Field(default=(), max_length=5000)
    absence: Absence | None = None
    offcuts: tuple[Offcut, ...] = Field(default=(), max_length=MAX_CLIPS)

    @property
    def ticks(self) -> int:
        return TICKS * (len(self.beats) - 1)

    @property
    def everybody(self) -> tuple[int, ...]:
        return tuple(range(len(self.cast)))

    @cached_property
    def names(self) -> dict[int, str]:
        absent = self.absence.dancers if self.absence else ()
        return {dancer: name for dancer, name in enumerate(self.cast) if dancer not in absent}

    @property
    def duration(self) -> float:
        return self.beats[-1]

    @cached_property
    def period(self) -> float:
        """Seconds a count."""
        return float(np.median(np.diff(self.beats)))

    def period_at(self, tick: int) -> float:
        """Seconds a count in the eights around, since each song of a mix has its own."""
        return float(np.median(np.diff(self.beats[max(tick // TICKS - 4, 0) : tick // TICKS + 9])))

    @property
    def facts(self) -> dict[str, str]:
        return {"Dancers": str(len(self.names)), "Stage": stage_words(self.stage)}

    @cached_property
    def rows(self) -> dict[Lane, tuple[Row, ...]]:
        """In each lane, each dancer's entries in order."""
        rows: dict[Lane, tuple[list[Entry], ...]] = {lane: tuple([] for _ in self.cast) for lane in LANES}
        for entry in self.entries:
            lane = rows[self.moves[entry.move].lane]
            for dancer in entry.who:
                lane[dancer].append(entry)
        return dict(rows)

    @cached_property
    def floor(self) -> "FloorPlan":
        """What the dancers who are present dance, and where that takes them."""
        from core.score.floor.plan import FloorPlan

        return FloorPlan(self)

    def time_of(self, tick: float) -> float:
        count = min(max(int(tick // TICKS), 0), len(self.beats) - 2)
        return self.beats[count] + (self.beats[count + 1] - self.beats[count]) * (tick / TICKS - count)

    def tick_at(self, time: float) -> float:
        """From 0 before the first count to `ticks` after the last."""
        count = min(index_at(self.beats, time, float), len(self.beats) - 2)
        share = (time - self.beats[count]) / (self.beats[count + 1] - self.beats[count])
        return TICKS * (count + min(max(share, 0.0), 1.0))

    def range_of(self, span: Span, grid: int = 1) -> Range:
        """To the nearest multiples of `grid` ticks."""
        first, last = (grid * round(self.tick_at(time) / grid) for time in span)
        return first, last

    def formation_on(self, tick: float) -> int:
        """The index of the formation that the cast stands in, or is travelling to."""
        return index_at(self.formations, tick, lambda formation: formation.leave)

    def change_to(self, index: int) -> Change:
        return change_of(self.formations[max(index - 1, 0)], self.formations[index])

    def way_to(self, index: int, dancer: int) -> list[Spot]:
        """Spots all along a dancer's way to a formation, from the last one's."""
        return [(place.real, place.imag) for place in self.change_to(index).ways[dancer].tolist()]

    def on_stage(self, index: int) -> list[int]:
        """Those who are present, and in a formation are not in a wing."""
        wings = wing_of(self.formations[index].spots, self.stage).tolist()
        return [dancer for dancer in self.names if not wings[dancer]]

    def relation_on(self, tick: float) -> Relation:
        return self.relations[index_at(self.relations, tick)]

    @property
    def relation_ranges(self) -> list[tuple[Relation, Range]]:
        edges = [*(relation.start for relation in self.relations), self.ticks]
        return list(zip(self.relations, pairwise(edges), strict=True))

    def checked(self, who: Iterable[int]) -> tuple[int, ...]:
        """These dancers, if all are of the cast."""
        for dancer in (who := tuple(who)):
            if not 0 <= dancer < len(self.cast):
                raise EightcountError(f"There is no dancer {dancer + 1}: this cast has {len(self.cast)}.")
        return who

    def check_present(self, who: Iterable[int]) -> None:
        if absent := [dancer for dancer in self.checked(who) if dancer not in self.names]:
            raise EightcountError(f"{self.cast[absent[0]]} is absent, and has no spot.")

    def name_of(self, dancer: int) -> str:
        self.checked([dancer])
        return self.cast[dancer]

    def appearance_of(self, dancer: int) -> Appearance:
        return self.appearances[dancer] if self.appearances else usual_appearance(dancer)

    @property
    def locked(self) -> tuple[Span, ...]:
        return tuple(
            (self.time_of(first) if first else 0.0, self.time_of(last)) for first, last in self.locks
        )

    def locking(self, span: Span, locked: bool = True) -> Self:
        ticks = self.range_of(span)
        return self.but(locks=merged([*self.locks, ticks]) if locked else outside(self.locks, [ticks]))

    def poses(self, times: ArrayLike, dancers: Sequence[int] | None = None) -> Poses:
        from core.score.playing import perform

        return perform(self).poses(times, None if dancers is None else list(map(self.present.index, dancers)))

    def pose_at(self, time: float) -> Poses:
        from core.score.playing import pose_at

        return pose_at(self, time)

    def level_at(self, times: ArrayLike) -> Floats:
        """How high and open the first dancer is."""
        from core.score.playing import traced

        return traced(self, np.asarray(times, float))[..., 0]

    def shown_rows(self, dancer: int | None) -> list[Row]:
        """A dancer's lanes or, for nobody in particular, the lead's."""
        return self.floor.rows(dancer) if dancer is not None and dancer in self.names else self.floor.lead

    def cue_at(self, time: float, dancer: int | None = None) -> tuple[str, str]:
        tick, rows = self.tick_at(time), self.shown_rows(dancer)
        watched = [dancer] if dancer is not None and dancer in self.names else self.present
        if all(self.floor.is_off(one, tick) for one in watched):
            x, z = self.floor.places([tick], watched[:1])[0, 0].tolist()
            return "Off stage", "" if watched[1:] else f"Wait in {position_words((x, z), self.stage)}"
        found = [(entry, self.moves[entry.move]) for row in rows if (entry := entry_at(row, tick))]
        names = " + ".join(entry_words(*each) for each in found)
        return names or "Open counts", " · ".join(filter(None, (cue_words(*each, tick) for each in found)))

    @model_validator(mode="after")
    def _check_entries(self) -> Self:
        if any(later <= beat for beat, later in pairwise(self.beats)):
            raise ValueError("the counts must be in order of time")
        if any(key != move.key for key, move in self.moves.items()):
            raise ValueError("each move must be listed under its own key")
        for entry in self.entries:
            if entry.move not in self.moves:
                raise ValueError(f"the move {entry.move!r} is danced but not defined")
            if entry.end > self.ticks or not entry.who or max(entry.who) >= len(self.cast):
                raise ValueError(f"{entry.move!r} must lie within the counts, and be for dancers of the cast")
            rhythm = entry.rhythm
            if rhythm and (rhythm[0] or not _rises(rhythm) or len(rhythm) > self.moves[entry.move].counts):
                raise ValueError(f"the rhythm of {entry.move!r} must rise from 0, a tick for each count")
        rows = [row for lane in self.rows.values() for row in lane]
        if any(later.start < one.start + one.length for row in rows for one, later in pairwise(row)):
            raise ValueError("each dancer's entries must be in order and must not overlap")
        return self

    @model_validator(mode="after")
    def _check_staging(self) -> Self:
        for formations in filter(None, (self.formations, self.absence.formations if self.absence else ())):
            self._check_formations(formations)
        if any(len(relation.parts) not in (0, len(self.cast)) for relation in self.relations):
            raise ValueError("a relation must have one part for each dancer")
        if len(self.appearances) not in (0, len(self.cast)):
            raise ValueError("there must be one appearance for each dancer")
        for starts in ([relation.start for relation in self.relations], self.eights):
            if starts[0] or not _rises([*starts, self.ticks]):
                raise ValueError(
                    "eights and relations must start at 0, be in order and lie within the counts"
                )
        if not _rises([*(tick for lock in self.locks for tick in lock), self.ticks + 1]):
            raise ValueError("the locks must be in order and lie within the counts")
        if any(mark.tick > self.ticks for mark in self.marks):
            raise ValueError("a mark must lie within the counts")
        named = [*(group.dancers for group in self.groups), *(mark.who for mark in self.marks)]
        named += [*(one.who for one in self.relations), *(one.stranded for one in self.formations)]
        if any(dancer >= len(self.cast) for who in named for dancer in who) or not self.names:
            raise ValueError("groups and marks must be for dancers of the cast, and somebody must be present")
        return self

    def _check_formations(self, formations: Sequence[Formation]) -> None:
        if any(len(formation.spots) != len(self.cast) for formation in formations):
            raise ValueError("a formation must have one spot for each dancer")
        if formations[0].arrive or formations[0].leave or formations[-1].arrive > self.ticks:
            raise ValueError("the formations must start at 0 and lie within the counts")
        for one, later in pairwise(formations):
            if not all(one.arrive <= way.leave < way.arrive <= later.arrive for way in (later, *later.paths)):  # type: ignore[attr-defined]
                raise ValueError("the formations must be in order, with time to travel between them")
            if any(path.dancer >= len(self.cast) for path in later.paths):
                raise ValueError("a path must be for a dancer of the cast")


def _rises(ticks: Sequence[int]) -> bool:
    return all(tick < later for tick, later in pairwise(ticks))
