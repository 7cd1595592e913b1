"""The arms answer the song: they strike its hits, stretch through its long notes and gather in its builds."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from core.base.arrays import Floats
from core.compose.moves.brief import Brief
from core.motion.engine.traits import traits
from core.motion.moves.move import Move
from core.motion.skeleton import HANDS, JOINT
from core.score.feet import POSES, SHOWY, even_rhythm, natural_length
from core.score.floor.demands import floor_demands
from core.score.mask import Mask, covered, protected, vacant, written
from core.score.model import Score
from core.score.moments import STRUCK, Moment
from core.score.parts import TICKS, Entry
from core.score.rows import entry_at, overlapping

_WIND_UP = 4
"""Ticks before a hit at which the arms set off for it."""
_CLOSEST = TICKS // 2
"""Ticks between two hits that can both be danced."""
_LONGEST_REACH = 8 * TICKS
_PLAIN_ENOUGH = 0.4
"""The strength from which a long note or a build is danced."""
_WORTH_A_HIT = {0: 0.25, TICKS // 2: 0.35}
_WORTH_A_QUARTER = 0.75
"""The strength from which a hit is danced: on a count, on an "&", and on an "e" or "a", which is hard."""
_FARTHEST, _TOO_FAR = 0.7, 5
"""Metres that a real hand can cover in a strike, and what each metre more takes off a shape's way."""
_FAR_ENOUGH = 0.75
"""Of the farthest that the hands could go: shapes that far away all make a hit, and take turns."""


def accented(score: Score, mask: Mask, brief: Brief) -> Score:
    """With the events answered in the arms lane of `mask`, over whatever phrases are there."""
    if not brief.listens:
        return score
    mask = mask & ~protected(score, "composer")
    for answers in (_sustained, _struck):
        entries = list(answers(score, mask, brief))
        entries += _resumed(score, entries)
        moves = brief.repertoire.moves | score.moves
        score = written(score, mask & covered(score, entries, moves), entries, moves)
    return score


def unstruck(score: Score, mask: Mask, brief: Brief) -> Score:
    """Without the shapes in `mask` that the song has no hit for. A phrase that one cut short goes on."""
    ticks = set(hit_ticks(brief.heard.moments))
    stale = [
        entry
        for entry in score.entries
        if score.moves[entry.move].role == "hit"
        and entry.start not in ticks
        and mask[1, :, entry.start].any()
    ]
    score = written(score, covered(score, stale), [], {})
    starts = {entry.start for entry in stale}
    cut = [entry for entry in score.entries if entry.end in starts and score.moves[entry.move].role == "arms"]
    whole = [
        one._replace(length=max(natural_length(score.moves[one.move], one.rhythm), one.length)) for one in cut
    ]
    return written(score, covered(score, cut) | vacant(score), whole, {})


def _sustained(score: Score, mask: Mask, brief: Brief) -> Iterator[Entry]:
    reached = 0
    for number, moment in enumerate(brief.heard.moments):
        offered = brief.repertoire.gestures({"note": "stretch", "build": "gather"}.get(moment.kind, ""))
        start, end = (TICKS * round(tick / TICKS) for tick in (moment.start, min(moment.end, score.ticks)))
        start = max(start, end - _LONGEST_REACH) if moment.kind == "build" else start
        end = min(end, start + _LONGEST_REACH)
        in_motif = any(first < end and start < last for first, last in brief.motifs)
        if (
            not offered
            or moment.strength < _PLAIN_ENOUGH
            or start < reached
            or end - start < 2 * TICKS
            or in_motif
        ):
            continue
        move = offered[(number + brief.settings.seed) % len(offered)]
        rhythm = even_rhythm(move, max((end - start) // move.counts // 6 * 6, TICKS // 2))
        for side, who in _able(score, mask, start, end, own_arms_too=False).items():
            yield Entry(move.key, start, end - start, who, mirrored=side, rhythm=rhythm)
            reached = end + 4 * TICKS


def _struck(score: Score, mask: Mask, brief: Brief) -> Iterator[Entry]:
    shapes, ticks = brief.repertoire.gestures("hit"), hit_ticks(brief.heard.moments)
    ends = np.minimum([*ticks[1:], score.ticks], np.add(ticks, TICKS)).tolist() if ticks else []
    hits = [
        (*span, able)
        for span in zip(ticks, ends, strict=True)
        if (able := _able(score, mask, *span, own_arms_too=True))
    ]
    if not shapes or not hits:
        return
    sided = [traits(move, side) for move in shapes for side in (False, True)]
    goals = np.array([_hands(one.last_pose) for one in sided])
    widths = np.array([one.extent[1] - one.extent[0] for one in sided])
    room, used = floor_demands(score)[0], np.zeros(len(shapes))
    watched = score.poses([score.time_of(tick - _WIND_UP) for tick, *_ in hits], score.present[:1])
    facing = watched.rotations[:, 0, JOINT["Hips"]]
    hands, chosen, last_end = _hands(watched.positions[:, 0]) @ facing, 0, -1
    for (tick, end, able), before in zip(hits, hands, strict=True):
        before = goals[chosen] if tick == last_end else before
        each_hand = np.linalg.norm(goals - before, axis=-1)
        ways = (
            each_hand.sum(axis=-1)
            - _TOO_FAR * np.maximum(each_hand.max(axis=-1) - _FARTHEST, 0)
            - brief.weights.room * np.maximum(widths - room[tick // TICKS], 0)
        )
        far = ways >= ways.max() - (1 - _FAR_ENOUGH) * abs(ways.max())
        chosen, last_end = int(np.where(far, ways / 100 - used.repeat(2), -np.inf).argmax()), end
        used[chosen // 2] += 1
        first_side = next(iter(able))
        for side, who in able.items():
            mirrored = bool(chosen % 2) != (side != first_side)
            yield Entry(shapes[chosen // 2].key, tick, end - tick, who, mirrored=mirrored, hit=True)


def hit_ticks(moments: Sequence[Moment]) -> list[int]:
    """The hits that are danced. Of two that are too close, the stronger."""
    ticks: list[int] = []
    worthy = (one for one in moments if one.strength >= _WORTH_A_HIT.get(one.start % TICKS, _WORTH_A_QUARTER))
    for moment in sorted((one for one in worthy if one.kind in STRUCK), key=lambda one: -one.strength):
        place = bisect(ticks, moment.start)
        if all(abs(moment.start - tick) >= _CLOSEST for tick in ticks[max(place - 1, 0) : place + 1]):
            ticks.insert(place, moment.start)
    return ticks


def _able(
    score: Score, mask: Mask, start: int, end: int, *, own_arms_too: bool
) -> dict[bool, tuple[int, ...]]:
    """Those whose arms are free then, by their side of a mirror. Turns, jumps and poses keep theirs."""

    def keeps_arms(entry: Entry, move: Move) -> bool:
        if own_arms_too:
            return (
                (move.role in SHOWY and entry.start <= start)
                or move.role == "ending"
                or (entry.hit and start - entry.start < TICKS and entry.start - start < _CLOSEST)
            )
        return move.own_arms or move.role in POSES

    relation, sides = score.relation_on(start), defaultdict(list)
    for dancer in np.flatnonzero(mask[1, :, start:end].all(axis=1)).tolist():
        under = overlapping(score.rows["steps"][dancer], start, end)
        over = overlapping(score.rows["arms"][dancer], start, end)
        answered = any(one.hit if own_arms_too else score.moves[one.move].role != "arms" for one in over)
        if not answered and not any(keeps_arms(entry, score.moves[entry.move]) for entry in under):
            sides[relation.kind == "mirror" and relation.part(dancer) == 1].append(dancer)
    return {side: tuple(who) for side, who in sides.items()}


def _resumed(score: Score, accents: Sequence[Entry]) -> list[Entry]:
    """A phrase whose start is taken comes in on the next whole count, if two or more are left."""
    resumed = []
    for accent in accents:
        start = -(-accent.end // TICKS) * TICKS
        for dancer in accent.who:
            phrase = entry_at(score.rows["arms"][dancer], start)
            if (
                phrase
                and accent.start - TICKS < phrase.start < accent.end
                and phrase.end - start >= 2 * TICKS
            ):
                resumed.append(phrase._replace(start=start, length=phrase.end - start, who=(dancer,)))
    return resumed


def _hands(joints: Floats) -> Floats:
    """(..., 2, 3), from the chest."""
    return joints[..., HANDS, :] - joints[..., [JOINT["Spine2"]], :]
