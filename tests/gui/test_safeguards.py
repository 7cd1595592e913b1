"""Keys that must not cost work, choices that must not leak, notices, and a blind test that is blind."""

import threading
import warnings

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from core.base.errors import Notice
from core.compose.settings import Settings
from gui.dialogs.blind_test import BlindTest
from gui.notices import showing_notices
from renderers.body.framing import shot_at
from tests.driving import answer, click, click_take, dialog, do, pick, press, settle, until, wait

CONTROL = Qt.KeyboardModifier.ControlModifier


def test_ctrl_backspace_in_a_note_deletes_a_word(window):
    press(window, "annotate")
    note = window.inspector.take.note
    QTest.keyClicks(note, "sharper arms")
    QTest.keySequence(note, QKeySequence.StandardKey.DeleteStartOfWord)
    assert (note.toPlainText(), len(window.studio.project.cards)) == ("sharper ", 3)


@pytest.mark.parametrize("field", ["annotate", "filter", "rename", "tempo"])
def test_no_editing_key_of_a_text_field_is_a_shortcut(window, field):
    press(window, "select-section")
    press(window, "star")
    fired = []
    for key, action in window.commands.items():
        if key != field:
            action.triggered.disconnect()
            action.triggered.connect(lambda _=False, key=key: fired.append(key))
    for standard in QKeySequence.StandardKey:
        if standard.name.startswith(("Delete", "Backspace", "Deselect", "Select", "MoveTo", "Undo", "Redo")):
            for keys in QKeySequence.keyBindings(standard):
                press(window, field)  # Some keys, such as Down, leave the field.
                QTest.keySequence(window.focusWidget(), keys)
    assert fired == []
    QTest.keySequence(window.focusWidget(), window.commands["save"].shortcut())
    assert fired == ["save"]


def test_a_key_deletes_a_take_only_in_the_gallery_and_the_menu_does_anywhere(window):
    press(window, "select-section")
    for widget in (window.song_map, window.timeline, window.stage):
        widget.setFocus()
        QTest.keyClick(widget, Qt.Key.Key_Delete)
        QTest.keyClick(widget, Qt.Key.Key_Delete, Qt.KeyboardModifier.KeypadModifier)
        QTest.keyClick(widget, Qt.Key.Key_Backspace, CONTROL)
    assert len(window.studio.project.cards) == 3
    window.commands["delete"].trigger()
    window.gallery.list.setFocus()
    QTest.keyClick(window.gallery.list, Qt.Key.Key_Delete)
    assert [card.name for card in window.studio.project.cards] == ["Take 3"]


def test_nothing_of_one_piece_turns_up_in_the_next(window, project_file, tmp_path):
    proposer, make = window.proposer, window.inspector.make
    proposer.adjust(dancers=2, names=("Ana", "Bo"), stage=(7, 5), banned=("grapevine",), required=("kick",))
    proposer.adjust(own_moves=str(tmp_path), moves_tempo=90, with_library=True)
    proposer.visual = str(tmp_path)
    make.fixed_seed.click()
    window.documents.open(project_file)
    settle(window, figures=False)
    assert (proposer.settings, proposer.visual, proposer.fixed_seed) == (Settings(), None, False)
    assert (make.fields["dancers"].value(), make.fixed_seed.isChecked()) == (1, False)
    do(window, "make")
    assert window.studio.take.settings.but(seed=0) == Settings()
    press(window, "close")
    answer(window, "Don’t save")
    window.shut_down()
    assert "Ana" not in (tmp_path / "data" / "preferences.ini").read_text()


def test_the_tempo_of_captures_is_typed_and_goes_with_them(window, tmp_path):
    window.proposer.adjust(own_moves=str(tmp_path))
    tempo = named(window, "Tempo of the captures")
    window.inspector.show_panel(window.inspector.make)
    tempo.setFocus()
    tempo.selectAll()
    QTest.keyClicks(tempo, "96\r")
    assert window.proposer.settings.moves_tempo == 96
    named(window, "Use the library alone").click()
    assert window.proposer.settings == Settings()


def test_a_button_takes_the_number_that_was_being_typed_and_frees_the_keys(window):
    window.inspector.show_panel(window.inspector.make)
    dancers = window.inspector.make.fields["dancers"]
    dancers.setFocus()
    dancers.selectAll()
    QTest.keyClicks(dancers, "3")
    click(window, "Start a blank score")
    settle(window)
    assert len(window.studio.score.cast) == 3
    assert not dancers.hasFocus()


def named(parent, name):
    return next(each for each in parent.findChildren(QWidget) if each.accessibleName() == name)


def test_notices_from_any_thread_are_shown_once_and_outlast_the_next_message(window):
    with showing_notices(window):
        for text in ("A kick was left out.", "A leap was left out.", "A kick was left out."):
            thread = threading.Thread(target=warnings.warn, args=(text, Notice))
            thread.start()
            thread.join()
        until(window.stage.toast.isVisible)
        press(window, "save")
        assert window.stage.toast.text().splitlines() == [
            *("A kick was left out.", "A leap was left out.", "Saved piece.eightcount")
        ]


def test_a_name_without_a_font_is_pointed_out_once(window):
    with showing_notices(window):
        for name in ("Zoë ✓", "\U00018b00", "\U00018b00\U00018b01"):
            window.studio.rename(window.studio.card, name)
            wait(0.01)
    if window.fontMetrics().inFontUcs4(0x18B00):
        pytest.skip("this computer has a font for Khitan")
    [line] = window.stage.toast.text().splitlines()
    assert "no font for the Khitan script" in line


def started(window, factor, ticked):
    press(window, "blind")
    test = dialog(window, BlindTest)
    pick(test.factor, factor)
    for place in range(test.list.count()):
        item = test.list.item(place)
        item.setCheckState(Qt.CheckState.Checked if ticked(item.text()) else Qt.CheckState.Unchecked)
    click(test, "Start: 1 pair")
    until(lambda: test.pairs)
    return test


def test_against_the_papers_agent_a_group_dances_as_a_solo_on_the_same_stage(window):
    click_take(window, 2)
    test = started(window, "method", lambda name: name.startswith(("Named", "Same motion", "Moves, each")))
    left, right = test.stage.scene.panes
    assert {pane.take.settings.method for pane in (left, right)} == {"moves", "ac"}
    assert (len(left.take.dance.names), len(right.take.dance.names), left.look) == (1, 1, right.look)
    shots = [shot_at(pane.take, 9, pane.look, 1.0)._replace(target=0, still=0) for pane in (left, right)]
    assert shots[0] == shots[1]
    assert test.size() == window.size()


def test_a_take_meets_only_takes_of_its_cast_size_and_through_the_same_camera(window):
    window.proposer.adjust(dancers=3, stage=(12, 5))
    do(window, "make")
    test = started(window, "take", lambda name: True)
    assert sorted(name for name, _ in test.pairs[0]) == ["Take 3", "Take 4"]
    left, right = test.stage.scene.panes
    assert (left.look, left.label, right.label) == (right.look, "", "")
    assert shot_at(left.take, 9, left.look, 1.0) == shot_at(right.take, 30, right.look, 1.0)
