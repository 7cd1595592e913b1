"""What a score is made of. Times are ticks from its first count; places are metres from centre stage."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field

from core.base.limits import MAX_DANCERS, MAX_STEPS
from core.base.model import Model
from core.motion.moves.move import MAX_COUNTS, Move

TICKS = 12
"""In a count, which gives halves, thirds and quarters."""
MAX_NAME, MAX_WORDS = 80, 500
FARTHEST = 100.0
"""Metres from centre stage that a spot may be, along either axis."""
TIGHTEST_SQUEEZE = 3
MAX_BENDS = 96

Name = Annotated[str, Field(max_length=MAX_NAME)]
Tick = Annotated[int, Field(ge=0, le=TICKS * MAX_STEPS)]
Range = tuple[int, int]
"""Ticks: the first, and the one after the last."""
DancerIndex = Annotated[int, Field(ge=0, lt=MAX_DANCERS)]
Who = Annotated[tuple[DancerIndex, ...], Field(max_length=MAX_DANCERS)]
Coordinate = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]
Spot = tuple[Coordinate, Coordinate]
"""(x, z) on the floor: see `core.motion.skeleton`."""
Side = Annotated[float, Field(ge=-1, le=1)]
Author = Literal["user", "composer"]
RelationKind = Literal["unison", "levels", "canon", "ripple", "mirror", "call", "solo", "individual"]
Order = Literal["from-right", "from-left", "from-front", "from-back", "from-centre", "from-ends", "by-number"]


class Entry(NamedTuple):
    """One move, for some dancers, in the lane that the move belongs to."""

    move: str
    start: Tick
    length: Annotated[Tick, Field(ge=1)]
    """Shorter than the move cuts it short; longer holds its last shape."""
    who: Who = ()
    author: Author = "composer"
    mirrored: bool = False
    size: Annotated[float, Field(ge=0.2, le=2)] = 1.0
    rhythm: Annotated[tuple[Tick, ...], Field(max_length=MAX_COUNTS)] = ()
    """The ticks after `start` on which the move's counts land, if not one a count. Some may be left out."""
    facing: Annotated[float, Field(ge=-180, le=180)] = 0.0
    """Degrees to the dancer's right of the audience."""
    level: Annotated[float, Field(ge=-0.5, le=0.1)] = 0.0
    """Metres higher or, below 0, lower than the move is written."""
    hit: bool = False
    """Its first shape is struck."""
    squeeze: Annotated[int, Field(ge=0, le=TIGHTEST_SQUEEZE)] = 0
    """How it gives way for want of room: 1 smaller, 2 with compact arms, 3 both and on the spot."""
    ends: Spot | None = None
    """Where it leaves the dancer, from their place in the formation; None is wherever its steps lead."""

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def slot(self) -> tuple[str, int, int]:
        """What is danced and when, by whomever and however."""
        return self.move, self.start, self.length

    def timing(self, move: Move) -> Sequence[int]:
        """The ticks after `start` on which the move's counts would land, if it were not cut short."""
        return self.rhythm or range(0, TICKS * move.counts, TICKS)

    def landings(self, move: Move) -> tuple[int, ...]:
        """Those of its `timing` that are danced."""
        return tuple(tick for tick in self.timing(move) if tick < self.length)


class Path(Model):
    """One dancer's own way to a formation, in place of going straight with the rest."""

    dancer: DancerIndex
    leave: Tick
    arrive: Tick
    via: tuple[Spot, ...] = Field(default=(), max_length=MAX_BENDS)
    """The way is a smooth curve through these."""
    timed: bool = False
    """Whether its counts are its own. Otherwise they change with the formation's."""
    routed: bool = False
    """Whether `via` is a detour round the others, which is found anew, and not a curve that the user drew."""
    haste: Side = 0.0
    """On a detour: the share by which the dancer sets off faster than the rest, and ends slower."""


class Formation(Model):
    """Where the cast stands from `arrive` on, having left the last formation at `leave`."""

    name: Name
    leave: Tick
    arrive: Tick
    spots: tuple[Spot, ...]
    """One for each dancer of the cast."""
    paths: tuple[Path, ...] = Field(default=(), max_length=MAX_DANCERS)
    shape: Name | None = None
    """The preset that lays it out, or None once the user has moved somebody."""
    place: tuple[Side, Side] = (0.0, 0.0)
    """Where the preset sits in the room that it leaves free, along x and z."""
    author: Author = "composer"
    locked: bool = False
    stranded: Who = ()
    """Those whose spots are in a wing only because the stage was made narrower."""

    @property
    def is_kept(self) -> bool:
        """Whether only the user may move its dancers."""
        return self.locked or self.author == "user"

    def path_of(self, dancer: int) -> Path:
        own = next((path for path in self.paths if path.dancer == dancer), None)
        return own or Path(dancer=dancer, leave=self.leave, arrive=self.arrive)

    def with_paths(self, paths: Iterable[Path]) -> Self:
        """In place of those dancers' old ones. A path that goes straight with the rest is not kept."""
        every = {path.dancer: path for path in (*self.paths, *paths)}
        return self.but(paths=[path for _, path in sorted(every.items()) if path.via or path.timed])

    def retimed(self, leave: int, arrive: int) -> Self:
        paths = [path if path.timed else path.but(leave=leave, arrive=arrive) for path in self.paths]
        return self.but(leave=leave, arrive=arrive, paths=paths)


class Relation(Model):
    """How the dancers relate from `start` until the next relation. It guides the composers."""

    start: Tick
    kind: RelationKind
    parts: Who = ()
    """Each dancer's voice; empty puts everybody in voice 0."""
    author: Author = "composer"
    who: Who = ()
    """Those among whom the parts are dealt; empty is everybody. The rest dance the lead."""
    order: Order | None = None
    """In which a ripple or a canon goes, dancer by dancer; None is a few groups, by where they stand."""
    lag: Annotated[float, Field(ge=0.25, le=8)] | None = None
    """Counts from one voice to the next; None is a count in a ripple and a bar in a canon."""

    def part(self, dancer: int) -> int:
        return self.parts[dancer] if self.parts else 0


class Group(Model):
    name: Name
    dancers: Who


class Mark(Model):
    """Words on a count. With no `who`, they are for everybody."""

    tick: Tick
    kind: Literal["note", "lyric"]
    text: str = Field(min_length=1, max_length=MAX_WORDS)
    who: Who = ()
