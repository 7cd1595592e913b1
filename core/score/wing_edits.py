"""Entrances and exits. Each makes a change of formation on the counts that it is given, and fits the rest."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

import numpy as np

from core.base.errors import EightcountError
from core.score.floor.layout import TITLES, as_spots, title, with_spots
from core.score.floor.paths import dealt
from core.score.floor.respacing import laid_out_again, nearest_free
from core.score.floor.stage import GRID
from core.score.floor.wings import FIRST_RANK, NEAREST, waiting_spots, wing_of
from core.score.formation_edits import movable, replaced, untangled_after
from core.score.model import Score
from core.score.parts import TICKS, Author, Range
from core.score.path_edits import bar_ticks, leeway, timed, walking_ticks

CLOSING = "Closing picture"
_BRIEF = 16 * TICKS
"""A picture that waits no longer than this for its last dancers leaves their spots free."""


def enter(score: Score, tick: int, who: Sequence[int], side: int = NEAREST, by: Author = "user") -> Score:
    """They come on from `tick`, and wait in a wing until then: from the start, or since they last left."""
    tick = _on_a_count(score, tick, who)
    side = side or _their_side(score, tick, who)
    span = tick, min(tick + crossing(score, tick, who, side), closing_tick(score))
    if span[0] >= span[1]:
        raise EightcountError("That is too late to come on: the dance has reached its closing picture.")
    score, index = _changing(score, span, who)
    off = {dancer: _run(score, dancer, range(index - 1, -1, -1), off=False) for dancer in who}
    on = {dancer: _run(score, dancer, range(index, len(score.formations)), off=True) for dancer in who}
    brief = [at for at, one in enumerate(score.formations[:index]) if tick - one.arrive <= _BRIEF]
    return _owned(_queued(_recast(score, off, on, side, index, briefly=brief), who, side), [index], by)


def leave(score: Score, tick: int, who: Sequence[int], side: int = NEAREST, by: Author = "user") -> Score:
    """They go off from `tick`, until a formation that is locked or was placed by hand needs them."""
    tick = _on_a_count(score, tick, who)
    side = side or _their_side(score, tick, who)
    score, index = _changing(score, (tick, min(tick + crossing(score, tick, who, side), score.ticks)), who)
    formations = score.formations
    free = takewhile(
        lambda at: formations[at].shape and not formations[at].locked, range(index + 1, len(formations))
    )
    later = [index, *free]
    off = {dancer: _run(score, dancer, later, off=False) for dancer in who}
    on = {dancer: _run(score, dancer, range(index - 1, -1, -1), off=True) for dancer in who}
    return _owned(_recast(score, off, on, side, later[-1] + 1), [index], by)


def keep_off(
    score: Score,
    span: Range,
    who: Sequence[int],
    side: int = NEAREST,
    by: Author = "user",
    *,
    instead: Sequence[int] = (),
) -> Score:
    """They are gone by the start of `span`, and come back from its end. Those `instead` are on for it."""
    first, last = _on_a_count(score, span[0], who), min(TICKS * round(span[1] / TICKS), score.ticks)
    if first >= last:
        raise EightcountError("Select the counts on the timeline first.")
    moving = [*who, *instead]
    there, back = (crossing(score, tick, moving, side) for tick in (first, last))
    returns = last + back // 2 <= closing_tick(score)
    if returns:
        score, _ = _changing(score, (last, min(last + back, closing_tick(score))), moving)
    begin = 0
    if first >= there:
        score, begin = _changing(score, (first - there, first), moving, until=last if returns else None)
    end = next((at for at, one in enumerate(score.formations) if at > begin and one.arrive > last), None)
    during = range(begin, end if returns and end else len(score.formations))
    score = _recast(score, dict.fromkeys(who, during), dict.fromkeys(instead, during), side, during.stop)
    score = _owned(score if begin else _queued(score, who, side), [begin, during.stop], by)
    # A picture that is now the same as the last is no change.
    same = {
        at for at in during[1:] if not any(score.change_to(at).travels) and not score.formations[at].is_kept
    }
    return score.but(formations=[one for at, one in enumerate(score.formations) if at not in same])


def close(score: Score) -> Score:
    """With a formation of its own that is reached as the closing pose is struck, for the user to shape."""
    arrive = closing_tick(score)
    score = score.but(formations=[one for one in score.formations if one.arrive <= arrive or one.is_kept])
    if score.formations[-1].arrive >= arrive:
        return score
    first = max((arrive // TICKS) * TICKS - 2 * bar_ticks(score), 0)
    score, index = _changing(score, (first, arrive), ())
    if score.formations[index].arrive < arrive:
        score = replaced(score, index, movable(score, index).retimed(score.formations[index].leave, arrive))
    return replaced(score, index, score.formations[index].but(name=CLOSING, author="user"))


def closing_tick(score: Score) -> int:
    """Where the closing pose is struck."""
    return min(
        (one.start for one in score.entries if score.moves[one.move].role == "ending"), default=score.ticks
    )


def crossing(score: Score, tick: int, who: Sequence[int], side: int = NEAREST) -> int:
    """The ticks, in whole bars, that the farthest of them needs between the stage and a wing."""
    x = np.array(score.formations[score.formation_on(tick)].spots)[list(who), 0]
    x = np.where(np.abs(x) < score.stage[0] / 2, x, 0)
    metres = score.stage[0] / 2 + FIRST_RANK + 1 - float((x * side if side else np.abs(x)).min())
    return max(walking_ticks(score, metres), 2 * bar_ticks(score))


def _their_side(score: Score, tick: int, who: Sequence[int]) -> int:
    """A group that stands on one half of the stage, or on the centre line, keeps together."""
    x = np.array(score.formations[score.formation_on(tick)].spots)[list(who), 0]
    halves = {*np.sign(x[np.abs(x) > GRID]).astype(int).tolist()}
    return halves.pop() if len(halves) == 1 else NEAREST


def _on_a_count(score: Score, tick: int, who: Sequence[int]) -> int:
    if not who:
        raise EightcountError("Choose the dancers first.")
    score.check_present(who)
    return min(max(TICKS * round(tick / TICKS), 0), score.ticks - TICKS)


def _changing(score: Score, span: Range, who: Sequence[int], until: int | None = None) -> tuple[Score, int]:
    """With a change of formation in which `who` travel during `span`, and its index.

    The composer's changes on those counts become this one. They join a change that is the user's.
    """
    (first, last), formations = span, list(score.formations)
    meeting = [one for one in formations[1:] if one.leave < last and first < one.arrive]
    picture = meeting[-1] if meeting else formations[score.formation_on(first)]
    fixed = [one for one in meeting if one.is_kept or any(path.timed for path in one.paths)]
    if until is not None and any(one.arrive > until for one in fixed):
        raise EightcountError("They have no time to go and come back. Select more counts.")
    formations = [one for one in formations if one not in meeting or one in fixed]
    if fixed:
        score, index = score.but(formations=formations), formations.index(fixed[-1])
        earliest, latest = leeway(score, index)
        own = dict.fromkeys(who, (max(first, earliest), min(last, latest)))
        return replaced(score, index, timed(movable(score, index), own)), index
    index = sum(one.arrive <= first for one in formations)
    name = (
        picture.name if picture.name != CLOSING else title(picture.shape or "line", np.array(picture.spots))
    )
    new = picture.but(name=name, leave=first, arrive=last, paths=(), locked=False, author="composer")
    formations.insert(index, timed(new, dict.fromkeys(score.everybody if who else (), span)))
    return score.but(formations=formations), index


def _run(score: Score, dancer: int, indices: Iterable[int], *, off: bool) -> list[int]:
    """The first of `indices`, for as long as the dancer is off in them, or on."""
    return list(
        takewhile(lambda at: bool(wing_of(score.formations[at].spots[dancer], score.stage)) == off, indices)
    )


def _recast(
    score: Score,
    off: Mapping[int, Sequence[int]],
    on: Mapping[int, Sequence[int]],
    side: int,
    after: int,
    briefly: Sequence[int] = (),
) -> Score:
    """`off` and `on` give each dancer's formations. `after` is the one in which they are next seen.

    Presets close up, but for those from which dancers are missing only `briefly`.
    """
    waits = _waits(score, off, side)
    for index in sorted({at for each in (*off.values(), *on.values()) for at in each}):
        formation, were_on = movable(score, index), score.on_stage(index)
        going = [one for one in were_on if index in off.get(one, ())]
        coming = [one for one in on if index in on[one] and one not in were_on]
        if not going and not coming:
            continue
        staying, spots = sorted({*were_on, *coming} - {*going}), np.array(formation.spots)
        spots[going] = np.reshape([waits[one] for one in going], (-1, 2))
        shape = formation.shape
        if shape and staying and index not in briefly:
            shape, spots[staying] = laid_out_again(score, formation, len(staying), centred=len(staying) < 3)
            spots[staying] = dealt(
                spots[staying], np.array(score.formations[max(index - 1, 0)].spots)[staying]
            )
        for place, dancer in enumerate(() if shape else coming):
            others = [one for one in staying if one not in coming[place:]]
            spots[dancer] = nearest_free(score, spots[others], spots[dancer] * (0.3, 1))[0]
        name = formation.name
        if name in TITLES and ((shape and index not in briefly) or not staying):
            name = title(shape or "line", spots[staying], of=len(score.names))
        moved = [one for one in score.everybody if tuple(spots[one]) != formation.spots[one]]
        paths = (formation.path_of(one).but(via=(), routed=False) for one in moved)
        score = replaced(
            score, index, with_spots(formation, moved, spots[moved]).with_paths(paths).but(name=name)
        )
    if after >= len(score.formations):
        return score
    formation, seen = score.formations[after], score.on_stage(after)
    # Those who only fill the gaps in a picture go back to their own spots in it.
    is_new = (
        any(score.change_to(after).travels[one] for one in score.on_stage(after - 1))
        or after - 1 not in briefly
    )
    if formation.shape and not formation.is_kept and seen and is_new:
        spots = dealt(np.array(formation.spots)[seen], np.array(score.formations[after - 1].spots)[seen])
        score = replaced(score, after, with_spots(formation, seen, spots))
    return untangled_after(score, after)


def _waits(score: Score, off: Mapping[int, Sequence[int]], side: int) -> dict[int, Sequence[float]]:
    """Where each will wait: where they already did just before or after, or else near where they stand."""
    spots = np.array([one.spots for one in score.formations])
    wings, waits, near = wing_of(spots, score.stage), {}, {}
    for dancer, indices in ((dancer, each) for dancer, each in off.items() if each):
        first, last = max(min(indices) - 1, 0), min(max(indices) + 1, len(spots) - 1)
        if waited := [at for at in range(first, last + 1) if wings[at, dancer]]:
            waits[dancer] = spots[waited[0], dancer].tolist()
        else:
            near[dancer] = spots[first if min(indices) else last, dancer]
    if near:
        during = sorted(
            {at + by for each in off.values() for at in each for by in (-1, 0, 1)} & {*range(len(spots))}
        )
        taken = np.unique(spots[during][wings[during] != 0], axis=0)
        waits |= zip(
            near, waiting_spots(np.array([*near.values()]), taken, score.stage, side).tolist(), strict=True
        )
    return waits


def _queued(score: Score, who: Sequence[int], side: int) -> Score:
    """Those who start in the wings wait level with where they are going, and the first on are at the front.

    `who` have just been given their entrance, from `side`. The others keep to their wing.
    """
    wings, spots = score.floor.wings, np.array([one.spots for one in score.formations])
    entrances = {one: wings[one].index(0) for one in score.present if wings[one][0] and 0 in wings[one]}
    held = score.formations[: max(entrances.values(), default=0)]
    if not held or not held[0].shape or any(one.locked for one in held):
        return score
    waves = defaultdict(list)
    for dancer, index in entrances.items():
        waves[
            score.formations[index].path_of(dancer).leave, side if dancer in who else wings[dancer][0]
        ].append(dancer)
    others = wing_of(spots[: len(held)], score.stage) != 0
    for dancer, index in entrances.items():
        others[:index, dancer] = False
    taken = spots[: len(held)][others]
    for (_, wing), wave in sorted(waves.items()):
        waits = waiting_spots(spots[[entrances[one] for one in wave], wave], taken, score.stage, wing)
        taken = np.vstack([taken, waits])
        for dancer, wait in zip(wave, waits, strict=True):
            spots[: entrances[dancer], dancer] = wait
    return score.but(
        formations=[one.but(spots=as_spots(own)) for one, own in zip(score.formations, spots, strict=True)]
    )


def _owned(score: Score, indices: Sequence[int], by: Author) -> Score:
    owned = (
        one.but(author="user") if at in indices and by == "user" else one
        for at, one in enumerate(score.formations)
    )
    return score.but(formations=list(owned))
