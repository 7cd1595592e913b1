"""What the song map and the timeline share: a stretch of time, a waveform, a playhead and a selection."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from core.audio.waveform import COLUMNS_A_SECOND
from core.base.model import Span
from core.counts.model import Counts
from gui import theme
from gui.studio.studio import Studio
from renderers.fonts import sans

MARGIN = 10
_SLOP = 4


@dataclass(frozen=True)
class Drag:
    """What a press of the mouse has begun."""

    move: Callable[[QMouseEvent], object]
    release: Callable[[], object] | None = None
    click: Callable[[], object] | None = None
    """Instead of `release`, if the mouse never moved."""
    abandon: Callable[[], object] | None = None


def section_colours(counts: Counts) -> list[QColor]:
    labels = [section.label for section in counts.sections]
    order = list(dict.fromkeys(labels))
    return [theme.series(order.index(label)) for label in labels]


class Strip(QWidget):
    """All but the playhead is painted once into a pixmap, so that a frame costs next to nothing."""

    def __init__(self, studio: Studio, name: str, height: int) -> None:
        super().__init__(accessibleName=name, mouseTracking=True)
        self.setFixedHeight(height)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.studio = studio
        self.span: Span = (0.0, 1.0)
        self._still: QPixmap | None = None
        self._playhead = 0
        self._drag: Drag | None = None
        self._pressed_at: QPointF | None = None
        for signal in (studio.changed, studio.selection_changed, studio.view_changed):
            signal.connect(self.invalidate)
        for signal in (studio.edited, studio.take_changed):
            signal.connect(self.abandon_drag)
        studio.player.moved.connect(self.follow)

    def paint_still(self, painter: QPainter) -> None:
        raise NotImplementedError

    def begin_drag(self, event: QMouseEvent) -> Drag | None:
        raise NotImplementedError

    def x_of(self, time: float) -> float:
        return MARGIN + (time - self.span[0]) / (self.span[1] - self.span[0]) * (self.width() - 2 * MARGIN)

    def time_at(self, x: float) -> float:
        time = self.span[0] + (x - MARGIN) / (self.width() - 2 * MARGIN) * (self.span[1] - self.span[0])
        return min(max(time, 0.0), self.studio.player.duration)

    def rect_of(self, span: Span, top: float, bottom: float) -> QRectF:
        """Cut off just past the widget's sides, so that labels stay in sight."""
        left, right = (min(max(self.x_of(time), -6), self.width() + 6) for time in span)
        return QRectF(left, top, right - left, bottom - top)

    @property
    def is_dragging(self) -> bool:
        return bool(self._drag or self._pressed_at)

    def invalidate(self) -> None:
        self._still = None
        self.update()

    def follow(self, time: float) -> None:
        x = round(self.x_of(time))
        if x != self._playhead:
            for place in (self._playhead, x):
                self.update(QRect(place - 5, 0, 11, self.height()))
            self._playhead = x

    def abandon_drag(self) -> None:
        drag, self._drag = self._drag, None
        if drag and drag.abandon:
            drag.abandon()
        self.invalidate()

    def selecting(self, event: QMouseEvent) -> Drag:
        """A click moves the playhead; a drag selects whole eights, or with Alt any stretch."""
        anchor = self.time_at(event.position().x())
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and (old := self.studio.selection):
            anchor = old[0] + 0.03 if anchor > sum(old) / 2 else old[1] - 0.03

        def move(moved: QMouseEvent) -> None:
            start, end = sorted((anchor, self.time_at(moved.position().x())))
            counts = self.studio.counts
            if counts and not moved.modifiers() & Qt.KeyboardModifier.AltModifier:
                start, end = counts.eight_at(start).start, counts.eight_at(end).end
            self.studio.select((start, end) if end > start else None)

        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            move(event)
            return Drag(move)
        return Drag(move, click=lambda: self.studio.player.seek(anchor))

    def paint_waveform(self, painter: QPainter, top: float, bottom: float, pitch: int) -> None:
        """Bars `pitch` pixels apart, in the colours of their sections."""
        outline, counts = self.studio.waveform, self.studio.counts
        if outline is None:
            return
        xs = np.arange(0, self.width() + pitch, pitch)
        times = np.interp(
            xs, (self.x_of(0), self.x_of(duration := self.studio.player.duration)), (0, duration)
        )
        inside = np.flatnonzero(np.diff(times) > 0)
        if not len(inside):
            return
        edges = np.minimum((times[inside] * COLUMNS_A_SECOND).astype(int), len(outline) - 1)
        levels = np.maximum.reduceat(outline[: int(times[-1] * COLUMNS_A_SECOND) + 1], edges)
        heights = (0.4 * levels[:, 0] + 1.1 * levels[:, 1]).clip(0.03, 1) * (bottom - top)
        bars = [
            QRectF(x, (top + bottom - h) / 2, pitch - 1, h)
            for x, h in zip(xs[inside].tolist(), heights.tolist(), strict=True)
        ]
        starts = [section.start for section in counts.sections] if counts else [0.0]
        firsts = [*np.searchsorted(times[inside], starts).tolist(), len(bars)]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for colour, (first, after) in zip(
            section_colours(counts) if counts else [theme.colours.muted], pairwise(firsts), strict=True
        ):
            if first < after:
                painter.setBrush(theme.faded(colour, 0.8))
                painter.drawRects(bars[first:after])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def paint_text(self, painter: QPainter, rect: QRectF, text: str, colour: QColor) -> None:
        if rect.width() > 16:
            painter.setPen(colour)
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(rect.width()))
            painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, fitted)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._still is None or self._still.devicePixelRatio() != self.devicePixelRatio():
            self._still = self._painted()
        self._playhead = round(self.x_of(self.studio.player.time))
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._still)
            painter.fillRect(self._playhead - 1, 0, 2, self.height(), theme.colours.text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def changeEvent(self, event: QEvent) -> None:
        self.invalidate()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.abandon_drag()
        super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.studio.song:
            self._pressed_at = event.position()
            self._drag = self.begin_drag(event)
        elif event.button() == Qt.MouseButton.RightButton and self.studio.song:
            # The menu that follows acts on the playhead, and on the selection if that was clicked.
            time, selection = self.time_at(event.position().x()), self.studio.selection
            self.studio.player.pause()
            self.studio.player.seek(time)
            self.studio.select(selection if selection and selection[0] <= time < selection[1] else None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at and (event.position() - self._pressed_at).manhattanLength() >= _SLOP:
            self._pressed_at = None
        if self._drag and not self._pressed_at:
            self._drag.move(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag and (finish := drag.click if self._pressed_at else drag.release):
            finish()
        self._pressed_at = None

    def _painted(self) -> QPixmap:
        still = QPixmap(self.size() * self.devicePixelRatio())
        still.setDevicePixelRatio(self.devicePixelRatio())
        still.fill(theme.colours.panel)
        with QPainter(still) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(sans(11))
            selected = self.studio.selection and self.rect_of(self.studio.selection, 1, self.height() - 1)
            if selected:
                painter.fillRect(selected, theme.colours.hover)
            self.paint_still(painter)
            if selected:
                painter.setPen(QPen(theme.colours.accent, 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(selected, 4, 4)
        return still
