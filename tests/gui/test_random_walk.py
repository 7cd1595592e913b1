"""A seeded wander through everything that the window offers, never waiting for work to finish."""

import random
import re
from functools import partial

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox, QPushButton

from core.audio.decode import load_song
from core.project.file import ProjectWriter, read_project
from gui.posing.pose_editor import PoseEditor
from tests.driving import (
    LEFT,
    PLAIN,
    answer,
    click_take,
    dialog,
    drag,
    point,
    settle,
    until,
    wait,
    will_choose,
)
from tests.gestures import Hand
from tests.sounds import write_sound


def work_the_score(window, chance):
    """What no menu offers: hits under the mouse, moves from the browser, and the top view's remedy."""
    timeline, moves, events = window.timeline, window.inspector.moves, window.studio.events
    anywhere = QPoint(chance.randrange(timeline.width()), chance.randrange(timeline.height()))
    roll = chance.random()
    if roll < 0.3:
        QTest.mouseDClick(timeline, LEFT, PLAIN, anywhere)
    elif roll < 0.55 and events:
        time = chance.choice(events).start
        timeline.show_span(time - 2, 8)
        drag(timeline, point(timeline, time, 22), anywhere)
    elif roll < 0.9:
        window.inspector.show_panel(moves)
        QTest.mouseClick(timeline, Qt.MouseButton.RightButton, PLAIN, anywhere)
        moves.list.setCurrentRow(chance.randrange(len(moves.listed) + 1))
        moves.use.click()
    elif window.formation.mend.isVisible():
        window.formation.mend.click()


def wander(window, chance, steps, open_another):
    for _ in range(steps):
        roll = chance.random()
        if asking := dialog(window):
            buttons = [
                button
                for button in asking.findChildren(QPushButton)
                if button.isVisible() and button.isEnabled()
            ]
            if buttons and (roll < 0.7 or isinstance(asking, QMessageBox)):
                chance.choice(buttons).click()
            else:
                asking.reject()
        elif roll < 0.01 or not (window.studio.song or window.documents.reading):
            open_another()
        elif roll < 0.15:
            strip = chance.choice([window.timeline, window.song_map, window.formation])
            start, end = (
                QPoint(chance.randrange(strip.width()), chance.randrange(strip.height())) for _ in "se"
            )
            drag(strip, start, end, release=False)
            if chance.random() < 0.3:
                window.commands["undo"].trigger()
            QTest.mouseRelease(strip, LEFT, PLAIN, end)
        elif roll < 0.2 and window.studio.project:
            work_the_score(window, chance)
        elif roll < 0.27 and window.gallery.takes.cards:
            click_take(
                window,
                chance.randrange(len(window.gallery.takes.cards)),
                chance.choice([PLAIN, Qt.KeyboardModifier.ControlModifier]),
            )
        else:
            keys = [
                key
                for key, action in window.commands.items()
                if action.isEnabled() and key not in ("quit", "dark")
            ]
            window.commands[chance.choice(keys)].trigger()
        wait(chance.choice([0, 0, 0.01, 0.08]))


@pytest.mark.parametrize("seed", [1, 2])
def test_no_order_of_actions_breaks_the_window(window, project_file, demo_path, tmp_path, monkeypatch, seed):
    chance, demo = random.Random(seed), load_song(demo_path)
    short = write_sound(tmp_path / "short.wav", demo.samples[: 9 * demo.rate], demo.rate)
    will_choose(monkeypatch, tmp_path / "chosen")
    wander(window, chance, 250, lambda: window.documents.open(chance.choice([short, project_file])))
    window.studio.exports.cancel(*window.studio.exports.jobs)
    window.studio.ideas.cancel(*window.studio.ideas.jobs)
    settle(window)
    window.editor.suggester.dismiss()

    studio = window.studio
    assert studio.draft is None
    assert not list(tmp_path.rglob("*.part")) or window.documents.saver.is_dirty
    if studio.project:
        for card in studio.project.cards:  # A take of the other song would be 9 s against 45 s.
            assert card.take.dance.duration == pytest.approx(studio.song.duration, abs=2.5)
        ProjectWriter().write(studio.project, studio.song.path, tmp_path / "end.eightcount")
        assert read_project(tmp_path / "end.eightcount").cards == studio.project.cards


GESTURES = {
    Hand.drag_a_block: 4,
    Hand.type_a_move: 4,
    Hand.drop_a_move: 1,
    Hand.type_words: 2,
    Hand.drag_words: 2,
    Hand.drag_the_music: 1.5,
    Hand.nudge_a_join: 1,
    Hand.drag_on_the_floor: 5,
    Hand.key_on_the_floor: 2,
    Hand.ask_a_composer: 2,
    Hand.use_a_menu: 4,
}
NOT_OF_MOVES = re.compile(
    "Fill in|Redo the|Lock|Unlock|Move a |Move dancers|Turn|Spread|Swap|Curve|Add a|Remove a|Change a|Bring"
    "|Send|Keep dancers|Clear the stage|Make a|Nudge|Mark"
)
"""The titles of the edits that are not aimed at the user's moves."""


def work_of(project):
    return project.but(current=None)


def users_moves(score):
    return {
        (dancer, one._replace(who=(), ends=None), score.moves[one.move])
        for one in score.entries
        for dancer in one.who
        if one.author == "user"
    }


class Witness:
    """Holds each step of undo to what was there before, and each edit to what it is aimed at."""

    def __init__(self, studio):
        self.studio, self.history, self.steps = studio, [studio.project], []
        studio.undo_stack.indexChanged.connect(self._check)

    def _check(self, index):
        project, stack = self.studio.project, self.studio.undo_stack
        if not index or any(step is stack.command(index - 1) for step in self.steps):
            assert work_of(project) == work_of(self.history[index]), (stack.undoText(), stack.redoText())
            return
        before, title = self.history[index - 1], stack.undoText()
        self.history[index:], self.steps[index - 1 :] = [project], [stack.command(index - 1)]
        for card in project.cards:
            old, new = before.card(card.id) and before.card(card.id).take.score, card.take.score
            if old and old.beats == new.beats and project.counts == before.counts:
                assert users_moves(old) <= users_moves(new) or not NOT_OF_MOVES.match(title), title
                assert old.marks == new.marks or title.endswith(("note", "lyric")), title


def invent(window, hand, steps):
    settle(window, figures=False)
    until(partial(has_the_keys, window))
    window.commands[hand.chance.choice(["invent", "invent-arms", "invent-selection"])].trigger()
    if not (editor := dialog(window, PoseEditor)):
        return
    until(editor.isActiveWindow)
    poser, first = editor.poser, editor.poser.sketch
    for _ in range(steps):
        hand.pose(editor)
    last, index = poser.sketch, poser.undo_stack.index()
    poser.undo_stack.setIndex(0)
    assert poser.sketch == first
    poser.undo_stack.setIndex(index)
    assert poser.sketch == last
    editor.name.setText(f"Mine {hand.chance.random()}")
    editor.commands["save"].trigger()
    if editor.isVisible():
        answer(editor, "OK")
        editor.close()
        answer(editor, "Discard")


def has_the_keys(window):
    """Once every question has had its first answer, and every form has been left."""
    if isinstance(asking := dialog(window), QMessageBox):
        asking.defaultButton().click()
    elif asking:
        asking.reject()
    window.activateWindow()
    return window.isActiveWindow() and not dialog(window)


def fidget(window, chance, steps):
    hand, studio = Hand(window, chance), window.studio
    for step in range(steps):
        until(partial(has_the_keys, window))
        if not studio.score:
            studio.choose(next(card.id for card in studio.project.cards[::-1] if card.take.score), [])
        elif step % 40 == 20:
            invent(window, hand, 15)
        else:
            chance.choices(list(GESTURES), list(GESTURES.values()))[0](hand)
            assert not window.timeline.is_dragging and not window.words_lane.is_dragging
        if chance.random() < 0.4:
            settle(window, figures=False)
        wait(0)


@pytest.mark.parametrize("seed", [1])
def test_no_gesture_in_the_editors_loses_work(own_library, window, project_file, seed):
    studio, stack, chance = window.studio, window.studio.undo_stack, random.Random(seed)
    random.seed(seed)
    click_take(window, 2)
    witness = Witness(studio)
    fidget(window, chance, 60)
    studio.flushing.emit()
    settle(window, figures=False)
    wait(0)
    index = stack.index()
    assert len(witness.steps) > 15
    assert not window.formation.floor.drags.dropped
    stack.setIndex(0)
    stack.setIndex(index)

    stack.indexChanged.disconnect(witness._check)
    last, sound = studio.project, studio.song.digest
    window.documents.saver.save(project_file)
    window.documents.open(project_file)
    settle(window, figures=False)
    assert (studio.project, studio.song.digest, stack.count()) == (last, sound, 0)
