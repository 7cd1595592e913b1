from functools import cache

import numpy as np
import pytest

from core.base.errors import EightcountError
from core.compose import editing, helping, score_edits
from core.compose.choreographer import blank
from core.compose.filling import fill
from core.compose.freedance.as_moves import LEARNED
from core.compose.freedance.trained import DESIGNS
from core.compose.generate import make_take
from core.compose.methods import METHODS
from core.compose.settings import Settings
from core.compose.take import Take
from core.metrics.flow import REAL_HIP_HOP, flow
from core.metrics.measures import measure
from core.motion.moves.library import library
from core.motion.posing.writing import as_moves
from core.score import entry_edits
from core.score.inventing import sketch_of
from core.score.mask import covered, mask_of
from core.score.parts import TICKS
from tests.made_up_music import made_up

SONG = made_up("ABAB")
"""Quiet, loud, quiet, loud: two eights, or eight seconds, of each."""
FREESTYLE = Settings(method="freedance", style="hip-hop")


@cache
def take(song=SONG, **changes):
    return make_take(song, FREESTYLE.but(**changes))


def joints(score, start, end):
    positions = score.poses(np.arange(start, end, 1 / 30)).positions
    return positions - positions[:, :, :1] * (1, 0, 1)


def speed(score, *spans):
    return np.mean([np.linalg.norm(np.diff(joints(score, *span), axis=0), axis=-1).mean() for span in spans])


def test_a_trio_dances_every_count_on_its_feet_and_not_as_clones():
    trio = take(dancers=3)
    assert covered(trio.score, trio.score.entries)[0].all()
    assert measure(trio, SONG.counts).foot_skating < 0.03
    bodies = joints(trio.score, 0, 32)
    assert bodies[..., 1].min() > -0.01
    assert np.linalg.norm(bodies[:, 0] - bodies[:, 1:].swapaxes(0, 1), axis=-1).mean(axis=(1, 2)).min() > 0.05
    assert all(np.greater(flow(bodies[:, 0], 120), np.multiply(REAL_HIP_HOP[0], 2 / 3)))
    names = [move.name for move in trio.score.moves.values()]
    assert len(set(names)) == len(names)
    assert all(len(move.cues) == move.counts for move in trio.score.moves.values())
    assert Take.model_validate_json(trio.model_dump_json()) == trio


def test_it_dances_bigger_to_loud_music_and_when_asked():
    score = take(dancers=3).score
    assert speed(score, (8, 16), (24, 32)) > 1.2 * speed(score, (0, 8), (16, 24))
    assert speed(take(energy=1).score, (0, 32)) > 1.2 * speed(take(energy=0).score, (0, 32))


def test_the_seed_decides_and_a_chorus_returns():
    assert make_take(SONG, FREESTYLE) == take()
    assert not take().score.moves.keys() & take(seed=1).score.moves.keys()
    row = take().score.rows["steps"][0]
    assert row[2].move == row[6].move != row[0].move


def test_together_brings_the_dancers_nearer_to_unison():
    bodies = [joints(take(dancers=2, together=share).score, 0, 32) for share in (0, 0.95, 1)]
    apart, near, unison = (np.linalg.norm(each[:, 0] - each[:, 1], axis=-1).mean() for each in bodies)
    assert apart > 1.3 * near > 3 * unison


def test_a_large_cast_doubles_nine_parts():
    score = take(made_up("A", eights=1), dancers=40).score
    assert covered(score, score.entries)[0].all()
    assert len(score.moves) == 9


def test_a_group_reaches_its_formations_on_learned_steps():
    score = take(made_up("ABC", eights=4), dancers=4, style="contemporary").score
    assert score.formations[1:]
    assert max(score.floor.behind(one, to.arrive) for one in score.everybody for to in score.formations) < 0.3


@pytest.mark.parametrize("method", list(DESIGNS)[1:])
def test_each_ablation_is_a_method_with_weights_of_its_own(method):
    song = made_up("A", eights=1)
    assert METHODS[method].is_learned
    assert take(song, dancers=2, method=method).score.moves != take(song, dancers=2).score.moves


def test_a_waltz_is_in_sixes():
    score = take(made_up("A", metre=3), style=None).score
    assert {(move.counts, move.metre) for move in score.moves.values()} == {(6, 3)}


def test_it_bridges_the_users_moves_and_leaves_them_alone():
    song, found = made_up("A"), []
    for key in ("jazz-square", "pirouette"):
        score = blank(song.counts, FREESTYLE)
        for tick in (6, 12 * TICKS):
            score = entry_edits.place(score, library()[key], tick, None)
        filled = fill(score, mask_of(score), song, FREESTYLE)
        assert [one for one in filled.entries if one.author == "user"] == list(score.entries)
        assert covered(filled, filled.entries)[0].all()
        found.append(joints(filled, 4.5, 5.5))
    assert np.abs(found[0] - found[1]).mean() > 0.005, "the same seed goes on differently from other moves"


def test_a_redo_changes_its_span_alone():
    trio, span = take(dancers=3), (16 * TICKS, 24 * TICKS)
    changed = set(editing.redo(trio, SONG, [(8, 12)]).score.entries) ^ set(trio.score.entries)
    assert {(one.start, one.end) for one in changed} == {span}
    assert len(changed) == 6


def test_a_relation_that_the_user_sets_is_exact():
    trio = take(dancers=3)
    score = score_edits.set_relation(trio.score, (8, 16), "unison", analysis=SONG, settings=trio.settings)
    assert len({score.rows["steps"][dancer][2].move for dancer in range(3)}) == 1


def test_it_suggests_ways_to_go_on():
    song = made_up("A")
    score = entry_edits.place(blank(song.counts, FREESTYLE), library()["jazz-square"], 0, None)
    found = helping.continuations(score, 4 * TICKS, (0,), song, FREESTYLE, most=2)
    assert (
        len({one.score.entries[-1].move for one in found if one.score.entries[-1].move.startswith(LEARNED)})
        == 2
    )


def test_a_learned_eight_can_be_kept_as_the_users_own():
    score = take().score
    (kept,) = as_moves(sketch_of(score, (16 * TICKS, 24 * TICKS), 0))
    mine = entry_edits.place(score, kept, 16 * TICKS, None, mirrored=False)
    assert kept.cues == score.moves[score.rows["steps"][0][2].move].cues
    danced = joints(mine, 8.5, 11.5)
    same, other = (np.abs(danced - joints(score, start, start + 3)).mean() for start in (8.5, 4.5))
    assert same < 0.7 * other


def test_a_stretch_of_named_moves_can_be_freestyled():
    named = take(method="moves", dancers=2)
    mixed = editing.apply(named, SONG, helping.freestyle, (8, 12), (1,), 0)
    (new,) = (one for one in mixed.score.entries if one.move.startswith(LEARNED))
    assert (new.start, new.end, new.who, mixed.settings) == (16 * TICKS, 24 * TICKS, (1,), named.settings)
    with pytest.raises(EightcountError, match="neither yours nor locked"):
        editing.apply(
            named.but(dance=named.score.locking((0, 32))), SONG, helping.freestyle, (8, 12), (1,), 0
        )


def test_fast_music_is_danced_in_half_time():
    fast, slow = (
        take(made_up("AB", tempo=tempo, eights=eights)).score for tempo, eights in ((180, 4), (90, 2))
    )
    assert {move.counts for move in fast.moves.values()} == {8}
    assert speed(fast, (0, 21)) < 1.5 * speed(slow, (0, 21))
