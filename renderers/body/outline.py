"""The outlines that ellipsoids leave in the picture, for every dancer at once.

Points in the picture are complex numbers here, x + iy, so that turning them is one product.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.body.skeleton import Floats, Poses
from renderers.body.anatomy import Beads
from renderers.body.camera import Camera

Points = NDArray[np.complexfloating]
_TINY = np.float32(1e-6)
_CAP = np.array([0, 0.08, 0.3, 0.62], np.float32)
"""Where a rounded end is sampled, from its tip to the last bead's centre."""


class Ellipses(NamedTuple):
    """Ellipsoids in the picture: the unit sphere's point (x, y, z) falls at centre + axes · (x, y, z)."""

    centres: Points
    """(dancers, rows, beads)"""
    axes: Points
    """(dancers, rows, beads, 3)"""


class Skins(NamedTuple):
    """Each part's two edges, measured across its axis at places along it: (dancers, parts, places)."""

    origin: Points
    heading: Points
    along: Floats
    low: Floats
    high: Floats

    def between(self, low: Floats, high: Floats) -> Points:
        """(dancers, parts, 2 × places): the closed outline of what lies between two edges."""
        edges = np.concatenate([self.along + 1j * low, (self.along + 1j * high)[..., ::-1]], axis=-1)
        return self.origin + self.heading * edges

    def outlines(self) -> Points:
        return self.between(self.low, self.high)

    def side(self, toward: complex, shares: Floats) -> Points:
        """A band along the edge that faces `toward`, over up to `shares` (parts, beads) of the width."""
        facing = (toward / self.heading).imag
        edge = np.where(facing > 0, self.high, self.low)
        beads = slice(len(_CAP), -len(_CAP))
        inner = edge[..., beads] - (self.high - self.low)[..., beads] * (facing * shares)
        # It runs straight on through the rounded ends, and so meets the next part's band.
        nearest = np.clip(np.arange(edge.shape[-1]) - len(_CAP), 0, inner.shape[-1] - 1)
        return self.between(edge, np.minimum(np.maximum(inner[..., nearest], self.low), self.high))


def seen(poses: Poses, camera: Camera, beads: Beads) -> Ellipses:
    """`poses` is (dancers, 22, ...). Perspective is exact at the joints, and linear around each."""
    slopes = camera.slopes(poses.positions) @ poses.rotations
    frames = (slopes[..., 0, :] + 1j * slopes[..., 1, :]).astype(np.complex64)[:, beads.joints]
    joints = camera.project(poses.positions).astype(np.float32).view(np.complex64)[:, beads.joints, 0]
    return Ellipses(joints + _summed(frames * beads.centres), frames * beads.radii)


def skins(ellipses: Ellipses) -> Skins:
    """The envelope of each row of ellipses. It keeps a waist or an ankle, and survives foreshortening."""
    origin = ellipses.centres[..., :1]
    heading = ellipses.centres[..., -1:] - origin + _TINY
    heading /= np.abs(heading)
    centres = (ellipses.centres - origin) * heading.conj()
    axes = ellipses.axes * heading.conj()[..., None]
    reach2 = _summed(axes.real**2) + _TINY
    skew = _summed(axes.real * axes.imag) / reach2
    girth = np.sqrt(np.abs(_summed(axes.imag**2) - skew**2 * reach2))
    reach = np.sqrt(reach2)

    # Between beads the envelope would sag, so it is measured only at their centres and round the ends.
    middles = np.sort(centres.real, axis=-1)
    first = (centres.real - reach).min(-1, keepdims=True)
    last = (centres.real + reach).max(-1, keepdims=True)
    start, end = first + (middles[..., :1] - first) * _CAP, last + (middles[..., -1:] - last) * _CAP[::-1]
    along = np.concatenate([start, middles, end], axis=-1)

    # Beads lead, so that the widest of them is found across whole arrays.
    x, y, reach, skew, girth = np.moveaxis(np.stack([centres.real, centres.imag, reach, skew, girth]), -1, 1)[
        ..., None
    ]
    offset = along - x
    inside = 1.002 - (offset / reach) ** 2
    half = np.where(inside > 0, girth * np.sqrt(np.abs(inside)), np.float32(-1e6))
    middle = y + skew * offset
    low, high = (middle - half).min(0), (middle + half).max(0)
    missed = low > high
    return Skins(origin, heading, along, np.where(missed, 0, low), np.where(missed, 0, high))


def caps(ellipses: Ellipses, toward: Floats, spread: Floats, *, mirrored: bool, size: int) -> Points:
    """(dancers, patches, 2 × size): what shows of each ellipsoid within `spread` radians of `toward`."""
    axes = ellipses.axes[:, :, 0]
    eye = _unit(_cross(axes.real, axes.imag) * (1 if mirrored else -1))
    facing = _summed(eye * toward)[..., None]
    aside = _unit(toward - facing * eye + _TINY)
    aslant = np.sqrt(np.abs(1 - facing**2)) + _TINY
    u, v = _summed(axes * aside)[..., None], _summed(axes * _cross(eye, aside))[..., None]
    cos, sin = np.cos(spread)[:, None], np.sin(spread)[:, None]
    sweep = np.linspace(-1, 1, size, dtype=np.float32)
    # The visible part of the cap's own edge, and then the part of the ellipsoid's rim inside the cap.
    turn = np.arccos(np.clip(-cos * facing / (sin * aslant), -1, 1)) * sweep
    edge = (cos * aslant - sin * facing * np.cos(turn)) * u + sin * np.sin(turn) * v
    turn = np.arccos(np.clip(cos / aslant, -1, 1)) * -sweep
    rim = np.where(cos < aslant, np.cos(turn) * u + np.sin(turn) * v, edge[..., -1:])
    return ellipses.centres + np.concatenate([edge, rim], axis=-1)


def rounded(outlines: Points) -> Points:
    """Closed outlines with their corners cut, and so twice the points."""
    return outlines @ _corner_cutter(outlines.shape[-1])


def as_pairs(points: Points) -> Floats:
    """(..., n) to (..., n, 2)."""
    return np.ascontiguousarray(points, np.complex128).view(np.float64).reshape(*points.shape, 2)


@cache
def _corner_cutter(size: int) -> Points:
    same = np.eye(size, dtype=np.complex64)
    after = np.roll(same, 1, axis=0)
    return np.stack([0.75 * same + 0.25 * after, 0.25 * same + 0.75 * after], axis=-1).reshape(size, -1)


# NumPy's own sum, cross and norm are slow over an axis of three.
def _summed(vectors: np.ndarray) -> np.ndarray:
    return vectors[..., 0] + vectors[..., 1] + vectors[..., 2]


def _cross(a: Floats, b: Floats) -> Floats:
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]


def _unit(vectors: Floats) -> Floats:
    return vectors / (np.sqrt(_summed(vectors**2))[..., None] + _TINY**2)
