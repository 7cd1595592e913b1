import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.audio.loudness import loudness
from core.audio.mixing import mixed
from core.audio.music import Clip, Join, Music
from core.audio.song import Song
from core.base.errors import EightcountError
from core.cutting import edits
from core.cutting.fitting import offers
from core.cutting.passages import Cut
from core.cutting.recordings import Recording, recording_of, sounded
from tests.made_up_music import made_up, marked
from tests.sounds import noise, song_of


def whole(analysis):
    return Cut(Music.whole(analysis.duration), analysis.counts, analysis.events)


def names(cut):
    return [section.name for section in cut.counts.sections]


def span(cut, name):
    return cut.counts.section_spans[names(cut).index(name)]


def sine(seconds, hertz=997, level=1.0, rate=44_100):
    wave = level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)
    return song_of(np.column_stack([wave, wave]).astype(np.float32), rate)


def test_a_deleted_section_takes_its_sound_counts_and_hits(demo):
    before = whole(demo.analysis)
    start, end = span(before, "Verse 2")
    cut = edits.deleted(before, (start + 0.3, end - 0.3))
    assert names(cut) == ["Intro", "Verse 1", "Chorus 1", "Chorus 2", "Outro"]
    assert cut.music.duration == pytest.approx(45 - (end - start))
    assert {eight.length for eight in cut.counts.eights[:-1]} == {8}
    assert [round(one.start, 3) for one in cut.events] == [
        round(one.start - (end - start) * (one.start > start), 3)
        for one in before.events
        if not start < one.start < end - 0.05
    ]
    song, rate = sounded(cut, [demo]).song, demo.song.rate
    join, rest = round(start * rate), round(end * rate)
    assert np.array_equal(song.samples[: join - rate // 20], demo.song.samples[: join - rate // 20])
    assert np.array_equal(song.samples[join : join + rate], demo.song.samples[rest : rest + rate])


def test_a_repeat_and_a_move_keep_the_sections_apart(demo):
    before = whole(demo.analysis)
    again = edits.repeated(before, span(before, "Chorus 1"))
    assert names(again)[2:4] == ["Chorus 1", "Chorus 1 again"]
    assert names(edits.repeated(before, (13, 17))) == names(before)
    moved = edits.moved(before, span(before, "Outro"), span(before, "Verse 2")[0])
    assert names(moved) == ["Intro", "Verse 1", "Chorus 1", "Outro", "Verse 2", "Chorus 2"]
    assert "last" not in {event.kind for event in moved.events}
    assert np.ptp(np.diff(moved.counts.beats)) < 0.02


def test_an_odd_bar_becomes_spare_counts():
    cut = edits.deleted(whole(made_up("AB")), (2, 4))
    assert [eight.length for eight in cut.counts.eights] == [4, 8, 8, 8]
    assert [eight.length for eight in edits.deleted(whole(made_up("AB")), (2, 6)).counts.eights] == [8, 8, 8]


def test_what_was_cut_comes_back(demo):
    before = whole(demo.analysis)
    cut = edits.kept(edits.deleted(before, (17, 26)), (4.3, 30))
    for index in (2, 1, 0):
        cut = edits.restored(cut, [demo], index)
    shuffled = edits.with_lead(edits.moved(edits.deleted(before, (17, 26)), (4.3, 12.9), 30), True, 1)
    for back in (cut, edits.uncut(shuffled, [demo])):
        assert sounded(back, [demo]).song is demo.song
        assert back.counts.numbers == before.counts.numbers
        assert back.counts.beats == pytest.approx(before.counts.beats)
        assert names(back) == names(before)


def test_a_beep_and_a_wait_stay_at_the_start_and_silence_is_counted(demo):
    cut = edits.with_lead(whole(demo.analysis), True, 1.5)
    cut = edits.with_silence(edits.deleted(cut, (0, 6.3)), 10.6, 4)
    assert edits.lead_of(cut.music) == (True, 1.5)
    assert cut.counts.beats[0] == pytest.approx(2)
    assert [eight.length for eight in cut.counts.eights[:4]] == [8, 8, 4, 8]
    song = sounded(cut, [demo]).song
    beep = np.abs(np.fft.rfft(song.samples[: song.rate][:, 0]))
    assert beep.argmax() == 1000
    for start, end in ((0.4, 1.9), (10.6, 12.6)):
        assert not song.part(start, end - start).samples.any()
    assert edits.with_lead(cut, False, 0).counts.beats[0] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("join", [Join(), Join(seam=-0.4), Join(seam=8, crossfade=0.005), Join(crossfade=8)])
def test_no_join_or_trimmed_end_clicks(join):
    song = sine(6, 110, 0.9)
    clips = [
        Clip(source=0, start=0.502, end=2.003),
        Clip(source=0, start=3.0075, end=5.002, join=join, slip=0.01),
    ]
    samples = np.pad(mixed(Music(clips=clips), [song]).samples[:][:, 0], 1)
    assert np.abs(np.diff(samples)).max() < 1.5 * np.abs(np.diff(song.samples[:][:, 0])).max()


def test_a_seam_moves_the_change_and_no_count():
    song = song_of(noise(8))
    clips = [Clip(source=0, start=0, end=2), Clip(source=0, start=4, end=8, join=Join(seam=0.5))]
    music = mixed(Music(clips=clips), [song])
    assert np.array_equal(music.part(0, 2.4).samples, song.part(0, 2.4).samples)
    assert np.array_equal(music.part(2.5, 3).samples, song.part(4.5, 3).samples)


def test_fades_reach_silence_and_leave_the_middle():
    samples = mixed(Music.whole(6).but(fade_in=1, fade_out=2), [sine(6)]).samples[:][:, 0]
    levels = np.abs(samples).reshape(60, -1).max(axis=1)
    assert max(levels[0], levels[-1]) < 0.03
    assert levels[10:40].min() > 0.999
    assert levels[50] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("rate", [22_050, 48_000])
def test_loudness_meets_the_standards_own_figure(rate):
    song = sine(4, level=0.1, rate=rate)
    assert loudness(song) == pytest.approx(-20, abs=0.1)
    padded = Song(np.pad(song.samples, ((0, 20 * rate), (0, 0))), rate, song.path)
    assert loudness(padded) == pytest.approx(-20, abs=0.3)


@pytest.mark.parametrize("first_gain", [0.1, 3.0])
def test_the_songs_of_a_mix_are_equally_loud_and_nothing_clips(demo, first_gain):
    squashed = np.tanh(20 * demo.song.samples).astype(np.float32) * np.float32(min(first_gain, 1))
    first = Recording(Song(squashed, demo.song.rate, demo.song.path), demo.analysis)
    second = song_of(0.3 * demo.song.samples[: 20 * demo.song.rate : 2], demo.song.rate // 2)
    recordings = [first, recording_of(second, first.song.rate)]
    cut = edits.with_song(whole(first.analysis), recordings, edits.matching_gains(first.song, second))
    music, join = sounded(cut, recordings), cut.music.edges[1]
    halves = music.song.part(0, join), music.song.part(join, cut.music.duration - join)
    assert loudness(halves[0]) == pytest.approx(loudness(halves[1]), abs=0.3)
    assert music.song.peak <= 1.02
    assert names(cut)[-1].endswith("(song 2)")
    assert cut.counts.numbers[cut.counts.beat_at(join + 0.01)] == 1
    assert music.analysis.frames == music.analysis.music.shape[0]


def test_each_song_of_a_mix_keeps_its_tempo_and_metre_wherever_it_goes():
    songs = [made_up("AB"), made_up("AB", metre=3, tempo=150)]
    recordings = [Recording(song_of(noise(song.duration)), song) for song in songs]
    mix = edits.with_song(whole(songs[0]), recordings, (0, 0))
    sandwich = edits.moved(mix, span(mix, "A (song 2)"), 8)
    for cut, metres in ((mix, [4, 3]), (sandwich, [4, 3, 4, 3]), (edits.deleted(mix, (4, 12)), [4, 3])):
        assert [part.metre for part in cut.counts.parts] == metres
        assert cut.counts.tempos == pytest.approx([120 if metre == 4 else 150 for metre in metres])
        assert all(eight.length == cut.counts.parts[eight.part].phrase for eight in cut.counts.eights)


def test_cuts_that_cannot_be_made_say_why(demo):
    cut = whole(demo.analysis)
    for edit, cause in (
        (lambda: edits.deleted(cut, (0, 45)), "no music"),
        (lambda: edits.deleted(cut, (4.3, 4.6)), "holds no bar"),
        (lambda: edits.with_silence(cut, 0, 4), "between two bars"),
        (lambda: edits.restored(cut, [demo], 1), "Nothing was cut"),
        (lambda: offers(demo.analysis, 60), "already fits"),
        (lambda: offers(demo.analysis, 10), "too short"),
    ):
        with pytest.raises(EightcountError, match=cause):
            edit()


def test_fitting_keeps_the_ends_and_a_chorus_and_jumps_between_like_music():
    song = marked(made_up("CABABDBC", eights=4), "last", 126.0)
    found = offers(song, 97)
    assert len({offer.spans for offer in found}) == 3
    for offer in found:
        cut = edits.deleted(whole(song), *offer.spans)
        assert cut.music.duration == pytest.approx(offer.duration)
        assert 88 <= offer.duration <= 97
        assert cut.music.clips[0].end >= 8
        assert cut.music.clips[-1].start <= 120
        assert cut.events[-1].kind == "last"
        lengths = zip(cut.counts.sections, cut.counts.section_spans, strict=True)
        assert any(section.label == "B" and end - start > 15.9 for section, (start, end) in lengths)
    [(start, end)] = found[0].spans
    assert end - start == 32
    assert len({song.counts.sections[song.counts.section_at(time)].label for time in (start, end)}) == 1


def test_fitting_spends_no_time_on_the_silence_after_a_song():
    song = made_up("ABAB", eights=4, quiet=((57.0, 70.0),))
    assert [(offer.jumps, offer.duration) for offer in offers(song, 60)] == [((), 58)]
    assert offers(song, 50)[0].duration == 50


def test_a_jump_from_one_chorus_into_another_makes_one_chorus(demo):
    cut = edits.deleted(whole(demo.analysis), (17.1, 34.3))
    assert names(cut) == ["Intro", "Verse 1", "Chorus 1", "Outro"]
    assert names(edits.restored(cut, [demo], 1)) == names(whole(demo.analysis))


SPANS = st.tuples(st.floats(0, 1), st.floats(0, 1)).map(sorted)


@given(st.lists(st.tuples(st.sampled_from("drkmslu"), SPANS, st.floats(0, 1)), min_size=1, max_size=6))
def test_whatever_is_kept_sounds_and_counts_as_it_did(demo, steps):
    first = cut = whole(demo.analysis)
    for kind, shares, to in steps:
        length = cut.music.duration
        span = shares[0] * length, shares[1] * length
        try:
            cut = {
                "d": lambda cut=cut, span=span: edits.deleted(cut, span),
                "r": lambda cut=cut, span=span: edits.repeated(cut, span),
                "k": lambda cut=cut, span=span: edits.kept(cut, span),
                "m": lambda cut=cut, span=span, to=to * length: edits.moved(cut, span, to),
                "s": lambda cut=cut, span=span, to=to: edits.with_silence(cut, span[0], 1 + int(11 * to)),
                "l": lambda cut=cut, to=to: edits.with_lead(cut, to > 0.5, 3 * to),
                "u": lambda cut=cut: edits.uncut(cut, [demo]),
            }[kind]().after(cut)
        except EightcountError:
            continue
    assert len(set(names(cut))) == len(names(cut))
    song = sounded(cut, [demo]).song
    for shift in cut.shifts or ():
        old = [beat + shift.by for beat in first.counts.beats if shift.old[0] <= beat < shift.old[1] - 0.01]
        assert all(np.abs(np.array(cut.counts.beats) - beat).min() < 1e-6 for beat in old)
        if old[1:]:
            heard, was = (
                song.part(old[0] + 0.05, 0.2).samples,
                demo.song.part(old[0] + 0.05 - shift.by, 0.2).samples,
            )
            assert np.abs(heard).mean() == pytest.approx(np.abs(was).mean(), rel=0.01, abs=1e-5)
