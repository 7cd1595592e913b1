"""Opening a song, the gallery, and making takes."""

import shutil
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QSlider,
)

from core.audio.decode import load_song
from core.compose.settings import Settings
from core.score.cast_edits import rename_dancer
from gui.widgets.card import star_rect
from tests.driving import (
    LEFT,
    PLAIN,
    answer,
    click,
    click_take,
    dialog,
    do,
    drag,
    drop,
    pick,
    point,
    press,
    settle,
    until,
    will_choose,
)
from tests.madmom_alias import alias_madmom
from tests.sounds import write_sound


def names(window):
    return [card.name for card in window.gallery.takes.cards]


def test_one_click_plays_a_dance_and_fills_the_gallery(open_window):
    window = open_window()
    click(window.welcome, "Watch a dance")
    until(lambda: window.studio.card)
    assert window.studio.player.playing
    first = window.stage.grab().toImage()
    thumbnail = lambda: window.gallery.thumbnails.of(window.studio.card)  # noqa: E731
    until(thumbnail)
    still = thumbnail().toImage()
    until(lambda: window.stage.grab().toImage() != first and thumbnail().toImage() != still)
    settle(window)
    assert len({card.take.model_dump_json() for card in window.studio.project.cards}) == 6
    assert not window.isWindowModified()


@pytest.mark.skipif(sys.platform == "win32", reason="no name of a file holds markup on Windows")
def test_a_bad_file_names_its_cause_and_costs_nothing(window, tmp_path):
    (bad := tmp_path / "<b>x.mp3").write_text("lyrics")
    project = window.studio.project
    drop(window, bad)
    assert "<b>x.mp3 is not an audio file" in answer(window, "OK")
    settle(window)
    assert window.studio.project is project
    assert window.stage.isVisible()


def test_a_folder_lists_its_songs_and_an_excerpt_is_picked_on_the_waveform(
    open_window, demo_path, tmp_path, monkeypatch
):
    (folder := tmp_path / "songs").mkdir()
    shutil.copy(demo_path, folder / "舞.wav")
    (folder / "notes.txt").touch()
    window = open_window()
    will_choose(monkeypatch, folder)
    click(window.welcome, "Open a folder")
    files = window.welcome.files
    assert [files.item(row).text() for row in range(files.count())] == ["舞.wav"]
    QTest.mouseClick(files.viewport(), LEFT, PLAIN, files.visualItemRect(files.item(0)).center())
    until(lambda: window.studio.project)
    drag(window.song_map, point(window.song_map, 10, 30), point(window.song_map, 15, 30))
    start, end = window.studio.selection
    click(window.selection_bar, "Dance only this")
    until(lambda: window.studio.card and window.studio.project.music)
    [clip] = window.studio.project.music.clips
    assert (clip.start, clip.end) == pytest.approx((start, end), abs=0.001)
    assert window.studio.card.take.dance.duration == pytest.approx(end - start)
    press(window, "recent")
    assert files.item(0).text() == "舞.wav"


def test_star_rename_annotate_sort_filter_and_delete(window):
    studio, view = window.studio, window.gallery.list
    QTest.mouseClick(
        view.viewport(), LEFT, PLAIN, star_rect(view.visualRect(view.model().index(2))).center().toPoint()
    )
    click_take(window, 1)
    press(window, "rename")
    QTest.keyClicks(editor := view.findChild(QLineEdit), "<b>Keeper</b>")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    until(lambda: studio.card.name == "<b>Keeper</b>")
    press(window, "annotate")
    QTest.keyClicks(window.focusWidget(), "for Thursday")
    click_take(window, 0)
    assert [(card.starred, card.note) for card in studio.project.cards] == [
        (False, ""),
        (False, "for Thursday"),
        (True, ""),
    ]

    pick(window.gallery.order, "Newest")
    assert names(window) == ["Take 3", "<b>Keeper</b>", "Take 1"]
    pick(window.gallery.order, "Starred")
    assert names(window) == ["Take 3"]
    pick(window.gallery.order, "Oldest")
    QTest.keyClicks(window.gallery.search, "thurs")
    assert names(window) == ["<b>Keeper</b>"]
    window.gallery.search.clear()

    before = studio.project.cards
    press(window, "play")
    press(window, "delete")
    assert (names(window), studio.card.name, studio.player.playing) == (
        ["<b>Keeper</b>", "Take 3"],
        "<b>Keeper</b>",
        True,
    )
    press(window, "undo")
    assert studio.project.cards == before


def test_a_take_is_made_to_the_settings_and_grows_on_stage(window):
    studio, panel, drafts = window.studio, window.inspector.make, []
    studio.changed.connect(lambda: studio.draft and drafts.append(studio.draft))
    press(window, "tab-1")
    pick(panel.fields["method"], "sa")
    pick(panel.fields["search"], "greedy")
    pick(panel.pace, 0)
    panel.fields["steps"].setValue(400)
    pick(panel.visual, "disc")
    click(panel, "Make a take")
    settle(window)
    card = studio.card
    assert (card.take.settings.method, len(card.take.dance.states), card.visual) == ("sa", 400, "disc")
    assert len(drafts[0].take.dance.states) < 400
    assert window.inspector.take.metrics["alignment"].text() == f"{card.take.alignment:.3f}"


@pytest.mark.parametrize(("command", "takes"), [("cancel", 3), ("keep", 4)])
def test_a_search_is_cancelled_or_stopped_at_its_best(window, command, takes):
    window.proposer.adjust(method="ac", steps=1500)
    press(window, "make")
    until(lambda: window.commands["keep"].isEnabled())
    window.commands[command].trigger()
    settle(window)
    assert (len(window.studio.project.cards), window.studio.draft) == (takes, None)


def test_surprises_and_variations_keep_their_settings(window):
    studio = window.studio
    do(window, "surprise")
    surprise = studio.card
    assert surprise.take.settings.style
    do(window, "more")
    assert studio.shown[0] is surprise
    assert len({card.take.dance.entries for card in studio.shown}) == 4
    assert {card.take.settings.style for card in studio.shown} == {surprise.take.settings.style}


def test_every_action_has_its_own_shortcut_and_every_control_a_name(window):
    keys = [key.toString() for action in window.commands.values() for key in action.shortcuts()]
    assert all(keys)
    assert len(set(keys)) == len(keys) >= len(window.commands)
    for kind in (QAbstractButton, QComboBox, QSlider, QAbstractSpinBox, QAbstractItemView):
        for control in window.findChildren(kind):
            is_qts_own = control.objectName().startswith(("qt_", "Scroll")) or isinstance(
                control.parent(), QLineEdit
            )
            if not is_qts_own and control.window() is window:
                assert control.accessibleName() or control.text(), control


def test_the_theme_changes_and_is_remembered(window, open_window):
    dark = window.timeline.grab().toImage().pixelColor(1, 1).lightness()
    press(window, "dark")
    assert dark < 60 < 200 < window.timeline.grab().toImage().pixelColor(1, 1).lightness()
    assert not open_window().commands["dark"].isChecked()


def test_madmom_refines_the_counts_while_the_first_take_plays(open_window, demo_path, tmp_path, monkeypatch):
    alias_madmom(tmp_path / "packages", monkeypatch)
    monkeypatch.setattr("gui.studio.proposer.first_proposals", lambda counts: [(Settings(method="sr"), None)])
    song, window = load_song(demo_path, start=12, duration=8), open_window()
    drop(window, write_sound(tmp_path / "clip.wav", song.samples, song.rate))
    until(lambda: window.studio.card)
    assert (window.studio.take.tracker, bool(window.studio.listener.jobs)) == ("builtin", True)
    settle(window)
    assert (window.studio.counts.tracker, window.studio.take.tracker) == ("madmom", "madmom")
    assert not window.banner.isVisible()


def test_the_next_take_is_for_the_cast_as_it_was_last_edited(window):
    click_take(window, 2)
    press(window, "tab-4")
    window.studio.edit_dance("Rename", rename_dancer, 1, "舞")
    settle(window, figures=False)
    do(window, "surprise")
    assert window.studio.score.cast == ("Dancer 1", "舞", "Dancer 3")


def test_a_take_that_cannot_be_varied_says_so_once(window):
    window.studio.select((0.0, window.studio.player.duration))
    do(window, "lock")
    do(window, "more")
    assert answer(window, "OK").startswith("Nothing else can be danced")
    assert not dialog(window)
