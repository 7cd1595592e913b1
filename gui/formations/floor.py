"""The stage from above, on which dancers are moved with the mouse or the keyboard."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent

from core.score.model import Score
from core.score.problems import Problem, plan_problems
from core.score.units import unit
from core.score.words import position_words
from gui import theme
from gui.controls import claims
from gui.formations.dragging import Carry, Drag, Drags
from gui.formations.drawing import Layer, paint_box, paint_floor, paint_formation, paint_places
from gui.formations.following import Following
from gui.formations.handles import dancer_at, drag_at
from gui.studio.choosing import chosen_words
from gui.studio.studio import Studio
from renderers.chart import Chart, wing_width

KEYS_HELP = (
    "Page Up and Page Down choose a dancer (with Shift, one more), and Ctrl+A everybody. The arrows move "
    "them (with Shift, four times as far), Enter drops them and Escape puts them back. Drop one dancer on "
    "another to swap them; with Shift, from here to the end."
)
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_TURNS = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}
_ENDINGS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_ADDING = _SHIFT | Qt.KeyboardModifier.ControlModifier
_LEAST_DRAG = 4
"""Pixels that the pointer must move for a click to become a drag."""


class Floor(Following):
    shown = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.setAccessibleName("The stage from above")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(220, 180)
        self.drags = Drags(studio)
        self.found: list[Problem] = []
        """What the full check found in the dance as it stands."""
        self.problems: list[Problem] = []
        """What is wrong with the formation as it is shown."""
        self._pressed: tuple[QPointF, Drag | None] | None = None
        """Where, and what a drag from there would take. With nothing, it draws a box."""
        self._box: QRectF | None = None
        self._already: tuple[int, ...] = ()
        """Those to whom the box or the click adds."""
        self._turned_to = -1
        self._grip: QPointF | None = None
        self._floor, self._marks, self._refreshes = Layer(self), Layer(self), 0
        studio.take_changed.connect(self._drop)

    def chart(self, score: Score) -> Chart:
        viewing, rect = self.studio.viewing, QRectF(self.rect()).adjusted(4, 10, -4, -4)
        from_back, wings = viewing.view == "back", wing_width(self.score or score)
        return Chart(rect, score.stage, type_size=11, from_back=from_back, mirror=viewing.mirror, wings=wings)

    def formation_index(self, score: Score) -> int:
        return self.drags.held.index if self.drags.held else super().formation_index(score)

    def planned(self, score: Score) -> Score:
        score = self.drags.settled(score)
        return self.drags.held.applied_to(score) if self.drags.held else score

    def whereabouts(self, score: Score) -> str:
        """The chosen dancer's place, in words."""
        score, dancer, held = self.planned(score), self.studio.dancer, self.drags.held
        if dancer is None:
            whose = chosen_words(score, self.studio.dancers)
            return f"{whose}: drag them, turn them by the ring, or spread them by the square." * bool(
                self.studio.dancers
            )
        if held and held.partner is not None:
            return f"{score.cast[dancer]} changes places with {score.cast[held.partner]}."
        spot = score.formations[self.formation_index(score)].spots[dancer]
        return f"{score.cast[dancer]}: {position_words(spot, score.stage)}."

    def show_score(self, score: Score) -> None:
        planned = self.planned(score)
        index = self.formation_index(score)
        found = [problem for problem in self.found if problem.formation == index and planned is score]
        every = plan_problems(score, planned.formations, index, dragged=planned is not score) + found
        self.problems = list({problem.text: problem for problem in every}.values())
        self.setAccessibleDescription(f"{self.whereabouts(score)} {KEYS_HELP}")
        self._refreshes += 1
        self.update()
        self.shown.emit()

    def follow_playhead(self) -> None:
        super().follow_playhead()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (score := self.score):
            return
        chart, studio = self.chart(score), self.studio
        with QPainter(self) as painter:
            self._floor.paint(
                painter, (score.stage, chart.wings, unit(), studio.viewing), partial(paint_floor, chart=chart)
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.drags.held and not self.drags.dropped:
                paint_places(
                    painter,
                    chart,
                    score.present,
                    score.floor.places([score.tick_at(studio.player.time)])[0].tolist(),
                )
            self._marks.paint(painter, self._refreshes, partial(self._draw_formation, chart, score))
            if self._box:
                paint_box(painter, self._box, filled=True)
            if self.hasFocus():
                painter.setPen(theme.colours.faint)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.score:
            return
        self._drop()
        score, at, chosen = self.drags.settled(self.score), event.position(), self.studio.dancers
        self._already = chosen if event.modifiers() & _ADDING else ()
        drag = drag_at(self.chart(score), score, self.formation_index(score), chosen, at)
        self._pressed = at, drag
        if drag and not self._already:
            self.studio.choose_dancers(drag.dancers if isinstance(drag, Carry) else chosen)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (score := self.score):
            return
        chart, at, score = self.chart(score), event.position(), self.drags.settled(score)
        index = self.formation_index(score)
        if self._pressed and (self._box or (at - self._pressed[0]).manhattanLength() >= _LEAST_DRAG):
            pressed, drag = self._pressed
            if not drag:
                self._box = box = QRectF(pressed, at).normalized()
                inside = [
                    one
                    for one in score.present
                    if box.contains(chart.point(score.formations[index].spots[one]))
                ]
                if {*self._already, *inside} != {*self.studio.dancers}:
                    self.studio.choose_dancers([*self._already, *inside])
                self.update()
                return
            self._pressed, self._grip = None, chart.point(drag.origin) - pressed
            if isinstance(drag, Carry):
                self.studio.choose_dancers(drag.dancers)
            self.drags.pick_up(score, drag)
        if self.drags.held and self._grip is not None:
            was = self.drags.held.spot
            self.drags.held.take_to(
                score, chart.spot(at + self._grip), within=0.8 * chart.radius / chart.scale
            )
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            if self.drags.held.spot != was:
                self.refresh()
        else:
            over = drag_at(chart, score, index, self.studio.dancers, at)
            self.setCursor(Qt.CursorShape.OpenHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self._pressed and not self._box and self.score and isinstance(self._pressed[1], Carry | None):
            score = self.drags.settled(self.score)
            clicked = dancer_at(self.chart(score), score, self.formation_index(score), self._pressed[0])
            self.studio.choose_dancers([*{*self._already} ^ ({clicked} if clicked is not None else set())])
        self._drop(onward=_SHIFT in event.modifiers())

    def event(self, event: QEvent) -> bool:
        return claims(event, self._wants) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._wants(event) or not (score := self.score):
            event.ignore()
            return
        key, shifted = Qt.Key(event.key()), _SHIFT in event.modifiers()
        if key in _ARROWS:
            self._nudge(
                self.drags.settled(score),
                QPointF(*_ARROWS[key]) * unit().step * unit().metres * (4 if shifted else 1),
            )
            return
        if key == Qt.Key.Key_Escape:
            self.drags.put_back()
        self._drop(onward=shifted)
        present, chosen = score.present, self.studio.dancers
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.studio.choose_dancers(score.on_stage(self.formation_index(score)) or present)
        elif key in _TURNS:
            last = self._turned_to if self._turned_to in chosen else chosen[-1] if chosen else None
            self._turned_to = present[
                (0 if last is None else present.index(last) + _TURNS[key]) % len(present)
            ]
            self.studio.choose_dancers([*chosen * shifted, self._turned_to])

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._drop()

    def _wants(self, event: QKeyEvent) -> bool:
        if event.matches(QKeySequence.StandardKey.SelectAll):
            return True
        if event.modifiers() & ~(_SHIFT | Qt.KeyboardModifier.KeypadModifier):
            return False
        key = event.key()
        return (
            key in _TURNS
            or (key in _ARROWS and bool(self.studio.dancers))
            or (key in _ENDINGS and bool(self.drags.held))
        )

    def _nudge(self, score: Score, metres: QPointF) -> None:
        if not self.drags.held and (chosen := self.studio.dancers):
            index = self.formation_index(score)
            self.drags.pick_up(score, Carry(score, index, chosen, score.formations[index].spots[chosen[0]]))
        if held := self.drags.held:
            chart = self.chart(score)
            held.take_to(score, chart.spot(chart.point(held.spot) + metres * chart.scale))
            self.refresh()

    def _drop(self, *, onward: bool = False) -> None:
        self._pressed = self._grip = self._box = None
        self.drags.drop(self.refresh, onward=onward)
        self.refresh()

    def _draw_formation(self, chart: Chart, score: Score, painter: QPainter) -> None:
        score, index = self.planned(score), self.formation_index(score)
        paint_formation(painter, chart, score, index, chosen=self.studio.dancers, problems=self.problems)
