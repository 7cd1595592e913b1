"""A stretch of a dance for some dancers, laid out in arrays so that all are posed in one pass."""

from collections.abc import Iterator, Sequence
from math import ceil, floor, inf

import numpy as np

from core.base.arrays import Floats
from core.motion.engine.cell import Cell, cells_between
from core.motion.engine.clock import PREPARATION, Clock
from core.motion.engine.footwork import SETTING_OFF, Footwork, Plan
from core.motion.engine.layer import Laid, Layer
from core.motion.engine.route import arrival
from core.motion.engine.solver import Ground, limbs, solve
from core.motion.engine.support import FELT, LANE, Support
from core.motion.engine.trunk import ANSWERING, MARGIN, RATE, Trunk
from core.motion.moves.channels import WIDTH, columns
from core.motion.moves.clip import Manner, folds, styled
from core.motion.skeleton import Poses

_STRIKE_SECONDS = 0.36
"""A hit's join, on the body's clock, which is then running faster than the music."""
_RELEASE = 0.6
"""Counts after an arm phrase's end by which the arms are the footwork's again."""
_SHORTEST_GAP = 0.76
"""Arm phrases that are fewer counts apart than this join directly."""
_NO_PHRASE = np.zeros((2, WIDTH))
_OFF_THE_CLOCK = 0.5
"""The most counts by which a body is early or late."""
(_GIVEN,) = columns("given")


class Passage:
    def __init__(self, rows: Sequence[Footwork], first: float, last: float) -> None:
        """Good for the counts from `first` to `last`."""
        self._lanes = np.arange(len(rows)) * LANE
        self._clock = Clock(rows, first, last)
        margin = MARGIN + _OFF_THE_CLOCK * bool(self._clock)
        readings = np.arange(floor((first - margin) * RATE), ceil((last + margin) * RATE) + 1) / RATE
        first, last = readings[0], readings[-1]
        steps, plans = [], []
        arms: list[tuple[Laid, Floats]] = []
        for lane, row in zip(self._lanes.tolist(), rows, strict=True):
            near = cells_between(row.cells, first - FELT - 0.5, last + FELT + 1.5)
            plans.append(row.plans(near[0], near[-1]))
            # A raised foot is on its way to wherever it next lands.
            while plans[-1][-1].lifted != [None, None] and near.stop < len(row.cells):
                near = range(near.start, near.stop + 1)
                plans[-1] = row.plans(near[0], near[-1])
            shown = cells_between(row.cells, first, last + 2)
            steps += [_laid_steps(row, index, plans[-1][index - near[0]], lane) for index in shown]
            arms += _laid_arms(row, first, last + 2, lane)
        self._support = Support(plans)
        self._steps = Layer(steps)
        self._arms = Layer(arms, self._steps) if len(arms) > len(rows) else None
        values, ground = self._body(*self._in_lanes(readings))
        shape = (len(readings), len(rows))
        self._trunk = Trunk(
            first, limbs(values, ground).reshape(*shape, 2, 6), values[:, ANSWERING].reshape(*shape, -1)
        )

    def poses(self, counts: Floats) -> Poses:
        """(counts * dancers, 22, ...), by count and then by dancer."""
        lanes, counts = self._in_lanes(counts)
        if self._clock:
            counts, wound = self._clock.read(lanes, counts)
        values, ground = self._body(lanes, counts)
        self._trunk.answer(values, counts)
        if self._clock:
            values += wound[:, None] * PREPARATION
        return solve(values, ground)

    def _in_lanes(self, counts: Floats) -> tuple[Floats, Floats]:
        return np.tile(self._lanes, len(counts)), np.repeat(counts, len(self._lanes))

    def _body(self, lanes: Floats, counts: Floats) -> tuple[Floats, Ground]:
        values, line = self._steps.channels(lanes, counts)
        if self._arms:
            values = self._arms.channels(lanes, counts, values)[0]
        ground = self._support.ground(lanes, counts, values[:, _GIVEN])
        ground.centre[:] += values[:, _GIVEN, None] * (line - ground.centre)
        return values, ground


def _laid_steps(row: Footwork, index: int, plan: Plan, lane: float) -> tuple[Laid, Floats]:
    cell, route = row.cells[index], plan.route
    join = plan.join
    if cell.hit and index:
        join = min(_STRIKE_SECONDS / plan.period, row.cells[index - 1].counts)
    manner = Manner(cell.mirrored, cell.size, cell.narrow, cell.facing, cell.level, walking=route.plain)
    return Laid(
        lane,
        cell.start,
        join,
        folds(route.timed.move),
        counts=cell.counts,
        heading=route.heading,
        turns_in=route.turns_in,
        turns_out=route.turns_out,
        travels=arrival(cell.counts if route.plain else route.timed.counts),
        x=plan.spot.imag,
        z=plan.spot.real,
        way_x=route.way.imag,
        way_z=route.way.real,
    ), styled(route.timed, plan.period, manner)


def _laid_arms(row: Footwork, first: float, last: float, lane: float) -> Iterator[tuple[Laid, Floats]]:
    """The phrases, and in each gap between them a cell that adds nothing."""
    yield Laid(lane, first, 1), _NO_PHRASE
    shown = cells_between(row.arms, first - 2, last)
    arrived = reached = -inf
    for index in shown:
        cell = row.arms[index]
        timed, period = row.timed(cell), row.period(cell)
        join = SETTING_OFF if _holding(row, cell) else min(cell.start - reached, 1)
        join = min(_STRIKE_SECONDS / period if cell.hit else join, cell.start - arrived)
        laid = Laid(lane, cell.start, join, folds(timed.move), "left_arm" in timed.move.tracks)
        yield laid, styled(timed, period, Manner(cell.mirrored, cell.size, cell.narrow, over=True))
        arrived, reached = cell.start, cell.end - SETTING_OFF if timed.holds else cell.start + timed.last
        gap = row.arms[index + 1].start - cell.end if index + 1 < len(row.arms) else inf
        if gap > _SHORTEST_GAP:
            arrived = cell.end + min(_RELEASE, gap / 2)
            # A hit or a hold of the steps wants its own arms on time.
            under = row.cells[cells_between(row.cells, arrived, arrived)[0]]
            if under.start > cell.end - 0.01 and (under.hit or row.timed(under).holds):
                arrived = under.start
            yield Laid(lane, arrived, min(arrived - reached, 1.5), laid.folds), _NO_PHRASE
            reached = arrived


def _holding(row: Footwork, phrase: Cell) -> bool:
    """Whether the steps end a hold just as the phrase arrives."""
    cell = row.cells[cells_between(row.cells, phrase.start - SETTING_OFF, phrase.start)[0]]
    return cell.end < phrase.start + SETTING_OFF and row.timed(cell).holds
