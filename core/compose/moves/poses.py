"""Where the cast is still: the opening, the song's stops, and the closing picture."""

from itertools import cycle

import numpy as np

from core.base.arrays import runs
from core.base.spans import merged, outside
from core.compose.moves.brief import Brief
from core.motion.engine.traits import traits
from core.motion.moves.move import Move
from core.score.mask import covered, mask_of, written
from core.score.model import Score
from core.score.parts import TICKS, Entry, Range
from core.score.relations import bands

_POSE_COUNTS = 3
"""The fewest for which an ending is seen, where no last hit says when."""
_RING_OUT = 16 * TICKS
"""The longest that a song plays on after the hit that ends it."""


def stills(score: Score, brief: Brief) -> dict[Range, str]:
    """The role of the pose that each stretch holds."""
    heard, asked = brief.heard, brief.repertoire.required_roles
    playing = np.flatnonzero(heard.playing)
    first, last = (TICKS * playing[0], TICKS * (playing[-1] + 1)) if len(playing) else (0, score.ticks)
    danced = [eight for eight in heard.eights if eight.number]
    bars = [
        TICKS * count
        for one in danced
        for count in range(one.first, one.first + one.length, heard.metre[one.first])
    ]
    if not heard.is_combination or "opening" in asked:
        first = next((bar for bar in bars if bar >= max(first, 2 * TICKS)), first)
    if not heard.is_combination or "ending" in asked:
        struck = [one.start for one in heard.moments if one.kind == "last" and brief.listens]
        latest = min(last - 1, score.ticks - _POSE_COUNTS * TICKS)
        closing = [tick for tick in struck if tick > last - _RING_OUT] or [
            bar for bar in bars if bar <= latest
        ]
        last = closing[-1] if closing and closing[-1] > first else last
    stops = [(TICKS * begin, TICKS * end) for begin, end in runs(heard.silent)]
    stops += [
        (one.start, -(-(one.end - 2) // TICKS) * TICKS)
        for one in heard.moments
        if one.kind == "stop" and brief.listens
    ]
    framing = {(0, int(first)): "opening", (int(last), score.ticks): "ending"}
    found = dict.fromkeys(outside(merged(stops), framing), "freeze") | framing
    roles = {role for role in set(found.values()) if brief.repertoire.poses(role)}
    return {span: role for span, role in sorted(found.items()) if span[0] < span[1] and role in roles}


def poses(score: Score, brief: Brief) -> list[Entry]:
    """Entries for the whole cast. A freeze and the ending are struck."""
    entries = []
    chance, repertoire = brief.chance(6), brief.repertoire
    turns = {
        role: cycle(chance.permutation(len(repertoire.poses(role))).tolist())
        for role in ("opening", "freeze")
    }
    for (first, last), role in stills(score, brief).items():
        offered, entry = (
            repertoire.poses(role),
            Entry("", first, last - first, score.everybody, hit=first > 0),
        )
        if role != "ending":
            entries.append(entry._replace(move=offered[next(turns[role])].key))
            continue
        # The front goes low and the back stays high, or in one line the ends go low. The halves open outward.
        x, z = np.array(score.formations[-1].spots).T
        tiers = bands(-z if np.ptp(z) > 0.5 else -np.abs(x), 3)
        ladder = sorted(offered, key=height)
        picked = np.rint(np.linspace(0, len(ladder) - 1, tiers.max() + 1)).astype(int)
        picked = picked if tiers.max() else chance.integers(len(ladder), size=1)
        entries += [
            entry._replace(move=ladder[picked[tier]].key, who=(dancer,), mirrored=bool(x[dancer] > 0.2))
            for dancer, tier in enumerate(tiers)
        ]
    return entries


def with_ending(score: Score, tick: int, brief: Brief) -> Score:
    """The closing pose from `tick`, on levels that suit the last formation."""
    moves = brief.repertoire.moves | score.moves
    ending = [
        one._replace(start=tick, length=score.ticks - tick)
        for one in poses(score, brief)
        if moves[one.move].role == "ending"
    ]
    mask = mask_of(score, [(tick, score.ticks)]) | covered(
        score, (one for one in score.entries if moves[one.move].role == "ending")
    )
    return written(score, mask, ending, moves) if ending else score


def height(pose: Move) -> float:
    """Of its hips and its highest joint together."""
    joints = traits(pose).last_pose[:, 1]
    return float(2 * joints[0] + joints.max())
