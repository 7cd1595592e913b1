"""A dance of one or more bodies: a map of time × dancer whose cells are named moves."""

from typing import Literal, NamedTuple

from core.model import Model, Seconds
from core.moves.move import Move

Spot = tuple[float, float]
"""(x, z) on the floor, in metres: see `core.body.skeleton`."""


class Cell(NamedTuple):
    """One dancer doing one move. Each cell of a row starts on the count where the last one ends."""

    move: str
    start: int
    """An index into `BodyDance.beats`."""
    counts: int
    """Fewer than the move's own counts cut it short; more hold its last shape."""
    mirrored: bool = False
    size: float = 1.0
    """How big it is danced, from about 0.6 to 1.3."""
    at: Spot = (0.0, 0.0)
    """Where it starts. Its steps carry the dancer to where the next cell starts."""


class Dancer(Model):
    name: str
    cells: tuple[Cell, ...]
    absent: bool = False


class Formation(Model):
    """Where the cast stands from count `arrive` on, having left the last formation at count `leave`."""

    name: str
    leave: int
    arrive: int
    spots: tuple[Spot, ...]
    """One for each dancer of the cast."""
    locked: bool = False


class Relation(Model):
    """How the dancers relate from count `start` until the next relation: unison, canon and so on."""

    start: int
    kind: str


class BodyDance(Model):
    kind: Literal["body"] = "body"
    beats: tuple[Seconds, ...]
    """The time of every count, and last the time at which the final count ends."""
    moves: dict[str, Move]
    """Every move that is danced, whole, so that the dance outlives changes to the library."""
    lead: tuple[Cell, ...]
    """The phrase that the search chose, danced on the spot. Each dancer's cells derive from it."""
    cast: tuple[Dancer, ...]
    stage: tuple[float, float]
    formations: tuple[Formation, ...] = ()
    relations: tuple[Relation, ...] = ()

    @property
    def present(self) -> list[int]:
        """The indices in `cast` of the dancers who are on stage."""
        return [index for index, dancer in enumerate(self.cast) if not dancer.absent]
