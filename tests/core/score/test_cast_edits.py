import numpy as np
import pytest

from core.base.errors import EightcountError
from core.compose import editing, score_edits
from core.compose.settings import Settings
from core.motion.moves.library import library
from core.score import cast_edits as edits
from core.score.entry_edits import place, set_group
from core.score.floor.layout import laid_out
from core.score.formation_edits import move_dancer, set_locked
from core.score.parts import TICKS, Group
from core.score.problems import problems
from tests.staged import SONG, assert_clear, assert_sound, staged, staged_take, steps_of


@pytest.fixture(scope="module")
def score():
    return set_locked(staged(), 1, True)


def assert_respaced(before, after):
    """The same moves and locks, with the presets drawn for the new cast."""
    for dancer in set(before.present) & set(after.present):
        assert steps_of(after, dancer) == steps_of(before, dancer)
        assert after.formations[1].spots[dancer] == before.formations[1].spots[dancer]
    opening = after.formations[0]
    drawn = laid_out(opening.shape, len(after.present), after.stage, opening.place)
    assert sorted(np.array(opening.spots)[after.present].tolist()) == sorted(drawn.tolist())
    assert after.formations[1].locked


def test_an_absence_closes_the_gap_and_a_return_gives_the_original(score):
    without = edits.set_absent(score, 2, True)
    assert without.present == [0, 1, 3, 4]
    assert_respaced(score, without)
    assert edits.set_absent(without, 2, False) == score


def test_a_variant_depends_only_on_who_is_absent(score):
    two = edits.set_absent(edits.set_absent(score, 2, True), 0, True)
    assert edits.set_absent(edits.set_absent(score, 0, True), 2, True) == two
    assert edits.set_absent(edits.set_absent(two, 4, True), 4, False) == two


def test_a_spot_placed_in_a_variant_outlasts_other_absences_and_leaves_the_original_alone(score):
    placed = move_dancer(edits.set_absent(score, 2, True), 0, 1, (3.0, 2.5))
    fewer = edits.set_absent(placed, 4, True)
    assert (
        fewer.formations[0].spots[1] == edits.set_absent(fewer, 2, False).formations[0].spots[1] == (3, 2.5)
    )
    assert edits.original(fewer) == score


def test_a_new_dancer_is_fitted_in_and_can_be_removed(score):
    larger = edits.add_dancer(score, "舞")
    assert_respaced(score, larger)
    assert sum(step[2] for step in steps_of(larger, 5)) == score.ticks
    smaller = edits.remove_dancer(larger, 0)
    assert smaller.cast == ("Dancer 2", "Dancer 3", "Dancer 4", "Dancer 5", "舞")
    assert steps_of(smaller, 0) == steps_of(score, 1)
    assert score_edits.settings_of(smaller, Settings()).names[-1] == "舞"


def test_a_solo_becomes_a_duet():
    duet = editing.apply(staged_take(1), SONG, edits.add_dancer).score
    assert_sound(duet)
    assert not problems(duet)


def test_another_stage_spaces_the_piece_again(score):
    assert_respaced(score, edits.set_stage(score, (14, 10)))
    small = editing.apply(staged_take(), SONG, edits.set_stage, (7, 5)).score
    assert_sound(small)
    assert_clear(small)


def test_an_absent_soloist_has_an_understudy():
    solo = editing.apply(staged_take(), SONG, score_edits.set_relation, (16, 28), "solo", 3).score
    times = np.arange(18.0, 26.0)

    def heights(score, dancer):
        return score.poses(times, [dancer]).positions[:, 0, :, 1]

    covered = edits.set_absent(solo, 3, True)
    alike = [np.abs(heights(covered, one) - heights(solo, 3)).mean() < 0.01 for one in covered.present]
    assert sum(alike) == 1
    assert edits.set_absent(covered, 3, False) == solo


def test_names_are_trimmed_and_never_empty(score):
    assert edits.rename_dancer(score, 1, " =1+1 ").cast[1] == "=1+1"
    assert edits.rename_dancer(score, 1, "").cast[1] == "Dancer 2"


def test_mistakes_are_named(score):
    for edit, arguments, cause in (
        (edits.set_stage, (score, (2, 2)), "5 dancers do not fit"),
        (edits.set_stage, (score, (100, 3)), "less than or equal to 60"),
        (edits.set_absent, (staged(1), 0, True), "only dancer left"),
        (edits.remove_dancer, (staged(1), 0), "only dancer left"),
    ):
        with pytest.raises(EightcountError, match=cause):
            edit(*arguments)


def test_a_group_goes_with_its_last_dancer(score):
    named = set_group(set_group(score, "Soloist", [1]), "Pair", [1, 3])
    assert edits.remove_dancer(named, 1).groups == (Group(name="Pair", dancers=(2,)),)


def test_a_dancer_whose_name_a_file_leaves_empty_can_still_be_written_for(score):
    nameless = score.but(cast=("", *score.cast[1:]), locks=())
    assert steps_of(place(nameless, library()["plie"], 8 * TICKS), 0, 8 * TICKS)[0][0] == "plie"
