"""Painting with no display."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QGuiApplication, QImage, QPainter


def ensure_app() -> QCoreApplication:
    """The running application, or else one that needs no display. Text cannot be painted without one."""
    # The argument outranks QT_QPA_PLATFORM, and PySide keeps the application alive.
    return QGuiApplication.instance() or QGuiApplication(["eightcount", "-platform", "offscreen"])


def blank_image(width: int, height: int) -> QImage:
    """An opaque image whose pixels are not yet set."""
    ensure_app()
    return QImage(width, height, QImage.Format.Format_RGB32)


def pixels(image: QImage) -> NDArray[np.uint8]:
    """(height, width, 4): blue, green, red and alpha. A view of a 32-bit image, which must outlive it."""
    return np.frombuffer(image.bits(), np.uint8).reshape(image.height(), image.width(), 4)


@contextmanager
def smooth(painter: QPainter) -> Iterator[None]:
    """Antialiases what is painted inside, and leaves the painter as it was."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    try:
        yield
    finally:
        painter.restore()
