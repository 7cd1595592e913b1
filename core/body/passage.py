"""A stretch of a dance for some dancers, laid out in arrays so that all are posed in one pass.

The dancers' events lie end to end on one axis of counts, each dancer in a lane of their own.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from math import tau
from operator import attrgetter

import numpy as np

from core.body.footwork import Footwork, Plan
from core.body.geometry import clamp, ease
from core.body.route import TURN_COUNTS
from core.body.skeleton import Floats, Poses
from core.body.solver import Ground, solve
from core.moves.channels import WIDTH, columns
from core.moves.clip import RATE, TRAILING, clip, resized
from core.moves.move import Move

GRAVITY = 9.81
_LANE = 2.0**17
_JOIN = 0.9
"""A cell takes over this many counts before its count 1, and is fully itself on it."""
_REACH = 1.3
"""The most counts over which a change of weight or a jump is felt, either way."""
_JOIN_DELAY = np.zeros(WIDTH)
_JOIN_DELAY[TRAILING] = 0.09
_FACING, _CAPTURED = columns("facing", "captured")


class Passage:
    def __init__(
        self, rows: Sequence[Footwork], moves: Mapping[str, Move], first: float, last: float
    ) -> None:
        """Good for the counts from `first` to `last`."""
        self._lanes = np.arange(len(rows)) * _LANE
        self._clips: dict[tuple[int, float, bool], int] = {}
        self._samples: list[Floats] = []
        cells: list[tuple[float, ...]] = []
        events: list[list[list[tuple[float, ...]]]] = [[], [], [], []]
        for lane, row in enumerate(rows):
            begin, end = (_cell_at(row, count) for count in (first - _REACH - 1, last + _REACH + 2))
            plans = row.plans(begin, end)
            if plans[-1].lifted != [None, None] and end + 1 < len(row.cells):
                plans = row.plans(begin, end + 1)
            for kind, found in zip(events, _events(plans), strict=True):
                kind.append(found)
            shown = range(max(_cell_at(row, first - 0.2), begin), _cell_at(row, last + _JOIN) + 1)
            for index in shown:
                cell, plan = row.cells[index], plans[index - begin]
                move, way = moves[cell.move], plan.route
                size = 1.0 if move.attack == "captured" else cell.size
                opens = cell.start - _JOIN if index > shown[0] else -_LANE / 4
                cells.append(
                    (
                        *(lane * _LANE + opens, index == shown[0], cell.start, cell.counts, move.counts),
                        *(self._keep(clip(move, cell.mirrored, plan.period), size, cell.narrow), way.heading),
                        *(way.turns_in, way.turns_out, way.start.imag, way.start.real),
                        *(way.way.imag, way.way.real),
                    )
                )
        self._cells = np.array(cells).T
        self._bank = np.concatenate(self._samples)
        left, right, self._weights, self._flights = (self._in_lanes(kind) for kind in events)
        self._swings = (left, right)
        self._nearby = int(
            np.max(
                np.searchsorted(self._weights[0], self._weights[0] + 2 * _REACH)
                - np.arange(self._weights.shape[1])
            )
        )
        self._whole_turns = self._turns_at_joins()

    def _keep(self, samples: Floats, size: float, narrow: bool) -> int:
        """Where a clip starts in the bank."""
        key = (id(samples), size, narrow)
        if key not in self._clips:
            self._clips[key] = sum(map(len, self._samples))
            self._samples.append(resized(samples, size, narrow))
        return self._clips[key]

    def _in_lanes(self, events: Sequence[Sequence[tuple[float, ...]]]) -> Floats:
        """Rows of fields: first the time at which to look each event up, then the event."""
        table = np.array([event for lane in events for event in lane]).T
        return np.vstack([table[0] + np.repeat(self._lanes, [len(lane) for lane in events]), table])

    def _turns_at_joins(self) -> Floats:
        """For each cell, the whole turns to take from the last one's facing, so that the join goes the short way."""
        index = np.arange(self._cells.shape[1])
        middle = self._cells[2] - _JOIN / 2
        old, new = (self._sample(cells, middle)[0][:, _FACING] for cells in (np.maximum(index - 1, 0), index))
        return tau * np.round((old - new) / tau)

    def poses(self, counts: Floats) -> Poses:
        """(len(counts) * dancers, 22, ...), by time and then by dancer."""
        keys = (counts[:, None] + self._lanes).ravel()
        counts = np.repeat(counts, len(self._lanes))
        index = np.searchsorted(self._cells[0], keys, "right") - 1
        values, line = self._sample(index, counts)
        since = counts - self._cells[2, index] + _JOIN
        joining = np.flatnonzero((since < 1) & (self._cells[1, index] == 0))
        if len(joining):
            old, old_line = self._sample(index[joining] - 1, counts[joining])
            old[:, _FACING] -= self._whole_turns[index[joining]]
            lingering = 1 - ease((since[joining, None] - _JOIN_DELAY) / _JOIN)
            values[joining] += lingering * (old - values[joining])
            line[joining] += lingering[:, :1] * (old_line - line[joining])
        centre, side = self._weight(keys, counts)
        centre += values[:, _CAPTURED, None] * (line - centre)
        pulse = np.cos(np.pi * counts) ** 2
        return solve(
            values, Ground(*self._feet(keys, counts), centre, side, self._spring(keys, counts), pulse)
        )

    def _sample(self, index: Floats, counts: Floats) -> tuple[Floats, Floats]:
        """Some cells' channels, and the line from spot to spot that captured motion is measured from."""
        cells = self._cells[:, index]
        start, length, own_length, offset, heading, turns_in, turns_out = cells[2:9]
        time = counts - start
        row = offset + clamp(time + 1, 0.0, own_length + 2 - 1e-6) * RATE
        whole = row.astype(int)
        before = self._bank[whole]
        values = before + (row - whole)[:, None] * (self._bank[whole + 1] - before)
        if heading.any():
            turned = 1 - turns_in * ease(1 - (time + 0.8) / TURN_COUNTS)
            values[:, _FACING] += (
                heading * turned * (1 - turns_out * ease(1 - (length - 0.2 - time) / TURN_COUNTS))
            )
        share = clamp((time + 0.5) / (np.minimum(length, own_length) - 0.5), 0.0, 1.0)
        return values, (cells[9:11] + cells[11:13] * share).T

    def _feet(self, keys: Floats, counts: Floats) -> tuple[Floats, Floats, Floats]:
        swings = np.empty((7, len(keys), 2))
        for foot, table in enumerate(self._swings):
            swings[..., foot] = table[1:, np.searchsorted(table[0], keys, "right") - 1]
        lift, land, period = swings[:3]
        elapsed, whole = (counts[:, None] - lift) * period, (land - lift) * period
        # The foot is off the floor before it travels, and over its place before it lands.
        margin = np.minimum(0.022, 0.12 * whole)
        way = swings[5:] - swings[3:5]
        feet = swings[3:5] + way * ease((elapsed - margin) / (whole - 2 * margin))
        nearest = np.maximum(np.minimum(elapsed, whole - elapsed), 0)
        arc = np.sin(np.pi * np.minimum(nearest / np.minimum(whole, 0.7), 0.5)) ** 0.7
        height = np.minimum(0.03 + 0.06 * np.hypot(*way), 0.06)
        return feet.transpose(1, 2, 0), height * arc, ease((nearest - 0.01) / 0.11)

    def _weight(self, keys: Floats, counts: Floats) -> tuple[Floats, Floats]:
        """The body cannot jump from foot to foot: it starts toward each support early and arrives late."""
        table = self._weights
        settled = np.searchsorted(table[0], keys - _REACH, "right") - 1
        near = np.minimum(settled[:, None] + np.arange(self._nearby + 1), table.shape[1] - 1)
        when, _, period = table[:3, near[:, 1:]]
        changes = np.diff(table[3:, near])
        width = clamp(0.5 / period, 0.7, _REACH - 0.2)
        # Slowing into every count keeps travel from gliding.
        ahead = (keys - 0.5 / tau * np.sin(tau * counts))[:, None] - when + 0.1
        centre = table[3:5, settled] + (changes[:2] * ease(0.5 + ahead / (2 * width))).sum(axis=-1)
        side = table[5, settled] + (changes[2] * ease(0.5 + (ahead + 0.2) / (1.1 * width))).sum(axis=-1)
        return centre.T, side

    def _spring(self, keys: Floats, counts: Floats) -> Floats:
        """A parabola in the air; on the floor, the plié that absorbs one jump and the one that launches the next."""
        index = np.searchsorted(self._flights[0], keys, "right") - 1
        takeoff, landing, period = self._flights[1:, [index, index + 1]]
        speed = GRAVITY * (landing - takeoff) * period / 2
        flown = (counts - takeoff[0]) * period[0]
        push = np.maximum(np.minimum(np.minimum(takeoff[1] - landing[0], _REACH), 0.5 / period), 1e-3)
        share = clamp(np.array([counts - landing[0], takeoff[1] - counts]) / push, 0.0, 1.0)
        plie = (speed * push * period * share * (1 - share) ** 2).sum(axis=0)
        return np.where(counts < landing[0], flown * (speed[0] - GRAVITY * flown / 2), -plie)


def _cell_at(row: Footwork, count: float) -> int:
    return max(bisect_right(row.cells, count, key=attrgetter("start")) - 1, 0)


def _events(plans: Sequence[Plan]) -> list[list[tuple[float, ...]]]:
    """Left swings, right swings, weights and flights, each with an event long before and any needed after."""
    before, after, last = -_LANE / 4, _LANE / 2, plans[-1]
    events = []
    for foot in (0, 1):
        swings = [swing for plan in plans for swing in plan.swings[foot]]
        spot, lifted = (last.places[foot].imag, last.places[foot].real), last.lifted[foot]
        if lifted is not None:
            swings.append((lifted, after, last.period, *spot, *spot))
        spot = swings[0][3:5] if swings else spot
        events.append([(before, before + 1, 1.0, *spot, *spot), *swings])
    weights = sorted((weight for plan in plans for weight in plan.weights), key=lambda weight: weight[0])
    events.append([(before, *plans[0].arrives_with[1:]), *weights])
    flights = [flight for plan in plans for flight in plan.flights]
    return [*events, [(before, before, 1.0), *flights, (after, after, 1.0)]]
