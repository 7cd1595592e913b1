"""The dance floor: its edges, a grid of metres, and the number line at the audience's edge."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from core.body.skeleton import Floats
from renderers.body.camera import Camera
from renderers.lettering import write
from renderers.palette import CHALK, GOLD, faded
from renderers.polygons import open_polygon

_NEAREST = 0.3
"""What is closer to the camera than this share of the target's distance is cut off."""
_LEGIBLE = 8
_HOUSE = QColor(12, 7, 32, 190)


def paint_floor(painter: QPainter, rect: QRectF, camera: Camera, stage: tuple[float, float]) -> None:
    _paint_house(painter, rect, camera, stage)
    shape, points = open_polygon(4)
    painter.setPen(Qt.PenStyle.NoPen)
    for colour, strips in _tapes(stage):
        painter.setBrush(colour)
        for corners in _strips_seen(camera, strips):
            points[:] = corners
            painter.drawPolygon(shape)
    _paint_number_line(painter, rect, camera, stage)


def _paint_house(painter: QPainter, rect: QRectF, camera: Camera, stage: tuple[float, float]) -> None:
    """Darkness beyond the stage's lip, for a camera that looks straight at it from the audience."""
    lip = np.array([(0, 0, stage[1] / 2), (1, 0, stage[1] / 2), (0, 0, stage[1] / 2 - 0.1)])
    if camera.distance_share(lip).min() < _NEAREST:
        return
    middle, beside, behind = camera.project(lip)[:, 1].tolist()
    if middle == beside and behind < middle < rect.bottom():
        painter.fillRect(QRectF(rect.left(), middle, rect.width(), rect.bottom() - middle + 1), _HOUSE)


@lru_cache(maxsize=16)
def _tapes(stage: tuple[float, float]) -> list[tuple[QColor, Floats]]:
    """Colours, each with its strips (n, 4, 3): two corners at one end, then two at the other."""
    right, front = stage[0] / 2, stage[1] / 2
    xs, zs = _metres(right - 0.2), _metres(front - 0.2)

    def along_z(x: float, start: float, end: float, half: float) -> list[tuple[float, float, float]]:
        return [(x - half, 0, start), (x + half, 0, start), (x + half, 0, end), (x - half, 0, end)]

    def along_x(z: float, reach: float, half: float) -> list[tuple[float, float, float]]:
        return [(x, y, z) for z, y, x in along_z(z, -reach, reach, half)]

    grid = [along_z(x, -front, front, 0.006) for x in xs] + [along_x(z, right, 0.009) for z in zs]
    edges = [along_z(x, -front, front, 0.015) for x in (-right, right)] + [along_x(-front, right, 0.02)]
    marks = [along_z(0, -0.16, 0.16, 0.014), along_x(0, 0.16, 0.018)]
    audience = [along_x(front, right, 0.022), *(along_z(x, front - 0.16, front, 0.014) for x in xs)]
    return [
        (faded(CHALK, 0.11), np.array(grid)),
        (faded(CHALK, 0.26), np.array(edges + marks)),
        (faded(GOLD, 0.85), np.array(audience)),
    ]


def _strips_seen(camera: Camera, strips: Floats) -> Floats:
    """(n, 4, 2). A strip that passes behind the camera is shortened, or it would wrap round the picture."""
    ahead = camera.distance_share(strips) - _NEAREST
    other, other_ahead = strips[:, ::-1], ahead[:, ::-1]
    cut = np.where(ahead < 0, ahead / np.minimum(ahead - other_ahead, -1e-9), 0)
    shown = (np.maximum(ahead, other_ahead) > 0).all(-1)
    return camera.project((strips + (other - strips) * cut[..., None])[shown])


def _paint_number_line(painter: QPainter, rect: QRectF, camera: Camera, stage: tuple[float, float]) -> None:
    xs = _metres(stage[0] / 2 - 0.2)
    marks = np.array([(x, 0, stage[1] / 2) for x in xs])
    shown = camera.distance_share(marks) > _NEAREST
    if not shown.any():
        return
    marks = marks[shown]
    size = min(0.024 * min(rect.width(), rect.height()), 0.4 * float(camera.scale(marks).min()))
    if size < _LEGIBLE:
        return
    # The words keep their distance from the edge in the picture, however flat the floor is seen.
    outward = camera.slopes(marks)[..., 2]
    outward /= np.linalg.norm(outward, axis=-1, keepdims=True) + 1e-9
    written = (np.inf, np.inf)
    for (x, y), (out_x, out_y), metre in zip(
        camera.project(marks).tolist(), outward.tolist(), xs[shown], strict=True
    ):
        if max(abs(x - written[0]), abs(y - written[1])) > 1.1 * size:
            write(painter, str(abs(metre)), x + out_x * size, y + out_y * size, size, colour=faded(GOLD, 0.8))
            written = (x, y)
        if metre == 0:
            reach = 2.4 + 3.4 * abs(out_x)
            x, y = x + out_x * reach * size, y + out_y * reach * size
            write(painter, "A U D I E N C E", x, y, 0.8 * size, colour=faded(CHALK, 0.55))


def _metres(reach: float) -> np.ndarray:
    return np.arange(-int(reach), int(reach) + 1)
