import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QMessageBox

from cli.app import main
from core.base.notices import notices_to
from core.capture.importer import import_moves
from core.motion.moves.library import my_files, my_folder
from core.motion.posing.keeping import keep_whole
from core.project.file import read_project
from core.score.rows import within
from gui.posing.my_moves import MyMoves
from gui.posing.pose_editor import PoseEditor
from tests.bvh_samples import saved
from tests.driving import LEFT, answer, click, dialog, press, settle, until

pytestmark = pytest.mark.usefixtures("own_library")


def editor_of(window):
    editor = dialog(window, PoseEditor)
    until(editor.isActiveWindow)
    return editor


def invent(window, command="invent"):
    press(window, command)
    return editor_of(window)


def keys(editor, *sequences):
    editor.activateWindow()
    until(editor.isActiveWindow)
    for each in sequences:
        QTest.keySequence(editor.focusWidget(), each)


def type_in(editor, key, text):
    keys(editor, key)
    QTest.keyClicks(editor.focusWidget(), text)
    QTest.keyClick(editor.focusWidget(), Qt.Key.Key_Return)


def save(editor, name):
    type_in(editor, "F2", name)
    keys(editor, "Ctrl+S")


def drag(view, name, x, y):
    start = view.handle_points()[name].toPoint()
    QTest.mousePress(view, LEFT, pos=start)
    for share in (0.5, 1):
        QTest.mouseMove(view, start + QPoint(x, y) * share)
    QTest.mouseRelease(view, LEFT, pos=start + QPoint(x, y))
    return start + QPoint(x, y)


def select(window, first, last):
    score = window.studio.score
    window.studio.select((score.time_of(12 * first), score.time_of(12 * last)))


def test_dragging_poses_the_count_and_is_one_step_of_undo(window):
    editor = invent(window)
    keys(editor, "2", ".")
    for view, name, way in ((editor.front, "left hand", (25, -70)), (editor.side, "right foot", (50, -50))):
        before = view.handle_points()[name]
        target = drag(view, name, *way)
        assert (view.handle_points()[name].toPoint() - target).manhattanLength() < 8
        assert editor.poser.sketch.posed_on(1.5)
        keys(editor, "Ctrl+Z")
        assert view.handle_points()[name] == before
    keys(editor, "Ctrl+Shift+Z")
    assert editor.cue.text().startswith("Hold, and right")
    keys(editor, "Ctrl+W")
    answer(editor, "Discard")
    assert not dialog(window, PoseEditor) and not my_files()


def test_a_move_made_with_keys_is_placed_listed_composed_and_outlives_the_library(
    window, demo_path, tmp_path
):
    select(window, 16, 20)
    editor = invent(window)
    keys(editor, "F", "Left", "Left", "Left", "2", "H", "B")
    type_in(editor, "/", "high v")
    keys(editor, "3")
    type_in(editor, "W", "Eyes <front>")
    save(editor, "Star & <b>")
    answer(window, "Place it at the selection")
    settle(window)
    score = window.studio.score
    [entry] = within(score.rows["steps"][0], 192, 240)
    placed = score.moves[entry.move]
    assert (entry.author, placed.name) == ("user", "Star & <b>")
    assert placed.cues == ("Step right side", "Arms high V", "Eyes <front>", "Hold")
    window.inspector.show_panel(window.inspector.moves)
    settle(window)
    assert window.inspector.moves.listed[0] == placed

    out = tmp_path / "new.eightcount"
    assert main(["generate", str(demo_path), "--require", "Star & <b>", "-o", str(out)]) == 0
    assert placed in read_project(out).cards[0].take.score.moves.values()

    editor = invent(window, "invent-chosen")
    keys(editor, "P", "Down", "Down", "Down", "Ctrl+S")
    answer(window, "Not now")
    [file] = my_files()
    assert file.moves[0].cues == ("Step right side, plié", *placed.cues[1:])
    press(window, "my-moves")
    mine = dialog(window, MyMoves)
    click(mine, "Rename")
    QTest.keyClicks(dialog(mine).findChild(QLineEdit), "Comet")
    click(dialog(mine), "Rename")
    settle(window)
    assert window.inspector.moves.listed[0].name == "Comet"
    click(mine, "Delete")
    answer(mine, "Delete")
    settle(window)
    assert not my_files() and window.inspector.moves.listed[0].name != "Comet"
    assert window.studio.score is score


def test_a_selection_comes_back_as_its_blocks_until_it_is_posed(window):
    old = window.studio.score
    select(window, 8, 24)
    save(invent(window, "invent-selection"), "Verse")
    answer(window, "Not now")
    [file] = my_files()
    assert [move.name for move in file.moves] == ["Verse 1", "Verse 2"]
    select(window, 40, 41)
    press(window, "my-moves")
    click(dialog(window, MyMoves), "Place")
    settle(window)
    for lane in ("steps", "arms"):
        was, now = within(old.rows[lane][0], 96, 288), within(window.studio.score.rows[lane][0], 480, 672)
        assert [(e.move, e.start + 384, e.mirrored, e.rhythm, e.hit) for e in was] == [
            (e.move, e.start, e.mirrored, e.rhythm, e.hit) for e in now
        ]

    press(window, "my-moves")
    click(dialog(window, MyMoves), "Edit")
    keys(editor_of(window), "D", "]", "Ctrl+S")
    answer(window, "Place it at the selection")
    settle(window)
    new = window.studio.score
    assert [new.moves[e.move].name for e in within(new.rows["steps"][0], 480, 672)] == ["Verse 1", "Verse 2"]
    was, now = (
        score.poses([score.time_of(12 * (first + count)) for count in range(16)]).positions
        for score, first in ((old, 8), (new, 40))
    )
    assert np.linalg.norm((was - was[:, :, :1]) - (now - now[:, :, :1]), axis=-1).mean() < 0.06


def test_a_recorded_move_outlives_being_edited(window, tmp_path):
    move = next(iter(import_moves(saved(tmp_path)).values())).but(styles=("jazz",))
    [file] = keep_whole([[move]], "Filmed")
    detailed = file.path.read_bytes()
    press(window, "my-moves")
    click(dialog(window, MyMoves), "Edit")
    keys(editor_of(window), "D", "]", "Ctrl+S")
    answer(window, "Not now")
    assert sorted(one.moves[0].name for one in my_files()) == ["Filmed", "Filmed posed"]
    assert file.path.read_bytes() == detailed


def test_nothing_is_replaced_unasked(open_window):
    window = open_window()
    editor = invent(window, "invent-arms")
    settle(window)
    type_in(editor, "Ctrl+O", "broken t to t")
    until(lambda: editor.poser.sketch.counts == 2)
    save(editor, "Jazz square")
    assert "The library has a move called Jazz square" in dialog(editor, QMessageBox).text()
    answer(editor, "OK")
    save(editor, "Mine")
    answer(window, "OK")
    [first] = my_files()
    assert first.moves[0].lane == "arms"
    editor = invent(window)
    save(editor, "mine")
    answer(editor, "Cancel")
    assert my_files() == [first]
    keys(editor, "Ctrl+S")
    answer(editor, "Replace it")
    assert [file.moves[0].lane for file in my_files()] == ["steps"]


def test_a_broken_file_is_named_and_the_library_still_opens(window):
    my_folder().mkdir(parents=True)
    (my_folder() / "broken.toml").write_text("[oops")
    with notices_to(lambda text: None) as shown:
        window.inspector.show_panel(window.inspector.moves)
        window.inventor.library_changed.emit()
        settle(window)
        assert any("broken.toml" in text for text in shown)
        assert window.inspector.moves.listed
        press(window, "my-moves")
        assert "broken.toml" in dialog(window, MyMoves).faults.text()
