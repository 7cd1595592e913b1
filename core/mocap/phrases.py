"""Cutting a capture into phrases at its own counts, and fitting each to even counts."""

from typing import NamedTuple

import numpy as np

from core.body.skeleton import Floats, Poses
from core.mocap.capture import Capture
from core.mocap.floor import Flags, without_slides
from core.mocap.geometry import headings, length
from core.moves.captured import RATE

_ACCENT = 0.45
"""How much slower the capture runs as it passes a count, so that its motion beats show at any tempo."""
_STILL = 0.04
"""Metres a count."""


class Phrase(NamedTuple):
    """Sampled `RATE` times a count, from one count before its count 1 to the count after its last."""

    first: int
    """Its count 1, among the capture's own counts."""
    counts: int
    poses: Poses
    contacts: Flags
    tempo: float
    """Counts a minute, as it was captured."""
    cost: float
    """How awkwardly it joins other moves, from 0."""

    @property
    def danced(self) -> slice:
        """The rows from its first count to its last."""
        return slice(RATE, self.counts * RATE + 1)


def cut(capture: Capture, beats: Floats, counts: int) -> list[Phrase]:
    """The phrases of that many counts that cover most of the dancing, and start and end most cleanly."""
    if len(beats) < counts:
        return []
    shapes = capture.poses_at(beats)
    afloat = ~capture.contacts_at(beats).any(axis=1)
    awkward = (
        0.6 * afloat + (1 - shapes.rotations[:, 3, 1, 1]) + 2 * np.maximum(0.7 - shapes.positions[:, 0, 1], 0)
    )
    facing = headings(shapes.rotations[:, 0])
    moved = np.append(0, length(np.diff(shapes.positions, axis=0)).mean(axis=1)) > _STILL
    firsts = np.arange(len(beats) - counts + 1)
    lasts = firsts + counts - 1
    costs = awkward[firsts] + awkward[lasts] + 1 - np.cos(facing[lasts] - facing[firsts])
    active = (moved.cumsum()[lasts] - moved.cumsum()[firsts]) / (counts - 1)
    gains = np.where(active >= 0.5, active / (1 + costs), -1)

    best: list[float] = [0.0] * (len(beats) + 1)
    for first in reversed(firsts):
        best[first] = max(best[first + 1], gains[first] + best[first + counts])
    phrases, first = [], 0
    while first < len(firsts):
        if chosen := best[first] > best[first + 1]:
            phrases.append(_fitted(capture, beats, first, counts, float(costs[first])))
        first += counts if chosen else 1
    return phrases


def _fitted(capture: Capture, beats: Floats, first: int, counts: int, cost: float) -> Phrase:
    even = first + np.arange(-RATE, counts * RATE + 1) / RATE
    # A body in the air cannot linger.
    grounded = capture.contacts_at(beats).any(axis=1)[np.clip(np.round(even).astype(int), 0, len(beats) - 1)]
    eased = even - _ACCENT * grounded * np.sin(2 * np.pi * even) / (2 * np.pi)
    padded = np.pad(beats, 1, mode="reflect", reflect_type="odd")
    times = np.interp(eased + 1, np.arange(len(padded)), padded)
    poses = capture.poses_at(times)
    contacts = without_slides(poses, capture.contacts_at(times))
    return Phrase(first, counts, poses, contacts, 60 * (counts + 1) / (times[-1] - times[0]), cost)
