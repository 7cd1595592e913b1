import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from renderers.palette import dancer_colour
from tests.driving import LEFT, PLAIN, click, drag, settle

Key = Qt.Key
DIAGONAL = ((-2, -1), (0, 0), (2, 1))


def spots(window):
    return window.studio.take.dance.formations[1].spots


def at(window, spot):
    return window.formation.floor.chart(window.studio.take.dance).point(spot).toPoint()


def shows(window, dancer, spot):
    picture, centre = window.formation.floor.grab().toImage(), at(window, spot)
    return dancer_colour(dancer) in [picture.pixelColor(centre.x() + x, centre.y()) for x in range(-6, 7)]


def test_dragging_shows_what_is_wrong_and_dropping_can_be_undone(window, cast):
    view, floor = window.formation, window.formation.floor
    assert view.title.text() == "2 of 2: Diagonal"
    assert all(shows(window, dancer, spot) for dancer, spot in enumerate(DIAGONAL))

    drag(floor, at(window, (-2, -1)), at(window, (-0.5, 0.25)), release=False)
    assert view.status.text().startswith("Ana and Ben stand 0.55 m apart")
    QTest.mouseMove(floor, at(window, (-4.9, 0)))
    assert "too near the edge" in view.status.text()
    QTest.mouseMove(floor, at(window, (-3, 1)))
    assert view.status.text() == "Ana: 3 m stage right, 1 m downstage."
    QTest.mouseRelease(floor, LEFT, PLAIN, at(window, (-3, 1)))
    assert shows(window, 0, (-3, 1)), "she must not spring back while the edit is worked out"
    settle(window)
    assert spots(window) == ((-3, 1), *DIAGONAL[1:])
    window.studio.undo_stack.undo()
    assert spots(window) == DIAGONAL

    drag(floor, at(window, (2, 1)), at(window, (0.05, 0)))
    settle(window)
    assert spots(window) == ((-2, -1), (2, 1), (0, 0))
    window.studio.player.seek(0)
    assert view.title.text() == "1 of 2: Line"

    drag(floor, at(window, (0, 0)), at(window, (1.5, 0)))
    settle(window)
    assert "too close" in view.status.text()
    window.studio.player.seek(12)
    click(view, "Show")
    assert window.studio.player.time == 0


def test_the_keyboard_does_the_same_and_a_lock_or_an_undo_stops_a_drag(window, cast):
    floor = window.formation.floor
    floor.setFocus()
    for key in (Key.Key_PageDown, Key.Key_PageDown, Key.Key_Left, Key.Key_Escape):
        QTest.keyClick(floor, key)
    assert (window.studio.dancer, window.studio.player.time, window.studio.asked.jobs) == (1, 9, [])
    QTest.keyClick(floor, Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClick(floor, Key.Key_Right)
    assert floor.accessibleDescription().startswith("Ben: 0.25 m stage left, 1 m downstage.")
    QTest.keyClick(floor, Key.Key_Return)
    settle(window, figures=False)
    assert spots(window)[1] == (0.25, 1)

    cast.formations.toggle_lock()
    settle(window, figures=False)
    steps = window.studio.undo_stack.count()
    drag(floor, at(window, (2, 1)), at(window, (3, 1)))
    settle(window, figures=False)
    assert (window.studio.undo_stack.count(), spots(window)[2]) == (steps, (2, 1))

    studio = window.studio
    studio.undo_stack.undo()
    drag(floor, at(window, (2, 1)), at(window, (3, 1)), release=False)
    studio.undo_stack.setIndex(0)
    floor.grab()
    QTest.mouseRelease(floor, LEFT, PLAIN, floor.rect().center())
    assert not studio.asked.jobs
    assert studio.undo_stack.canRedo()


@pytest.mark.parametrize("command", ["next-take", "remove-formation", "trim-end"])
def test_a_held_dancer_is_let_go_when_their_formation_leaves_the_view(window, cast, command):
    floor = window.formation.floor
    drag(floor, at(window, (0, 0)), end := at(window, (3, 2)), release=False)
    window.studio.player.seek(6)
    window.commands[command].trigger()
    settle(window, figures=False)
    before = window.studio.project
    QTest.mouseRelease(floor, LEFT, PLAIN, end)
    assert (window.studio.is_editing, window.studio.project) == (False, before)
