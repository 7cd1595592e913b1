"""Painting the editor's chart in the window's colours."""

from collections.abc import Sequence

from core.group.checks import Problem
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from core.body.dance import BodyDance, Spot
from gui import theme
from renderers.chart import Chart, Inks, paint_mark
from renderers.fonts import sans
from renderers.palette import NIGHT, dancer_colour, faded


def paint_formation(
    painter: QPainter,
    chart: Chart,
    dance: BodyDance,
    index: int,
    *,
    chosen: int | None,
    problems: Sequence[Problem],
) -> None:
    colours = theme.colours
    chart.paint_floor(painter, Inks(colours.raised, colours.line, colours.muted, colours.text))
    starts, spots = dance.formations[max(index - 1, 0)].spots, dance.formations[index].spots
    troubled = {dancer for problem in problems for dancer in problem.dancers}
    order = sorted(dance.present, key=lambda dancer: dancer == chosen)
    for dancer in order:
        ink = colours.bad if dancer in troubled else colours.text if dancer == chosen else colours.faint
        chart.paint_path(painter, starts[dancer], spots[dancer], ink, weight=1.6 if dancer == chosen else 1)
    for dancer in order:
        centre = chart.point(spots[dancer])
        if dancer == chosen:
            painter.setPen(QPen(colours.text, 2))
            painter.setBrush(colours.raised)
            painter.drawEllipse(centre, chart.radius + 3, chart.radius + 3)
        paint_mark(painter, centre, chart.radius, dancer, dancer_colour(dancer), NIGHT)
    for dancer in troubled.intersection(order):
        _paint_warning(painter, chart.point(spots[dancer]) + QPointF(0.9, -0.9) * chart.radius)


def paint_places(painter: QPainter, chart: Chart, dancers: Sequence[int], places: Sequence[Spot]) -> None:
    """Rings where the dancers are at this moment. One who is on their spot is hidden by nothing."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for dancer in dancers:
        painter.setPen(QPen(faded(dancer_colour(dancer), 0.85), 2))
        painter.drawEllipse(chart.point(places[dancer]), chart.radius + 1, chart.radius + 1)


def _paint_warning(painter: QPainter, centre: QPointF) -> None:
    painter.setPen(QPen(theme.colours.raised, 1.5))
    painter.setBrush(theme.colours.bad)
    painter.drawEllipse(centre, 7, 7)
    painter.setFont(sans(11, bold=True))
    painter.drawText(centre + QPointF(-painter.fontMetrics().horizontalAdvance("!") / 2, 4), "!")
