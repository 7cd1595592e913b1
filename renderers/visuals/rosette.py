"""A rosette whose heart turns first, and wrings the outer petals after it."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from core.take import Take
from renderers.scene import Look
from renderers.visuals.canvas import Ramp, canvas, echoes, paint_glow

LIT = Ramp("#4b3fd6", "#8f55f5", "#ec55bd", "#ff7f6b", "#ffc27a", "#fff3cf")
SHADED = Ramp("#2b2390", "#5c2fc0", "#b02c9c", "#e8445e", "#ff8f52", "#ffc978")
LAYERS, PETALS = 5, 9
SECTOR = math.tau / PETALS


def paint_rosette(painter: QPainter, rect: QRectF, take: Take, t: float, look: Look) -> None:
    paint_glow(painter, rect, "#35196a", "#0a0918", rings=True)
    levels, kicks = echoes(take, t, 0.05 * np.arange(LAYERS)[::-1])
    with canvas(painter, rect, mirror=look.mirror):
        for layer, (level, kick) in enumerate(zip(levels.tolist(), kicks.tolist(), strict=True)):
            inward, twist = layer / (LAYERS - 1), 2 * level - 1
            tip = 0.92 * (1 - 0.7 * inward) * (1 + 0.035 * abs(kick))
            turn = twist * (1.1 + 1.1 * inward) + SECTOR / 2 * layer
            bend = -0.5 * twist - 0.2 * kick
            # The shaded half reaches under the lit one, or the ground would show along their seam.
            for colour, edges in (
                (SHADED(inward * 0.9), (-0.06, 0.62)),
                (LIT(inward * 0.9, light=0.12 * abs(kick)), (0.0, -0.62)),
            ):
                half = _half_petal(tip, turn, bend, edges)
                painter.setBrush(colour)
                for _ in range(PETALS):
                    painter.drawPath(half)
                    painter.rotate(360 / PETALS)
        for place, radius in ((0.75, 0.125), (1.0, 0.1)):
            painter.setBrush(LIT(place))
            painter.drawEllipse(QPointF(), radius, radius)


def _half_petal(tip: float, turn: float, bend: float, edges: tuple[float, float]) -> QPainterPath:
    """Between two `edges`, in sectors from the petal's spine, which `bend` curls by that many radians."""

    def point(along: float, edge: float) -> QPointF:
        radius, angle = tip * (0.38 + 0.62 * along), turn + bend * along**2 + edge * SECTOR
        return QPointF(radius * math.sin(angle), -radius * math.cos(angle))

    inner, outer = edges
    path = QPainterPath(point(0, inner))
    path.cubicTo(point(0.35, inner), point(0.7, inner), point(1, 0))
    path.cubicTo(point(0.78, 0.6 * outer), point(0.5, outer), point(0, outer))
    return path
