"""Changing a formation by hand: what is held, and what has been dropped but is still being worked out."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np

from core.score.floor.arranging import spread, turned
from core.score.floor.layout import as_spots, present_spots, snapped, with_spots
from core.score.floor.wings import FIRST_RANK, HIDDEN_FROM
from core.score.formation_edits import move_dancers, swap_dancers
from core.score.model import Score
from core.score.parts import Formation, Spot
from core.score.path_edits import set_path
from core.score.units import unit
from gui.studio.studio import Studio
from gui.work.lane import Job
from renderers.chart import wing_width

_SWAP_WITHIN = 0.2
"""Metres. Less than a step of the grid, so that a spot beside another dancer can still be chosen."""
_OVERSHOOT = 0.25
"""Metres past the stage's edge that a dancer can be taken, staying in sight."""
_DEGREES = 5


class Drag(ABC):
    """Something of a formation that is taken from `origin` to `spot`."""

    def __init__(self, score: Score, index: int, dancers: Sequence[int], origin: Spot) -> None:
        self.index, self.dancers, self.origin, self.spot = index, list(dancers), origin, origin
        self.partner: int | None = None
        """The dancer with whom the one who is held would change places."""
        self._outline, self._spots = _outline(score), present_spots(score.formations[index], dancers)

    def take_to(self, score: Score, spot: Spot, *, within: float = _SWAP_WITHIN) -> None:
        self.spot = spot

    @abstractmethod
    def changed(self, formation: Formation) -> Formation: ...

    @abstractmethod
    def submit(self, studio: Studio, *, onward: bool) -> Job | None: ...

    def fits(self, score: Score) -> bool:
        """Whether its numbers still mean the same dancers and formation, after an undo or another edit."""
        return _outline(score) == self._outline

    def applied_to(self, score: Score) -> Score:
        """For showing and checking only: it keeps the floor plan, and the dancers' moves are not redone."""
        formations = list(score.formations)
        formations[self.index] = self.changed(formations[self.index])
        return score.model_copy(update={"formations": tuple(formations)})


def _outline(score: Score) -> object:
    return list(score.names), len(score.formations), score.ticks


class _OfSpots(Drag):
    title: ClassVar[str]

    @abstractmethod
    def spots(self) -> np.ndarray: ...

    def changed(self, formation: Formation) -> Formation:
        return with_spots(formation, self.dancers, self.spots())

    def submit(self, studio: Studio, *, onward: bool) -> Job | None:
        spots = dict(zip(self.dancers, as_spots(self.spots()), strict=True))
        return studio.edit_dance(
            self.title if self.dancers[1:] else "Move a dancer", move_dancers, self.index, spots
        )


class Carry(_OfSpots):
    """The dancer at `origin` goes on the grid, and the others keep their places around them."""

    title = "Move dancers"

    def take_to(self, score: Score, spot: Spot, *, within: float = _SWAP_WITHIN) -> None:
        spots = score.formations[self.index].spots
        others = () if self.dancers[1:] else (one for one in score.present if one not in self.dancers)
        gaps = {other: math.dist(spot, spots[other]) for other in others}
        self.partner = min((one for one in gaps if gaps[one] < within), key=gaps.__getitem__, default=None)
        half = np.array(score.stage) / 2 + (wing_width(score) - 0.5, _OVERSHOOT)
        offsets = self._spots - self.origin
        x, z = np.clip(spot, -half - offsets.min(axis=0), half - offsets.max(axis=0)).tolist()
        # Just past the side there is nowhere to stand: it is the stage or the wing.
        if _OVERSHOOT < abs(x) - score.stage[0] / 2 < HIDDEN_FROM + _OVERSHOOT:
            x = math.copysign(score.stage[0] / 2 + FIRST_RANK, x)
        self.spot = (
            snapped((x, z), unit().step * unit().metres) if self.partner is None else spots[self.partner]
        )

    def spots(self) -> np.ndarray:
        return self._spots + np.subtract(self.spot, self.origin)

    def changed(self, formation: Formation) -> Formation:
        moved = super().changed(formation)
        return moved if self.partner is None else with_spots(moved, [self.partner], np.array([self.origin]))

    def submit(self, studio: Studio, *, onward: bool) -> Job | None:
        if self.partner is None:
            return super().submit(studio, onward=onward)
        pair = self.dancers[0], self.partner
        return studio.edit_dance("Swap two dancers", swap_dancers, self.index, *pair, onward=onward)


class _AboutTheMiddle(_OfSpots):
    def __init__(self, score: Score, index: int, dancers: Sequence[int], origin: Spot) -> None:
        super().__init__(score, index, dancers, origin)
        self._half = np.array(score.stage) / 2

    @property
    def pull(self) -> complex:
        """The turn and the stretch that take the handle from its origin."""
        middle = complex(*self._spots.mean(axis=0))
        return (complex(*self.spot) - middle) / (complex(*self.origin) - middle)


class Turn(_AboutTheMiddle):
    title = "Turn dancers"

    def spots(self) -> np.ndarray:
        degrees = _DEGREES * round(np.angle(self.pull, deg=True) / _DEGREES)
        return turned(self._spots, degrees).clip(-self._half, self._half)


class Spread(_AboutTheMiddle):
    title = "Spread dancers"

    def spots(self) -> np.ndarray:
        return spread(self._spots, max(round(self.pull.real * 20) / 20, 0.2)).clip(-self._half, self._half)


class Bend(Drag):
    """A point of one dancer's path, between the bends `before` and `after` it."""

    def __init__(
        self,
        score: Score,
        index: int,
        dancer: int,
        origin: Spot,
        before: Sequence[Spot],
        after: Sequence[Spot],
    ) -> None:
        super().__init__(score, index, [dancer], origin)
        self._before, self._after = before, after

    @property
    def via(self) -> tuple[Spot, ...]:
        return (*self._before, self.spot, *self._after)

    def take_to(self, score: Score, spot: Spot, *, within: float = _SWAP_WITHIN) -> None:
        half = np.array(score.stage) / 2 + (wing_width(score), 0)
        self.spot = as_spots(np.clip([spot], -half, half).round(2))[0]

    def changed(self, formation: Formation) -> Formation:
        return formation.with_paths([formation.path_of(self.dancers[0]).but(via=self.via, routed=False)])

    def submit(self, studio: Studio, *, onward: bool) -> Job | None:
        return studio.edit_dance("Curve a path", set_path, self.index, self.dancers[0], self.via)


class Drags:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._held: Drag | None = None
        self.dropped: list[Drag] = []
        studio.take_changed.connect(self._forget)

    @property
    def held(self) -> Drag | None:
        return self._held if self._held and self._fits(self._held) else None

    def put_back(self) -> None:
        self._held = None

    def settled(self, score: Score) -> Score:
        """`score` as it will be once the drops are done, so that nobody springs back meanwhile."""
        for drag in filter(self._fits, self.dropped):
            score = drag.applied_to(score)
        return score

    def pick_up(self, score: Score, drag: Drag) -> None:
        if not self._fits(drag):
            return
        if score.formations[drag.index].locked:
            self._studio.told.emit("This formation is locked. Unlock it to move anybody.")
        else:
            self._held = drag

    def drop(self, then: Callable[[], None], *, onward: bool) -> None:
        """Submit the edit, and call `then` when it has ended, however it ends."""
        drag, self._held = self.held, None
        if not drag or drag.spot == drag.origin:
            return

        def ended() -> None:
            self.dropped = [other for other in self.dropped if other is not drag]
            then()

        if job := drag.submit(self._studio, onward=onward):
            self.dropped.append(drag)
            job.ended = ended

    def _fits(self, drag: Drag) -> bool:
        return bool(self._studio.score and drag.fits(self._studio.score))

    def _forget(self) -> None:
        self._held, self.dropped = None, []
