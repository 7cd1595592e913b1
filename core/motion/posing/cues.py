"""What a teacher would say on each count of a sketch."""

from math import degrees

import numpy as np

from core.motion.moves.channels import SIDES
from core.motion.moves.lines import FootLine
from core.motion.posing.named import name_of, nearest, shapes, spoken
from core.motion.posing.sketch import ARMS, FEET, Sketch

_ARM_WORDS = {
    "down": "down", "hip": "to the hip", "behind": "behind", "low-v": "low V", "low-back": "back",
    "low-front": "low front", "side": "side", "high-v": "high V", "up": "up", "front": "forward",
    "high-front": "high front", "across": "across", "over": "overhead", "chest": "to the chest",
    "head": "to the head", "goalpost": "goalpost", "open": "open", "low-cross": "low across",
}  # fmt: skip
_LEG_WORDS = {
    "knee": "knee up", "knee-low": "knee up", "curl": "foot up behind", "kick": "kick",
    "kick-low": "low kick", "kick-high": "high kick", "side": "leg to the side", "side-low": "leg out low",
    "back-low": "leg back", "arabesque": "arabesque", "kick-across": "kick across",
}  # fmt: skip
_TRUNK_WORDS = {
    4: ("hip left", "hip right"), 8: ("arch back", "lean forward"), 9: ("twist right", "twist left"),
    10: ("lean left", "lean right"), 11: ("look up", "look down"), 12: ("look right", "look left"),
    13: ("head left", "head right"),
}  # fmt: skip
"""For a channel of the torso, what is said when it is low and when it is high."""
_MOST_SAID = 3


def cues_of(sketch: Sketch) -> list[str]:
    return [cue_on(sketch, count) for count in range(sketch.counts)]


def cue_on(sketch: Sketch, count: int) -> str:
    return sketch.worded.get(count) or sketch.inherited.get(count) or drafted(sketch, count)


def drafted(sketch: Sketch, count: int) -> str:
    """Such as `Step right side, arms high V, and touch left`."""
    on, *after = (_said(sketch, count + part / 4) for part in range(4))
    said = [", ".join(on[:_MOST_SAID]) or "hold", *(f"and {words[0]}" for words in after if words)]
    text = ", ".join(said)[:200]
    return text[0].upper() + text[1:]


def _said(sketch: Sketch, time: float) -> list[str]:
    posed = sketch.posed_on(time)
    lines = [sketch.keys[part][time] for part in FEET[::-1] if part in posed]
    feet = [_foot(sketch, time, line) for line in lines]
    if lines[1:] and all(line.air for line in lines):
        apart = np.hypot(*np.subtract(sketch.place_at(0, time), sketch.place_at(1, time))) > 0.35
        feet = ["jump apart" if apart else "jump together"]
    rest = {"facing": _turn, "left_arm": _arms, "right_arm": _arms, "level": _level, "torso": _trunk}
    words = [say(sketch, time) for part, say in rest.items() if part in posed]
    return list(dict.fromkeys(filter(None, [*feet, *words])))


def _foot(sketch: Sketch, time: float, line: FootLine) -> str:
    side = SIDES[line.foot]
    if line.shape is not None:
        name = name_of("legs", line.shape) or nearest("legs", line.shape, _LEG_WORDS, slice(1, 4))
        return f"{side} {_LEG_WORDS.get(name, spoken(name))}"
    if line.place is None:
        return f"weight {side}"
    verb = "step" if line.weight > 0.3 else "heel" if line.heel < 0 else "point" if line.heel > 1 else "touch"
    verb = "leap" if line.air > 0.7 else "hop" if line.air else verb
    if sketch.foot_at(1 - line.foot, time).shape is not None:
        return f"{verb} {side}"
    x, z = np.subtract(line.place, sketch.place_at(1 - line.foot, time))
    way = complex(z, x) * np.exp(-1j * sketch.at("facing", time)[0])
    out, ahead = way.imag * (1 - 2 * line.foot), way.real
    if abs(ahead) > max(0.18, out):
        where = "across" if out < -0.05 and ahead > 0 else "forward" if ahead > 0 else "back"
    else:
        where = "across" if out < 0 else "side" if out > 0.28 else "together"
    return f"{verb} {side} {where}"


def _arms(sketch: Sketch, time: float) -> str:
    said = {}
    for side in (1, 0):
        if (key := sketch.keys[ARMS[side]].get(time)) is not None:
            name = name_of("arms", key) or nearest("arms", key, _ARM_WORDS, slice(3))
            said[SIDES[side]] = _ARM_WORDS.get(name, spoken(name))
    if len(said) == 2 and said["left"] == said["right"]:
        return f"arms {said['left']}".replace("the hip", "the hips")
    return ", ".join(f"{side} arm {words}" for side, words in said.items())


def _turn(sketch: Sketch, time: float) -> str:
    angle = degrees((sketch.at("facing", time) - sketch.before("facing", time))[0])
    size = {0: "turn a little", 1: "quarter turn", 2: "half turn"}.get(round(abs(angle) / 90 - 0.01), "turn")
    return f"{size} {SIDES[angle < 0]}" if abs(angle) > 20 else ""


def _level(sketch: Sketch, time: float) -> str:
    level, before = sketch.at("level", time), sketch.before("level", time)
    if abs(level[0] - before[0]) < 0.04:
        return ""
    name = nearest("level", level, shapes("level"), slice(1))
    return {"soft": "soften", "low": "sink low", "deep": "sink deep", "floor": "down"}.get(name, spoken(name))


def _trunk(sketch: Sketch, time: float) -> str:
    key = sketch.at("torso", time)
    if name := name_of("torso", key):
        return spoken(name) if time or name != "upright" else ""
    key[4] = key[0] * -4
    key[11:] -= key[8:11]
    most = max(_TRUNK_WORDS, key=lambda channel: abs(key[channel]))
    return _TRUNK_WORDS[most][bool(key[most] > 0)] if abs(key[most]) > 0.15 else ""
