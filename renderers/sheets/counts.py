"""The count sheet's rows: the group's for the wall, a dancer's own, and those of the paper's agent."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from core.body.dance import BodyDance
from core.count_sheet import CountSheet, Part, Row, numbered
from core.group.paths import relation_at
from core.group.relations import RELATIONS
from core.group.words import part_words, position_words, travel_words
from core.paper.dance import LineDance
from renderers.sheets.figures import Figures
from renderers.sheets.grid import GUTTER, Grid, count_header
from renderers.sheets.pages import Block
from renderers.sheets.paper import ACCENT, CENTRE, INK, MUTED, RIGHT, WHITE, strip, write

_FIGURE, _BAR, _THIN_BAR, _NOTE, _OWN_ROW, _GRAPH = 48, 14, 11, 11, 26, 36
_MOST_PARTS = 4


class Note(NamedTuple):
    """A line above a row's moves."""

    text: str
    travel: tuple[float, float] | None = None
    """The beats of the song that an arrow spans."""


def group_rows(sheet: CountSheet, dance: BodyDance, figures: Figures) -> list[Block]:
    header, notes, blocks = count_header(sheet), _notes(sheet, dance, None), []
    for row in sheet.rows:
        parts = sheet.parts(row)
        others = min(len(parts) - 1, _MOST_PARTS)
        height = _NOTE * len(notes[row]) + _FIGURE + _BAR + (_THIN_BAR + 1) * others + 6
        blocks.append(
            Block(height, partial(_paint_group_row, sheet, dance, row, parts, notes[row], figures), header)
        )
    return blocks


def own_rows(sheet: CountSheet, dance: BodyDance, dancer: int, figures: Figures) -> list[Block]:
    header, notes = count_header(sheet), _notes(sheet, dance, dancer)
    paint = partial(_paint_own_row, sheet, dancer, figures)
    return [
        Block(_NOTE * len(notes[row]) + _OWN_ROW, partial(paint, row, notes[row]), header)
        for row in sheet.rows
    ]


def agent_rows(sheet: CountSheet, dance: LineDance) -> list[Block]:
    header = count_header(sheet)
    return [Block(_GRAPH + 22, partial(_paint_agent_row, sheet, dance, row), header) for row in sheet.rows]


def _notes(sheet: CountSheet, dance: BodyDance, dancer: int | None) -> dict[Row, list[Note]]:
    """Changes of relation and of formation: the group's, or what they mean for one dancer."""
    notes = defaultdict(list)
    for relation in dance.relations if len(dance.present) > 1 else ():
        kind, beat = RELATIONS[relation.kind], sheet.beats[relation.start]
        detail = kind.description if dancer is None else part_words(relation, dancer)
        row, text = sheet.row_at(beat), f"{kind.title}: {detail}" if detail else kind.title
        notes[row].append(Note(f"From count {beat - row.origin + 1:g}. {text}" if beat > row.first else text))
    for index, formation in enumerate(dance.formations):
        leave, arrive = sheet.beats[formation.leave], sheet.beats[formation.arrive]
        text = f"{'To' if index else 'Start in'} formation {index + 1}, {formation.name}"
        if dancer is not None:
            spot = formation.spots[dancer]
            way = (
                travel_words(dance.formations[index - 1].spots[dancer], spot)
                if index
                else position_words(spot)
            )
            text = f"{text}: {way}"
        row = sheet.row_at(leave)
        notes[row].append(Note(text, (leave, arrive) if index else None))
        while row.after < arrive and row is not sheet.rows[-1]:
            row = sheet.row_at(row.after)
            notes[row].append(Note(f"… to formation {index + 1}", (leave, arrive)))
    return notes


def _paint_notes(painter: QPainter, grid: Grid, notes: Sequence[Note]) -> float:
    """Returns the height that they took."""
    for index, note in enumerate(notes):
        line = strip(grid.rect, 2 + index * _NOTE, _NOTE, left=GUTTER + 3)
        if note.travel is None:
            write(painter, line, note.text, 7, bold=True)
            continue
        arrow = grid.box(*note.travel, 0, 0)
        tail = max(arrow.left(), line.left())
        before = line.adjusted(0, 0, tail - line.right() - 4, 0)
        after = line.adjusted(tail - line.left(), 0, -10, 0)
        if before.width() > after.width():
            write(painter, before, note.text, 7, bold=True, ink=ACCENT, align=RIGHT)
        else:
            tail += write(painter, after, note.text, 7, bold=True, ink=ACCENT) + 4
        _paint_arrow(painter, tail, arrow.right() - 2, line.center().y())
    return 2 + len(notes) * _NOTE


def _paint_arrow(painter: QPainter, tail: float, tip: float, y: float) -> None:
    if tip - tail > 5:
        painter.setPen(QPen(ACCENT, 0.9, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawLine(QPointF(tail, y), QPointF(tip, y))
        painter.drawPolyline([QPointF(tip - 3.5, y - 2.5), QPointF(tip, y), QPointF(tip - 3.5, y + 2.5)])


def _paint_group_row(
    sheet: CountSheet,
    dance: BodyDance,
    row: Row,
    parts: Sequence[Part],
    notes: Sequence[Note],
    figures: Figures,
    painter: QPainter,
    rect: QRectF,
) -> None:
    grid = Grid(sheet, row, rect)
    grid.paint_frame(painter)
    top = _paint_notes(painter, grid, notes)
    # The largest parts, in the order in which a canon's voices come in.
    relation = relation_at(dance, sheet.counts.beats[(row.first + row.after) // 2])
    shown = parts if len(parts) <= _MOST_PARTS + 1 else parts[:_MOST_PARTS]
    shown = sorted(shown, key=lambda part: relation.part(part.dancers[0]))
    for entry in shown[0].entries:
        for beat in range(max(ceil(entry.start), row.first), min(ceil(entry.end), row.after)):
            count = min(sheet.own_counts(entry.start, beat), dance.moves[entry.move].counts - 1)
            figures.paint(
                painter, grid.box(beat, beat + 1, top, _FIGURE), entry.move, entry.side == "L", count
            )
    top += _FIGURE
    for index, part in enumerate(shown):
        height = _THIN_BAR if index else _BAR
        grid.paint_bars(painter, part.entries, top, height, main=not index)
        if len(parts) > 1:
            write(painter, grid.gutter(top, height), numbered(part.dancers), 7, bold=not index, align=RIGHT)
        top += height + 1
    if rest := sorted(dancer for part in parts[len(shown) :] for dancer in part.dancers):
        box = grid.box(row.first, row.after, top, _THIN_BAR).adjusted(4, 0, 0, 0)
        write(painter, box, f"Dancers {numbered(rest)}: see their own pages", 7, ink=MUTED)


def _paint_own_row(
    sheet: CountSheet,
    dancer: int,
    figures: Figures,
    row: Row,
    notes: Sequence[Note],
    painter: QPainter,
    rect: QRectF,
) -> None:
    grid = Grid(sheet, row, rect)
    grid.paint_frame(painter)
    top = _paint_notes(painter, grid, notes)
    for entry in sheet.entries_in(row, dancer):
        box = grid.box(entry.start, entry.end, top + 3.5, 15)
        if box.width() > 90:
            emblem = QRectF(box.left() + 1, box.top() - 4.5, 18, 24)
            figures.paint_emblem(painter, emblem, entry.move, entry.side == "L")
            box.setLeft(emblem.right() + 1)
        grid.paint_bar(painter, entry, box)


def _paint_agent_row(sheet: CountSheet, dance: LineDance, row: Row, painter: QPainter, rect: QRectF) -> None:
    grid, points = Grid(sheet, row, rect), []
    grid.paint_frame(painter)
    for entry in sheet.entries_in(row, 0):
        box = grid.box(entry.start, entry.end, 13, _GRAPH - 15)
        share = (entry.state or 0) / (dance.state_count - 1)
        points.append(QPointF(box.center().x(), box.bottom() - share * box.height()))
        above = QRectF(box.left(), points[-1].y() - 12, box.width(), 9)
        write(painter, above, str(entry.state), 8, bold=True, align=CENTRE)
        words = grid.box(entry.start, entry.end, _GRAPH + 3, 15).adjusted(1, 0, -1, 0)
        write(painter, words, entry.text, 7, align=CENTRE, lines=2)
    painter.setPen(QPen(ACCENT, 1.2))
    painter.drawPolyline(QPolygonF(points))
    painter.setPen(QPen(WHITE, 0.8))
    painter.setBrush(INK)
    for point in points:
        painter.drawEllipse(point, 2.6, 2.6)
