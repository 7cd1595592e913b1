"""What the dancers cast on the floor."""

from functools import cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from core.body.skeleton import JOINT, Poses
from renderers.body.camera import Camera
from renderers.offscreen import pixels

_FEET = [[JOINT[f"{side}Foot"], JOINT[f"{side}ToeBase"]] for side in ("Left", "Right")]
_BLOT_PIXELS = 64


def paint_shadows(painter: QPainter, camera: Camera, poses: Poses, *, detail: int, darkness: float) -> None:
    """A pool under each dancer and a smaller one under each foot, which shrink as they leave the floor."""
    feet = poses.positions[:, _FEET]
    lift = np.maximum(feet[..., 1].min(-1) - 0.02, 0)
    centres = np.concatenate([poses.positions.mean(1, keepdims=True), feet.mean(2)], axis=1) * (1, 0, 1)
    radii = np.column_stack([0.55 / (1 + 2 * lift.min(-1)), 0.2 * np.maximum(1 - 3 * lift, 0)])
    if not detail:
        centres, radii = centres[:, :1], radii[:, :1]
    halves = np.linalg.norm(camera.slopes(centres)[..., ::2], axis=-1) * radii[..., None]
    boxes = np.concatenate([camera.project(centres) - halves, 2 * halves], axis=-1)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    blot = _blot(darkness)
    for box in boxes[radii > 0.02].tolist():
        painter.drawImage(QRectF(*box), blot)


@cache
def _blot(darkness: float) -> QImage:
    image = QImage(_BLOT_PIXELS, _BLOT_PIXELS, QImage.Format.Format_ARGB32)
    image.fill(0x000E0622)
    across = np.linspace(-1, 1, _BLOT_PIXELS) ** 2
    pixels(image)[..., 3] = 255 * darkness * np.maximum(1 - across - across[:, None], 0) ** 2
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
