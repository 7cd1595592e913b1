"""What each part of a relation makes of the lead's phrase."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from core.base.arrays import runs
from core.base.spans import merged
from core.compose.moves.brief import Brief
from core.compose.moves.poses import height
from core.motion.moves.move import Move
from core.score.feet import WHOLE_OR_NOTHING, stumbles
from core.score.floor.demands import floor_demands
from core.score.mask import Mask, covered, written
from core.score.model import Score
from core.score.parts import TICKS, Entry, Range, Relation
from core.score.relations import SOLOIST, related
from core.score.rows import Row, cut, mirrored, shifted, within
from core.score.words import LEVELS, SIZES

_SOLO_SIZE, _BIGGEST = 1.12, SIZES["big"]
_BACKING_SIZE, _BACKING_LEVEL = SIZES["small"], LEVELS["low"]
_TIERS = (0.0, LEVELS["low"], -0.2)
_HELD_TIERS = (0.0, LEVELS["low"], LEVELS["very low"])
"""Metres lower, from the back to the front. A shape can be held lower than steps can be danced."""
_STANDING = 3.2
"""The `height` of a shape that is not low already."""


def voiced(score: Score, steps: Row, arms: Row, brief: Brief) -> Iterator[Entry]:
    """Everybody's entries, but for individuals, who have their own. They change formation together."""
    moves = brief.repertoire.moves | score.moves
    going = floor_demands(score)[1] > 0
    changes = [(TICKS * first, TICKS * last) for first, last in runs(going) if len(score.cast) > 1]
    moving = merged(
        (entry.start, entry.end)
        for entry in steps
        if any(first < entry.end and entry.start < last for first, last in changes)
    )
    edges = {edge for span in moving for edge in span} | {relation.start for relation in score.relations}
    passages: list[list[Entry]] = []
    for entry in steps:
        follows = passages and passages[-1][-1].end == entry.start and entry.start not in edges
        passages += [] if follows else [[]]
        passages[-1].append(entry)
    for run in passages:
        span, parts = (run[0].start, run[-1].end), defaultdict(list)
        relation = score.relation_on(span[0])
        if relation.kind != "mirror" and any(first <= span[0] < last for first, last in moving):
            relation = Relation(start=0, kind="unison")
        for dancer in score.everybody:
            parts[relation.part(dancer)].append(dancer)
        over = cut((entry for entry in arms if span[0] <= entry.start < span[1]), span[1])
        for part, who in parts.items():
            yield from (
                one._replace(who=tuple(who)) for one in _voice(run, over, relation, part, brief, moves)
            )


def on_levels(score: Score, poses: Sequence[Entry], moves: Mapping[str, Move]) -> list[Entry]:
    """A group opens, and freezes in the song's stops, with the front lower than the back."""
    entries = []
    for entry in poses:
        if moves[entry.move].role == "ending" or len(score.cast) < 3 or height(moves[entry.move]) < _STANDING:
            entries.append(entry)
        else:
            tiers = related(score, entry.start, "levels")
            entries += [entry._replace(who=(one,), level=_HELD_TIERS[tiers.part(one)]) for one in entry.who]
    return entries


def rejoined(score: Score, mask: Mask) -> Score:
    """Where a part would come in on the standing foot, the move before holds in place of its last step.

    Failing that, it goes to the other side.
    """
    changed = []
    for dancer, row in enumerate(score.rows["steps"]):
        for index, (entry, following) in enumerate(pairwise(row)):
            if mask[0, dancer, entry.start] and stumbles(entry, following, score.moves):
                move = score.moves[entry.move]
                landings = entry.landings(move) if move.role not in WHOLE_OR_NOTHING else ()
                held = [entry._replace(rhythm=landings[:-less]) for less in (1, 2) if landings[:-less]]
                changed += [
                    one._replace(who=(dancer,))
                    for one in (*held, entry._replace(mirrored=not entry.mirrored))
                    if not stumbles(one, following, score.moves)
                    and not (index and stumbles(row[index - 1], one, score.moves))
                ][:1]
    return written(score, mask & covered(score, changed), changed, {})


def _voice(
    steps: Row, arms: Row, relation: Relation, part: int, brief: Brief, moves: Mapping[str, Move]
) -> list[Entry]:
    kind, bar = relation.kind, TICKS * int(brief.heard.metre[relation.start // TICKS])
    if kind == "mirror" and part:
        return mirrored((*steps, *arms))
    if kind == "solo" and part == SOLOIST:
        return [one._replace(size=round(min(one.size * _SOLO_SIZE, _BIGGEST), 2)) for one in (*steps, *arms)]
    if kind == "individual" and part:
        return []
    if kind == "levels":
        lowered = _TIERS[min(part, len(_TIERS) - 1)]
        return [
            *(
                one._replace(level=min(lowered, one.level)) if moves[one.move].role == "step" else one
                for one in steps
            ),
            *arms,
        ]
    if kind in ("canon", "ripple") and part:
        lag = round(TICKS * relation.lag) if relation.lag else bar if kind == "canon" else TICKS
        turns = _turns(steps, max((8 if kind == "canon" else 4) * bar, 4 * lag * max(relation.parts)))
        return [one for span in turns for one in _late(steps, arms, span, part * lag, brief, moves)]
    if kind not in ("call", "solo"):
        return [*steps, *arms]

    turns = _turns(steps, bar if kind == "call" else 2 * bar)
    # They take turns, and finish together.
    alternating = (len(turns) - 1) // 2 * 2 or len(turns) // 2 * 2
    entries = []
    for number, span in enumerate(turns):
        danced = within(steps, *span) + cut((one for one in arms if span[0] <= one.start < span[1]), span[1])
        if kind == "solo":
            entries += _backing(danced, brief, moves) if number % 2 else _waiting(span, brief, low=True)
        else:
            entries += _waiting(span, brief) if number < alternating and number % 2 != part % 2 else danced
    return entries


def _backing(danced: Row, brief: Brief, moves: Mapping[str, Move]) -> list[Entry]:
    """The soloist's moves, small and low. The turns and jumps are left to the soloist."""
    showy = merged((one.start, one.end) for one in danced if moves[one.move].role in WHOLE_OR_NOTHING)
    return [entry for span in showy for entry in _waiting(span, brief, low=True)] + [
        one._replace(size=_BACKING_SIZE, level=_BACKING_LEVEL * (moves[one.move].role == "step"))
        for one in danced
        if not any(first < one.end and one.start < last for first, last in showy)
    ]


def _late(
    steps: Row, arms: Row, span: Range, delay: int, brief: Brief, moves: Mapping[str, Move]
) -> list[Entry]:
    """The span's moves, later, and over by its end. No turn or jump is begun that cannot be finished.

    Nobody holds still for more than a bar to come in: until then they dance with the first voice.
    """
    first, last = span
    delay = min(delay, max(last - first - 2 * TICKS, 0), (last - first) * 3 // (4 * TICKS) * TICKS)
    joined = max(first + delay - TICKS * brief.analysis.counts.metre, first)
    early = cut(within(steps, *span), joined)
    if early and early[-1].end == joined and moves[early[-1].move].role in WHOLE_OR_NOTHING:
        filler = next((one for one in steps if moves[one.move].role == "step"), None)
        is_whole = early[-1] in steps
        early[-1:] = (
            early[-1:]
            if is_whole or not filler
            else [filler._replace(start=early[-1].start, length=early[-1].length)]
        )
    late = shifted(within(steps, *span), delay)
    late = [one for one in late if one.end <= last or moves[one.move].role not in WHOLE_OR_NOTHING]
    reached = min(late[-1].end, last) if late else first + delay
    late += shifted((one for one in arms if first <= one.start < last), delay)
    early += cut((one for one in arms if first <= one.start < last), joined)
    return [
        *early,
        *_waiting((joined, first + delay), brief),
        *cut(late, reached),
        *_waiting((reached, last), brief),
    ]


def _waiting(span: Range, brief: Brief, *, low: bool = False) -> list[Entry]:
    """A held shape; a low one sets off a soloist. With every shape banned, the counts stay open."""
    ladder = sorted(brief.repertoire.gestures("freeze"), key=height)
    if span[0] >= span[1] or not ladder:
        return []
    ladder = ladder[:2] if low else ladder
    pose = ladder[int(brief.chance(7, span[0]).integers(len(ladder)))]
    return [Entry(pose.key, span[0], span[1] - span[0], level=_BACKING_LEVEL * low)]


def _turns(steps: Row, ticks: int) -> list[Range]:
    """Runs of whole entries, `ticks` long or more. What is left over joins the last."""
    edges = [steps[0].start]
    for entry in steps:
        if entry.start - edges[-1] >= ticks and steps[-1].end - entry.start > ticks / 2:
            edges.append(entry.start)
    return list(pairwise([*edges, steps[-1].end]))
