"""A move as a file writes it, and how that becomes a `Move` with its shapes resolved."""

from collections.abc import Callable
from operator import itemgetter
from typing import Annotated, Literal, TypeVar

import numpy as np
from pydantic import Field

from core.base.arrays import Floats
from core.base.model import Model
from core.motion.moves import lines
from core.motion.moves.channels import FLIP, LAYERS, SIDES, columns, pack
from core.motion.moves.clip import REST
from core.motion.moves.lines import FootLine
from core.motion.moves.move import MAX_COUNTS, Attack, Move, Role, Step
from core.motion.moves.shapes import Shapes

T = TypeVar("T")
Lines = Annotated[tuple[Annotated[str, Field(max_length=200)], ...], Field(max_length=64)]
Amount = Annotated[float, Field(ge=0, le=2.5)]
Keys = dict[float, Floats]
_BEND = LAYERS["left_leg"].index("leg_bend")
_LIFT_COUNTS = 0.85
"""How long before a leg's shape its foot leaves the floor."""


class WrittenMove(Model):
    """docs/moves.md explains each field."""

    name: str
    styles: tuple[str, ...] = Field(min_length=1)
    cues: tuple[str, ...] = Field(min_length=1, max_length=MAX_COUNTS)
    difficulty: int = 1
    role: Role = "step"
    tempo: tuple[float, float] = (50, 220)
    travel: tuple[float, float] = (0, 0)
    heads: bool = False
    plain: bool = False
    own_arms: bool = False
    prepares: Role | None = None
    both_sides: bool = False
    attack: Attack = "smooth"
    accent: int = 2
    """Older files give it. It means nothing."""
    turnout: float = Field(default=10, ge=-30, le=80)
    bounce: float = Field(default=1.5, ge=0, le=15)
    sway: Amount = 0.4
    swing: Amount = 0
    spot: float = Field(default=0.8, ge=0, le=1)
    stance: Lines = ()
    feet: Lines = ()
    arms: Lines = ()
    torso: Lines = ()
    level: Lines = ()
    facing: Lines = ()

    def resolved(self, key: str, shapes: Shapes) -> Move:
        if self.both_sides and len(self.cues) % 2:
            raise ValueError("both_sides: it needs an even number of cues")
        travel = (-self.travel[0] / 100, self.travel[1] / 100)
        forward = 0.0 if self.heads else travel[1] / 2
        feet = self._read(
            "feet",
            lambda words: lines.read_feet(words, shapes, self.turnout),
            lambda found: [line.mirrored(forward) for line in found],
        )
        footwork = [(time, line) for time, found in feet for line in found]
        arms = self._read(
            "arms", lambda words: lines.read_arms(words, shapes), lambda pair: (pair[1], pair[0])
        )
        tracks: dict[str, Keys] = {
            "groove": {0: np.array([self.bounce / 100, self.sway, self.swing, self.spot, 0])},
            "torso": self._keys("torso", lambda words: lines.read_torso(words, shapes)),
            "level": self._keys("level", lines.read_level),
            "facing": self._keys("facing", lines.read_facing),
        }
        for foot, side in enumerate(SIDES):
            shaped = {time: arm for time, pair in arms if (arm := pair[foot]) is not None}
            # A phrase takes over both arms or neither.
            tracks[f"{side}_arm"] = {0.0: REST[columns("left_arm")]} | shaped if arms else {}
            tracks[f"{side}_foot"], tracks[f"{side}_leg"] = self._leg_keys(footwork, foot)
        return Move(
            key=key,
            counts=len(self.cues),
            metre=3 if len(self.cues) % 3 == 0 else 4,
            travel=travel,
            stance=self._stance(footwork, (0, 0) if self.heads else travel, shapes),
            steps=_steps(footwork),
            tracks={layer: _packed(layer, keys) for layer, keys in tracks.items() if keys},
            **self.model_dump(
                include={"name", "styles", "cues", "difficulty", "role", "tempo", "heads", "attack"}
                | {"plain", "own_arms", "prepares"}
            ),
        )

    def _read(
        self, field: str, read: Callable[[list[str]], T], mirror: Callable[[T], T]
    ) -> list[tuple[float, T]]:
        counts = len(self.cues) // (1 + self.both_sides)
        found = []
        for line in getattr(self, field):
            try:
                time, words = lines.timed(line, counts)
                found.append((time, read(words)))
            except ValueError as error:
                raise ValueError(f"{field}: in {line!r}, {error}") from None
        if self.both_sides:
            found += [(time + counts, mirror(value)) for time, value in found]
        return sorted(found, key=itemgetter(0))

    def _keys(self, layer: str, read: Callable[[list[str]], Floats]) -> Keys:
        return dict(self._read(layer, read, lambda values: values * FLIP[columns(layer)]))

    def _leg_keys(self, footwork: list[tuple[float, FootLine]], foot: int) -> tuple[Keys, Keys]:
        """The foot's angles on the floor, and the leg's shapes in the air."""
        turnout = np.radians(self.turnout)
        rest: Floats = REST[columns("left_leg")]
        angles: Keys = {0: np.array([turnout, 0])}
        gestures: Keys = {}
        raised = False
        for time, line in footwork:
            if line.foot != foot:
                continue
            if line.shape is not None:
                rest = _resting(line.shape)
                if not raised and time > 0:
                    gestures[max(_takeoff(footwork, time) or time - _LIFT_COUNTS, *gestures, 0)] = rest
                gestures[time] = line.shape - [0, 0, 0, 0, turnout, 0]
            elif raised and line.place is None:
                raise ValueError(
                    f"feet: the {SIDES[foot]} foot is in the air on count {time + 1:g}; say where it lands"
                )
            else:
                angles[time], gestures[time] = np.array([line.turnout, line.heel]), rest
            raised = line.shape is not None
        return angles, gestures if any(keys[0] for keys in gestures.values()) else {}

    def _stance(
        self, footwork: list[tuple[float, FootLine]], travel: tuple[float, float], shapes: Shapes
    ) -> tuple[tuple[float, float], tuple[float, float]]:
        """Unless the move says otherwise, it starts as it ends, so that it can be repeated."""
        places = [(0.1, 0.0), (-0.1, 0.0)]
        for _, line in footwork:
            if line.place:
                places[line.foot] = (round(line.place[0] - travel[0], 4), round(line.place[1] - travel[1], 4))
        for text in self.stance:
            try:
                for line in lines.read_feet(text.split(), shapes, self.turnout):
                    places[line.foot] = line.place or places[line.foot]
            except ValueError as error:
                raise ValueError(f"stance: in {text!r}, {error}") from None
        return places[0], places[1]


def _resting(shape: Floats) -> Floats:
    """Where a leg's shape starts from and goes back to: under the hip, and no more bent than the shape."""
    rest = REST[columns("left_leg")]
    rest[_BEND] = min(rest[_BEND], shape[_BEND] + 0.15)
    return rest


def _takeoff(footwork: list[tuple[float, FootLine]], time: float) -> float | None:
    """When the jump began, if the dancer is in the air at `time`."""
    return next(
        (lands - line.air - 0.1 for lands, line in footwork if lands - line.air < time <= lands), None
    )


def _steps(footwork: list[tuple[float, FootLine]]) -> tuple[Step, ...]:
    steps: list[Step] = []
    raised = [False, False]
    for time, line in footwork:
        foot: Literal[0, 1] = 1 if line.foot else 0
        if line.shape is not None:
            if not raised[foot] and not _takeoff(footwork, time):
                landings = [step.time for step in steps if step.kind != "lift" and step.time < time]
                steps.append(Step(round(max([time - _LIFT_COUNTS, *landings]), 3), foot, "lift"))
        elif line.place is None:
            steps.append(Step(time, foot, "shift", weight=line.weight))
        else:
            steps.append(Step(time, foot, "jump" if line.air else "step", *line.place, line.weight, line.air))
        raised[foot] = line.shape is not None
    return tuple(sorted(steps, key=lambda step: step.time))


def _packed(layer: str, keys: Keys) -> str:
    """A layer that says nothing for count 1 is at rest on it."""
    return pack(
        np.array([[time, *values] for time, values in sorted(({0: REST[columns(layer)]} | keys).items())])
    )
