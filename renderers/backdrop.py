"""The parts of a picture that never move, drawn once for each size and then copied."""

from collections.abc import Callable, Hashable
from threading import Lock

from cachetools import LRUCache, cached
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

CACHE_BYTES = 96 << 20


def paint_backdrop(painter: QPainter, rect: QRectF, draw: Callable[..., None], *options: Hashable) -> None:
    """Fill `rect` with what `draw(painter, rect, *options)` paints, which must cover it opaquely.

    `draw` is given a rect at the origin, in device pixels, and is called again only for a new size or
    new options. So it must be a module's own function, not a closure.
    """
    transform = painter.deviceTransform()
    pixels = transform.mapRect(rect).toRect()
    if pixels.isEmpty():
        return
    # Whole device pixels make this a plain copy, many times faster than scaling.
    target = transform.inverted()[0].mapRect(QRectF(pixels))
    painter.drawImage(target, _drawn(draw, pixels.width(), pixels.height(), options))


@cached(LRUCache(CACHE_BYTES, getsizeof=QImage.sizeInBytes), lock=Lock())
def _drawn(draw: Callable[..., None], width: int, height: int, options: tuple[Hashable, ...]) -> QImage:
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(0xFF000000)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(painter, QRectF(image.rect()), *options)
    return image
