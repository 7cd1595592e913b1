"""When each foot leaves the floor and lands, and where the weight is, cell by cell.

A cell's plan depends on the few cells before it and never on where playing began, so seeking changes nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, copysign, floor, inf
from operator import itemgetter

from core.motion.engine.cell import Cell, Row
from core.motion.engine.route import Fall, Route, place, route
from core.motion.moves.move import Move
from core.motion.moves.rhythm import Retimed, retimed

_SWING_COUNTS, _SWING_SECONDS, _QUICKEST_SECONDS = 0.85, 0.6, 0.17
_SECONDS_A_METRE = 0.25
_AIR_SECONDS = 0.62
"""The flight of a jump that is written to last a whole count, however slow the music."""
_EARLY = 0.1
"""A jump touches down just before its count, so that the count finds it in plié."""
_FOOT_ROOM = 0.13
_ANCHOR_COUNTS = 16
SETTING_OFF = 0.48
"""Counts before its count 1 at which whatever follows a hold sets off."""
_WEIGHT_LEADS, _WEIGHT_SECONDS = 0.3, 0.9
"""Counts by which a change of weight is ahead of its step, and how long it takes."""
_SETTLING = 0.15
"""Counts into a hold by which the weight has arrived."""
_LANDINGS = ("step", "jump")


@dataclass(slots=True)
class Plan:
    """One cell's footwork, timed in counts from the dance's start, and how it leaves the dancer."""

    route: Route
    spot: complex
    """Where the route starts."""
    period: float
    """Seconds a count."""
    join: float
    """The counts that the way into count 1 takes."""
    still_until: float
    still_from: float
    """When the hold before it ends, and when its own begins."""
    shifting: float
    """Half the counts that a change of weight takes."""
    places: list[complex]
    landed: list[float]
    lifted: list[float | None]
    """When a foot that is still in the air left the floor."""
    on_left: float
    """The left foot's share of the weight."""
    arrives_with: tuple[float, ...] = ()
    """The last of the `weights` before this cell."""
    swings: tuple[list[tuple[float, ...]], ...] = field(default_factory=lambda: ([], []))
    """For each foot: lift, land, seconds a count, then x and z of from, to and the swerve halfway."""
    weights: list[tuple[float, ...]] = field(default_factory=list)
    """Time, the counts from then to the middle of the change, the counts that it takes, x, z, side."""
    flights: list[tuple[float, ...]] = field(default_factory=list)
    """Take-off, landing, seconds a count."""

    def bear(self, time: float, foot: int, weight: float, spread: float = 0.8) -> None:
        self.on_left = 1 - weight if foot else weight
        side = 2 * self.on_left - 1
        left, right = self.places
        centre = (left + right + (left - right) * side * spread) / 2
        if self.lifted[1 - foot] is not None:
            centre = self.places[foot]
        time += self.route.lag
        half, middle = self.shifting, time - _WEIGHT_LEADS
        begin = max(middle - half, self.still_until)
        end = max(min(middle + half, self.still_from), begin + half)
        self.weights.append((time, (begin + end) / 2 - time, end - begin, centre.imag, centre.real, side))

    def carries(self, foot: int) -> float:
        return 1 - self.on_left if foot else self.on_left

    def lift(self, time: float, foot: int) -> None:
        if self.lifted[foot] is None:
            self.lifted[foot] = max(time, self.landed[foot] + 0.05)

    def allow_time(self, time: float, foot: int, place: complex) -> None:
        """A foot that has far to go by `time` leaves earlier, as far as its last landing allows."""
        lifted = self.lifted[foot]
        assert lifted is not None
        seconds = _QUICKEST_SECONDS + _SECONDS_A_METRE * abs(place - self.places[foot])
        self.lifted[foot] = min(lifted, max(time - seconds / self.period, self.landed[foot] + 0.05))

    def land(self, time: float, foot: int, place: complex) -> None:
        lifted, old = self.lifted[foot], self.places[foot]
        assert lifted is not None
        time = max(time, lifted + 0.05)
        swerve = _swerve(old, place, self.places[1 - foot]) if self.lifted[1 - foot] is None else 0j
        path = (old.imag, old.real, place.imag, place.real, swerve.imag, swerve.real)
        self.swings[foot].append((lifted, time, self.period, *path))
        self.places[foot], self.landed[foot], self.lifted[foot] = place, time, None


class Footwork:
    """Plans for one dancer's row, made when they are asked for."""

    def __init__(self, row: Row, moves: Mapping[str, Move], beats: Sequence[float]) -> None:
        self.cells, self.arms, self.moves, self._beats = row.steps, row.arms, moves, beats
        self._plans: dict[int, Plan] = {}

    def plans(self, first: int, last: int) -> list[Plan]:
        """For the cells from `first` to `last` inclusive. Only these are remembered."""
        known = self._plans
        begin, routes = first, {}
        while begin > 0 and begin not in known and begin - 1 not in known:
            begin -= 1
            routes[begin] = route(self.cells, begin, self.moves)
            if _forgets(routes[begin].falls, self._is_anchor(begin)):
                break
        plans, before = {}, known.get(begin - 1)
        for index in range(begin, last + 1):
            before = plans[index] = known.get(index) or self._plan(index, before, routes.get(index))
        self._plans = {index: plans[index] for index in range(first, last + 1)}
        return list(self._plans.values())

    def timed(self, cell: Cell) -> Retimed:
        return retimed(self.moves[cell.move], cell.rhythm, cell.counts)

    def period(self, cell: Cell) -> float:
        """Seconds a count, during one cell."""
        end = min(ceil(cell.end), len(self._beats) - 1)
        begin = max(min(floor(cell.start), end - 1), 0)
        return min(max((self._beats[end] - self._beats[begin]) / max(end - begin, 1), 0.15), 2.0)

    def _is_anchor(self, index: int) -> bool:
        """Now and then the feet are put exactly in place, which bounds how far back a plan must look."""
        cells = self.cells
        return index > 0 and cells[index - 1].start // _ANCHOR_COUNTS != cells[index].start // _ANCHOR_COUNTS

    def _join(self, index: int, before: Route, way: Route) -> tuple[float, bool]:
        """The counts that the way into a cell takes, and whether it is from a hold."""
        old, cell = self.cells[index - 1], self.cells[index]
        if before.plain or not before.timed.holds:
            return min(old.counts - before.timed.last, 1 if before.plain else 2), False
        # A jump needs its flight, and a turn its time.
        air = max((fall.air for fall in way.falls if fall.time <= 0), default=0)
        turn = abs((cell.facing - old.facing + 180) % 360 - 180) / 180
        return min(SETTING_OFF + max(air, turn), old.counts), True

    def _plan(self, index: int, before: Plan | None, known: Route | None) -> Plan:
        cell, way = self.cells[index], known or route(self.cells, index, self.moves)
        period = self.period(cell)
        exact = way.timed.move.exact_steps
        join, held = self._join(index, before.route, way) if before else (1, False)
        earliest, still_until = cell.start - max(join, 1), cell.start - join if held else -inf
        still_from = cell.start + way.timed.last + _SETTLING if way.timed.holds and not way.plain else inf
        spot, shifting = place(cell.at), min(max(_WEIGHT_SECONDS / 2 / period, 0.7), 1.2)
        timing = (period, join, still_until, still_from, shifting)
        if before is None:
            stance = [spot + foot for foot in way.stance]
            plan = Plan(way, spot, *timing, stance, [earliest] * 2, [None, None], 0.5)
            plan.bear(earliest, 0, 0.5)
            plan.arrives_with = plan.weights.pop()
        else:
            landed = [max(time, earliest) for time in before.landed]
            plan = Plan(way, spot, *timing, before.places[:], landed, before.lifted[:], before.on_left)
            plan.arrives_with = max(before.weights[::-1], key=itemgetter(0))
        adjustments = _adjustments(plan, cell.start, self._is_anchor(index), exact)
        # A leg that is up on count 1 waits until the other is in place.
        ready = min(
            max([plan.arrives_with[0] - cell.start, -join, *(fall.time for fall in adjustments)]) + 0.01, -0.2
        )
        falls = (fall if exact or fall.time >= ready else fall._replace(time=ready) for fall in way.falls)
        for fall in sorted([*adjustments, *falls], key=itemgetter(0)):
            _take(plan, fall, cell.start + fall.time, exact)
        if not plan.weights:
            plan.bear(cell.start - 0.4 * min(join, 1), 0, 0.5)
        return plan


def _forgets(falls: Sequence[Fall], anchor: bool) -> bool:
    """Whether a cell leaves the dancer the same, however it found them."""
    landings = [fall for fall in falls if fall.kind in _LANDINGS]
    if len({fall.foot for fall in landings if fall.time > 0}) == 2:
        return True
    rising = {
        fall.foot if fall.kind == "lift" else 1 - fall.foot for fall in falls if fall.kind in ("lift", "jump")
    }
    return anchor and rising <= {fall.foot for fall in landings}


def _swerve(start: complex, end: complex, standing: complex) -> complex:
    """How far a step must bow out, halfway, to pass the standing foot."""
    length = abs(end - start)
    if length < _FOOT_ROOM:
        return 0j
    way = (end - start) / length
    seen = (standing - start) / way
    share = seen.real / length
    if not 0.1 < share < 0.9 or abs(seen.imag) > _FOOT_ROOM:
        return 0j
    return -1j * way * (copysign(_FOOT_ROOM, seen.imag) - seen.imag) / max(4 * share * (1 - share), 0.7)


def _adjustments(plan: Plan, start: float, anchor: bool, exact: bool) -> list[Fall]:
    """The small steps that put the feet where a move needs them, with its first foot free."""
    falls, stance = plan.route.falls, plan.route.stance
    leaves, lands = [99.0, 99.0], [99.0, 99.0]
    for time, foot, kind, _, _, air in reversed(falls):
        if kind in _LANDINGS:
            lands[foot] = time
        if kind == "jump":
            leaves = [time - air, time - air]
        elif kind != "shift":
            leaves[foot] = time

    needed = []
    for foot in (0, 1):
        stays = lands[foot] == 99
        if plan.lifted[foot] is not None:
            wrong = leaves[foot] > 0
        else:
            # With the other leg up on count 1 there is little time, and a shift of weight will often do.
            hurried = leaves[1 - foot] < 0
            slack = (
                1e-6
                if anchor and stays
                else 0.4
                if lands[foot] <= plan.route.timed.pace
                else 0.25
                if hurried
                else 0.11
            )
            misplaced = abs(plan.places[foot] - plan.spot - stance[foot]) > slack
            unready = leaves[1 - foot] == 0 and plan.carries(foot) < 0.25 and plan.landed[foot] <= start - 1
            wrong = leaves[foot] > 0 and (misplaced or unready)
        if wrong:
            needed.append(foot)

    needed.sort(key=plan.carries)
    steps = []
    for foot in needed:
        followed = foot != needed[-1] or min(leaves) <= 0
        rested = max(plan.landed[foot] - start, -plan.join)
        time = rested / 2 if followed and rested <= -0.95 else 0.0
        if exact:
            # Such a stance can be far from the last pose: a raised foot or a long step lands later.
            far = abs(plan.places[foot] - plan.spot - stance[foot]) > 0.4
            time *= 0.3 if plan.lifted[foot] is not None else 0.5 if far else 1
        weight = 1.0 if followed else 0.5
        steps.append(Fall(time, foot, "step", stance[foot], weight, 0))
    return steps


def _take(plan: Plan, fall: Fall, time: float, exact: bool) -> None:
    foot, other = fall.foot, 1 - fall.foot
    pace = max(plan.route.timed.pace, 1) if fall.time > 0 else plan.join
    if fall.kind == "lift":
        plan.lift(time if exact else max(time, min(plan.landed[other], time + 0.4 * pace)), foot)
        if plan.lifted[other] is None:
            plan.bear(max(time, plan.landed[other] + 0.01), other, 1)
        return
    swing = min(_SWING_COUNTS * pace, _SWING_SECONDS / plan.period)
    # One foot waits for the other to land, unless that would leave it no time to travel.
    departure = max(time - swing, min(plan.landed[other], time - _QUICKEST_SECONDS / plan.period))
    if fall.kind == "jump":
        time -= _EARLY
        if plan.flights and abs(plan.flights[-1][1] - time) < 0.01:
            plan.lift(plan.flights[-1][0], foot)
        else:
            air = fall.air * min(1, _AIR_SECONDS / plan.period / max(pace, 1))
            takeoff = min(max(time - air, max(plan.landed) + 0.2), time - 0.1)
            plan.flights.append((takeoff, time, plan.period))
            plan.lift(takeoff if plan.carries(foot) >= 0.4 else min(departure, takeoff), foot)
            plan.lift(takeoff, other)
    elif fall.kind == "step" and plan.lifted[foot] is None:
        if plan.carries(foot) > 0.25 and plan.lifted[other] is None:
            plan.bear(departure, other, 1, spread=0.5)
        plan.lift(departure, foot)
    if (exact or pace < 1) and fall.kind == "step":
        plan.allow_time(time, foot, plan.spot + fall.place)
    if fall.kind != "shift":
        plan.land(time, foot, plan.spot + fall.place)
    plan.bear(time, foot, fall.weight)
