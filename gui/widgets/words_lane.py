"""Under the timeline: a row of lyrics and a row of notes, typed and moved in place."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QFocusEvent,
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QToolTip, QWidget

from core.base.errors import EightcountError
from core.score.marks import HALF, MarkKind, mark_of, tick_near
from core.score.model import Score
from core.score.parts import MAX_WORDS, TICKS, Mark
from core.score.sheet_wording import numbered, read_who, who_words
from gui import theme
from gui.commands import Commands
from gui.controls import claims, named, row, tip
from gui.studio.studio import Studio
from gui.studio.wording import Wording, with_taps
from gui.widgets.strip import MARGIN, Drag, Strip
from gui.widgets.timeline import Timeline
from renderers.fonts import sans

_ROW = 20
_KINDS: tuple[MarkKind, MarkKind] = ("lyric", "note")
_HINTS = {
    "lyric": "Lyrics: double-click a count, or drop an .lrc file",
    "note": "Notes: double-click a count",
}
_KEYS = "←/→ choose · Shift+←/→ move · Enter edit · Delete remove"
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class WordsLane(Strip):
    def __init__(self, studio: Studio, wording: Wording, timeline: Timeline, commands: Commands) -> None:
        super().__init__(studio, "Lyrics and notes", 2 * _ROW + 4)
        self._wording, self._timeline = wording, timeline
        self.chosen: Mark | None = None
        self._dragged: Mark | None = None
        """The chosen one, where the mouse has it."""
        self.field = _Field(self, self._typed)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addActions([action for action in commands.menus["Words"].actions() if not action.isSeparator()])
        timeline.scrolled.connect(self.invalidate)
        wording.tapping_changed.connect(self._show_tapping)
        studio.flushing.connect(self.field.finish)
        studio.song_changed.connect(self.field.abandon)

    def x_of(self, time: float) -> float:
        return self._timeline.x_of(time)

    def time_at(self, x: float) -> float:
        return self._timeline.time_at(x)

    def write(self, kind: MarkKind, tick: int | None = None) -> None:
        """Type on a tick, by default the playhead's. Words that are there already are edited."""
        self.studio.flushing.emit()
        if not (score := self.studio.score):
            return
        tick = tick_near(score, self.studio.player.time) if tick is None else tick
        who = (self.studio.dancer,) if kind == "note" and self.studio.dancer is not None else ()
        there = (one for one in score.marks if (one.tick, one.kind, one.who) == (tick, kind, who))
        self._open(next(there, None), Mark(tick=tick, kind=kind, text=" ", who=who))

    def enter(self) -> None:
        """Take the keyboard, at the words nearest the playhead."""
        self.setFocus()
        if score := self.studio.score:
            tick = score.tick_at(self.studio.player.time)
            self._choose(min(score.marks, key=lambda one: abs(one.tick - tick), default=None))

    def paint_still(self, painter: QPainter) -> None:
        if not (score := self._shown()):
            return
        colours = theme.colours
        for eight in self.studio.counts.eights if self.studio.counts else ():
            if (
                0 <= self.x_of(eight.start) <= self.width()
                and self.x_of(eight.end) - self.x_of(eight.start) > 8
            ):
                painter.fillRect(QRectF(self.x_of(eight.start) - 0.5, 0, 1, self.height()), colours.line)
        for kind in _KINDS:
            if not any(one.kind == kind for one in score.marks) and not self._wording.tapping:
                self.paint_text(
                    painter, self._band(kind).adjusted(MARGIN + 5, 0, 0, 0), _HINTS[kind], colours.faint
                )
        for mark, box in self._boxes(score):
            colour = colours.warn if mark.kind == "note" else theme.series(0)
            is_chosen = mark == (self._dragged or self.chosen) and self.hasFocus()
            painter.setPen(QPen(colours.accent, 1.5) if is_chosen else Qt.PenStyle.NoPen)
            painter.setBrush(theme.faded(colour, 0.2))
            painter.drawRoundedRect(box, 3, 3)
            painter.fillRect(QRectF(box.left(), box.top(), 2, box.height()), colour)
            self.paint_text(painter, box.adjusted(5, 0, 0, 0), _words(mark, score), colours.text)
        if tapping := self._wording.tapping:
            band = self._band("note")
            painter.fillRect(band, colours.tint)
            keys = f"{len(tapping.lines)} to go · Backspace takes one back · Esc stops"
            room = painter.fontMetrics().horizontalAdvance(keys) + 2 * MARGIN
            self.paint_text(painter, band.adjusted(band.width() - room, 0, 0, 0), keys, colours.muted)
            painter.setFont(sans(12, bold=True))
            coming = f"Press Enter on:  {tapping.lines[0][:MAX_WORDS]}" if tapping.lines else ""
            self.paint_text(painter, band.adjusted(MARGIN, 0, -room - MARGIN, 0), coming, colours.text)

    def begin_drag(self, event: QMouseEvent) -> Drag | None:
        score, pressed = self.studio.score, self.time_at(event.position().x())
        if self._wording.tapping:
            self._wording.tap()
            return None
        mark = self.chosen = self._at(event.position())
        self.invalidate()
        if not score or not mark:
            return self.selecting(event)

        def move(moved: QMouseEvent) -> None:
            time = score.time_of(mark.tick) + self.time_at(moved.position().x()) - pressed
            self._dragged = mark.but(tick=tick_near(score, time))
            self.invalidate()

        def drop() -> None:
            moved, self._dragged = self._dragged, None
            self._change("Move", moved or mark)

        return Drag(move, drop, partial(self._choose, mark), partial(setattr, self, "_dragged", None))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._wording.tapping:
            self._wording.tap()
        elif mark := self._at(event.position()):
            self._open(mark, mark)
        elif score := self.studio.score:
            tick = tick_near(score, self.time_at(event.position().x()))
            self.write(_KINDS[event.position().y() > self._band("lyric").bottom()], tick)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._timeline.wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if act := self._act_of(event):
            act()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            mark, score = self._at(QPointF(event.pos())), self.studio.score
            text = tip(f"{_words(mark, score)}\n{_KEYS}") if mark and score else ""
            QToolTip.showText(event.globalPos(), text, self)
            return True
        if isinstance(event, QFocusEvent):
            self.invalidate()
            # A click that seeks or slows the song must not take Enter away from the tapping.
            if (
                event.lostFocus()
                and event.reason() == Qt.FocusReason.MouseFocusReason
                and self._wording.tapping
            ):
                QTimer.singleShot(0, self, self.setFocus)
        return claims(event, self._act_of) or super().event(event)

    def _act_of(self, event: QKeyEvent) -> Callable[[], object] | None:
        """What a key does while the lane has the keyboard."""
        wording, key, score, mark = self._wording, Qt.Key(event.key()), self.studio.score, self.chosen
        if not score or not self.hasFocus():
            return None
        if wording.tapping:
            tap = (lambda: None) if event.isAutoRepeat() else wording.tap
            others = {Qt.Key.Key_Backspace: wording.untap, Qt.Key.Key_Escape: wording.stop_tapping}
            return tap if key in _ENTER else others.get(key)
        if event.matches(QKeySequence.StandardKey.Paste):
            return lambda: wording.ask_for_lines(QApplication.clipboard().text())
        if mark not in score.marks or not mark or self.is_dragging:
            return None
        if way := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(key):
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                moved = mark.but(tick=min(max(mark.tick + way * HALF, 0), score.ticks - HALF))
                return partial(self._change, "Move", moved)
            place = min(max(score.marks.index(mark) + way, 0), len(score.marks) - 1)
            return partial(self._choose, score.marks[place])
        if key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            return partial(self._change, "Remove", None)
        return partial(self._open, mark, mark) if key in (*_ENTER, Qt.Key.Key_F2) else None

    def _choose(self, mark: Mark | None) -> None:
        self.chosen = mark
        if mark and (score := self.studio.score) and not self.studio.player.playing:
            self.studio.player.seek(score.time_of(mark.tick))
        self.invalidate()

    def _change(self, verb: str, new: Mark | None) -> None:
        """Of the chosen one."""
        old, self.chosen = self.chosen, new
        if either := old or new:
            self._wording.replace(f"{verb} a {either.kind}", old, new)
        self.invalidate()

    def _open(self, old: Mark | None, blank: Mark) -> None:
        score = self.studio.score
        assert score
        self.chosen = old
        if not self.studio.player.playing:
            self.studio.player.seek(score.time_of(blank.tick))
        self.field.begin(old or blank, self.x_of(score.time_of(blank.tick)), has_cast=len(score.cast) > 1)

    def _typed(self, mark: Mark, text: str, who: str) -> bool:
        """Whether it was understood. No text removes the mark."""
        if score := self.studio.score:
            # The music may have been cut meanwhile.
            tick = mark.tick if mark.tick <= score.ticks else score.ticks - HALF
            try:
                new = mark_of(tick, mark.kind, text, read_who(who, score)) if text.strip() else None
            except EightcountError as error:
                self.studio.told.emit(str(error))
                return False
            self._change("Change" if self.chosen else "Add", new)
        return True

    def _show_tapping(self) -> None:
        if self._wording.tapping:
            self.activateWindow()
            self.setFocus()
        self.invalidate()

    def _shown(self) -> Score | None:
        """With what is being tapped."""
        score, tapping = self.studio.score, self._wording.tapping
        return with_taps(score, tapping.tapped) if score and tapping else score

    def _band(self, kind: MarkKind) -> QRectF:
        return QRectF(0, 1 + _ROW * _KINDS.index(kind), self.width(), _ROW)

    def _boxes(self, score: Score) -> Iterator[tuple[Mark, QRectF]]:
        """Each is as wide as its words, up to the next. Those on one tick share that room."""
        metrics = QFontMetricsF(sans(11))
        marks = [self._dragged if self._dragged and one == self.chosen else one for one in score.marks]
        for kind in _KINDS:
            band, on_tick = self._band(kind), dict[int, list[Mark]]()
            for mark in (one for one in marks if one.kind == kind):
                on_tick.setdefault(mark.tick, []).append(mark)
            for tick, following in pairwise([*sorted(on_tick), score.ticks + 8 * TICKS]):
                left, right = (self.x_of(score.time_of(each)) for each in (tick, following))
                room = (right - left) / len(on_tick[tick])
                for mark in on_tick[tick] if right > 0 and left < self.width() else ():
                    width = min(metrics.horizontalAdvance(_words(mark, score)) + 12, room)
                    yield mark, QRectF(left, band.top() + 1, max(width - 1, 2), _ROW - 2)
                    left += width

    def _at(self, point: QPointF) -> Mark | None:
        boxes = self._boxes(self.studio.score) if self.studio.score else ()
        return next((mark for mark, box in boxes if box.adjusted(-2, -1, 0, 1).contains(point)), None)


def _words(mark: Mark, score: Score) -> str:
    return f"{who_words(mark.who, score)}: {mark.text}" if mark.who else mark.text


class _Field(QWidget):
    """The words being typed, and whom a note is for. Enter or leaving keeps them, and Escape does not."""

    def __init__(self, lane: WordsLane, typed: Callable[[Mark, str, str], bool]) -> None:
        super().__init__(lane)
        self._lane, self._typed = lane, typed
        self._mark: Mark | None = None
        self.text = named(QLineEdit(maxLength=MAX_WORDS), "Words")
        self.who = named(QLineEdit(placeholderText="For everybody"), "Dancers, by number, name or group")
        self.who.setFixedWidth(140)
        self.setLayout(row(self.text, self.who, gap=2))
        for line in (self.text, self.who):
            line.installEventFilter(self)
        self.hide()

    def begin(self, mark: Mark, x: float, *, has_cast: bool) -> None:
        self.text.setText(mark.text.strip())
        self.text.setPlaceholderText("Lyric; Tab goes on a count" if mark.kind == "lyric" else "Note")
        self.who.setText(numbered(mark.who))
        self.who.setVisible(asks := has_cast and mark.kind == "note")
        width, height = 260 + 142 * asks, self.text.sizeHint().height()
        top = (self._lane.height() - height) * _KINDS.index(mark.kind)
        self.setGeometry(round(min(max(x, 0), self._lane.width() - width)), top, width, height)
        self.show()
        self.text.setFocus()
        self.text.selectAll()
        self._mark = mark

    def finish(self) -> None:
        mark, self._mark = self._mark, None
        if mark and not self._typed(mark, self.text.text(), self.who.text()):
            self._mark = mark
            self.who.selectAll()
        elif mark:
            self.abandon()

    def abandon(self) -> None:
        self._mark = None
        if self.text.hasFocus() or self.who.hasFocus():
            self._lane.setFocus()
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            # A menu or another program may have the keyboard for a while.
            if QApplication.focusWidget() not in (self.text, self.who, None):
                self.finish()
        elif isinstance(event, QKeyEvent) and event.key() in (*_ENTER, Qt.Key.Key_Escape, Qt.Key.Key_Tab):
            if event.type() == QEvent.Type.KeyPress:
                self._press(Qt.Key(event.key()))
            event.accept()
            return True
        return False

    def _press(self, key: Qt.Key) -> None:
        mark, score = self._mark, self._lane.studio.score
        if key == Qt.Key.Key_Escape:
            self.abandon()
        elif key == Qt.Key.Key_Tab and self.who.isVisible():
            (self.who if self.text.hasFocus() else self.text).setFocus()
        else:
            self.finish()
            if key == Qt.Key.Key_Tab and mark and score and mark.tick + TICKS < score.ticks:
                self._lane.write(mark.kind, mark.tick + TICKS - mark.tick % TICKS)
