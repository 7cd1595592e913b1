"""The stage: a scene at the playhead."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from cachetools import LRUCache
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from core.base.errors import EightcountError
from core.base.limits import MAX_PANES
from core.compose.take import Take
from core.metrics.table import METRICS
from gui import theme
from gui.controls import note, tip
from gui.playback.player import Player
from gui.studio.figures import Figures
from gui.studio.studio import Studio
from gui.widgets.heat import heat_image
from renderers.compose import paint_scene, scene_rects
from renderers.fonts import sans
from renderers.palette import CHALK, NIGHT
from renderers.scene import Scene

_TOAST_MS = 4500
_MOST_NOTICES = 6
# By whether the song has been analysed, and whether work is under way.
_EMPTY = {
    (False, True): "Finding the counts. You can listen meanwhile.",
    (False, False): "Drag over the waveform to dance an excerpt, or choose Music › Dance the whole song.",
    (True, True): "Making a dance…",
    (True, False): "No takes yet. Choose Surprise me, or make one.",
}


class Screen(QWidget):
    """Plays whatever scene it is given."""

    def __init__(self, player: Player, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 160)
        self._player = player
        self.scene: Scene | None = None
        self.placeholder = ""
        player.moved.connect(self.redraw)

    def show_scene(self, scene: Scene | None) -> None:
        self.scene = scene
        self.update()

    def redraw(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        message = self.placeholder
        with QPainter(self) as painter:
            if self.scene:
                try:
                    paint_scene(
                        painter,
                        QRectF(self.rect()),
                        self.scene,
                        self._player.time,
                        count_in=self._player.count_in,
                    )
                    self.paint_over(painter, self.scene)
                    return
                except EightcountError as error:  # Such as a folder of pictures that has gone.
                    message = str(error)
            painter.fillRect(self.rect(), NIGHT)
            painter.setPen(theme.DARK.muted)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, message)

    def paint_over(self, painter: QPainter, scene: Scene) -> None:
        """For what belongs to the window alone, and stays out of videos."""


class Stage(Screen):
    """The studio's takes. Side by side, each has its metrics and can be clicked to become the current one."""

    double_clicked = Signal()

    def __init__(self, studio: Studio, figures: Figures) -> None:
        super().__init__(studio.player, "Stage")
        self._studio, self._figures = studio, figures
        self._pixmaps: LRUCache[object, tuple[QPixmap, object]] = LRUCache(4 * MAX_PANES)
        self.toast = note(role="toast")
        self.toast.setParent(self)
        self.toast.hide()
        self._toast_timer = QTimer(self, singleShot=True, interval=_TOAST_MS)
        self._toast_timer.timeout.connect(self.toast.hide)
        self._notices = deque[str](maxlen=_MOST_NOTICES)
        self._toast_timer.timeout.connect(self._notices.clear)
        for signal in (studio.changed, studio.view_changed):
            signal.connect(self._refresh)
        figures.ready.connect(self.redraw)
        studio.asked.changed.connect(self._explain_emptiness)
        studio.told.connect(self.tell)

    def notify(self, text: str) -> None:
        """Tell something that the next message must not replace before it has been read."""
        self.tell(text)
        self._notices.append(text)

    def tell(self, text: str) -> None:
        text = "\n".join([*self._notices, text])
        self.toast.setText(text)
        self.toast.setAccessibleName(text)
        self._place_toast()
        self.toast.show()
        self._toast_timer.start()

    def paint_over(self, painter: QPainter, scene: Scene) -> None:
        places, shown = self._places(), self._studio.shown
        for pane, place in zip(scene.panes, places, strict=True):
            if len(places) > 1:
                self._paint_metrics(painter, place, pane.take)
            if self._studio.viewing.matrices:
                self._paint_matrix(painter, place, pane.take)
        if len(places) > 1 and self._studio.card:
            painter.setPen(QPen(theme.DARK.accent, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(
                places[[card.id for card in shown].index(self._studio.card.id)].adjusted(1, 1, -1, -1)
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._pane_at(event.position())
        if index is not None and len(self._places()) > 1:
            self._studio.choose(self._studio.shown[index].id)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_toast()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and len(self._places()) > 1:
            if (index := self._pane_at(QPointF(event.pos()))) is not None:
                QToolTip.showText(event.globalPos(), tip(self.explanation(index)), self)
            return True
        return super().event(event)

    def explanation(self, index: int) -> str:
        assert self.scene
        pane = self.scene.panes[index]
        measures = self._figures.measures(pane.take)
        values = measures._asdict() if measures else {"alignment": pane.take.alignment}
        lines = [
            f"{metric.title} {metric.text(values[key])}: {metric.explanation}"
            for key, metric in METRICS.items()
            if values.get(key) is not None
        ]
        return "\n\n".join([pane.label, *lines])

    def _refresh(self) -> None:
        scene = self._studio.scene()
        self.show_scene(scene and replace(scene, rehearsal=True))
        self._explain_emptiness()

    def _explain_emptiness(self) -> None:
        self.placeholder = _EMPTY[bool(self._studio.project), bool(self._studio.asked.jobs)]
        if not self.scene:
            self.update()

    def _places(self) -> list[QRectF]:
        return scene_rects(QRectF(self.rect()), self.scene) if self.scene else []

    def _pane_at(self, point: QPointF) -> int | None:
        return next((index for index, place in enumerate(self._places()) if place.contains(point)), None)

    def _paint_metrics(self, painter: QPainter, place: QRectF, take: Take) -> None:
        measures = None if self._studio.draft and take is self._studio.take else self._figures.measures(take)
        text = f"Alignment {take.alignment:.3f}"
        if measures:
            text += f"   Beat {measures.beat_alignment:.2f} (chance {measures.beat_chance:.2f})"
        chip = self._cached((text, place.width()), None, lambda: self._chip(text, place.width() - 12))
        painter.drawPixmap(place.topLeft() + QPointF(6, 6), chip)

    def _chip(self, text: str, widest: float) -> QPixmap:
        chip = QPixmap(round(widest * self.devicePixelRatio()), round(20 * self.devicePixelRatio()))
        chip.setDevicePixelRatio(self.devicePixelRatio())
        chip.fill(Qt.GlobalColor.transparent)
        with QPainter(chip) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for pixels in (11, 10, 9, 8):
                painter.setFont(sans(pixels))
                if (width := painter.fontMetrics().horizontalAdvance(text) + 12) <= widest:
                    break
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(8, 9, 14, 170))
            painter.drawRoundedRect(QRectF(0, 0, width, 20), 6, 6)
            painter.setPen(CHALK)
            painter.drawText(QRectF(6, 0, width, 20), Qt.AlignmentFlag.AlignVCenter, text)
        return chip

    def _paint_matrix(self, painter: QPainter, place: QRectF, take: Take) -> None:
        draft = self._studio.draft
        matrix = draft.matrix if draft and draft.take is take else self._figures.matrix(take)
        if matrix is None:
            return
        side = round(0.3 * min(place.width(), place.height()))
        square = QRectF(place.right() - side - 6, place.bottom() - side - 6, side, side)
        pixels, smoothly = round(side * self.devicePixelRatio()), Qt.TransformationMode.SmoothTransformation
        picture = self._cached(
            (id(matrix), pixels),
            matrix,
            lambda: QPixmap.fromImage(heat_image(matrix).scaledToWidth(pixels, smoothly)),
        )
        painter.drawPixmap(square.toRect(), picture)
        at = side * self._player.time / self._player.duration
        painter.fillRect(QRectF(square.left() + at, square.top(), 1, side), CHALK)
        painter.fillRect(QRectF(square.left(), square.top() + at, side, 1), CHALK)

    def _cached(self, key: object, source: object, draw: Callable[[], QPixmap]) -> QPixmap:
        if key not in self._pixmaps:
            self._pixmaps[key] = draw(), source
        return self._pixmaps[key][0]

    def _place_toast(self) -> None:
        width = min(self.toast.fontMetrics().horizontalAdvance(self.toast.text()) + 36, self.width() - 40)
        height = self.toast.heightForWidth(width)
        self.toast.setGeometry((self.width() - width) // 2, self.height() - height - 36, width, height)
