import pytest

from core.base.errors import EightcountError
from core.capture.film.counting import as_marked
from core.capture.film.film import film_of
from core.capture.film.hearing import Place
from core.compose.from_film import Placing, place_film, place_film_among, take_from_film
from core.score.formation_edits import apply_preset, set_locked
from core.score.mask import covered
from core.score.parts import TICKS
from tests.bvh_samples import danced
from tests.filmed import sighted, without
from tests.staged import SONG, staged_take

SIGHTING, VIDEO = sighted(danced())


@pytest.fixture(scope="module")
def film():
    return film_of(SIGHTING, VIDEO)


def mine(score):
    return [
        (one.start // TICKS, one.length // TICKS, one.who) for one in score.entries if one.author == "user"
    ]


def test_it_lands_on_the_counts_where_it_is_heard_and_at_each_repeat(film):
    take, everybody = staged_take(3), (0, 1, 2)
    placing = Placing(
        film, "Idea", [Place(7.0, 0.8, 1), Place(39.0, 0.8, 1), Place(9.0, 0.8, 1)], trim=(0, 5)
    )
    score = place_film_among(take.score, placing, analysis=SONG, settings=take.settings)
    assert mine(score) == [(14, 2, everybody), (16, 6, everybody), (78, 2, everybody), (80, 6, everybody)]
    assert (covered(score, score.entries)[0] >= covered(take.score, take.score.entries)[0]).all()


def test_a_new_take_keeps_staging_that_the_user_had_a_hand_in(film):
    take, placing = staged_take(3), Placing(film, "Idea", as_marked(film, 0, 120), at=8.0, trim=(0, 4))
    like = set_locked(apply_preset(take.score, 1, "line"), 1, True)
    score = take_from_film(SONG, take.settings.but(seed=7), placing, like).score
    assert score.formations[1] == like.formations[1]
    assert [one.spots for one in score.formations] == [one.spots for one in like.formations]


def test_a_canon_runs_across_the_stage_and_a_second_take_gets_its_own_name(film):
    placing = Placing(film, "Idea", as_marked(film, 0, 120), at=8.0, trim=(0, 4), canon=2)
    score = place_film(staged_take(3).score, placing)
    assert [(start, counts) for start, counts, _ in mine(score)] == [(16, 8), (18, 8), (20, 8)]
    spots = score.formations[score.formation_on(16 * TICKS)].spots
    assert (across := [spots[who[0]] for _, _, who in mine(score)]) == sorted(across)
    again = place_film(score, placing._replace(at=24.0, who=(1,), film=film.facing(mirrored=True)))
    assert mine(again)[-1] == (48, 8, (1,))
    assert "film:idea-take-2" not in place_film(score, placing._replace(at=24.0)).moves
    assert {"Idea", "Idea take 2"} <= {move.name for move in again.moves.values()}


def test_unseen_counts_get_a_note_and_locked_ones_a_refusal():
    film = film_of(without(SIGHTING, 2.1, 3.8), VIDEO)
    placing = Placing(film, "Idea", as_marked(film, 0, 120), at=8.0, trim=(0, 6))
    score = place_film(staged_take(3).score, placing)
    assert [each[:2] for each in mine(score)] == [(16, 4), (24, 4)]
    [note] = score.marks
    assert "not in the picture" in note.text and 20 <= note.tick / TICKS <= 21
    with pytest.raises(EightcountError, match="lock"):
        place_film(score.locking((8, 12)), placing)
