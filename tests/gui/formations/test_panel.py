from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLabel, QListWidget, QSlider

from core.score.parts import TICKS
from gui.formations.following import NO_CAST
from tests.driving import LEFT, click, do, pick, settle, until


def danced(window):
    settle(window, figures=False)
    return window.studio.take.dance


def test_formations_are_edited_by_named_controls_that_the_papers_agent_goes_without(window, cast):
    controls = cast.formations
    QTest.mouseClick(controls.presets.buttons["v"], LEFT)
    assert danced(window).formations[1].shape == "v"
    assert [key for key, button in controls.presets.buttons.items() if button.isChecked()] == ["v"]

    controls.name.setFocus()
    controls.name.selectAll()
    QTest.keyClicks(controls.name, "<b>Arrow</b>\r")
    do(window, "lock-formation")
    assert window.formation.title.text() == "2 of 2: <b>Arrow</b> (locked)"
    assert not controls.presets.isEnabled()

    do(window, "last-formation")
    assert controls.chooser.value == 0
    window.studio.player.seek(14.1)
    do(window, "add-formation")
    assert [formation.arrive for formation in danced(window).formations] == [0, 16 * TICKS, 28 * TICKS]
    do(window, "remove-formation")
    assert len(danced(window).formations) == 2

    for kind in (QAbstractSpinBox, QComboBox, QListWidget, QSlider):
        assert all(control.accessibleName() for control in cast.findChildren(kind))
    assert all(button.accessibleName() or button.text() for button in cast.findChildren(QAbstractButton))

    window.studio.choose(
        next(each.id for each in window.studio.project.cards if each.take.dance.kind == "line")
    )
    assert [label.text() for label in cast.findChildren(QLabel) if label.isVisible()] == [NO_CAST]
    cast.cast.add_dancer()
    assert not window.studio.asked.jobs


def test_the_cast_its_stage_and_its_relations_are_edited(window, cast):
    names, relations, studio = cast.cast.names, cast.relations, window.studio
    names.item(0).setText("=1+1")
    names.item(1).setCheckState(Qt.CheckState.Unchecked)
    cast.cast.add_dancer()
    dance = danced(window)
    assert (dance.cast[0], dance.present, names.count()) == ("=1+1", [0, 2, 3], 4)
    names.setCurrentRow(1)
    cast.cast.toggle_absent()
    assert danced(window).present == [0, 1, 2, 3]
    names.setCurrentRow(3)
    assert studio.dancer == 3
    QTest.mouseClick(cast.cast.remove, LEFT)
    assert len(danced(window).cast) == 3

    cast.cast.sides[0].setValue(12)
    until(lambda: studio.take.dance.stage == (12, 8))

    studio.select((8.0, 16.0))
    pick(relations.kind, "canon")
    assert [danced(window).relation_on(TICKS * count).kind for count in (2, 18)] == ["unison", "canon"]
    before = studio.take.dance
    do(window, "lock")
    click(relations, "Clear")
    assert danced(window) == before.locking((8.0, 16.0))
    studio.undo_stack.undo()
    click(relations, "Clear")
    assert danced(window).rows["steps"][0] != before.rows["steps"][0]
    cleared = studio.take.dance
    cast.relations.refill_selection()
    assert danced(window).rows["steps"][0] != cleared.rows["steps"][0]
    relations.together.setValue(relations.together.maximum())
    settle(window, figures=False)
    assert studio.take.settings.together == 1
