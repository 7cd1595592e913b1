"""Steps for those whom the shared phrase does not suit: travellers get there, and the rest keep dancing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from core.base.arrays import runs
from core.base.spans import outside
from core.compose.moves.brief import Brief
from core.compose.moves.footwork import Voice, footwork
from core.compose.moves.poses import stills
from core.compose.staging.voices import rejoined
from core.motion.moves.move import Move
from core.score.feet import WHOLE_OR_NOTHING, natural_length, rhythm_at
from core.score.floor.change import STAYING
from core.score.floor.layout import as_spots
from core.score.floor.plan import LATE, pace
from core.score.floor.routing import routed
from core.score.mask import Mask, covered, mask_of, protected, vacant, written
from core.score.model import Score
from core.score.parts import TICKS, Entry, Range
from core.score.path_edits import stepping
from core.score.rows import entry_at, overlapping

_STRAINED, _EASY = 1.35, 1.1
"""Of what steps carry: past the first they are replaced, by some that need no more than the second."""


def travelled(score: Score, mask: Mask, brief: Brief) -> Score:
    """With the composer's steps in `mask` suited to each dancer's way, and those ways kept apart."""
    mask = mask & ~protected(score, "composer")
    indices = [
        index
        for index, one in enumerate(score.formations)
        if index and mask[0, :, one.leave : one.arrive].any()
        # A soloist's formations are only areas to drift toward.
        if len(score.cast) > 1 or one.paths or any(score.floor.wings[0][index - 1 : index + 1])
    ]
    before, danced = score, covered(score, score.entries)
    score = _carried(routed(score, indices), indices, mask, brief)
    score = written(score, mask & covered(score, _marking_time(score, indices, brief)), [], {})
    for _ in range(2):  # Detours lengthen the ways, and new steps change who passes when.
        score = routed(_dancing_on(score, mask & danced, brief), indices)
        score = _carried(score, indices, mask, brief)
    score = _dancing_on(score, mask & danced, brief)
    return score if score.entries == before.entries else routed(rejoined(score, mask), indices)


def _carried(score: Score, indices: Sequence[int], mask: Mask, brief: Brief) -> Score:
    """Where somebody would be late, all who travel with them take a step that gets there."""
    held = [span for span, role in stills(score, brief).items() if role != "opening"]
    entries, moves = list[Entry](), dict[str, Move]()
    for index in indices:
        change, groups = score.change_to(index), defaultdict(list)
        for dancer in (one for one in score.present if change.lengths[one] >= STAYING):
            if not score.floor.is_off(dancer, change.timings[dancer][0]):
                groups[change.timings[dancer], change.travels[dancer]].append(dancer)
        for (span, travels), who in groups.items():
            late = [one for one in who if _is_late(score, one, span, change.lengths[one])]
            spans = outside([span], held)
            if not late or not spans:
                continue
            counts = sum(last - first for first, last in spans) / TICKS
            move = _step(change.lengths[who].max() / counts, span[0], score, brief)
            for dancer in who if travels else late:
                for part in outside(spans, runs(~mask[0, dancer])):
                    entries += stepping(score, move, dancer, part)
                    moves[move.key] = move
    entries = [one._replace(size=round(float(brief.sizes[one.start // TICKS]), 2)) for one in entries]
    # A turn or a jump cannot stop halfway.
    halved = [
        one._replace(who=entry.who)
        for entry in entries
        if (one := entry_at(score.rows["steps"][entry.who[0]], entry.start))
        and score.moves[one.move].role in WHOLE_OR_NOTHING
    ]
    return (
        written(score, mask & (covered(score, entries, moves) | covered(score, halved)), entries, moves)
        if entries
        else score
    )


def _is_late(score: Score, dancer: int, span: Range, metres: float) -> bool:
    carried = score.floor.carrying(*span, [dancer])[-1]
    # Among paths that differ, whoever falls behind on the way is in somebody else's.
    ticks = (
        range(span[1], span[0], -TICKS) if score.formations[score.formation_on(span[0])].paths else span[1:]
    )
    return (
        max(score.floor.behind(dancer, tick) for tick in ticks) > LATE or metres > _STRAINED * carried + LATE
    )


def _step(metres_a_count: float, tick: int, score: Score, brief: Brief) -> Move:
    """A travelling step of the piece's style that is quick enough, or a plain one, or else the quickest."""

    def speed(move: Move) -> float:
        return pace(move) * move.counts * TICKS / natural_length(move, rhythm_at(move, 60 / score.period))

    repertoire = brief.repertoire
    spare = [move for move in repertoire.moves.values() if move.heads and move.plain]
    walks = [move for move in repertoire.steps if move.heads]
    for offered in ([move for move in walks if not move.plain], walks, sorted(spare, key=speed)[:1]):
        if able := [move for move in offered if _EASY * speed(move) >= metres_a_count]:
            return able[int(brief.chance(8, tick).integers(len(able)))]
    return max((*repertoire.steps, *spare), key=speed)


def _marking_time(score: Score, indices: Sequence[int], brief: Brief) -> Iterator[Entry]:
    """The walks of those who have nowhere to go on them."""
    for index in indices:
        formation, change = score.formations[index], score.change_to(index)
        if brief.settings.is_all_in_unison and not formation.is_kept and not formation.paths:
            continue
        for dancer in score.present:
            leave, arrive = change.timings[dancer]
            for entry in overlapping(score.floor.rows(dancer)[0], formation.leave, formation.arrive):
                is_going = change.travels[dancer] and leave < entry.end and entry.start < arrive
                if (
                    score.moves[entry.move].heads
                    and not is_going
                    and entry.move not in brief.repertoire.required
                ):
                    yield entry._replace(who=(dancer,))


def _as_if_all(score: Score, span: Range, who: Sequence[int]) -> Score:
    """A score in which the whole cast has only as far to go in `span` as these dancers have."""
    drift = max(np.abs(np.diff(score.floor.marks(dancer, np.array(span, float))))[0] for dancer in who)
    here = score.formations[score.formation_on(span[0])].but(leave=0, arrive=0, paths=())
    there = here.but(leave=span[0], arrive=span[1], spots=as_spots(np.add(here.spots, (0, drift))))
    return score.but(formations=[here, there])


def _dancing_on(score: Score, mask: Mask, brief: Brief) -> Score:
    """With ordinary moves on the open counts of `mask`. Dancers with the same gaps share them."""
    free = mask[0] & vacant(score)[0]
    groups = defaultdict(list)
    for dancer in score.everybody:
        for span in runs(free[dancer]):
            groups[span].append(dancer)
    entries, moves = list[Entry](), brief.repertoire.moves | score.moves
    for span, who in groups.items():
        voice = Voice(score.rows["steps"][who[0]], others=[[]], number=1)
        line = footwork(_as_if_all(score, span, who), mask_of(score, [span])[0, 0], voice, brief, moves)
        entries += [entry._replace(who=tuple(who)) for entry in line]
    return written(score, mask & vacant(score), entries, moves) if entries else score
