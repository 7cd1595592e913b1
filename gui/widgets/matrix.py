"""One similarity matrix under a playhead."""

import numpy as np
from PySide6.QtCore import QRectF, Qt

# isort: split
import pyqtgraph as pg  # After PySide6, so that it binds to it.

from core.audio.song import Samples
from gui.controls import tip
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
