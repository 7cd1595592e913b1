import numpy as np
import pytest

from core.capture.film.hearing import places_heard
from tests.filmed import in_a_room, slowed

RATE = 8000


def tune(seconds, seed):
    """Plucked notes, four a second."""
    times = np.arange(RATE // 4) / RATE
    hertz = (
        220 * 2 ** (np.random.default_rng(seed).integers(24, size=(4 * seconds, 1, 1)) / 12) * [[1], [2], [3]]
    )
    return (np.sin(2 * np.pi * hertz * times).sum(axis=1) * np.exp(-9 * times)).ravel().astype(np.float32)


SONG = np.concatenate([tune(8, 1), tune(6, 2), tune(5, 3), tune(6, 2)])


@pytest.mark.parametrize(("speed", "lowered"), [(1, False), (0.75, False), (0.88, True), (0.25, True)])
def test_the_place_is_found_through_a_room_at_any_speed(speed, lowered):
    heard = slowed(in_a_room(SONG[round(2.37 * RATE) : 7 * RATE], RATE), RATE, speed, lowered=lowered)
    [place] = places_heard(heard, SONG)
    assert place.in_video(np.array([3.0, 6.0])) * speed == pytest.approx([0.63, 3.63], abs=0.04)


def test_each_repeat_is_offered():
    places = places_heard(in_a_room(SONG[9 * RATE : 13 * RATE], RATE), SONG)
    assert sorted(place.start for place in places) == pytest.approx([9, 20], abs=0.04)


def test_the_video_may_start_before_the_music():
    heard = in_a_room(np.pad(SONG[: 4 * RATE], (3 * RATE, 0)), RATE)
    place = places_heard(heard, SONG)[0]
    assert (place.in_video(np.array(2.0)), place.span) == (pytest.approx(5, abs=0.04), (0, np.inf))


def test_only_the_piece_that_fits_is_placed_of_a_video_that_was_cut_together():
    heard = in_a_room(np.concatenate([SONG[: 7 * RATE], SONG[14 * RATE : 19 * RATE]]), RATE)
    first, *others = places_heard(heard, SONG)
    assert (first.start, *first.span) == pytest.approx((0, 0, 7), abs=0.3)
    assert (others[0].start, *others[0].span) == pytest.approx((7, 7, np.inf), abs=0.3)


def test_other_music_at_the_same_tempo_is_not_the_song():
    assert places_heard(in_a_room(tune(6, 9), RATE), SONG) == []
