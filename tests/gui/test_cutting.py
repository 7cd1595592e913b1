import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.audio.decode import load_song
from core.base.scratch import Scratch
from gui.studio import tasks
from tests.driving import LEFT, PLAIN, click, do, drag, point, press, settle, until, will_choose
from tests.sounds import write_sound


def names(window):
    return [section.name for section in window.studio.counts.sections]


def test_sections_are_cut_and_dragged_and_undo_brings_all_back(window):
    studio, strip = window.studio, window.song_map
    before, song = studio.project, studio.song
    QTest.mouseClick(strip, LEFT, PLAIN, point(strip, 25, 10))
    click(window.selection_bar, "Cut out")
    settle(window, figures=False)
    drag(strip, point(strip, 17, 10), point(strip, 5, 10))
    settle(window, figures=False)
    assert names(window) == ["Intro", "Chorus 1", "Verse 1", "Chorus 2", "Outro"]
    assert studio.selection == pytest.approx(studio.counts.section_spans[1])
    lengths = [
        studio.player.duration,
        strip.span[1],
        *(card.take.dance.duration for card in studio.project.cards),
    ]
    assert lengths == pytest.approx([45 - 8.57] * 5, abs=0.01)
    assert not window.banner.isVisible()
    for _ in range(2):
        do(window, "undo")
    assert studio.project == before
    assert studio.song is song


def test_a_take_proposed_to_the_cut_music_does_not_outlast_the_cut(window):
    studio, before = window.studio, window.studio.project
    studio.select((21.43, 30.0))
    click(window.selection_bar, "Cut out")
    settle(window, figures=False)
    studio.show(studio.project.adding(studio.card.take, visual="body", name="Unasked"))
    do(window, "undo")
    assert studio.project.cards == before.cards


def test_variations_that_wait_for_a_cut_are_of_the_take_as_it_is_cut(window):
    studio, before = window.studio, len(window.studio.project.cards)
    studio.select((21.43, 30.0))
    click(window.selection_bar, "Cut out")
    window.proposer.more_like_this()
    settle(window, figures=False)
    lengths = [card.take.dance.duration for card in studio.project.cards]
    assert lengths == pytest.approx([45 - 8.57] * (before + 3), abs=0.01)


def test_a_fit_is_heard_chosen_nudged_and_put_back(window):
    studio, panel = window.studio, window.inspector.music
    press(window, "fit-music")
    QTest.keyClicks(panel.limit, "0:37")
    QTest.keyClick(panel.limit, Qt.Key.Key_Return)
    until(panel.offers[0].isVisible)
    [(leave, land)] = window.cutter.offers[0].spans
    panel.offers[0].hear.click()
    assert studio.player.playing
    assert studio.player._tracks[0].song_time(4.5) == pytest.approx(land + 0.5)
    panel.offers[0].use.click()
    settle(window, figures=False)
    assert 32 < studio.song.duration <= 37
    assert not panel.offers[0].isVisible()

    cards = studio.project.cards
    QTest.mouseClick(window.song_map, LEFT, PLAIN, point(window.song_map, leave, 30))
    panel.joins.seam.setValue(-0.25)
    assert studio.project.music.clips[1].join.seam == -0.25
    assert studio.player.playing
    assert studio.project.cards == cards
    click(panel, "Put back")
    settle(window, figures=False)
    assert studio.project.music is None
    assert studio.card.take.dance.duration == pytest.approx(45)


def test_a_mix_is_saved_and_reopened(window, open_window, project_file, demo_path, monkeypatch):
    demo = load_song(demo_path)
    other = write_sound(project_file.parent / "next.wav", 0.2 * demo.samples[: 13 * demo.rate], demo.rate)
    will_choose(monkeypatch, other)
    do(window, "add-song")
    window.inspector.show_panel(window.inspector.music)
    click(window.inspector.music, "Beep")
    do(window, "save")
    assert names(window)[-1].endswith("(song 2)")
    assert window.studio.project.music.clips[-1].gain > 10

    again = open_window()
    again.documents.open(project_file)
    settle(again, figures=False)
    assert again.studio.song.digest == window.studio.song.digest
    assert again.studio.project.cards == window.studio.project.cards
    assert again.inspector.music.beep.isChecked()


def test_music_in_a_scratch_file_is_cut_and_drawn_without_the_window_reading_it(window, monkeypatch):
    studio = window.studio
    [whole], picture = studio.recordings, studio.music_picture
    studio.songs.add(tasks.Added(studio.project.song, whole.stowed(), studio.waveform))
    monkeypatch.setattr("core.audio.sound.MAX_FRAMES_IN_MEMORY", 0)
    with monkeypatch.context() as patch:
        patch.setattr(Scratch, "__getitem__", lambda *_: pytest.fail("the window read a scratch file"))
        studio.player.seek(25)
        window.cutter.delete()
        settle(window, figures=False)
    assert studio.card.take.dance.duration == pytest.approx(45 - 8.57, abs=0.01)
    assert (studio.music_picture != picture).any()
    assert (studio.song.samples[1000:9000] == whole.song.samples[1000:9000]).all()


def test_escape_puts_back_music_that_is_being_dragged(window):
    strip = window.song_map
    drag(strip, point(strip, 17, 10), point(strip, 5, 10), release=False)
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Escape)
    QTest.mouseRelease(strip, LEFT, PLAIN, point(strip, 5, 10))
    settle(window, figures=False)
    assert window.studio.project.music is None


def test_changes_that_wait_in_line_are_undone_last_first(window):
    studio, panel = window.studio, window.inspector.music
    press(window, "again")
    panel.fade_in.setValue(1)
    panel.fade_out.setValue(2)
    settle(window, figures=False)
    do(window, "undo")
    assert (window.cutter.music.fade_in, window.cutter.music.fade_out) == (1, 0)
    do(window, "undo")
    assert studio.project.music is None
