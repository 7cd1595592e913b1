"""How a take looks in the gallery."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from core.describe import take_in_words
from core.project.model import Entry
from gui import theme
from gui.widgets.thumbnails import SIZE, Thumbnails, thumbnail_rect
from renderers.fonts import sans
from renderers.offscreen import smooth

Index = QModelIndex | QPersistentModelIndex


def star_rect(card: QRect) -> QRectF:
    return QRectF(card.right() - 26, card.bottom() - 26, 22, 22)


class Card(QStyledItemDelegate):
    def __init__(self, parent: QWidget, entry_at: Callable[[int], Entry], thumbnails: Thumbnails) -> None:
        super().__init__(parent)
        self._entry_at, self._thumbnails = entry_at, thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(160, SIZE.height() + 12)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        left = thumbnail_rect(option.rect).right() + 4
        editor.setGeometry(left, option.rect.top() + 4, option.rect.right() - left - 3, 28)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, colours, picture = self._entry_at(index.row()), theme.colours, thumbnail_rect(option.rect)
        selected, hovered = (
            option.state & state
            for state in (QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_MouseOver)
        )
        with smooth(painter):
            if selected or hovered:
                painter.setPen(QPen(colours.accent, 1.2) if selected else Qt.PenStyle.NoPen)
                painter.setBrush(colours.raised)
                painter.drawRoundedRect(QRectF(option.rect).adjusted(1, 2, -1, -2), 9, 9)
            if thumbnail := self._thumbnails.of(entry):
                painter.drawPixmap(picture.topLeft(), thumbnail)
            self._paint_words(painter, option.rect, entry, bool(selected or hovered))

    def _paint_words(self, painter: QPainter, card: QRect, entry: Entry, lit: bool) -> None:
        colours, left = theme.colours, thumbnail_rect(card).right() + 9
        what, _, detail = take_in_words(entry.take).partition(" · ")
        lines = [
            (entry.name, sans(13, bold=True), colours.text, 9),
            (what if what != entry.name else detail, sans(11), colours.muted, 28),
            (entry.note or (detail if what != entry.name else ""), sans(11), colours.muted, 43),
            (f"{entry.take.alignment:.3f}{' · edited' * entry.edited}", sans(11), colours.muted, 60),
        ]
        for text, font, colour, top in lines:
            box = QRect(left, card.top() + top, card.right() - left - 5, 17)
            painter.setFont(font)
            painter.setPen(colour)
            line = " ".join(text[:200].split())
            painter.drawText(
                box, painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, box.width())
            )
        if entry.starred or lit:
            name, colour = ("starred", colours.warn) if entry.starred else ("star", colours.muted)
            theme.draw_icon(painter, star_rect(card).adjusted(2, 2, -2, -2), name, colour)
