"""The takes, to browse, sort, filter, star and pick for the stage."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    Qt,
)
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from core.compose.describe import take_in_words
from core.project.model import MAX_NAME, Card
from gui.controls import choice, column, named, row
from gui.studio.studio import Studio
from gui.widgets.card import CardDelegate, Index, star_rect
from gui.widgets.thumbnails import Thumbnails

_ORDERS: dict[str, Callable[[list[Card]], list[Card]]] = {
    "Oldest": lambda cards: cards,
    "Newest": lambda cards: cards[::-1],
    "Best fit": lambda cards: sorted(cards, key=lambda card: -card.take.alignment),
    "Name": lambda cards: sorted(
        cards, key=lambda card: (card.name.rstrip("0123456789").casefold(), len(card.name), card.name)
    ),
    "Starred": lambda cards: [card for card in cards if card.starred],
}


class Takes(QAbstractListModel):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self.cards: list[Card] = []

    def show(self, cards: list[Card]) -> None:
        old, new = [card.id for card in self.cards], [card.id for card in cards]
        if new[: len(old)] != old:
            self.beginResetModel()
            self.cards = cards
            self.endResetModel()
        elif len(new) > len(old):  # Without a reset, so that a name being typed survives an arrival.
            self.beginInsertRows(QModelIndex(), len(old), len(new) - 1)
            self.cards = cards
            self.endInsertRows()
        self.cards = cards

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.cards)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        card = self.cards[index.row()]
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return f"{'Starred, ' * card.starred}{take_in_words(card.take)}"
        return card.name if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole) else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self._studio.rename(self.cards[index.row()], value[:MAX_NAME])
        return True


class Gallery(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio, self._showing = studio, False
        self.takes = Takes(studio)
        self.search = named(QLineEdit(placeholderText="Filter", clearButtonEnabled=True), "Filter the takes")
        self.order = choice("Sort the takes", {name: name for name in _ORDERS}, lambda _: self._refresh())
        self.order.setMinimumContentsLength(6)
        self.list = _List(studio, self.takes)
        self.thumbnails = Thumbnails(studio, self.list, lambda row: self.takes.cards[row])
        self.list.setItemDelegate(
            CardDelegate(self.list, lambda row: self.takes.cards[row], self.thumbnails, studio)
        )
        self.setLayout(column(row(self.search, self.order), self.list, gap=6))
        self.search.textChanged.connect(self._refresh)
        self.list.selectionModel().selectionChanged.connect(self._picked)
        studio.changed.connect(self._refresh)
        studio.song_changed.connect(self.search.clear)

    def step(self, by: int) -> None:
        ids, card = [card.id for card in self.takes.cards], self._studio.card
        if ids and card:
            place = ids.index(card.id) + by if card.id in ids else 0
            self._studio.choose(ids[place % len(ids)], [])

    def rename(self) -> None:
        self.list.edit(self.list.currentIndex())

    def next_order(self) -> None:
        self.order.setCurrentIndex((self.order.currentIndex() + 1) % self.order.count())
        self._refresh()

    def _refresh(self) -> None:
        project, words = self._studio.project, self.search.text().casefold().split()
        cards = list(project.cards) if project else []
        if words:
            texts = [f"{card.name} {card.note} {take_in_words(card.take)}".casefold() for card in cards]
            cards = [
                card for card, text in zip(cards, texts, strict=True) if all(word in text for word in words)
            ]
        self._showing = True
        self.takes.show(_ORDERS[self.order.value](cards))
        shown, selection, picker = (
            {card.id for card in self._studio.shown},
            QItemSelection(),
            self.list.selectionModel(),
        )
        for place, card in enumerate(self.takes.cards):
            if card.id in shown:
                index = self.takes.index(place)
                selection.select(index, index)
                if card is self._studio.card and index != self.list.currentIndex():
                    picker.setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        picker.select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._showing = False
        self.list.viewport().update()

    def _picked(self) -> None:
        if self._showing:
            return
        rows = sorted(index.row() for index in self.list.selectionModel().selectedIndexes())
        if rows:
            current = self.list.currentIndex().row()
            ids = [self.takes.cards[place].id for place in rows]
            self._studio.choose(ids[rows.index(current) if current in rows else 0], ids)


class _List(QListView):
    def __init__(self, studio: Studio, takes: Takes) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName("Takes")
        self.setMouseTracking(True)
        self._studio, self._takes = studio, takes
        self.setModel(takes)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.DoubleClicked)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(16)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index, project = self.indexAt(event.position().toPoint()), self._studio.project
        if project and index.isValid() and star_rect(self.visualRect(index)).contains(event.position()):
            card = self._takes.cards[index.row()]
            self._studio.commit("Star", project.replacing(card.but(starred=not card.starred)))
        elif index.isValid():
            super().mousePressEvent(event)
