"""The takes, to browse, sort, filter, star and pick for the stage."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from core.describe import take_in_words
from core.project.model import MAX_NAME, Entry
from gui.controls import choice, column, named, row
from gui.studio.studio import Studio
from gui.widgets.card import Card, star_rect
from gui.widgets.thumbnails import Thumbnails

Index = QModelIndex | QPersistentModelIndex
_ORDERS: dict[str, Callable[[list[Entry]], list[Entry]]] = {
    "Oldest": lambda entries: entries,
    "Newest": lambda entries: entries[::-1],
    "Best fit": lambda entries: sorted(entries, key=lambda entry: -entry.take.alignment),
    "Name": lambda entries: sorted(
        entries, key=lambda entry: (entry.name.rstrip("0123456789").casefold(), len(entry.name), entry.name)
    ),
    "Starred": lambda entries: [entry for entry in entries if entry.starred],
}


class Takes(QAbstractListModel):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self.entries: list[Entry] = []

    def show(self, entries: list[Entry]) -> None:
        old, new = [entry.id for entry in self.entries], [entry.id for entry in entries]
        if new[: len(old)] != old:
            self.beginResetModel()
            self.entries = entries
            self.endResetModel()
        elif len(new) > len(old):  # Without a reset, so that a name being typed survives an arrival.
            self.beginInsertRows(QModelIndex(), len(old), len(new) - 1)
            self.entries = entries
            self.endInsertRows()
        self.entries = entries

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.entries)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return f"{'Starred, ' * entry.starred}{take_in_words(entry.take)}"
        return entry.name if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole) else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self._studio.rename(self.entries[index.row()], value[:MAX_NAME])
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
        self.thumbnails = Thumbnails(studio, self.list, lambda row: self.takes.entries[row])
        self.list.setItemDelegate(Card(self.list, lambda row: self.takes.entries[row], self.thumbnails))
        self.setLayout(column(row(self.search, self.order), self.list, gap=6))
        self.search.textChanged.connect(self._refresh)
        self.list.selectionModel().selectionChanged.connect(self._picked)
        studio.changed.connect(self._refresh)
        studio.song_changed.connect(self.search.clear)

    def step(self, by: int) -> None:
        ids, entry = [entry.id for entry in self.takes.entries], self._studio.entry
        if ids and entry:
            place = ids.index(entry.id) + by if entry.id in ids else 0
            self._studio.choose(ids[place % len(ids)], [])

    def rename(self) -> None:
        self.list.edit(self.list.currentIndex())

    def next_order(self) -> None:
        self.order.setCurrentIndex((self.order.currentIndex() + 1) % self.order.count())
        self._refresh()

    def _refresh(self) -> None:
        project, words = self._studio.project, self.search.text().casefold().split()
        entries = list(project.entries) if project else []
        if words:
            texts = [f"{entry.name} {entry.note} {take_in_words(entry.take)}".casefold() for entry in entries]
            entries = [
                entry
                for entry, text in zip(entries, texts, strict=True)
                if all(word in text for word in words)
            ]
        self._showing = True
        self.takes.show(_ORDERS[self.order.value](entries))
        shown, selection, picker = (
            {entry.id for entry in self._studio.shown},
            QItemSelection(),
            self.list.selectionModel(),
        )
        for place, entry in enumerate(self.takes.entries):
            if entry.id in shown:
                index = self.takes.index(place)
                selection.select(index, index)
                if entry is self._studio.entry and index != self.list.currentIndex():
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
            ids = [self.takes.entries[place].id for place in rows]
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
            entry = self._takes.entries[index.row()]
            self._studio.commit("Star", project.replacing(entry.but(starred=not entry.starred)))
        elif index.isValid():
            super().mousePressEvent(event)
