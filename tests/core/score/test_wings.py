import numpy as np
import pytest

from core.base.errors import EightcountError
from core.compose import score_edits
from core.compose.describe import hits_in_words
from core.metrics.measures import measure
from core.motion.moves.library import library
from core.score import cast_edits, formation_edits, wing_edits
from core.score.entry_edits import place
from core.score.floor.wings import STAGE_LEFT, in_sight
from core.score.parts import TICKS
from core.score.problems import plan_problems, problems
from core.score.rows import overlapping
from core.score.tick_map import Stretch, TickMap, following
from tests.made_up_music import marked
from tests.staged import EIGHT, SONG, applied, assert_sound, staged, staged_take

FIRST, SECOND = [0, 2, 4], [1, 3]
SOLO = (32.0, 48.0)


@pytest.fixture(scope="module")
def piece():
    """Two groups enter, and Dancer 3 has the stage for four eights."""
    take = applied(staged_take(together=1), wing_edits.enter, 0, FIRST)
    take = applied(take, wing_edits.enter, EIGHT, SECOND, STAGE_LEFT)
    return applied(take, score_edits.feature, SOLO, [2])


def seen(score, time):
    """From the real poses."""
    return np.flatnonzero(in_sight(score.pose_at(time).positions[:, 0, 0], score.stage)).tolist()


def test_dancers_are_seen_from_their_entrance_and_not_during_the_solo(piece):
    score = piece.score
    assert [seen(score, time) for time in (0, 3.9, 16)] == [[], FIRST, [0, 1, 2, 3, 4]]
    assert all(seen(score, time) == [2] for time in np.arange(SOLO[0] + 0.3, SOLO[1], 1.0))
    assert len(seen(score, 57)) == 5
    assert (score.floor.places([0], SECOND)[..., 0] > 0).all()
    assert score.formations[score.formation_on(9 * EIGHT)].spots[2] == (0, 0)
    assert_sound(score)
    assert not problems(score)


def test_those_who_are_off_stand_and_are_told_where(piece):
    score = piece.score
    assert not overlapping(score.floor.rows(0)[0], 9 * EIGHT, 11 * EIGHT)
    assert np.ptp(score.poses([36, 39, 43], [0]).positions, axis=0).max() < 0.05
    assert score.cue_at(3, 1)[1].startswith("Wait in the stage left wing")
    assert score.cue_at(40, 2)[0] != "Off stage"


def test_the_first_group_keeps_dancing_while_the_second_enters(piece):
    score = piece.score
    walking = [
        any(
            score.moves[one.move].heads
            for one in overlapping(score.rows["steps"][dancer], EIGHT + 4 * TICKS, 2 * EIGHT)
        )
        for dancer in score.everybody
    ]
    assert np.flatnonzero(walking).tolist() == SECOND


def test_waiting_does_not_count_against_the_beat(piece):
    assert (
        measure(piece, SONG.counts).beat_alignment
        > 0.9 * measure(staged_take(together=1), SONG.counts).beat_alignment
    )


def test_an_exit_lasts_until_the_next_entrance():
    take = applied(staged_take(3), wing_edits.leave, 3 * EIGHT, [1])
    assert seen(take.score, 24) == seen(take.score, 63) == [0, 2]
    back = applied(take, wing_edits.enter, 10 * EIGHT, [1]).score
    assert [seen(back, time) for time in (8, 39, 48, 63)] == [[0, 1, 2], [0, 2], [0, 1, 2], [0, 1, 2]]
    assert not problems(back)


def test_the_wings_outlast_changes_to_the_stage_the_cast_and_the_music(piece):
    score = piece.score
    for changed in (
        cast_edits.set_stage(score, (16, 9)),
        cast_edits.set_stage(score, (7, 7)),
        cast_edits.add_dancer(score),
    ):
        assert [changed.on_stage(at) for at in (0, changed.formation_on(9 * EIGHT))] == [[], [2]]
        assert changed.on_stage(-1) == changed.present
    cut = TickMap(
        [Stretch((0, 4 * EIGHT), (0, 4 * EIGHT)), Stretch((6 * EIGHT, 16 * EIGHT), (4 * EIGHT, 14 * EIGHT))],
        score.beats[:-16],
        score.eights[:-2],
    )
    assert seen(following(score, cut), SOLO[0] - 8 + 1) == [2]


def test_a_spot_that_a_narrower_stage_leaves_out_is_kept_and_marked():
    placed = formation_edits.move_dancer(staged(), 1, 0, (4.25, 0))
    narrow = cast_edits.set_stage(placed, (7, 8))
    found = plan_problems(narrow, narrow.formations, 1, dragged=False)
    assert ("off-stage", (0,)) in [(one.kind, one.dancers) for one in found]
    assert cast_edits.set_stage(narrow, placed.stage).formations[1].spots[0] == (4.25, 0)


def test_a_closing_picture_is_reached_as_it_is_struck_with_the_front_lowest():
    take = applied(staged_take(), score_edits.close, 58.0)
    score = applied(take, formation_edits.apply_preset, len(take.score.formations) - 1, "v").score
    last = score.formations[-1]
    assert (last.name, last.arrive, wing_edits.closing_tick(score)) == ("Closing picture", *[116 * TICKS] * 2)
    heads, depths = score.pose_at(61).positions[:, 5, 1], np.array(last.spots)[:, 1]
    assert heads[depths.argmax()] < heads[depths.argmin()] - 0.2


@pytest.mark.parametrize("dancers", [1, 6])
def test_the_composer_uses_the_wings_only_when_asked(dancers):
    score = staged(dancers, entrances=True)
    assert (seen(score, 0), seen(score, 63)) == ([], score.present)
    assert_sound(score)
    assert not problems(score)
    assert not np.any(staged(5).floor.wings)


def test_mistakes_are_named(piece):
    score = piece.score
    for edit, arguments, cause in (
        (wing_edits.enter, (score, 0, []), "Choose the dancers"),
        (wing_edits.enter, (score, score.ticks, [0]), "too late"),
        (wing_edits.leave, (score, 0, [7]), "no dancer 8"),
        (wing_edits.keep_off, (score, (5, 5), [0]), "Select the counts"),
        (wing_edits.enter, (formation_edits.set_locked(score, 2, True), 6 * EIGHT, [0]), "is locked"),
    ):
        with pytest.raises(EightcountError, match=cause):
            edit(*arguments)


def test_a_hit_that_is_struck_only_in_a_wing_is_not_counted(piece):
    time, shape = 40.0, library()["arms-high-v"]
    events, tick = marked(SONG, "hit", time).events, round(piece.score.tick_at(time))
    for dancer, words in ((0, "hits 0 of 1"), (2, "hits 1 of 1")):
        struck = piece.but(dance=place(piece.score, shape, tick, [dancer]))
        assert hits_in_words(struck, events) == words
