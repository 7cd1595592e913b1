"""A few eights up close: the counts, the waveform, and what is danced to them."""

from bisect import bisect_left, bisect_right
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from core.analysis.events import Event
from core.base.text import clock
from core.counts.model import Counts
from core.score.blocks import extent
from core.score.line import LineDance
from core.score.model import Score
from core.score.problems import Problem
from gui import theme
from gui.controls import claims, tip, wheel_notches
from gui.formations.drawing import paint_warning
from gui.studio.editor import Editor
from gui.studio.figures import Figures
from gui.studio.hits import Hits
from gui.studio.studio import Studio
from gui.widgets.joins import paint_joins
from gui.widgets.lanes import paint_events, paint_parts, paint_steps
from gui.widgets.strip import MARGIN, Drag, Strip
from gui.writing.blocks import BANDS, block_words, box_of, paint_cursor, paint_lanes, paint_selected
from gui.writing.dragged import unpacked
from gui.writing.pen import Pen

_RULER, _EVENTS, _WAVE = 18, 32, 53
"""The bottom of each band above the lanes."""
_LANE_TOP, _LANE_BOTTOM = BANDS["steps"][0], BANDS["arms"][1]
_HEIGHT = _LANE_BOTTOM + 5
_OPENING_EIGHTS, _CLOSEST = 4, 2.0
_GRIP = 7
_AHEAD = 0.06
"""The share of the timeline that is kept in sight after the cursor."""
_OF_MOVES = ("wrong-foot", "cut-short")


class Timeline(Strip):
    scrolled = Signal(object)
    move_asked = Signal()

    def __init__(self, studio: Studio, editor: Editor, hits: Hits, figures: Figures) -> None:
        super().__init__(studio, "Timeline", _HEIGHT)
        self._editor, self._hits, self._figures = editor, hits, figures
        self._writer, self.pen = editor.writer, Pen(self, editor.writer)
        self.setAcceptDrops(True)
        self._writer.changed.connect(self.invalidate)
        self._writer.started.connect(self._take_keys)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)
        self._held_hit: tuple[Event, float] | None = None
        figures.ready.connect(self.invalidate)
        self._followed = 0.0
        studio.song_changed.connect(self._open)
        studio.music_changed.connect(lambda: self.show_span(self.span[0], self.span[1] - self.span[0]))
        studio.changed.connect(partial(setattr, self, "_held_hit", None))

    def show_span(self, start: float, length: float) -> None:
        duration = max(self.studio.player.duration, 1.0)
        length = min(max(length, _CLOSEST), duration)
        start = min(max(start, 0.0), duration - length)
        self.span = (start, start + length)
        self.scrolled.emit(self.span)
        self.invalidate()

    def zoom(self, factor: float, around: float | None = None) -> None:
        around = self.studio.player.time if around is None else around
        start, end = self.span
        self.show_span(around - (around - start) / factor, (end - start) / factor)

    def follow(self, time: float) -> None:
        """Turn the page when the playhead leaves it, but let the user look elsewhere while it plays."""
        start, end = self.span
        was_in_sight, jumped = start <= self._followed <= end, abs(time - self._followed) > 0.5
        self._followed = time
        if not start <= time <= end and (was_in_sight or jumped):
            self.show_span(time - 0.04 * (end - start), end - start)
        super().follow(time)

    def paint_still(self, painter: QPainter) -> None:
        counts, take = self.studio.counts, self.studio.take
        self.paint_waveform(painter, _EVENTS - 2, _WAVE if counts else _LANE_BOTTOM, 3)
        if not counts:
            self.paint_text(painter, QRectF(MARGIN, 0, 80, _RULER), clock(self.span[0]), theme.colours.muted)
            return
        self._paint_counts(painter, counts)
        paint_joins(painter, self, _EVENTS - 2, _WAVE)
        held, to = self._held_hit or (None, 0.0)
        events = [one.but(start=to, end=to) if one is held else one for one in self.studio.events]
        paint_events(painter, self, events, _RULER + 2, _WAVE)
        paint_parts(painter, self, counts, 0, _WAVE)
        if take and take.line:
            paint_steps(painter, self, take.line, _LANE_TOP, _LANE_BOTTOM)
        elif take and take.score:
            self._paint_score(painter, take.score)
        for problem in self._problems():
            paint_warning(painter, self._mark_of(problem))
        for lock in take.dance.locked if take else ():
            box = self.rect_of(lock, _LANE_TOP - 2, _LANE_BOTTOM + 2)
            painter.setPen(QPen(theme.colours.warn, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 5, 5)
            if box.width() > 24:
                theme.draw_icon(
                    painter, QRectF(box.right() - 22, box.bottom() - 18, 15, 15), "lock", theme.colours.warn
                )

    def begin_drag(self, event: QMouseEvent) -> Drag:
        time, y, take = self.time_at(event.position().x()), event.position().y(), self.studio.take
        seek = self.studio.player.seek
        if self._is_in_lanes(event.position()):
            return self._mending(event.position()) or self.pen.begin_drag(event)
        self._writer.stop()
        if y < _RULER:
            seek(time)
            return Drag(lambda moved: seek(self.time_at(moved.position().x())))
        if y < _EVENTS and (hit := self._hits.near(time, self._seconds(_GRIP))):
            return Drag(
                partial(self._drag_hit, hit),
                self._drop_hit,
                lambda: seek(hit.start),
                partial(setattr, self, "_held_hit", None),
            )
        if y < _WAVE or not take or not take.line or self.studio.draft:
            return self.selecting(event)
        dance, step = take.line, take.line.step_at(time)
        return Drag(
            lambda moved: self._editor.drag_step(step, self._state_at(dance, moved.position().y())),
            self._editor.drop_step,
            lambda: seek(time),
            self._editor.abandon_step,
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton or not self._is_in_lanes(event.position()):
            super().mousePressEvent(event)
            return
        # The menu that follows acts on what was clicked, or on the selection if that was.
        (tick, lane), span = self.pen.place_at(event.position()), self.studio.selection
        super().mousePressEvent(event)
        if not span or not self.studio.selection:
            self._writer.put_cursor(tick, lane)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            point, shapes = event.position(), Qt.CursorShape
            shape = shapes.ArrowCursor
            if self._is_in_lanes(point):
                block = self.pen.block_at(point)
                on_block = shapes.SizeHorCursor if block and self.pen.is_at_end(block, point) else shape
                shape = (
                    shapes.PointingHandCursor
                    if self._mending(point)
                    else on_block
                    if block
                    else shapes.IBeamCursor
                )
            self.setCursor(shape)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._wants(event):
            self.pen.press(event)
            return
        if event.key() == Qt.Key.Key_Escape:
            self._writer.stop()
        super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return not self._writer.is_writing and super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(self.studio.score and not self.studio.draft and unpacked(event.mimeData())))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self.pen.hover(unpacked(event.mimeData()), event.position())

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._writer.try_out(None)

    def dropEvent(self, event: QDropEvent) -> None:
        if wish := unpacked(event.mimeData()):
            event.acceptProposedAction()
            self.pen.drop(wish, event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.position().y() > _WAVE:
            self.move_asked.emit()
        elif event.position().y() > _RULER and self.studio.counts:
            self._hits.add(self._hits.snapped(self.time_at(event.position().x())))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return claims(event, self._wants) or super().event(event)
        text = self.explanation(event.pos())
        QToolTip.showText(event.globalPos(), tip(text) if text else "", self)
        return True

    def explanation(self, point: QPoint) -> str:
        """The problems near a point, or else what is under it: a short move has no room for its name."""
        if near := [one for one in self._problems() if abs(self.x_of(one.time) - point.x()) < 2 * _GRIP]:
            return "\n".join(
                f"{one.text} To mend it: {one.remedy.title.lower()} (click the mark)." for one in near[:4]
            )
        if point.y() < _WAVE:
            return "Double-click to add a hit, and drag one to move it." * (point.y() > _RULER)
        if not (score := self.studio.score):
            return ""
        block = self.pen.block_at(QPointF(point))
        return block_words(block, score.moves[block.move], len(self._writer.who)) if block else ""

    def mend_nearest(self) -> None:
        if problems := self._problems():
            now = (
                self._writer.score.time_of(self._writer.span[0])
                if self._writer.is_writing and self._writer.span
                else self.studio.player.time
            )
            self._mend(min(problems, key=lambda problem: abs(problem.time - now)))
        else:
            self.studio.told.emit("No problem has been found.")

    def _problems(self) -> list[Problem]:
        """Those of the user's moves show at once, and the rest when they have been looked for."""
        card = self.studio.card
        if not card or not card.take.score or self.studio.draft or self._writer.trial:
            return []
        found = self._figures.problems(card.take)
        return [*self._writer.problems, *(one for one in found if one.kind not in _OF_MOVES)]

    def _mark_of(self, problem: Problem) -> QPointF:
        """Just clear of a cursor on its count."""
        return QPointF(self.x_of(problem.time) + _GRIP + 2, _LANE_TOP - 3)

    def _mending(self, point: QPointF) -> Drag | None:
        """A click on a problem's mark applies its remedy."""
        for problem in self._problems():
            if (self._mark_of(problem) - point).manhattanLength() <= 1.4 * _GRIP:
                return Drag(lambda _: None, click=partial(self._mend, problem))
        return None

    def _mend(self, problem: Problem) -> None:
        (self._writer if problem.kind in _OF_MOVES else self._editor).mend(problem)

    def _is_in_lanes(self, point: QPointF) -> bool:
        return point.y() >= _WAVE and bool(self.studio.score) and not self.studio.draft

    def _wants(self, event: QKeyEvent) -> bool:
        return not self.studio.draft and self.pen.wants(event)

    def _take_keys(self) -> None:
        """And keep the cursor in sight, with room to write after it."""
        self.setFocus()
        score, (start, end) = self._writer.score, self.span
        time, length = score.time_of(self._writer.cursor), end - start
        if not self.is_dragging and not start <= time <= end - _AHEAD * length:
            # The page turns to an eight, and the last one that was written stays in sight.
            eights = (each for each in map(score.time_of, score.eights) if time - length / 2 <= each <= time)
            self.show_span(next(eights, time - length / 2), length)

    def _follow_focus(self, _old: QWidget | None, new: QWidget | None) -> None:
        if new and new.window() is self.window() and new not in (self, self.pen.field.text):
            self._writer.stop()

    def _paint_score(self, painter: QPainter, score: Score) -> None:
        writer = self._writer
        if not self.studio.score or (self.studio.draft and self.studio.draft.visual):
            paint_lanes(painter, self, score, score.everybody)
            return
        score, span = writer.trial or (score, None)
        paint_lanes(painter, self, score, writer.who)
        if offered := self._editor.suggester.offered:
            span = offered[self._editor.suggester.chosen].span
        elif not span and writer.is_writing and (entries := writer.selected):
            span = extent(score, entries)
        if span:
            paint_selected(
                painter, box_of(self, score, span, writer.trial_lane if writer.trial else writer.lane)
            )
        if writer.is_writing and not writer.trial:
            paint_cursor(painter, self.x_of(score.time_of(writer.cursor)), writer.lane)

    def _seconds(self, pixels: float) -> float:
        return pixels * (self.span[1] - self.span[0]) / self.width()

    def _drag_hit(self, hit: Event, event: QMouseEvent) -> None:
        self._held_hit = hit, self._hits.snapped(self.time_at(event.position().x()))
        self.invalidate()

    def _drop_hit(self) -> None:
        if self._held_hit:
            self._hits.move(*self._held_hit)

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = wheel_notches(event)
        start, end = self.span
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.25**notches, self.time_at(event.position().x()))
        else:
            self.show_span(start - notches * (end - start) / 12, end - start)

    def _open(self) -> None:
        counts = self.studio.counts
        length = _OPENING_EIGHTS * 8 * 60 / counts.tempo if counts else self.studio.player.duration
        self.show_span(self.studio.player.time, length)

    def _paint_counts(self, painter: QPainter, counts: Counts) -> None:
        colours, (start, end) = theme.colours, self.span
        beat_width = self.x_of(60 / counts.tempo) - self.x_of(0)
        if beat_width > 5:
            for beat in range(bisect_left(counts.beats, start), bisect_right(counts.beats, end)):
                x = self.x_of(counts.beats[beat])
                painter.fillRect(QRectF(x - 0.5, _RULER - 2, 1, 4), colours.faint)
        for eight in counts.eights:
            if eight.end < start or eight.start > end or (beat_width < 1 and eight.number != 1):
                continue
            painter.fillRect(
                QRectF(self.x_of(eight.start) - 0.5, 3, 1, _HEIGHT - 6), theme.faded(colours.faint, 0.6)
            )
            name = f"{counts.sections[eight.section].name} · {eight.number}" if eight.number else "Lead-in"
            if (
                eight.number
                and eight.length < counts.parts[eight.part].phrase
                and eight is not counts.eights[-1]
            ):
                name = f"+{eight.length} spare"
            box = self.rect_of((eight.start, eight.end), 0, _RULER - 2).adjusted(5, 0, 0, 0)
            if painter.fontMetrics().horizontalAdvance(name) > box.width():
                name = str(eight.number or "")
            self.paint_text(painter, box, name, colours.muted)

    def _state_at(self, dance: LineDance, y: float) -> int:
        height = (_LANE_BOTTOM - y) / (_LANE_BOTTOM - _LANE_TOP)
        return round(min(max(height, 0), 1) * (dance.state_count - 1))
