import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from core.score.parts import TICKS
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
    point,
    press,
    until,
    will_choose,
)

Key = Qt.Key


def words(window):
    return [(mark.tick / TICKS, mark.kind, mark.text, mark.who) for mark in window.studio.score.marks]


def type_in(*keys):
    for key in keys:
        (QTest.keyClicks if isinstance(key, str) else QTest.keyClick)(QApplication.focusWidget(), key)


def go_to(window, count):
    window.studio.player.seek(window.studio.score.time_of(count * TICKS))


def test_a_note_is_typed_moved_edited_and_removed_by_keyboard(window):
    click_take(window, 2)
    go_to(window, 4)
    do(window, "add-note")
    type_in("eyes <b>front", Key.Key_Tab, "9", Key.Key_Return)
    assert not words(window)
    type_in("1, 3", Key.Key_Return)
    steps = [words(window)]
    assert steps == [[(4, "note", "eyes <b>front", (0, 2))]]
    QTest.keyClick(window.words_lane, Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    steps.append(words(window))
    type_in(Key.Key_Return, "never mind", Key.Key_Escape, Key.Key_Return, "blackout", Key.Key_Return)
    steps.append(words(window))
    assert steps[-1] == [(4.5, "note", "blackout", (0, 2))]
    type_in(Key.Key_Delete)
    assert (words(window), len(window.studio.project.cards)) == ([], 3)
    for step in steps[::-1]:
        do(window, "undo")
        assert words(window) == step


def test_lyrics_are_typed_count_by_count_and_dragged(window):
    lane, score = window.words_lane, window.studio.score
    QTest.mouseDClick(lane, LEFT, PLAIN, point(lane, score.time_of(2 * TICKS), 10))
    type_in("one", Key.Key_Tab, Key.Key_Tab, "two", Key.Key_Return)
    drag(lane, *(point(lane, score.time_of(tick), 10) for tick in (4 * TICKS + 2, 7 * TICKS + 2)))
    assert words(window) == [(2, "lyric", "one", ()), (7, "lyric", "two", ())]


def test_pasted_lyrics_are_tapped_in_as_one_step(window, settle, tmp_path):
    (tmp_path / "song.txt").write_text("[Verse]\nFirst line\nSecond line\nThird line")
    drop(window, tmp_path / "song.txt")
    until(lambda: dialog(window))
    click(dialog(window), "Start tapping")
    assert window.studio.player.playing
    window.studio.player.pause()
    until(window.words_lane.hasFocus)
    QTest.mouseClick(window.stage, LEFT)
    until(window.words_lane.hasFocus)
    for count, keys in (
        (2, [Key.Key_Return]),
        (3, [Key.Key_Return, Key.Key_Backspace]),
        (6, [Key.Key_Return]),
    ):
        go_to(window, count)
        type_in(*keys)
    type_in(Key.Key_Escape)
    assert words(window) == [(2, "lyric", "First line", ()), (6, "lyric", "Second line", ())]
    do(window, "undo")
    assert not words(window)
    do(window, "tap-lyrics")
    assert dialog(window).findChild(QPlainTextEdit).toPlainText() == "Third line"


def test_dropped_lyrics_go_on_to_other_takes(window, settle, tmp_path):
    (tmp_path / "song.lrc").write_text("[00:04.00][00:08.00]Again")
    drop(window, tmp_path / "song.lrc")
    settle(window, figures=False)
    placed = words(window)
    assert [text for _, _, text, _ in placed] == ["Again", "Again"]
    do(window, "make")
    assert (window.studio.card.name, words(window)) == ("Take 4", placed)
    do(window, "share-lyrics")
    assert len(window.studio.project.cards[2].take.score.marks) == 2
    do(window, "no-lyrics")
    assert not words(window)
    do(window, "tag-lyrics")
    assert "holds no lyrics" in answer(window, "OK")


def test_a_sheet_becomes_a_take_and_a_mistake_changes_nothing(window, settle, tmp_path, monkeypatch):
    click_take(window, 2)
    before, path = window.studio.project, tmp_path / "Chorus.csv"
    heading = f"section,eight,1,2\n{before.counts.sections[0].name},1,"
    path.write_text(f"{heading},Jaz square")
    drop(window, path)
    assert "row 2, cell D2" in answer(window, "OK")
    assert window.studio.project is before
    path.write_text(f"{heading},Jazz square L (3)")
    will_choose(monkeypatch, path)
    do(window, "sheet")
    mine = [(one.move, one.who) for one in window.studio.score.entries if one.author == "user"]
    assert (window.studio.card.name, mine) == ("Chorus", [("jazz-square", (2,))])
    do(window, "undo")
    assert window.studio.project.cards == before.cards


def test_a_sheet_needs_a_song(open_window, tmp_path):
    drop(window := open_window(), tmp_path / "mine.csv")
    assert answer(window, "OK") == "Open the song first, and then mine.csv."


@pytest.mark.parametrize("key", [Key.Key_Right, Key.Key_Escape, Key.Key_N])
def test_a_key_in_the_middle_of_a_drag_touches_no_other_words(window, key):
    click_take(window, 2)
    lane, score = window.words_lane, window.studio.score
    QTest.mouseDClick(lane, LEFT, PLAIN, point(lane, score.time_of(2 * TICKS), 10))
    type_in("one", Key.Key_Tab, "two", Key.Key_Return)
    start, end = (point(lane, score.time_of(count * TICKS + 2), 10) for count in (2, 7))
    drag(lane, start, end, release=False)
    type_in(key)
    QTest.mouseRelease(lane, LEFT, PLAIN, end)
    solo, _, trio = (card.take.score for card in window.studio.project.cards)
    assert {mark.text: mark.tick / TICKS for mark in trio.marks} == {
        "one": 7 if key == Key.Key_Right else 2,
        "two": 3,
    }
    assert not solo.marks


@pytest.mark.parametrize("is_cut_first", [True, False])
def test_a_note_past_the_end_of_a_cut_under_way_is_kept_within_it_or_refused(window, settle, is_cut_first):
    studio, told = window.studio, []
    studio.told.connect(told.append)
    press(window, "cut-out")
    studio.player.seek(44)
    press(window, "add-note")
    type_in("bow")
    if is_cut_first:
        settle(window, figures=False)
    type_in(Key.Key_Return)
    until(lambda: words(window) or any("Try it again" in text for text in told))
    assert words(window) == [(studio.score.ticks / TICKS - 0.5, "note", "bow", ())] * is_cut_first
