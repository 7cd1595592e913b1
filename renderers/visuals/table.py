"""Every way of drawing a take. Importing this costs neither Qt nor NumPy."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from core.base.errors import EightcountError
from core.base.progress import SILENT, Progress

if TYPE_CHECKING:
    from PySide6.QtCore import QRectF
    from PySide6.QtGui import QPainter

    from core.compose.take import Take
    from renderers.scene import Look


@dataclass(frozen=True)
class Visual:
    title: str
    function: str
    """`module:name`, imported when it first paints."""
    is_staged: bool = False
    """It shows figures on a stage, and so heeds the view."""

    def paint(self, painter: "QPainter", rect: "QRectF", take: "Take", t: float, look: "Look") -> None:
        """Fill `rect` with `take` at `t` seconds. The same arguments always give the same picture."""
        resolve_name(self.function)(painter, rect, take, t, look)


VISUALS = {
    "body": Visual("Dancer", "renderers.body.visual:paint_body", is_staged=True),
    "stick": Visual("Stick figure", "renderers.body.visual:paint_stick", is_staged=True),
    "dot": Visual("Dot on a grid", "renderers.visuals.dot:paint_dot"),
    "disc": Visual("Pulsing disc", "renderers.visuals.disc:paint_disc"),
    "drift": Visual("Drifting field", "renderers.visuals.drift:paint_drift"),
    "grow": Visual("Growing field", "renderers.visuals.grow:paint_grow"),
    "stretch": Visual("Stretching field", "renderers.visuals.stretch:paint_stretch"),
    "rosette": Visual("Twisting rosette", "renderers.visuals.rosette:paint_rosette"),
}


def visual_for(name: str) -> Visual:
    """The visual with this key, or else the pictures in the folder at this path."""
    if name in VISUALS:
        return VISUALS[name]
    return Visual(Path(name).name, "renderers.visuals.pictures:paint_pictures")


def check_visual(name: str, progress: Progress = SILENT) -> None:
    """Refuse a visual that could not be drawn: an unknown key, or a folder without readable pictures."""
    if name in VISUALS:
        return
    if not name or not Path(name).is_dir():
        raise EightcountError(
            f"Unknown visual {name!r}. Choose {', '.join(VISUALS)}, or a folder of numbered pictures."
        )
    from renderers.visuals.pictures import check_pictures

    check_pictures(Path(name), progress)
