"""Writing on the timeline, with the mouse and the keys."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget

from core.motion.moves.library import library
from core.score.mask import covered
from core.score.parts import TICKS
from gui import theme
from gui.writing.dragged import packed
from tests.driving import (
    LEFT,
    PLAIN,
    click,
    click_take,
    dialog,
    do,
    drag,
    pick,
    point,
    settle,
    shows_colour,
    until,
)

STEPS, ARMS, MARKS = 95, 130, 66
"""Heights on the timeline."""


class Desk:
    """A blank score for three. Counts are from the start of its third eight."""

    def __init__(self, window):
        self.window, self.studio, self.timeline = window, window.studio, window.timeline
        window.proposer.adjust(dancers=3, style="jazz")
        do(window, "blank")
        do(window, "audition")
        until(lambda: window.editor.writer.shelf.moves)
        self.origin = self.studio.score.eights[2]
        self.timeline.show_span(self.studio.score.time_of(self.origin) - 1, 17)

    def at(self, count, y=STEPS):
        return point(self.timeline, self.studio.score.time_of(self.origin + TICKS * count), y)

    def click(self, count, y=STEPS, modifier=PLAIN):
        QTest.mouseClick(self.timeline, LEFT, modifier, self.at(count + 0.1, y))

    def keys(self, *sequences):
        for keys in sequences:
            QTest.keySequence(QApplication.focusWidget(), QKeySequence(keys))

    def type(self, text):
        for letter in text:
            QTest.keyClicks(QApplication.focusWidget(), letter)
        self.keys("Return")

    def write(self, text, count=0):
        self.click(count)
        self.type(text)

    def row(self, lane="steps", dancer=0):
        score = self.studio.score
        return [
            f"{(one.start - self.origin) / TICKS:g} {score.moves[one.move].name} {'RL'[one.mirrored]} "
            f"{one.length / TICKS:g}"
            for one in score.rows[lane][dancer]
            if one.author == "user"
        ]


@pytest.fixture
def desk(window):
    return Desk(window)


def test_an_eight_is_typed_as_in_a_notebook_and_undone_move_by_move(desk):
    counts = desk.studio.counts
    desk.write("grape l + high v, kbc r, & ball ch r, [my bit] 3")
    assert desk.row() == [
        "0 Grapevine L 4",
        "4 Kick ball change R 2",
        "6.5 Ball change R 2",
        "8.5 [my bit] R 3",
    ]
    assert desk.row("arms") == ["0 High V L 4"]
    assert (desk.studio.counts, desk.studio.player.playing) == (counts, False), "no letter was a shortcut"
    assert desk.window.stage.scene.panes[0].take.score is desk.studio.score
    desk.keys("Backspace")
    assert len(desk.row()) == 3
    desk.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert desk.row() == ["0 Grapevine L 4"]
    desk.type("pony r")
    assert desk.row()[1] == "4 Pony R 4", "the cursor comes back with an undo"
    desk.keys("Esc", "S")
    assert desk.studio.card.starred


def test_the_page_turns_to_an_eight_and_keeps_the_last_move_in_sight(desk):
    desk.write("grape x10")
    score, (start, end) = desk.studio.score, desk.timeline.span
    assert round(score.tick_at(start)) in score.eights
    assert start < score.time_of(desk.origin + 36 * TICKS) < desk.studio.player.time < end


def test_the_writing_tools_fit_a_small_screen(desk):
    desk.write("grape r, grape r")
    assert desk.window.minimumSizeHint().width() <= 1200


def test_an_unknown_name_writes_nothing_and_escape_leaves_the_field(desk):
    desk.write("zzz")
    field = desk.timeline.pen.field
    assert (desk.row(), field.isVisible(), field.help.text()[:12]) == ([], True, "No such move")
    desk.keys("Esc")
    desk.type("pivot")
    assert (desk.row(), field.isVisible()) == (["0 Pivot turn R 4"], False)


def test_a_move_is_played_once_as_it_is_written(desk):
    do(desk.window, "audition")
    desk.write("kbc")
    player, score = desk.studio.player, desk.studio.score
    assert (player.playing, player.time) == (True, score.time_of(desk.origin))
    until(lambda: not player.playing)
    assert player.time == pytest.approx(score.time_of(desk.origin + 2 * TICKS), abs=0.01)


def test_every_edit_has_keys_and_is_one_step_of_undo(desk):
    desk.write("grape")
    for keys, expected in {
        "Ctrl+L": ["0 Grapevine L 4"],
        "Ctrl+Right": ["0.5 Grapevine L 4"],
        "Ctrl+Left": ["0 Grapevine L 4"],
        "Alt+S": ["0 Grapevine L 8"],
        "Alt+D": ["0 Grapevine L 4"],
        "Ctrl+Shift+Right": ["0 Grapevine L 5"],
        "Ctrl+Shift+Left": ["0 Grapevine L 4"],
        "Ctrl+R": ["0 Grapevine L 4", "4 Grapevine R 4"],
    }.items():
        steps = desk.studio.undo_stack.index()
        desk.keys(keys)
        assert (desk.row(), desk.studio.undo_stack.index()) == (expected, steps + 1), keys
    desk.keys("Alt+R", "Ctrl+Down", "Ctrl+Shift+Up", "Alt+M")
    desk.type("low snaps")
    first, second = desk.studio.score.rows["steps"][0]
    assert [(one.facing, one.level, one.size) for one in (first, second)] == [(0, 0, 1), (45, -0.12, 1.3)]
    assert desk.row("arms") == ["4 Low snaps R 4"]
    desk.keys("Up", "Shift+Tab", "Left", "Left", "Left", "Left", "Alt+X", "Del")
    assert desk.row() == ["0 Grapevine 1–2 L 2", "4 Grapevine R 4"]


def test_blocks_are_moved_and_held_with_the_mouse(desk):
    desk.write("grape + high v")
    drag(desk.timeline, desk.at(1), desk.at(3.5))
    assert (desk.row(), desk.row("arms")) == (["2.5 Grapevine R 4"], ["2.5 High V R 4"])
    drag(desk.timeline, desk.at(6.42), desk.at(8.42))
    assert desk.row() == ["2.5 Grapevine R 6"]
    drag(desk.timeline, desk.at(3), desk.at(12), release=False)
    desk.keys("Esc")
    QTest.mouseRelease(desk.timeline, LEFT, PLAIN, desk.at(12))
    assert desk.row() == ["2.5 Grapevine R 6"]
    desk.click(3)
    pick(desk.window.writing_bar.manners["facing"], 180.0)
    assert desk.timeline.explanation(desk.at(4)) == "Grapevine R, to the back (yours)"


def test_a_move_is_dropped_from_the_library(desk):
    data = packed(library()["jazz-square"], other_side=True)
    how = (Qt.DropAction.CopyAction, data, LEFT, PLAIN)
    where = desk.at(4.6)
    for event in (
        QDragEnterEvent(where, *how),
        QDragMoveEvent(where, *how),
        QDropEvent(QPointF(where), *how),
    ):
        assert desk.row() == []
        QApplication.sendEvent(desk.timeline, event)
    assert desk.row() == ["4.5 Jazz square L 4"]


def test_a_selection_is_pasted_into_another_take(desk):
    desk.write("grape r, jazz sq l")
    desk.click(0)
    desk.keys("Shift+Right", "Shift+Right", "Ctrl+C")
    assert desk.studio.score.range_of(desk.studio.selection) == (desk.origin, desk.origin + 8 * TICKS)
    click_take(desk.window, 0)
    desk.click(8)
    desk.keys("Ctrl+V")
    assert (len(desk.studio.score.cast), desk.row()) == (1, ["8 Grapevine R 4", "12 Jazz square L 4"])


def test_a_group_and_a_dancer_have_lanes_of_their_own(desk):
    desk.write("grape r")
    desk.keys("Alt+G")
    form = dialog(desk.window)
    QTest.keyClicks(form.findChild(QLineEdit), "Front & <b>")
    for dancer in (0, 2):
        form.findChild(QListWidget).item(dancer).setCheckState(Qt.CheckState.Checked)
    click(form, "Keep")
    desk.window.activateWindow()
    until(desk.window.isActiveWindow)
    assert desk.window.writing_bar.whose.currentText() == "Front & <b>"
    desk.write("pivot l", 4)
    pick(desk.window.writing_bar.whose, 1)
    desk.write("pony l", 4)
    assert [desk.row(dancer=one)[1] for one in range(3)] == [
        "4 Pivot turn L 4",
        "4 Pony L 4",
        "4 Pivot turn L 4",
    ]


@pytest.mark.parametrize("way", ["button", "mark", "keys"])
def test_a_move_on_the_wrong_foot_is_marked_and_stays_until_it_is_mended(desk, way):
    desk.write("grape r, grape r")
    assert desk.row()[1] == "4 Grapevine R 4"
    mark = desk.at(4.25, MARKS)
    assert shows_colour(desk.timeline, theme.colours.bad, mark)
    assert "foot that bears the weight" in desk.window.selection_bar.warning.text()
    if way == "button":
        click(desk.window.selection_bar, "Use the other side")
    elif way == "mark":
        QTest.mouseClick(desk.timeline, LEFT, PLAIN, mark)
    else:
        desk.keys("Ctrl+M")
    assert desk.row()[1] == "4 Grapevine L 4"
    assert not shows_colour(desk.timeline, theme.colours.bad, mark)


def test_what_next_is_watched_before_it_is_kept_and_the_rest_is_filled_in(desk):
    window, studio = desk.window, desk.studio
    desk.write("grape r, jazz sq l")
    written, before = desk.row(), studio.score
    desk.keys("Ctrl+J")
    until(window.suggestions.isVisible)
    seen = []
    for key in "1234":
        desk.keys(key)
        seen.append(window.stage.scene.panes[0].take.score)
    assert len({one.entries for one in seen}) == 4
    assert (studio.score, studio.player.playing) == (before, True)
    desk.keys("Left", "Return")
    assert (studio.score, studio.draft, studio.player.loop) == (seen[2], None, None)
    desk.keys("Ctrl+J")
    until(window.suggestions.isVisible)
    desk.keys("Ctrl+Z")
    assert (studio.score, studio.draft, window.suggestions.isVisible()) == (before, None, False)

    click(window.writing_bar, "Fill in the rest")
    settle(window, figures=False)
    assert desk.row() == written
    assert covered(studio.score, studio.score.entries)[0].mean() > 0.97


def test_edits_that_wait_for_a_composer_land_where_they_were_aimed(desk):
    desk.write("grape r, pony l")
    desk.keys("Ctrl+G")
    drag(desk.timeline, desk.at(5), desk.at(9))
    desk.write("kbc r, kbc r", 16)
    desk.click(1)
    assert desk.studio.is_editing
    settle(desk.window, figures=False)
    until(lambda: len(desk.row()) == 4)
    assert desk.row() == [
        "0 Grapevine R 4",
        "8 Pony L 4",
        "16 Kick ball change R 2",
        "18 Kick ball change R 2",
    ]


def test_an_edit_that_waits_for_a_composer_is_not_made_in_another_take(desk):
    told = []
    desk.studio.told.connect(told.append)
    desk.keys("Ctrl+G")
    desk.write("pony")
    click_take(desk.window, 0)
    until(lambda: told or desk.row())
    assert (desk.row(), told) == ([], ["The take changed before “Write Pony” was done. Try it again."])
