from functools import cache

import numpy as np
import pytest
from pydantic import ValidationError

from benchmarks.events import STABS, mute_spans, muted, stabbed
from core.analysis.analyse import analyse
from core.analysis.events import Event
from core.analysis.rhythm import rhythm
from core.audio import demo
from core.audio import instruments as band
from core.audio.decode import load_song
from tests.grooves import groove, share_found, song_of, steady

BEATS = steady(120, 32.1)
TIME = np.arange(34 * band.RATE) / band.RATE


def played(*notes, under=None):
    """Each of `notes` is some times and the sound at each."""
    sound = np.zeros(len(TIME)) if under is None else under.copy()
    for times, note in notes:
        for time in times:
            sound[round(time * band.RATE) :][: len(note)] += note
    return sound


@cache
def backing():
    return groove(BEATS, tail=2)


@cache
def plain():
    return analyse(song_of(backing()))


def heard(sound, kind):
    analysis = analyse(song_of(sound) if isinstance(sound, np.ndarray) else sound)
    return [event for event in analysis.events if event.kind == kind]


def starts(events):
    return [event.start for event in events]


def spans(events):
    return np.array([(event.start, event.end) for event in events])


def test_a_plain_groove_has_only_its_last_hit():
    assert [(event.kind, event.start) for event in plain().events] == [("last", pytest.approx(32, abs=0.03))]


@pytest.mark.parametrize("kind", STABS)
def test_dense_stabs_are_found_and_nothing_else(kind):
    times = np.array([9, 10.5, 19.5, 22, 26, 28.5, 32, 35.5, 41, 42, 49.5, 53, 58.5]) / 2
    hits = heard(stabbed(song_of(backing()), times, kind=kind), "hit")
    assert share_found(times, starts(hits)) > 0.9  # A thump can hide in the kick.
    assert share_found(starts(hits), times) == 1
    assert np.median([hit.strength for hit in hits]) > 0.9


def test_a_stab_is_a_hit_in_every_other_bar_and_the_groove_in_every_bar():
    times = BEATS[2:-4:4] + 0.25
    assert starts(heard(stabbed(song_of(backing()), times[::2], kind="noise"), "hit")) == pytest.approx(
        times[::2], abs=0.03
    )
    assert not heard(played((times, 0.5 * band.brass(60, 0.15)), under=backing()), "hit")


def test_a_crash_is_a_hit():
    sound = played(([10, 21.75], 0.5 * band.cymbal(2.0)), under=backing())
    assert starts(heard(sound, "hit")) == pytest.approx([10, 21.75], abs=0.03)


def test_a_louder_stab_is_stronger():
    [soft], [loud] = (
        heard(stabbed(song_of(backing()), [9.25], kind="clap", decibels=gain), "hit") for gain in (-9, 6)
    )
    assert soft.strength < loud.strength


def test_mutes_are_stops():
    holes = mute_spans(plain().counts)
    assert spans(heard(muted(song_of(backing()), holes), "stop")) == pytest.approx(holes, abs=0.06)


def test_a_stop_is_measured_in_the_counts_of_its_own_part():
    beats = np.concatenate([steady(90, 40), 40 + steady(150, 26)])
    song = song_of(groove(beats, tail=2))
    hole = np.array([beats[-27:-25]])
    assert spans(heard(muted(song, hole), "stop")) == pytest.approx(hole, abs=0.1)


def test_a_break_is_a_stop_though_a_voice_goes_on():
    sound = backing() + 0.02 * np.random.default_rng(0).standard_normal(len(TIME)) * (TIME < 32)
    sound[(TIME > 14) & (TIME < 16)] = 0
    sound = played((BEATS[::2][:-1], 0.2 * band.lead(69, 0.8)), under=sound)
    assert spans(heard(sound, "stop")) == pytest.approx(np.array([[14, 16]]), abs=0.1)


def test_the_gaps_of_sparse_music_and_the_silence_round_it_are_no_stops():
    assert not heard(played((BEATS[8:-8:4], band.snare()), (BEATS[9:-8:4], band.keys(60, 0.2))), "stop")


def test_the_band_lands_on_a_drop_and_only_a_rise_before_it_is_a_build():
    thin = played((BEATS[:32], 0.05 * band.snare()), under=backing() * np.where(TIME < 16, 0.2, 1))
    assert starts(heard(thin, "drop")) == pytest.approx([16], abs=0.04)
    assert not heard(thin, "build")
    assert spans(heard(played(([8], 0.03 * band.riser(8)), under=thin), "build")) == pytest.approx(
        np.array([[8, 16]]), abs=0.1
    )
    assert not heard(backing() * np.where(TIME < 16, 1, 0.2), "drop")


def test_a_held_note_is_long_and_short_or_repeated_ones_are_not():
    short, held = 0.3 * band.lead(76, 0.35), 0.3 * band.lead(79, 2)
    sound = played((BEATS[8:16], short), ([12], held), under=backing())
    assert spans(heard(sound, "note")) == pytest.approx(np.array([[12, 14]]), abs=0.08)


def test_a_fade_or_a_cut_has_no_last_hit():
    assert not heard(backing() * np.interp(TIME, [20, 32], [1, 0]), "last")
    assert not heard(backing()[: round(20.1 * band.RATE)], "last")


@pytest.mark.parametrize("seconds", [1, 20])
def test_a_drone_and_a_hiss_have_no_events(seconds):
    time = TIME[: seconds * band.RATE]
    for sound in (
        sum(np.sin(2 * np.pi * 110 * k * time) / k for k in range(1, 9)),
        np.random.default_rng(0).standard_normal(len(time)),
    ):
        assert not analyse(song_of(0.1 * sound)).events


@pytest.mark.parametrize("note", [0.3 * band.bass(40, 0.22), 0.15 * band.lead(72, 0.2)], ids=["bass", "lead"])
def test_the_rhythm_is_that_of_the_notes_and_not_of_the_kick_or_the_hats(note):
    quarters = [0, 3, 6, 10, 13]
    times = np.add.outer(BEATS[:-1:4], np.array(quarters) / 8).ravel()
    drums = (BEATS, 0.6 * band.kick()), (np.arange(0, 32, 0.125), 0.1 * band.cymbal(0.09))
    analysis = analyse(song_of(played((times, note), *drums)))
    bar = rhythm(analysis, BEATS).reshape(-1, 16).mean(axis=0)
    assert bar[quarters[1:]].min() > 0.5
    assert np.delete(bar, quarters).max() < 0.25
    later = rhythm(analysis, BEATS[:-4] + 0.125).reshape(-1, 16).mean(axis=0)
    assert later[[2, 5, 9, 12]].min() > 0.5


def test_the_rhythm_takes_any_beats():
    assert rhythm(plain(), [3]).shape == (0, 4)
    assert not rhythm(plain(), [40, 41, 43]).any()


def test_the_users_events_replace_the_songs_and_outlast_new_counts():
    own = [Event(kind="hit", start=time, end=time, strength=1, by_user=True) for time in (5, 2)]
    assert plain().marked(own).counted(plain().counts).events == tuple(own[::-1])
    with pytest.raises(ValidationError, match="cannot end before it starts"):
        Event(kind="stop", start=2, end=1, strength=1)


def test_all_that_the_demo_plays_is_heard(demo_path):
    events = analyse(load_song(demo_path)).events
    played = {
        "hit": [(count, count) for count in demo.HITS],
        "stop": [demo.STOP],
        "build": [demo.BUILD],
        "drop": [(24, 24), (56, 56)],
        "note": [(36.5, 39.75), (68.5, 71.75)],
        "last": [(80, 80)],
    }
    for kind, counts in played.items():
        found = spans(event for event in events if event.kind == kind) * demo.TEMPO / 60
        assert found == pytest.approx(np.array(counts), abs=1 / 8), kind
    assert starts(events) == sorted(starts(events))
