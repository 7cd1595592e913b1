"""What is written over a scene: its title, the count, the count-in and each pane's label."""

from math import exp

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from core.counts.model import Counts
from renderers.lettering import LEFT, PLATE, RIGHT, write
from renderers.palette import CHALK, GOLD, NIGHT, faded, mix

_FLASH_SECONDS = 0.14
_MOST_PIPS = 16


def paint_label(painter: QPainter, pane: QRectF, label: str) -> None:
    size = max(min(0.05 * pane.height(), 0.045 * pane.width(), 8 + 0.018 * pane.height()), 10)
    x, y = pane.left() + 0.7 * size, pane.bottom() - 1.5 * size
    write(painter, label, x, y, size, align=LEFT, room=pane.width() - 1.4 * size, plate=PLATE)


def paint_title(painter: QPainter, header: QRectF, title: str) -> None:
    unit = header.height() / 20
    size, margin = 3.8 * unit, 3 * unit
    x, y = header.right() - margin, header.top() + margin + 0.8 * size
    write(painter, title, x, y, size, align=RIGHT, room=header.width() - 2 * margin, plate=faded(NIGHT, 0.35))


def paint_count(painter: QPainter, header: QRectF, counts: Counts, t: float, count_in: int | None) -> float:
    """The count, large, beside the place in the song and a pip for each count. Returns its right edge."""
    unit = header.height() / 20
    plate = QRectF(header.left() + 2.5 * unit, header.top() + 2.5 * unit, 42 * unit, 16 * unit)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(PLATE)
    painter.drawRoundedRect(plate, 2.6 * unit, 2.6 * unit)

    beat, eight = counts.beat_at(t), counts.eight_at(t)
    number = count_in or (counts.numbers[beat] if beat >= 0 else 0)
    flash = exp((counts.beats[beat] - t) / _FLASH_SECONDS) if beat >= 0 and count_in is None else 0
    left, middle, room = plate.left() + 15.5 * unit, plate.center().y(), 24.5 * unit
    pips = min(max(counts.phrase, number), _MOST_PIPS)
    pitch = room / pips
    for pip in range(1, pips + 1):
        radius = min(unit, pitch / 3) * (0.95 + 0.3 * flash if pip == number else 0.7)
        painter.setBrush(GOLD if pip == number else faded(CHALK, 0.75 if pip < number else 0.22))
        painter.drawEllipse(
            QPointF(left + 0.8 * unit + (pip - 1) * pitch, middle + 4.4 * unit), radius, radius
        )

    section = counts.sections[eight.section].name if eight.number else "Lead-in"
    write(painter, section, left, middle - 3.9 * unit, 3.7 * unit, align=LEFT, room=room)
    if eight.number:
        place = f"{'Six' if counts.metre == 3 else 'Eight'} {eight.number}"
        write(
            painter,
            place,
            left,
            middle + 0.6 * unit,
            2.8 * unit,
            align=LEFT,
            colour=faded(CHALK, 0.7),
            bold=False,
        )
    if number:
        size = (15 if number < 10 else 10) * unit
        write(painter, str(number), plate.left() + 8 * unit, middle, size, colour=mix(GOLD, CHALK, flash))
    return plate.right()


def paint_count_in(painter: QPainter, rect: QRectF, number: int) -> None:
    size = 0.2 * min(rect.width(), rect.height())
    write(painter, str(number), rect.center().x(), rect.center().y(), size, colour=GOLD, plate=PLATE)
