"""What a camera sees of standing dancers, by which its angle is chosen."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from core.base.arrays import Floats
from core.score.model import Score
from renderers.body.camera import Camera
from renderers.body.setups import Setup, held_spots

REACH, STRIDE = 1.15, 0.7
"""Metres from a dancer's spot that a hand and a foot get to."""
_STANDING, _SHOULDERS = 1.7, 0.6
HIDING = 4
"""To hide a tenth of a dancer is about as bad as to show them this many tenths smaller."""
_MOMENTS = 8


class Angles(NamedTuple):
    """Degrees."""

    turns: tuple[tuple[float, ...], ...]
    """Shots take these in turn, so that no cut looks like a jump."""
    tilts: tuple[float, ...]

    def for_shot(self, number: int) -> Iterator[tuple[float, float]]:
        return product(self.turns[number % len(self.turns)], self.tilts)


class Sight(NamedTuple):
    """(moments, dancers), in the camera's units. NaN for those in a wing."""

    across: Floats
    heights: Floats
    hidden: Floats
    """The share of each that another covers."""


def places_in(score: Score, setup: Setup) -> Floats:
    """(counts, present dancers, 3), NaN in a wing."""
    return np.insert(held_spots(score)[setup.counts[0] : setup.counts[1] + 1], 1, 0, axis=-1)


def moments_of(places: Floats) -> Floats:
    return places[:: -(-len(places) // _MOMENTS)]


def toward_camera(camera: Camera) -> Floats:
    """Along the floor."""
    return np.cross(camera.matrix[0, :3], (0, 1, 0))


def sight_of(camera: Camera, places: Floats) -> Sight:
    """Of dancers who stand at `places` (moments, dancers, 3)."""
    feet, heads = camera.project(places), camera.project(places + np.array([0, _STANDING, 0]))
    x, tops, bottoms = feet[..., 0], heads[..., 1], feet[..., 1]
    widths = _SHOULDERS * camera.scale(places)
    abreast = (1.3 - np.abs(x[:, :, None] - x[:, None]) / widths[:, :, None]).clip(0, 1)
    covered = (bottoms[:, :, None] - tops[:, None]).clip(0) * (bottoms[:, None] > bottoms[:, :, None])
    hidden = np.nan_to_num(abreast * covered).max(-1) / (bottoms - tops)
    return Sight(x, bottoms - tops, hidden)
