"""What a teacher would say for a captured phrase, read from its feet, level, facing and arms."""

import numpy as np

from core.base.arrays import Floats, runs
from core.capture.as_move import RATE
from core.capture.geometry import headings, length
from core.capture.phrases import Phrase
from core.motion.geometry import about
from core.motion.moves.channels import SIDES
from core.motion.moves.move import Role
from core.motion.skeleton import HANDS, JOINT, TOES

_SHOULDERS = [JOINT["LeftArm"], JOINT["RightArm"]]
_FLOOR_WORK = 0.45
"""The height of the hips, in metres."""
_FLIGHT = 0.125


def cues(phrase: Phrase) -> tuple[str, ...]:
    """One for each count, such as `Step right back, arms up`."""
    facing = headings(phrase.poses.rotations[:, 0])
    said: list[str] = []
    for row in range(RATE, phrase.counts * RATE + 1, RATE):
        way_in = slice(row - RATE, row + 1)
        # As the dancer has it on the count: +X is their left, +Z ahead.
        joints = phrase.poses.positions[way_in] @ about(1, facing[row])
        turn = _turn(facing[row] - facing[row - RATE])
        legs, arms = _legs(phrase, joints, row), _arms(joints, always=not said)
        parts = [part for part in (legs or ("" if said else "stand"), turn, arms, _level(joints)) if part]
        moving = length(joints[-1] - joints[0]).max() > 0.08
        said.append(", ".join(parts[:2]).capitalize() or ("Carry on" if moving else "Hold"))
    return tuple(said)


def role(phrase: Phrase) -> Role:
    positions, rotations = (part[RATE : -RATE // 2] for part in phrase.poses)
    if positions[..., 1].min(axis=1).max() > _FLIGHT:
        return "jump"
    if np.ptp(positions[:, 0, 1]) > 0.3 or positions[:, 0, 1].min() < _FLOOR_WORK:
        return "level"
    if np.ptp(headings(rotations[:, 0])) > np.radians(200):
        return "turn"
    return "travel" if length(positions[-1, 0] - positions[0, 0]) > 0.18 * phrase.counts else "step"


def _legs(phrase: Phrase, joints: Floats, row: int) -> str:
    clear = joints[..., 1].min(axis=1)
    if joints[-1, 0, 1] < _FLOOR_WORK:
        return "on the floor" if joints[0, 0, 1] < _FLOOR_WORK else "down to the floor"
    if clear.max() > _FLIGHT:
        return "jump" if clear[-1] > _FLIGHT else "land"
    toes = joints[-1, TOES] - joints[-1, 0] * (1, 0, 1)
    if toes[high := int(toes[:, 1].argmax()), 1] > 0.3:
        return f"{SIDES[high]} leg {_direction(toes[high], high, 0.35) or 'up'}"
    landings = sorted(
        (start, foot)
        for foot in (0, 1)
        for start, _ in runs(phrase.contacts[:, foot])
        if -RATE < start - row - RATE // 4 <= 0
    )
    if len(landings) > 1:
        return f"step {SIDES[landings[0][1]]}, {SIDES[landings[-1][1]]}"
    for _, foot in landings:
        way = _direction(joints[-1, TOES[foot]] - joints[0, TOES[foot]], foot, 0.15)
        return f"step {SIDES[foot]} {way}".strip()
    return ""


def _direction(way: Floats, side: int, least: float) -> str:
    outward, ahead = way[0] * (1 - 2 * side), way[2]
    if max(abs(outward), abs(ahead)) < least:
        return ""
    if abs(ahead) > abs(outward):
        return "forward" if ahead > 0 else "back"
    return "out" if outward > 0 else "in"


def _turn(angle: float) -> str:
    quarters = round(abs(angle) / (np.pi / 2) - 0.1)
    amount = {1: "quarter turn", 2: "half turn"}.get(quarters, "spin")
    return f"{amount} {SIDES[int(angle < 0)]}" if quarters else ""


def _arms(joints: Floats, *, always: bool) -> str:
    before, now = joints[[0, -1]][:, HANDS] - joints[[0, -1]][:, _SHOULDERS]
    places = [_arm_place(reach, side) for side, reach in enumerate(now)]
    travels = length(now - before)
    side = int(travels.argmax())
    if travels[side] < 0.15 and not always:
        return ""
    return f"arms {places[0]}" if places[0] == places[1] else f"{SIDES[side]} arm {places[side]}"


def _arm_place(reach: Floats, side: int) -> str:
    if not -0.36 < reach[1] < 0.25:
        return "up" if reach[1] > 0 else "down"
    return _direction(reach, side, 0.28) or "in"


def _level(joints: Floats) -> str:
    rise = joints[-1, 0, 1] - joints[0, 0, 1]
    return "" if abs(rise) < 0.07 else "rise" if rise > 0 else "sink"
