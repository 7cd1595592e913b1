"""How a take looks in the gallery."""

from collections.abc import Callable

from cachetools import LRUCache
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from core.compose.describe import hits_in_words, take_in_words
from core.project.model import Card
from gui import theme
from gui.studio.studio import Studio
from gui.widgets.thumbnails import SIZE, Thumbnails, thumbnail_rect
from renderers.fonts import sans
from renderers.offscreen import smooth

Index = QModelIndex | QPersistentModelIndex


def star_rect(area: QRect) -> QRectF:
    return QRectF(area.right() - 26, area.bottom() - 26, 22, 22)


class CardDelegate(QStyledItemDelegate):
    def __init__(
        self, parent: QWidget, card_at: Callable[[int], Card], thumbnails: Thumbnails, studio: Studio
    ) -> None:
        super().__init__(parent)
        self._card_at, self._thumbnails, self._studio = card_at, thumbnails, studio
        self._words: LRUCache[str, tuple[Card, object, list[str]]] = LRUCache(64)
        studio.song_changed.connect(self._words.clear)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(160, SIZE.height() + 12)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        left = thumbnail_rect(option.rect).right() + 4
        editor.setGeometry(left, option.rect.top() + 4, option.rect.right() - left - 3, 28)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        card, colours, picture = self._card_at(index.row()), theme.colours, thumbnail_rect(option.rect)
        selected, hovered = (
            option.state & state
            for state in (QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_MouseOver)
        )
        with smooth(painter):
            if selected or hovered:
                painter.setPen(QPen(colours.accent, 1.2) if selected else Qt.PenStyle.NoPen)
                painter.setBrush(colours.raised)
                painter.drawRoundedRect(QRectF(option.rect).adjusted(1, 2, -1, -2), 9, 9)
            if thumbnail := self._thumbnails.of(card):
                painter.drawPixmap(picture.topLeft(), thumbnail)
            self._paint_words(painter, option.rect, card, bool(selected or hovered))

    def words(self, card: Card) -> list[str]:
        """Its four lines. They take a pass over the whole score, so they are kept."""
        events = self._studio.events
        kept = self._words.get(card.id)
        if not kept or kept[0] is not card or kept[1] is not events:
            what, _, detail = take_in_words(card.take).partition(" · ")
            what, detail = (detail, "") if what == card.name else (what, detail)
            detail = " · ".join(filter(None, (detail, "edited" * card.edited)))
            fit = hits_in_words(card.take, events) or f"{card.take.alignment:.3f}"
            lines = [card.name, what, card.note or detail, fit]
            kept = self._words[card.id] = card, events, [" ".join(line[:200].split()) for line in lines]
        return kept[2]

    def _paint_words(self, painter: QPainter, area: QRect, card: Card, lit: bool) -> None:
        colours, left = theme.colours, thumbnail_rect(area).right() + 9
        for index, (line, top) in enumerate(zip(self.words(card), (9, 28, 43, 60), strict=True)):
            box = QRect(left, area.top() + top, area.right() - left - 5, 17)
            painter.setFont(sans(11) if index else sans(13, bold=True))
            painter.setPen(colours.muted if index else colours.text)
            painter.drawText(
                box, painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, box.width())
            )
        if card.starred or lit:
            name, colour = ("starred", colours.warn) if card.starred else ("star", colours.muted)
            theme.draw_icon(painter, star_rect(area).adjusted(2, 2, -2, -2), name, colour)
