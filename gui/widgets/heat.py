"""The colours of a similarity matrix."""

import numpy as np
from PySide6.QtGui import QImage

from core.audio.song import Samples

_STOPS = np.array([[16, 17, 28], [62, 42, 112], [190, 66, 118], [255, 124, 96], [255, 232, 178]])
HEAT = np.column_stack([np.interp(np.linspace(0, 4, 256), range(5), part) for part in _STOPS.T]).astype(
    np.uint8
)
"""(256, 3), from unlike to alike."""


def heat_image(matrix: Samples) -> QImage:
    colours = np.ascontiguousarray(HEAT[(np.clip(matrix, 0, 1) * 255).astype(np.uint8)])
    height, width = matrix.shape
    return QImage(colours.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()
