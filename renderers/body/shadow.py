"""What the dancers cast on the floor."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from core.body.skeleton import JOINT, Poses
from renderers.body.camera import Camera
from renderers.polygons import open_polygon

_FEET = [[JOINT[f"{side}Foot"], JOINT[f"{side}ToeBase"]] for side in ("Left", "Right")]
_TURNS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
CIRCLE = np.stack([np.cos(_TURNS), np.zeros_like(_TURNS), np.sin(_TURNS)], axis=-1)


def paint_shadows(painter: QPainter, camera: Camera, poses: Poses, *, detail: int, darkness: float) -> None:
    """A pool under each dancer and a smaller one under each foot, which shrink as they leave the floor."""
    feet = poses.positions[:, _FEET]
    lift = np.clip(feet[..., 1].min(-1) - 0.02, 0, None)
    centres = np.concatenate([poses.positions.mean(1, keepdims=True), feet.mean(2)], axis=1) * (1, 0, 1)
    radii = np.column_stack([0.42 / (1 + 2 * lift.min(-1)), 0.15 * np.clip(1 - 3 * lift, 0, 1)])
    rings = np.linspace(1, 0.5, 2 + 3 * detail)
    offsets = (radii[..., None] * rings)[..., None, None] * CIRCLE
    outlines = camera.project(centres[:, :, None, None] + offsets).reshape(-1, len(CIRCLE), 2)
    shape, points = open_polygon(len(CIRCLE))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(14, 6, 34, round(255 * darkness / len(rings))))
    for ring in outlines:
        points[:] = ring
        painter.drawPolygon(shape)
