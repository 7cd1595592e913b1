"""Edits to where the dancers stand. They change no move, and none is refused for a collision."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from core.base.arrays import Floats
from core.base.errors import EightcountError
from core.score.floor.arranging import ARRANGEMENTS, shaped
from core.score.floor.layout import TITLES, as_spots, laid_out, present_spots, title, with_spots
from core.score.floor.paths import EASY_SPEED, dealt, given_out, longest, walkable
from core.score.floor.shapes import SHAPES
from core.score.model import Score
from core.score.parts import FARTHEST, MAX_NAME, TICKS, Formation, Spot
from core.score.relations import lead
from core.score.rows import entry_at
from core.score.units import stage_words

LONGEST_CHANGE = 16 * TICKS
"""A group leaves no earlier than this by itself."""
_NEEDLESS = 2.0
"""Metres by which a way may be longer than it has to be."""
_EFFORT = 1.3
"""Of what the steps carry: how much is asked of them before the cast leaves earlier."""


def move_dancer(score: Score, index: int, dancer: int, spot: Spot) -> Score:
    return move_dancers(score, index, {dancer: spot})


def move_dancers(score: Score, index: int, spots: Mapping[int, Spot]) -> Score:
    formation, were_on = movable(score, index, *spots), len(score.on_stage(index))
    for spot in spots.values():
        if not np.all(np.abs(spot) <= FARTHEST):
            raise EightcountError(f"A spot must be within {FARTHEST:g} m of centre stage, not at {spot}.")
    moved = with_spots(formation, list(spots), np.round(np.reshape([*spots.values()], (-1, 2)), 3))
    score = replaced(score, index, moved.but(shape=None, author="user"))
    on = score.on_stage(index)
    if formation.name in TITLES and min(len(on), were_on) < 2:
        name = title("line", present_spots(moved, on), len(score.names))
        score = replaced(score, index, score.formations[index].but(name=name))
    return with_time(score, [index, index + 1])


def arrange(score: Score, index: int, dancers: Sequence[int], how: str) -> Score:
    """`how` is a key of `ARRANGEMENTS`. Whoever waits in a wing stays there."""
    formation = movable(score, index, *dancers)
    if how not in ARRANGEMENTS:
        raise EightcountError(
            f"There is no arrangement {how[:MAX_NAME]!r}. Choose from {', '.join(ARRANGEMENTS)}."
        )
    on = [dancer for dancer in score.on_stage(index) if dancer in dancers]
    if len(on) < ARRANGEMENTS[how].fewest:
        raise EightcountError(f"Choose {ARRANGEMENTS[how].fewest} or more dancers who are on the stage.")
    spots = ARRANGEMENTS[how].arrange(present_spots(formation, on))
    # Nobody is pushed into a wing by accident.
    spots = np.clip(spots, -np.array(score.stage) / 2, np.array(score.stage) / 2)
    return move_dancers(score, index, dict(zip(on, as_spots(spots), strict=True)))


def swap_dancers(score: Score, index: int, one: int, other: int, *, onward: bool = False) -> Score:
    """With `onward`, they stay swapped in every later formation that is not locked."""
    movable(score, index, one, other)
    formations = list(score.formations)
    for each in range(index, len(formations) if onward else index + 1):
        if not formations[each].locked:
            spots = list(formations[each].spots)
            spots[one], spots[other] = spots[other], spots[one]
            formations[each] = formations[each].but(spots=spots, author="user")
    return with_time(score.but(formations=formations), range(index, len(formations)))


def apply_preset(score: Score, index: int, shape: str, dancers: Sequence[int] = ()) -> Score:
    """For those on the stage, or for just `dancers`, who come on for it if they were in a wing."""
    formation, on = movable(score, index, *dancers), score.on_stage(index)
    if shape not in SHAPES:
        raise EightcountError(f"There is no formation {shape[:MAX_NAME]!r}. Choose from {', '.join(SHAPES)}.")
    who = sorted(dancers) or on or score.present
    others = [dancer for dancer in on if dancer not in who]
    if others:
        spots = shaped(present_spots(formation, who), shape, present_spots(formation, others), score.stage)
    else:
        spots = laid_out(shape, len(who), score.stage)
    if spots is None:
        raise EightcountError(
            f"{SHAPES[shape].title} cannot be made by {len(who)} on a stage of {stage_words(score.stage)}."
        )
    if others:
        return move_dancers(score, index, dict(zip(who, as_spots(spots), strict=True)))
    name = title(shape, spots, len(score.names)) if formation.name in TITLES else formation.name
    formation = formation.but(name=name, shape=shape, place=(0.0, 0.0), author="user")
    return untangled_after(_dealt_again(replaced(score, index, formation), index, who, spots), index)


def untangle(score: Score, index: int) -> Score:
    """The same spots, given out again for the shortest paths, which do not cross."""
    formation, on = movable(score, index), score.on_stage(index)
    return untangled_after(_dealt_again(score, index, on, present_spots(formation, on)), index)


def set_locked(score: Score, index: int, locked: bool) -> Score:
    return replaced(score, index, _formation(score, index).but(locked=locked))


def rename_formation(score: Score, index: int, name: str) -> Score:
    formation = _formation(score, index)
    return replaced(
        score, index, formation.but(name=name.strip()[:MAX_NAME] or formation.name, author="user")
    )


def add_formation(score: Score, tick: int) -> Score:
    """A copy of the one before, which stands by the start of the move at `tick`."""
    tick, formations = min(tick, score.ticks - 1), list(score.formations)
    arrive = entry.start if (entry := entry_at(lead(score), tick)) else tick // TICKS * TICKS
    index = sum(formation.arrive <= arrive for formation in formations)
    before = formations[index - 1]
    if before.arrive == arrive:
        raise EightcountError(f"Formation {index} ({before.name}) already starts there.")
    if index < len(formations):
        paths = [
            one.but(leave=max(one.leave, arrive)) for one in formations[index].paths if one.arrive > arrive
        ]
        formations[index] = formations[index].but(leave=max(formations[index].leave, arrive), paths=paths)
    leave = max(arrive - 4 * TICKS, before.arrive)
    formations.insert(index, before.but(leave=leave, arrive=arrive, paths=(), locked=False, author="user"))
    return score.but(formations=formations)


def remove_formation(score: Score, index: int) -> Score:
    """The one before it stands for longer; for the first, the second does."""
    movable(score, index)
    if len(score.formations) == 1:
        raise EightcountError("The only formation cannot be removed: the dancers have to stand somewhere.")
    first, *rest = *score.formations[:index], *score.formations[index + 1 :]
    score = score.but(formations=[first.but(leave=0, arrive=0, paths=()), *rest])
    return untangled_after(score, max(index - 1, 0))


def replaced(score: Score, index: int, formation: Formation) -> Score:
    return score.but(formations=(*score.formations[:index], formation, *score.formations[index + 1 :]))


def with_time(score: Score, indices: Iterable[int]) -> Score:
    """Those with no counts of their own leave as much earlier as their steps need, unless that is locked."""
    formations, starts = list(score.formations), [entry.start for entry in lead(score)]
    for index in (each for each in indices if 0 < each < len(formations) and not formations[each].locked):
        (before, formation), change = formations[index - 1 : index + 1], score.change_to(index)
        who = [one for one in score.present if change.travels[one] and not formation.path_of(one).timed]
        earliest = max(before.arrive, (formation.arrive - LONGEST_CHANGE) * (len(score.names) > 1))
        earlier = (tick for tick in starts[::-1] if earliest <= tick < formation.leave)
        for leave in (formation.leave, *earlier) if who else ():
            formations[index] = formation.retimed(leave, formation.arrive)
            seconds = score.time_of(formation.arrive) - score.time_of(leave)
            carried = score.floor.carrying(leave, formation.arrive, who)[-1]
            if change.lengths[who].max() <= min(_EFFORT * carried, EASY_SPEED * seconds):
                break
    return score.but(formations=formations)


def _formation(score: Score, index: int) -> Formation:
    if not 0 <= index < len(score.formations):
        raise EightcountError(f"There is no formation {index + 1}: this dance has {len(score.formations)}.")
    return score.formations[index]


def movable(score: Score, index: int, *dancers: int) -> Formation:
    """The formation, if it and these dancers can be moved."""
    formation = _formation(score, index)
    if formation.locked:
        raise EightcountError(f"Formation {index + 1} ({formation.name}) is locked. Unlock it first.")
    score.check_present(dancers)
    return formation


def _dealt_again(score: Score, index: int, who: Sequence[int], spots: Floats) -> Score:
    """To suit both neighbouring formations, or just the one before if the next can be dealt again."""
    if not who:
        return score
    formation = score.formations[index]
    others = [score.formations[each] for each in (index - 1, index + 1) if 0 <= each < len(score.formations)]
    neighbours = [present_spots(one, who) for one in others or [formation]]
    order = given_out(spots, neighbours)
    if others[1:] and not others[1].is_kept and not all(walkable(order, near, np.inf) for near in neighbours):
        order = dealt(spots, neighbours[0])
    straight = (formation.path_of(dancer).but(via=(), routed=False) for dancer in who)
    return replaced(score, index, with_spots(formation, who, order).with_paths(straight))


def untangled_after(score: Score, index: int) -> Score:
    """The composer's later formations give out their spots again, for as long as the paths would cross."""
    later = index + 1
    while later < len(score.formations) and not score.formations[later].is_kept:
        on = score.on_stage(later)
        starts, spots = (present_spots(one, on) for one in score.formations[later - 1 : later + 1])
        if walkable(starts, spots, longest(starts, dealt(spots, starts)) + _NEEDLESS):
            break
        score, later = _dealt_again(score, later, on, spots), later + 1
    return with_time(score, range(index, later + 1))
