"""What is written over a scene: its title, the count, the count-in and each pane's label."""

from math import exp

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from core.counts.model import Counts
from renderers.lettering import LEFT, PLATE, write
from renderers.palette import CHALK, GOLD, NIGHT, faded, mix

_FLASH_SECONDS = 0.14


def paint_label(painter: QPainter, pane: QRectF, label: str) -> None:
    size = max(min(0.05 * pane.height(), 0.045 * pane.width(), 8 + 0.018 * pane.height()), 10)
    x, y = pane.left() + 0.7 * size, pane.bottom() - 1.5 * size
    write(painter, label, x, y, size, align=LEFT, room=pane.width() - 1.4 * size, plate=PLATE)


def paint_title(painter: QPainter, header: QRectF, title: str) -> None:
    unit = header.height() / 15
    size, margin = 3.8 * unit, 3.5 * unit
    x, y = header.left() + margin, header.center().y()
    write(painter, title, x, y, size, align=LEFT, room=header.width() - 2 * margin, plate=faded(NIGHT, 0.35))


def paint_count(painter: QPainter, header: QRectF, counts: Counts, t: float, count_in: int | None) -> float:
    """The count, large, beside the place in the song and a pip for each count. Returns its left edge."""
    unit = header.height() / 15
    plate = QRectF(header.right() - 41 * unit, header.top() + 2 * unit, 38 * unit, 11 * unit)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(PLATE)
    painter.drawRoundedRect(plate, 2.4 * unit, 2.4 * unit)

    beat, eight = counts.beat_at(t), counts.eight_at(t)
    number = count_in or (counts.numbers[beat] if beat >= 0 else 0)
    flash = exp((counts.beats[beat] - t) / _FLASH_SECONDS) if beat >= 0 and count_in is None else 0
    left, middle = plate.left() + 2.6 * unit, plate.center().y()
    pips = max(counts.phrase, number)
    pitch = 25 * unit / pips
    for pip in range(1, pips + 1):
        radius = min(unit, pitch / 3) * (0.95 + 0.3 * flash if pip == number else 0.7)
        painter.setBrush(GOLD if pip == number else faded(CHALK, 0.75 if pip < number else 0.22))
        painter.drawEllipse(
            QPointF(left + 0.8 * unit + (pip - 1) * pitch, middle + 2.3 * unit), radius, radius
        )

    unit_name = "six" if counts.metre == 3 else "eight"
    place = (
        f"{counts.sections[eight.section].name} · {unit_name} {eight.number}" if eight.number else "Lead-in"
    )
    write(painter, place, left, middle - 1.9 * unit, 2.6 * unit, align=LEFT, room=25.5 * unit)
    if number:
        colour = mix(GOLD, CHALK, flash)
        write(painter, str(number), plate.right() - 5.2 * unit, middle, 8.6 * unit, colour=colour)
    return plate.left()


def paint_count_in(painter: QPainter, rect: QRectF, number: int) -> None:
    size = 0.2 * min(rect.width(), rect.height())
    write(painter, str(number), rect.center().x(), rect.center().y(), size, colour=GOLD, plate=PLATE)
