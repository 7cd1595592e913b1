from functools import cache
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.choreography import arrivals, commonest, filler, speeds
from core.base.errors import EightcountError
from core.base.progress import Progress
from core.compose.generate import make_take
from core.compose.moves.style import style_of
from core.compose.settings import Settings
from core.counts.corrections import add_spare_counts
from core.motion.engine.traits import traits
from core.motion.moves.library import library
from core.motion.moves.move import LATIN
from core.motion.skeleton import FPS, HANDS
from core.score.feet import POSES
from core.score.parts import TICKS
from core.score.rows import overlapping
from tests.made_up_music import clip, made_up, marked
from tests.staged import EIGHT, by_count, danced, wrong_feet

MY_MOVE = """
[my-clap]
name = "My clap"
styles = ["jazz"]
cues = ["Step", "Clap"]
feet = ["1 right 30 0", "2 left 16 0 touch"]
"""


def composed(song, **options):
    return make_take(song, Settings(**{"search": "greedy"} | options)).score


def steps(score, first=0, last=10**9):
    found = overlapping(score.rows["steps"][0], first, last)
    return [entry for entry in found if score.moves[entry.move].role not in POSES]


def moves(score, *ticks):
    return [score.moves[entry.move] for entry in steps(score, *ticks)]


def amplitude(score, *ticks):
    return np.mean([traits(score.moves[entry.move]).energy * entry.size for entry in steps(score, *ticks)])


def section(number):
    return 4 * EIGHT * number, 4 * EIGHT * (number + 1)


@cache
def whole_song():
    """Its choruses are sections 1, 3 and 5."""
    return composed(made_up("ABABCBA", eights=4, tempo=100), style="jazz", difficulty=3, search="best")


def test_a_whole_song_opens_and_ends_in_a_pose_and_is_no_drill():
    score = whole_song()
    row = score.rows["steps"][0]
    assert [score.moves[entry.move].role for entry in (row[0], row[-1])] == ["opening", "ending"]
    assert not wrong_feet(score)
    assert len(set(moves(score))) >= 15
    assert commonest(score) < 0.25
    assert filler(score) < 0.1
    assert len({entry.move for entry in score.rows["arms"][0]}) >= 8


def test_the_chorus_has_a_motif_that_returns_and_is_developed():
    score = whole_song()
    choruses = [by_count(score)[32 * number :][:32] for number in (1, 3, 5)]
    assert all((chorus[:8] == choruses[0][:8]).all() for chorus in choruses)
    assert (choruses[0] == choruses[1]).mean() > 0.7 > 2 * (choruses[0] == by_count(score)[:32]).mean()
    first, second, last = (
        [(one.move, one.facing, one.level) for one in danced(score, 0, *section(number))]
        for number in (1, 3, 5)
    )
    assert first != second != last != first
    assert (choruses[2][24:] != choruses[0][24:]).mean() >= 0.5


def test_the_dance_builds_to_the_last_chorus():
    verse, first, last = (np.mean([one.size for one in steps(whole_song(), *section(n))]) for n in (0, 1, 5))
    assert verse < first < last


def test_advanced_dancers_turn_and_leap_and_beginners_get_easy_moves():
    assert {move.role for move in moves(whole_song())} >= {"turn", "jump"}
    assert max(move.difficulty for move in moves(whole_song())) == 3
    easy = composed(made_up("ABC", tempo=170), style="jazz", difficulty=1)
    assert {move.difficulty for move in easy.moves.values()} == {1}


def test_a_combination_spends_no_counts_on_poses():
    score = composed(made_up("AB"))
    assert sum(entry.length for entry in steps(score)) == score.ticks


def test_the_hands_arrive_on_hits_on_counts_and_between_them():
    times, song = np.array([5.0, 9.25, 17.5, 20.75, 25.125]), made_up("ABC", eights=3)
    struck, deaf = (composed(one, style="hip-hop") for one in (marked(song, "hit", *times), song))
    assert [struck.time_of(one.start) for one in struck.rows["arms"][0] if one.hit] == pytest.approx(times)
    assert arrivals(speeds(struck, HANDS), times).mean() > 2 * arrivals(speeds(deaf, HANDS), times).mean()


def test_a_peak_that_often_returns_makes_way_for_hits_that_it_has_only_once():
    times = [14.0, 14.5, 15.0, 15.5]
    score = composed(marked(made_up("BABABAB", eights=4), "hit", *times), style="jazz", difficulty=3)
    assert [score.time_of(one.start) for one in score.rows["arms"][0] if one.hit] == pytest.approx(times)


def test_the_body_is_still_in_a_stop():
    speed = speeds(composed(marked(made_up("ABC", eights=3), "stop", 14.0, lasting=2), style="jazz"))
    assert speed[14 * FPS : 16 * FPS].mean() < 0.25 * speed.mean()


def test_the_shape_of_a_drop_is_reached_as_the_stop_before_it_ends():
    song = marked(marked(made_up("ABC", eights=3), "stop", 14.0, lasting=2), "drop", 16.0)
    joints = composed(song, style="jazz").poses([15.5, 16.0, 16.1]).positions[:, 0]
    before, on, after = joints[:, HANDS] - joints[:, :1]
    assert np.abs(after - on).max() < 0.2 * np.abs(on - before).max()


def test_the_closing_picture_lands_on_the_last_hit():
    score = composed(marked(made_up("ABC", eights=3), "last", 33.25))
    ending = score.rows["steps"][0][-1]
    assert (score.moves[ending.move].role, score.time_of(ending.start), ending.hit) == ("ending", 33.25, True)


def test_the_arms_stretch_through_a_long_note():
    scores = [
        composed(marked(made_up("ABC", eights=3), "note", 4.0, lasting=2), seed=seed) for seed in range(4)
    ]
    found = [
        (one.start, one.end)
        for each in scores
        for one in each.entries
        if each.moves[one.move].role == "stretch"
    ]
    assert set(found) == {(8 * TICKS, 12 * TICKS)}


@pytest.mark.parametrize("tempo", [100, 124, 170])
def test_latin_is_one_dance(tempo):
    score = composed(made_up("AB", tempo=tempo), style="latin")
    assert style_of(score) in LATIN
    assert all(style_of(score) in move.styles or not set(move.styles) & set(LATIN) for move in moves(score))


@pytest.mark.parametrize("form", ["AAAAAAAA", "ABABABAB"])
def test_a_repetitive_song_still_has_variety(form):
    assert len(set(moves(composed(made_up(form, eights=4, tempo=100), style="jazz", search="best")))) >= 12


def test_moves_at_random_follow_the_music_less():
    full, random = (make_take(made_up("ABAB"), Settings(method=key)) for key in ("moves", "moves-random"))
    assert full.alignment > 1.5 * random.alignment


def test_a_break_gets_a_freeze():
    score = composed(made_up("AB", eights=3, quiet=((10.0, 12.0),)))
    frozen = [(one.start, one.end) for one in score.entries if score.moves[one.move].role == "freeze"]
    assert frozen == [(20 * TICKS, 24 * TICKS)]


def test_silence_at_the_ends_is_spent_in_the_poses():
    dancing = steps(composed(made_up("AB", eights=3, quiet=((0.0, 4.0), (18.0, 25.0)))))
    assert (dancing[0].start, dancing[-1].end) == (8 * TICKS, 36 * TICKS)


def test_energy_sets_the_size_of_the_dance():
    calm, wild = (composed(made_up("AB"), style="jazz", energy=energy) for energy in (0, 1))
    assert amplitude(wild) > 1.5 * amplitude(calm)


def test_a_waltz_gets_moves_in_three():
    assert {move.metre for move in moves(composed(made_up("AB", metre=3)))} == {3}


@pytest.mark.parametrize(("style", "metre"), [("Hip Hop", 3), ("waltz", 4)])
def test_a_style_keeps_its_moves_in_the_other_metre(style, metre):
    dance = make_take(made_up("AB", metre=metre), Settings(style=style, search="greedy")).dance
    assert style_of(dance) == style.lower().replace(" ", "-")


def test_bans_and_requirements_by_key_or_name():
    song = made_up("AB", eights=3)
    usual = set(composed(song, style="hip-hop").moves)
    required = ("PLIE", "Jazz square", "pirouette", "bevel", "ending-reverence")
    chosen = set(composed(song, style="hip-hop", banned=tuple(usual), required=required).moves)
    assert not chosen & usual
    assert chosen >= {"plie", "jazz-square", "pirouette", "bevel", "ending-reverence"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"style": "tap"}, "no style 'tap'.*jazz"),
        ({"banned": ("grapevin",)}, "Did you mean grapevine"),
        ({"banned": ("grapevine",), "required": ("Grapevine",)}, "both banned and required"),
        ({"banned": tuple(library())}, "No move is left"),
        ({"required": ("ending-star", "ending-kneel")}, "one ending"),
        ({"required": ("plie", "tendu", "passe", "grapevine")}, "no room"),
        ({"own_moves": "nowhere"}, "no such file"),
    ],
)
def test_impossible_settings_name_their_cause(options, cause):
    with pytest.raises(EightcountError, match=cause):
        make_take(clip(4), Settings(search="greedy", **options))


def test_own_moves_alone_or_with_the_library(tmp_path):
    (tmp_path / "mine.toml").write_text(MY_MOVE, encoding="utf-8")
    mine = Settings(own_moves=str(tmp_path), search="greedy")
    alone, mixed = (make_take(made_up("AB"), mine.but(with_library=both)).dance for both in (False, True))
    assert {move.key for move in moves(alone)} == {"my-clap"}
    assert {move.key for move in moves(mixed)} > {"my-clap"}


def test_two_files_may_use_one_key(tmp_path):
    for name in ("One", "Two"):
        (tmp_path / f"{name}.toml").write_text(MY_MOVE.replace("My clap", name), encoding="utf-8")
    assert {move.name for move in moves(composed(made_up("AB"), own_moves=str(tmp_path)))} == {"One", "Two"}


@settings(max_examples=10)
@given(st.integers(0, 99), st.sampled_from([3, 4]), st.integers(0, 5), st.integers(1, 5), st.integers(1, 4))
def test_any_counts_are_covered_within_the_limit_on_repeats(seed, metre, lead_in, spare, most):
    song = made_up("AB", metre=metre, lead_in=lead_in)
    song = song.counted(add_spare_counts(song.counts, 7.0, spare))
    score = composed(song, seed=seed, max_repeats=most)
    row = score.rows["steps"][0]
    assert [entry.start for entry in row] + [score.ticks] == [0, *(entry.end for entry in row)]
    assert max(len(list(run)) for _, run in groupby(entry.move for entry in row)) <= most


@pytest.mark.parametrize("beats", [1, 2, 3, 6])
def test_the_shortest_clips_are_danced(beats):
    song = clip(4)
    counts = song.counts.but(beats=song.counts.beats[:beats], numbers=song.counts.numbers[:beats])
    assert composed(song.counted(counts)).rows["steps"][0][-1].end == TICKS * beats


def test_previews_are_takes_and_watching_changes_nothing():
    shown = []
    assert make_take(made_up("AB"), Settings(), Progress(on_preview=shown.append)) == make_take(
        made_up("AB"), Settings()
    )
    assert shown[0].score.entries
