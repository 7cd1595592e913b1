"""The music's matrix beside the dance's, under one playhead."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QWidget

# isort: split
import pyqtgraph as pg  # After PySide6, so that it binds to it.

from core.audio.song import Samples
from core.model import Span
from gui.controls import column, label, row, tip
from gui.studio.figures import Figures
from gui.studio.studio import Studio
from gui.widgets.heat import HEAT

_SIDE = 134


class Matrix(pg.GraphicsView):
    """Time runs rightward and downward."""

    def __init__(self, name: str, explanation: str) -> None:
        super().__init__(background="#10111c")
        self.setFixedSize(_SIDE, _SIDE)
        self.setAccessibleName(name)
        self.setToolTip(tip(explanation))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, invertY=True)
        self.setCentralItem(self.box)
        self.image = pg.ImageItem(axisOrder="row-major", lut=HEAT, levels=(0, 1), autoDownsample=True)
        self._playhead = [pg.InfiniteLine(angle=angle, pen=pg.mkPen("#ffffffa0")) for angle in (0, 90)]
        for item in (self.image, *self._playhead):
            self.box.addItem(item)
        self._shown: Samples | None = None
        self._duration = 1.0

    def show_matrix(self, matrix: Samples | None, duration: float) -> None:
        if matrix is not self._shown:
            self._shown, self._duration = matrix, max(duration, 1.0)
            self.image.setImage(np.zeros((2, 2)) if matrix is None else matrix, levels=(0, 1))
            self.image.setRect(QRectF(0, 0, self._duration, self._duration))
            self.box.setRange(QRectF(0, 0, self._duration, self._duration), padding=0)

    def show_time(self, time: float) -> None:
        # Redrawing is dear, and most frames move the playhead by less than a pixel.
        if abs(self._playhead[0].value() - time) * _SIDE >= self._duration / 2:
            for line in self._playhead:
                line.setValue(time)


class Matrices(QWidget):
    def __init__(self, studio: Studio, figures: Figures) -> None:
        super().__init__()
        self._studio, self._figures = studio, figures
        self.music = Matrix(
            "Music matrix",
            "Bright where two moments of the song sound alike. Click to hear those two moments.",
        )
        self.dance = Matrix(
            "Dance matrix",
            "Bright where two moments of the dance are alike. The more it resembles the music’s, "
            "the higher the alignment.",
        )
        self.music.setCursor(Qt.CursorShape.PointingHandCursor)
        pictures = [
            column(view, label(name, "note"), gap=3)
            for view, name in ((self.music, "Music"), (self.dance, "Dance"))
        ]
        self.setLayout(row(pictures[0], None, pictures[1], gap=0))
        self.music.scene().sigMouseClicked.connect(self._clicked)
        for signal in (studio.changed, figures.ready):
            signal.connect(self._refresh)
        studio.player.moved.connect(self._follow)

    def play_link(self, first: float, second: float) -> None:
        """Play a bar from each of two moments."""
        counts = self._studio.counts
        if counts:
            length = min(max(counts.metre * 60 / counts.tempo, 1.5), 3.0)
            starts = [
                min(max(time - 0.1, 0), max(counts.duration - length, 0)) for time in sorted((first, second))
            ]
            spans: list[Span] = [(start, start + length) for start in starts]
            self._studio.player.play_spans(spans)
            self._studio.told.emit(f"{counts.place(first)}, and {counts.place(second)}")

    def _clicked(self, event: Any) -> None:
        place = self.music.box.mapSceneToView(event.scenePos())
        self.play_link(place.x(), place.y())

    def _refresh(self) -> None:
        take, duration = self._studio.take, self._studio.player.duration
        self.music.show_matrix(self._studio.music_picture, duration)
        if self._studio.draft:
            self.dance.show_matrix(self._studio.draft.matrix, duration)
        elif not take or (matrix := self._figures.matrix(take)) is not None:
            self.dance.show_matrix(matrix if take else None, duration)

    def _follow(self, time: float) -> None:
        self.music.show_time(time)
        self.dance.show_time(time)
