"""What the user wrote or locked changes only when they change it, through any sequence of edits."""

import random
from contextlib import suppress

import pytest

from core.analysis.events import Event
from core.base.errors import EightcountError
from core.compose import editing, score_edits
from core.motion.moves.library import library
from core.score import cast_edits, entry_edits, formation_edits, path_edits, wing_edits
from core.score.floor.arranging import ARRANGEMENTS
from core.score.floor.shapes import SHAPES
from core.score.floor.wings import wing_of
from core.score.marks import set_marks
from core.score.model import Score
from core.score.parts import TICKS, Mark
from core.score.problems import plan_problems, problems
from core.score.relations import ORDERS, RELATIONS
from tests.staged import EIGHT, SONG, applied, danced, staged_take, steps_of

MOVES = ("jazz-square", "kick-ball-change", "pirouette", "plie", "grapevine", "arms-high-v", "groove")
EDITS = {}
"""From a take and a source of chance: the new take, and the ticks or formations that it may change."""


def edit(function):
    EDITS[function.__name__] = function


def span(chance):
    first = chance.randrange(0, 62)
    return float(first), float(min(first + chance.choice([2, 4, 8, 16]), 64))


def index(take, chance):
    return chance.randrange(len(take.score.formations))


def some(take, chance):
    return chance.sample(take.score.present, chance.randint(1, max(len(take.score.present) - 1, 1)))


def way(take, at):
    """The ticks within which a step that was chosen for a formation may lie."""
    return {"formations": [at], "ticks": path_edits.leeway(take.score, at)}


def standing(take, first, last):
    """The formations that stand, or are travelled to, on those ticks."""
    return {"formations": range(take.score.formation_on(first), take.score.formation_on(last) + 1)}


@edit
def lock(take, chance):
    return applied(take, Score.locking, span(chance)), {}


@edit
def place(take, chance):
    time, who = chance.randrange(0, 250) / 4, chance.choice([None, [chance.choice(take.score.present)]])
    placed = applied(
        take, score_edits.place, library()[chance.choice(MOVES)], time, who, chance.random() < 0.5
    )
    tick = take.score.tick_at(time)
    return placed, {"ticks": (tick, tick + 1)}


@edit
def clear(take, chance):
    first, last = span(chance)
    cleared = applied(take, score_edits.clear, (first, last), [chance.choice(take.score.present)])
    return cleared, {"ticks": take.score.range_of((first - 4, last + 4))}


@edit
def copy(take, chance):
    first, last = span(chance)
    to = chance.randrange(0, 60)
    return editing.copy_span(take, SONG, (first, last), to=[to]), {
        "ticks": take.score.range_of((to, to + last - first))
    }


@edit
def splice(take, chance):
    where = span(chance)
    return editing.splice(take, SONG, staged_take(3, seed=1), where), {"ticks": take.score.range_of(where)}


@edit
def redo(take, chance):
    return editing.redo(
        take, SONG, [chance.choice([span(chance), (0.0, 64.0)])], seed=chance.randrange(99)
    ), {}


@edit
def vary(take, chance):
    return editing.vary(take, SONG, seed=chance.randrange(99)), {}


@edit
def fill_again(take, chance):
    return applied(take, score_edits.fill_again, span(chance), [chance.choice(take.score.present)]), {}


@edit
def relate(take, chance):
    return applied(take, score_edits.set_relation, span(chance), chance.choice(list(RELATIONS))), {}


@edit
def together(take, chance):
    return applied(take, score_edits.set_together, settings=take.settings.but(together=chance.random())), {}


@edit
def hit(take, chance):
    time = chance.randrange(0, 250) / 4
    song = SONG.marked([Event(kind="hit", start=time, end=time, strength=1, by_user=True)])
    return editing.apply(take, song, score_edits.answer, [time]), {}


@edit
def annotate(take, chance):
    marked = applied(take, set_marks, [Mark(tick=chance.randrange(900), kind="note", text="eyes")])
    return applied(marked, entry_edits.set_group, "Front", take.score.present[:2]), {}


@edit
def drag(take, chance):
    at, spot = index(take, chance), (chance.uniform(-4, 4), chance.uniform(-3, 3))
    return applied(take, formation_edits.move_dancer, at, chance.choice(take.score.present), spot), {
        "formations": [at]
    }


@edit
def swap(take, chance):
    at, pair, onward = index(take, chance), chance.choices(take.score.present, k=2), chance.random() < 0.5
    swapped = applied(take, formation_edits.swap_dancers, at, *pair, onward=onward)
    return swapped, {"formations": range(at, 99 if onward else at + 1)}


@edit
def preset(take, chance):
    at = index(take, chance)
    return applied(take, formation_edits.apply_preset, at, chance.choice(list(SHAPES))), {"formations": [at]}


@edit
def untangle(take, chance):
    at = index(take, chance)
    return applied(take, formation_edits.untangle, at), {"formations": [at]}


@edit
def add_formation(take, chance):
    return applied(take, formation_edits.add_formation, chance.randrange(take.score.ticks)), {}


@edit
def remove_formation(take, chance):
    at = index(take, chance)
    return applied(take, formation_edits.remove_formation, at), {"formations": [at]}


@edit
def lock_formation(take, chance):
    return applied(take, formation_edits.set_locked, index(take, chance), True), {}


@edit
def arrange(take, chance):
    at, how = index(take, chance), chance.choice(list(ARRANGEMENTS))
    return applied(take, formation_edits.arrange, at, some(take, chance), how), {"formations": [at]}


@edit
def shape_some(take, chance):
    at, shape = index(take, chance), chance.choice(["line", "v", "diagonal-left"])
    return applied(take, formation_edits.apply_preset, at, shape, some(take, chance)), {"formations": [at]}


@edit
def curve(take, chance):
    at, via = index(take, chance), [(chance.uniform(-3, 3), chance.uniform(-2, 2))]
    return applied(take, path_edits.set_path, at, chance.choice(take.score.present), via), {"paths": at}


@edit
def straighten(take, chance):
    at = index(take, chance)
    return applied(take, path_edits.straighten, at, some(take, chance)), {"paths": at}


@edit
def follow(take, chance):
    at, file = index(take, chance), some(take, chance)
    return applied(take, path_edits.follow, at, file[0], file), way(take, at)


@edit
def retime(take, chance):
    at = index(take, chance)
    leave = take.score.formations[at].leave + TICKS * chance.randint(-4, 2)
    return applied(take, score_edits.set_timing, at, some(take, chance), max(leave, 0)), way(take, at)


@edit
def step(take, chance):
    at, move = index(take, chance), chance.choice([None, library()["skip"]])
    return applied(take, score_edits.set_step, at, some(take, chance), move), way(take, at)


@edit
def ripple(take, chance):
    how = {
        "who": some(take, chance),
        "order": chance.choice(list(ORDERS)),
        "lag": chance.choice([0.25, 1, 2]),
    }
    return applied(take, score_edits.set_relation, span(chance), "ripple", **how), {}


@edit
def enter(take, chance):
    entered = applied(take, wing_edits.enter, chance.randrange(take.score.ticks // 2), some(take, chance))
    return entered, standing(take, 0, take.score.ticks)


@edit
def leave(take, chance):
    left = applied(take, wing_edits.leave, chance.randrange(take.score.ticks), some(take, chance))
    return left, standing(take, 0, take.score.ticks)


@edit
def keep_off(take, chance):
    first, last = take.score.range_of(span(chance))
    off = applied(take, wing_edits.keep_off, (first, last), some(take, chance), chance.choice([-1, 0, 1]))
    return off, standing(take, first - 3 * EIGHT, last)


@edit
def feature(take, chance):
    where = span(chance)
    first, last = take.score.range_of(where)
    return applied(take, score_edits.feature, where, some(take, chance)), standing(
        take, first - 3 * EIGHT, last
    )


@edit
def close(take, chance):
    return applied(take, score_edits.close, chance.choice([None, 58.0])), {}


@edit
def name_cast(take, chance):
    return applied(take, cast_edits.name_cast, take.score.cast[:2]), {}


@edit
def mend(take, chance):
    at = index(take, chance)
    found = plan_problems(take.score, take.score.formations, at, dragged=False)
    if not found or "Unlock" in found[0].remedy.title:
        return take, {}
    return applied(take, found[0].remedy.edit), {"formations": [found[0].formation]}


@edit
def absence(take, chance):
    dancer = chance.randrange(len(take.score.cast))
    away = applied(take, cast_edits.set_absent, dancer, dancer in take.score.names)
    if not take.score.absence:
        assert applied(away, cast_edits.set_absent, dancer, False).score == take.score
    return away, {"respaced": True}


@edit
def add_dancer(take, chance):
    return applied(take, cast_edits.add_dancer, f"New {chance.random()}"), {"respaced": True}


@edit
def remove_dancer(take, chance):
    return applied(take, cast_edits.remove_dancer, chance.randrange(len(take.score.cast))), {"respaced": True}


@edit
def resize(take, chance):
    return applied(take, cast_edits.set_stage, (chance.randrange(7, 14), chance.randrange(6, 10))), {
        "respaced": True
    }


def kept_moves(score, name, may_change):
    """The dancer's locked entries, and the user's outside the ticks that the edit was aimed at."""
    first, last = may_change.get("ticks", (-1, -1))
    return {
        entry
        for entry in danced(score, score.cast.index(name))
        if any(begin < entry.end and entry.start < end for begin, end in score.locks)
        or (entry.author == "user" and not (first < entry.end and entry.start < last))
    }


def spots_of(score, formation):
    """A spot in a wing goes by the stage's side, and moves with it."""
    sides = wing_of(formation.spots, score.stage) * score.stage[0] / 2
    sides[list(formation.stranded)] = 0
    return {
        name: (round(x - side, 6), z, side > 0)
        for name, (x, z), side in zip(score.cast, formation.spots, sides, strict=True)
    }


def kept_paths(score, may_change):
    """The curves that the user drew in formations that were not aimed at."""
    aimed = [*may_change.get("formations", ()), may_change.get("paths")]
    return {
        (score.cast[path.dancer], path.via)
        for at, formation in enumerate(score.formations)
        for path in formation.paths
        if path.via and not path.routed and at not in aimed
    }


def kept_spots(score, may_change):
    """The spots of the original's formations that are locked, or are the user's and were not aimed at."""
    aimed = () if score.absence else may_change.get("formations", ())
    return [
        spots_of(score, formation)
        for at, formation in enumerate(cast_edits.original(score).formations)
        if formation.locked
        or (
            formation.author == "user"
            and at not in aimed
            and not (formation.shape and may_change.get("respaced"))
        )
    ]


@pytest.mark.parametrize("seed", range(6))
def test_no_sequence_of_edits_changes_what_is_the_users(seed):
    chance, take = random.Random(seed), staged_take(4 + seed % 2, together=0.5)
    for name in ["lock", "place", "place", "drag", *chance.sample(list(EDITS), len(EDITS))]:
        before = take.score
        with suppress(EightcountError):
            take, may_change = EDITS[name](take, chance)
            after = take.score
            for dancer in set(before.cast) & set(after.cast):
                assert kept_moves(before, dancer, may_change) <= set(
                    danced(after, after.cast.index(dancer))
                ), name
                for first, last in before.locks:
                    assert danced(before, before.cast.index(dancer), first, last) == danced(
                        after, after.cast.index(dancer), first, last
                    ), name
            if not may_change.get("respaced"):
                assert kept_paths(before, may_change) <= kept_paths(after, {}), name
            now = [spots_of(after, one) for one in cast_edits.original(after).formations]
            for spots in kept_spots(before, may_change):
                assert any(all(one.get(who, spot) == spot for who, spot in spots.items()) for one in now), (
                    name
                )
            assert Score.model_validate_json(after.model_dump_json()) == after


def test_a_longer_move_is_cut_short_by_a_lock_and_shown_as_a_problem():
    take = applied(staged_take(), Score.locking, (8.0, 12.0))
    placed = applied(take, score_edits.place, library()["jazz-square"], 7.0, None, False).score
    assert all(
        danced(placed, one, 2 * EIGHT, 3 * EIGHT) == danced(take.score, one, 2 * EIGHT, 3 * EIGHT)
        for one in range(5)
    )
    [problem] = [one for one in problems(placed) if one.kind == "cut-short"]
    assert "Jazz square" in problem.text
    mended = problem.remedy.edit(placed)
    assert [entry.rhythm for entry in mended.entries if entry.author == "user"] == [(0, 6, 12, 18)]
    with pytest.raises(EightcountError, match="locked"):
        applied(take, score_edits.place, library()["plie"], 9.0, None, False)


def test_moves_placed_over_a_change_of_formation_stay_as_they_were_placed():
    take = staged_take(9)
    leave = take.score.formations[1].leave
    wanted = [
        ("jazz-square", leave + 2 * TICKS, 4 * TICKS, False),
        ("kick-ball-change", leave, 2 * TICKS, True),
    ]
    wanted += [("pirouette", leave + 6 * TICKS, TICKS * library()["pirouette"].counts, False)]
    for key, tick, _, mirrored in wanted:
        take = applied(take, score_edits.place, library()[key], take.score.time_of(tick), None, mirrored)
    for dancer in range(9):
        assert steps_of(take.score, dancer, leave, leave + EIGHT) == sorted(wanted, key=lambda one: one[1])
    assert not any(
        take.score.rows["arms"][0].count(one)
        for one in take.score.entries
        if leave <= one.start < leave + EIGHT
    )


def test_edits_to_the_formations_of_an_absence_leave_the_original_alone():
    take = staged_take()
    away = applied(take, cast_edits.set_absent, 1, True)
    away = applied(away, formation_edits.apply_preset, 1, "line")
    away = applied(away, formation_edits.move_dancer, 0, 0, (3.0, 2.0))
    assert applied(away, cast_edits.set_absent, 1, False).score == take.score
