"""A named move: what the search, the sheets and the window know about it, and the motion itself."""

from itertools import pairwise
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from core.base.model import Model
from core.motion.moves.channels import LAYERS, unpack

Role = Literal[
    "step", "travel", "turn", "jump", "level", "freeze", "opening", "ending", "placeholder",
    "arms", "hit", "stretch", "gather", "arms-placeholder",
]  # fmt: skip
Lane = Literal["steps", "arms"]
Foot = Literal["left", "right"]
Attack = Literal["sharp", "smooth", "flowing"]
Metres = Annotated[float, Field(ge=-12, le=12)]
Place = tuple[Metres, Metres]
TEMPOS = 20, 400
"""The least and the most counts a minute that a move may name."""
Tempo = Annotated[float, Field(ge=TEMPOS[0], le=TEMPOS[1])]
MAX_COUNTS = 8
ARM_ROLES = ("arms", "hit", "stretch", "gather", "arms-placeholder")
"""Phrases for the upper body: for any music, for a hit, for a long note, for a build, and yet to come."""

STYLES = {
    "jazz": "Jazz",
    "hip-hop": "Hip-hop",
    "ballet": "Ballet",
    "contemporary": "Contemporary",
    "waltz": "Waltz",
    "musical-theatre": "Musical theatre",
    "pom": "Pom",
    "latin": "Latin",
    "salsa": "Salsa",
    "cha-cha": "Cha-cha",
    "samba": "Samba",
    "paso-doble": "Paso doble",
    "rumba": "Rumba",
    "jive": "Jive",
}
LATIN = ("salsa", "cha-cha", "samba", "paso-doble", "rumba", "jive")
"""The dances that `latin` stands for. A piece is one of them, and a built-in move names its own."""


class Step(NamedTuple):
    """A foot lands, or leaves the floor until its next step."""

    time: Annotated[float, Field(ge=-1, lt=MAX_COUNTS)]
    """In counts from count 1."""
    foot: Literal[0, 1]
    """Left or right."""
    kind: Literal["step", "jump", "shift", "lift"]
    """A jump lands from the air. A shift moves the weight and leaves the foot where it is."""
    x: Metres = 0.0
    z: Metres = 0.0
    """Where the ball of the foot lands, from the cell's spot."""
    weight: Annotated[float, Field(ge=0, le=1)] = 1.0
    """The share of the body's weight that the foot takes."""
    air: Annotated[float, Field(ge=0, le=1)] = 0.0
    """How many counts a jump is in the air."""


class Move(Model):
    """Written for one side; a mirrored cell swaps the sides. It starts and ends facing the audience."""

    key: str = Field(min_length=1, max_length=200)
    name: str = Field(min_length=1, max_length=200)
    styles: tuple[str, ...] = Field(max_length=16)
    counts: int = Field(ge=1, le=MAX_COUNTS)
    metre: Literal[3, 4] = 4
    difficulty: Literal[1, 2, 3] = 1
    role: Role = "step"
    cues: tuple[Annotated[str, Field(max_length=200)], ...] = Field(max_length=MAX_COUNTS)
    """What a teacher says on each count."""
    tempo: tuple[Tempo, Tempo] = (50, 220)
    """The slowest and fastest counts a minute at which it looks right."""
    travel: Place = (0.0, 0.0)
    """Where it takes the dancer when nothing says otherwise: (x, z) on the stage."""
    heads: bool = False
    """A walk or run, written on the spot, that faces wherever it is sent."""

    plain: bool = False
    """It only keeps time or gets somewhere, and wants an arm phrase over it to be choreography."""
    own_arms: bool = False
    """Its arms are part of the step, so composers lay no phrase over it."""
    prepares: Role | None = None
    """The kind of move that its momentum feeds, as a chassé feeds a jump."""
    attack: Attack = "smooth"
    given: float = Field(default=0, ge=0, le=1)
    """How much of the body its tracks give. The engine adds the rest: balance, trunk and follow-through."""
    exact_steps: bool = False
    """Its steps also say when each foot leaves the floor, and stay where they are under the body."""
    stance: tuple[Place, Place] = ((0.1, 0.0), (-0.1, 0.0))
    """Where the left and right feet stand before count 1."""
    steps: tuple[Step, ...] = Field(default=(), max_length=160)
    tracks: dict[str, Annotated[str, Field(max_length=6000)]] = Field(default_factory=dict)
    """Packed keys for layers of `core.motion.moves.channels`. A layer that is left out is at rest."""

    def __hash__(self) -> int:
        return hash((self.key, *self.tracks.values()))

    @property
    def lane(self) -> Lane:
        return "arms" if self.role in ARM_ROLES else "steps"

    def sized(self, size: float) -> float:
        """How big it is danced when `size` is asked for: only what the engine adds can be resized."""
        return size + self.given * (1 - size)

    @model_validator(mode="after")
    def _check_motion(self) -> Self:
        if self.tempo[0] > self.tempo[1]:
            raise ValueError("tempo: give the slowest first")
        if any(later.time < step.time for step, later in pairwise(self.steps)):
            raise ValueError("the steps must be in order of time")
        for layer, text in self.tracks.items():
            if layer not in LAYERS:
                raise ValueError(f"{layer!r} is not one of the layers {', '.join(LAYERS)}")
            unpack(text, layer)
        return self
