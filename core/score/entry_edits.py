"""The user's edits to what is danced. Each goes through `written`, so none can touch a lock."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.base.errors import EightcountError
from core.motion.moves.move import Lane, Move
from core.score.feet import (
    FRAMING,
    POSES,
    WHOLE_OR_NOTHING,
    even_rhythm,
    natural_length,
    on_the_free_foot,
    rhythm_at,
)
from core.score.floor.paths import assignment
from core.score.mask import covered, mask_of, opened, protected, written
from core.score.model import Score
from core.score.parts import TICKS, Entry, Group, Range
from core.score.relations import lead, with_relations
from core.score.rows import LANES, entry_at, overlapping, within

LOCKED = "That is locked. Unlock it to change it."
_QUARTER = TICKS // 4


def placeholder(text: str, lane: Lane = "steps") -> Move:
    """A move that only keeps counts for something that the user has yet to enter. The dancer stands.

    In the arms lane it lies over the steps, which go on.
    """
    name = " ".join(text.split())[:180] or "…"
    move = Move(key=f"[{name}]", name=f"[{name}]", styles=(), counts=1, cues=(name,), role="placeholder")
    return move if lane == "steps" else move.but(key=f"arms:{move.key}", role="arms-placeholder")


def place(
    score: Score,
    move: Move,
    tick: int,
    who: Sequence[int] | None = None,
    *,
    mirrored: bool | None = None,
    length: int | None = None,
) -> Score:
    """The move, once, from `tick`: for some dancers, or for everybody. With no side, it takes the free foot.

    It replaces what is danced on that tick, and is cut short by anything later that is locked or the user's.
    With a `length` in ticks, a shape is held for that long, and any other move is spread over it.
    """
    who = score.everybody if who is None else score.checked(who)
    lane, tick = LANES.index(move.lane), min(tick, score.ticks - 1)
    if protected(score, "user")[lane, who, tick].any():
        raise EightcountError(LOCKED)
    row = lead(score, move.lane) if who == score.everybody else score.rows[move.lane][who[0]]
    rhythm, old = rhythm_at(move, 60 / score.period_at(tick)), entry_at(row, tick)
    held = old and move.role in POSES and score.moves[old.move].role in POSES
    if length and move.role not in POSES:
        rhythm = even_rhythm(move, max(length // move.counts // _QUARTER * _QUARTER, _QUARTER))
    length = length or (old.end - tick if old and held else natural_length(move, rhythm))
    entry = Entry(move.key, tick, length, who, "user", bool(mirrored), rhythm=rhythm, hit=move.role == "hit")
    if mirrored is None and (before := entry_at(row, tick - 1)):
        before = before._replace(length=tick - before.start)
        entry = on_the_free_foot(entry, before, score.moves | {move.key: move})
    later = [
        one
        for dancer in who
        for one in overlapping(score.rows[move.lane][dancer], tick, entry.end)
        if one.author == "user" and one.start > tick
    ]
    mask = mask_of(score, [(tick, entry.end)], who, [move.lane]) & ~covered(score, later)
    # The composer's arms would hide the move's own, and its turns and jumps cannot stop halfway.
    in_the_way = [
        one._replace(who=(dancer,))
        for dancer in who
        for row in (score.rows[each][dancer] for each in LANES[lane:])
        for one in overlapping(row, tick, min(entry.end, *(one.start for one in later), score.ticks))
        if one.start >= tick or score.moves[one.move].role in WHOLE_OR_NOTHING
    ]
    cleared = covered(score, in_the_way) | mask_of(score, [(tick, entry.end)], who, ["arms"])
    return written(score, mask | cleared & ~protected(score, "composer"), [entry], {move.key: move}, "user")


def change(score: Score, entry: Entry, **changes: Any) -> Score:
    """One entry, for the dancers that it names, with some fields changed. It becomes the user's."""
    mask = covered(score, [entry])
    if (mask & protected(score, "user")).any():
        raise EightcountError(LOCKED)
    return written(score, mask, [entry._replace(author="user", **changes)], {}, "user")


def clear(score: Score, span: Range, who: Sequence[int] | None = None) -> Score:
    """Open the counts of the moves that lie wholly in `span`."""
    return written(score, opened(score, mask_of(score, [span], who), "user"), [], {}, "user")


def paste(score: Score, source: Score, span: Range, tick: int) -> Score:
    """What `source` dances in `span`, from `tick`. Parts go to whoever stands in the like place.

    Whole moves replace whole moves. An opening or an ending is only ever exchanged for another take's.
    """
    shift = tick - span[0]
    framing = FRAMING if shift else ()
    mask = mask_of(score, [(tick, span[1] + shift)])
    mask &= ~covered(score, (one for one in score.entries if score.moves[one.move].role in framing))
    mask = opened(score, mask, "user")
    models = _models(source, span[0], score, tick)
    entries = [
        entry._replace(start=entry.start + shift, who=(dancer,), author="user")
        for lane in LANES
        for row in [lead(source, lane)]
        for dancer in score.everybody
        for entry in within(source.rows[lane][models[dancer]] if models else row, *span)
        if source.moves[entry.move].role not in framing
        if mask[LANES.index(lane), dancer, entry.start + shift : entry.end + shift].sum() == entry.length
    ]
    if not entries:
        return score
    relations = [
        one.but(
            start=max(first + shift, tick),
            parts=[one.part(model) for model in models] if one.parts else (),
            who=[dancer for dancer, model in enumerate(models) if model in one.who],
        )
        for one, (first, last) in source.relation_ranges
        if first < span[1] and last > span[0] and first + shift < score.ticks and models
    ]
    if relations and not protected(score, "user")[..., tick : span[1] + shift].any():
        score = with_relations(score, relations, tick, min(span[1] + shift, score.ticks))
    return written(score, mask, entries, source.moves, "user")


def set_group(score: Score, name: str, dancers: Sequence[int], old_name: str | None = None) -> Score:
    """Name some dancers. With none, the group is forgotten."""
    others = [group for group in score.groups if group.name not in (name, old_name)]
    return score.but(groups=[*others, *[Group(name=name, dancers=tuple(sorted(dancers)))] * bool(dancers)])


def _models(source: Score, source_tick: int, score: Score, tick: int) -> list[int]:
    """For each dancer, whose part of `source` they take; nobody's if the casts differ in size."""
    if len(source.cast) != len(score.cast):
        return []
    theirs = np.array(source.formations[source.formation_on(source_tick)].spots)
    return assignment(np.array(score.formations[score.formation_on(tick)].spots), theirs).tolist()
