"""What a restless hand does in the editors, by chance, with real events of the mouse and the keys."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.motion.moves.library import library
from core.score.blocks import blocks
from gui.formations.handles import bends_of, frame_of
from gui.widgets.joins import joins_of
from gui.writing.blocks import BANDS, box_of
from gui.writing.dragged import packed
from tests.driving import LEFT, PLAIN, point, wait

Modifier = Qt.KeyboardModifier
_HELD = [*[PLAIN] * 5, Modifier.ShiftModifier, Modifier.ControlModifier, Modifier.AltModifier]
_MEANWHILE = "Esc Ctrl+Z Ctrl+Y Del N Shift+G Shift+Del Alt+Y Shift+Right K Ctrl+Shift+X Space"
_MOVES = ("grape l + high v", "kbc x3", "& ball ch", "[mine] 3", "pivot 1", "low snaps", "jazz sq 16", "zzz")
_ON_LANES = (
    "Left Right Up Down Tab Shift+Right Shift+Left Del Backspace Ctrl+L Ctrl+R Ctrl+C Ctrl+X Ctrl+V "
    "Ctrl+Left Ctrl+Right Ctrl+Shift+Left Ctrl+Shift+Right Alt+S Alt+D Alt+X Alt+R Ctrl+Down Alt+Y Ctrl+M"
)
_ON_WORDS = "Left Right Shift+Left Shift+Right Del Return Tab Esc"
_ON_FLOOR = "PgDown Shift+PgDown Ctrl+A Left Shift+Right Shift+Up Down Return Shift+Return Esc"
_FOR_THE_CAST = "G Shift+G O Shift+O U Shift+U Q Shift+K Shift+N Ctrl+Shift+X Ctrl+Shift+A"
_FOR_A_COMPOSER = "Ctrl+G Ctrl+Shift+G R Shift+R Shift+Y K B"
_IN_A_POSE = (
    "1 2 3 4 8 . , H E F P C D B M Shift+M + - [ ] Left Up Shift+Down Del Shift+Del "
    "Ctrl+C Ctrl+V Ctrl+Z Ctrl+Y Esc"
)


class Hand:
    def __init__(self, window, chance):
        self.window, self.studio, self.chance = window, window.studio, chance

    def drag_a_block(self):
        """By its middle or its end, or else over open counts."""
        timeline, lane = self._timeline(), self.chance.choice(list(BANDS))
        start, score = self._anywhere(timeline), self.studio.score
        if row := blocks(score, lane, self.window.editor.writer.who):
            block = self.chance.choice([one for one in row if one.author == "user"] or row)
            timeline.show_span(score.time_of(block.start) - 4, 12)
            box = box_of(timeline, score, (block.start, block.end), lane).toRect()
            start = self.chance.choice([box.center(), QPoint(box.right() - 2, box.center().y())])
        self._drag(timeline, start)

    def type_a_move(self):
        timeline = self._timeline()
        y = sum(self.chance.choice(list(BANDS.values()))) // 2
        QTest.mouseClick(timeline, LEFT, PLAIN, QPoint(self._anywhere(timeline).x(), y))
        if self.window.editor.writer.is_writing:
            self._type(self.chance.choice(_MOVES), timeline.pen.field.text)
        self._keys(_ON_LANES, 3)

    def drop_a_move(self):
        timeline, move = self._timeline(), self.chance.choice(list(library().values()))
        data = packed(move, other_side=self.chance.random() < 0.5)
        where, how = self._anywhere(timeline), (Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        QApplication.sendEvent(timeline, entry := QDragEnterEvent(where, *how))
        for event in (QDragMoveEvent(where, *how), QDropEvent(QPointF(where), *how)) * entry.isAccepted():
            QApplication.sendEvent(timeline, event)
            wait(0)

    def type_words(self):
        lane = self.window.words_lane
        QTest.mouseDClick(lane, LEFT, PLAIN, self._anywhere(lane))
        if lane.field.isVisible():
            self._type(self.chance.choice(["eyes <b>", "la", " "]), lane.field.text)
        self._keys(_ON_WORDS, 2)

    def drag_words(self):
        lane, score = self.window.words_lane, self.studio.score
        if score.marks:
            mark = self.chance.choice(score.marks)
            self.window.timeline.show_span(score.time_of(mark.tick) - 4, 12)
            self._drag(lane, point(lane, score.time_of(mark.tick) + 0.04, 30 if mark.kind == "note" else 10))
            self._keys(_ON_WORDS, 2)

    def drag_the_music(self):
        """A section, its edge, a join, or a selection that is then cut."""
        strip = self.window.song_map
        edges = [*joins_of(self.studio).values(), *(one.start for one in self.studio.counts.sections)]
        time = self.chance.choice([self.chance.choice(edges), self.chance.uniform(*strip.span)])
        self._drag(strip, point(strip, time, self.chance.choice([10, 30])))
        if self.studio.selection:
            self._keys("Shift+Del Ctrl+Shift+Y Shift+PgUp Esc", 1)

    def nudge_a_join(self):
        if joins := list(joins_of(self.studio).values()):
            strip, panel = self.window.song_map, self.window.inspector.music.joins
            QTest.mouseClick(strip, LEFT, PLAIN, point(strip, self.chance.choice(joins), 30))
            field = self.chance.choice([panel.seam, panel.crossfade, panel.slip, panel.gain])
            QTest.keyClick(field, self.chance.choice([Qt.Key.Key_PageUp, Qt.Key.Key_PageDown]))
            if self.chance.random() < 0.3:
                QTest.mouseClick(panel.restore, LEFT)

    def drag_on_the_floor(self):
        """A dancer, a handle of the chosen ones or of a path, or a box."""
        floor, score, chosen = self._floor(), self.studio.score, self.studio.dancers
        chart, index = floor.chart(score), floor.formation_index(score)
        frame = frame_of(chart, score, index, chosen)
        handles = (
            [frame.turning, frame.spreading] if frame else map(chart.point, bends_of(score, index, chosen))
        )
        dancer = chart.point(score.formations[index].spots[self.chance.choice(score.present)])
        self._drag(floor, self.chance.choice([dancer, QPointF(self._anywhere(floor)), *handles]).toPoint())

    def key_on_the_floor(self):
        self._floor().setFocus()
        self._keys(_ON_FLOOR, 5)
        self._keys(_FOR_THE_CAST, 1)

    def ask_a_composer(self):
        self.window.stage.setFocus()
        self._keys(_FOR_A_COMPOSER, 1)

    def use_a_menu(self):
        commands, title = (
            self.window.commands,
            self.chance.choice(["Edit", "Write", "Counts", "Cast", "Play"]),
        )
        actions = {*commands.menus[title].actions()} - {commands["librosa"]}
        if offered := [one for one in commands.values() if one in actions and one.isEnabled()]:
            self.chance.choice(offered).trigger()

    def pose(self, editor):
        view, roll = self.chance.choice([editor.front, editor.side]), self.chance.random()
        handle = self.chance.choice(list(view.handle_points().values()))
        view.setFocus()
        if roll < 0.5:
            self._drag(view, handle.toPoint(), _IN_A_POSE)
        elif roll < 0.6:
            turn = QPoint(0, self.chance.choice([-360, 120]))
            wheel = QWheelEvent(
                handle,
                handle,
                QPoint(),
                turn,
                Qt.MouseButton.NoButton,
                PLAIN,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            )
            QApplication.sendEvent(view, wheel)
        elif roll < 0.75:
            clicked = self.chance.choice(
                [editor.shapes.tabs, editor.shapes.list.viewport(), editor.strip.cards]
            )
            QTest.mouseClick(clicked, LEFT, PLAIN, self._anywhere(clicked))
        else:
            self._keys(_IN_A_POSE, 3)

    def _timeline(self):
        self.window.timeline.show_span(self.chance.uniform(-4, self.studio.player.duration), 12)
        return self.window.timeline

    def _floor(self):
        self.window.inspector.show_cast()
        if self.chance.random() < 0.3:
            self.studio.player.seek(self.chance.uniform(0, self.studio.player.duration))
        wait(0)
        return self.window.formation.floor

    def _anywhere(self, widget, beyond=0):
        return QPoint(*(self.chance.randrange(-beyond, side + beyond) for side in widget.size().toTuple()))

    def _drag(self, widget, start, meanwhile=_MEANWHILE):
        """It may leave the widget, and a key may be pressed on the way."""
        held, end = self.chance.choice(_HELD), self._anywhere(widget, beyond=40)
        end = start + (end - start) * self.chance.choice([0.15, 1])
        QTest.mousePress(widget, LEFT, held, start)
        for share in (0.3, 0.7, 1):
            at = QPointF(start + (end - start) * share)
            moved = QMouseEvent(QEvent.Type.MouseMove, at, at, Qt.MouseButton.NoButton, LEFT, held)
            QApplication.sendEvent(widget, moved)
            if self.chance.random() < 0.12:
                self._keys(meanwhile, 1)
            wait(0)
        QTest.mouseRelease(widget, LEFT, held, end)

    def _keys(self, choices, most):
        for keys in self.chance.choices(choices.split(), k=self.chance.randint(1, most)):
            if focused := QApplication.focusWidget():
                QTest.keySequence(focused, keys)

    def _type(self, text, field):
        for letter in text:
            QTest.keyClicks(QApplication.focusWidget(), letter)
        if field.isVisible():
            self._keys("Return Return Return Tab Esc", 1)
