"""Small controls and layouts, made the same way everywhere: plain text, with an accessible name."""

import html
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from gui import theme

Widget = TypeVar("Widget", bound=QWidget)
Item = QWidget | QLayout | None
"""None is a stretch."""


def named(widget: Widget, name: str) -> Widget:
    """With the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def claims(event: QEvent, wants: Callable[[QKeyEvent], object]) -> bool:
    """If Qt is asking whether a key should be kept from the shortcuts, and it is wanted, says yes."""
    if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and wants(event):
        event.accept()
        return True
    return False


def item_editor() -> QWidget | None:
    """The field in which a name is being typed over a list's item, if any."""
    field = QApplication.focusWidget()
    viewport = field.parentWidget() if field else None
    return field if viewport and isinstance(viewport.parentWidget(), QAbstractItemView) else None


def is_writing() -> bool:
    """Whether the user is in the middle of a name or a note."""
    return bool(item_editor()) or isinstance(QApplication.focusWidget(), QPlainTextEdit)


def label(text: str = "", role: str = "") -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    return made


def heading(text: str) -> QLabel:
    return label(text.upper(), "heading")


def note(text: str = "", role: str = "note") -> QLabel:
    made = label(text, role)
    made.setWordWrap(True)
    return made


def tip(text: str) -> str:
    """A tooltip that wraps, and in which markup stays text."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def menu_text(text: str) -> str:
    """For menus and buttons, which read `&` as a shortcut and a tab as a column."""
    return " ".join(text.split()).replace("&", "&&")


def button(
    text: str, on_click: Callable[[], object], icon: str | None = None, primary: bool = False
) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.pressed.connect(_leave_field)
    made.setProperty("primary", primary)
    if icon:
        made.setIcon(theme.icon(icon, "on_accent" if primary else "text"))
    made.clicked.connect(lambda: on_click())
    return made


def _leave_field() -> None:
    """A click leaves the keyboard where it is, and what is typed counts only once its field is left."""
    if isinstance(field := QApplication.focusWidget(), Number | QLineEdit):
        field.clearFocus()


def icon_button(icon: str, tip: str, on_click: Callable[[], object]) -> QToolButton:
    made = _flat_button(tip)
    made.setIcon(theme.icon(icon))
    made.setToolTip(tip)
    made.clicked.connect(lambda: on_click())
    return made


def action_button(action: QAction, *, text: bool = False) -> QToolButton:
    """A flat button that mirrors a menu's action."""
    made = _flat_button(action.text())
    made.setDefaultAction(action)
    if text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def action_push(action: QAction, text: str, icon: str | None = None, primary: bool = False) -> QPushButton:
    """A full button that triggers a menu's action."""
    made = button(text, action.trigger, icon, primary)
    made.setToolTip(action.toolTip())
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made


def check(
    text: str, on_change: Callable[[bool], object] | None = None, *, checked: bool = False
) -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(checked)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if on_change:
        made.clicked.connect(lambda: on_change(made.isChecked()))
    return made


class _NoWheel:
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a panel must not change what passes under the pointer.


class Choice(_NoWheel, QComboBox):
    """One of a few values. `on_change` hears only the user's choices."""

    def __init__(
        self, name: str, options: Mapping[Any, str], on_change: Callable[[Any], object] | None = None
    ) -> None:
        super().__init__(maxVisibleItems=16)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self._options: dict[Any, str] = {}
        self.offer(options)
        if on_change:
            self.activated.connect(lambda: on_change(self.value))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self._options else None

    def offer(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            chosen, self._options = self.value, dict(options)
            self.clear()
            self.addItems(list(options.values()))
            self.show_value(chosen)

    def show_value(self, value: Any) -> None:
        if value in self._options:
            self.setCurrentIndex(list(self._options).index(value))


class Share(_NoWheel, QSlider):
    """From 0 to 1. `on_change` hears the user's value once they let go."""

    def __init__(self, name: str, on_change: Callable[[float], object] | None = None) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(20)
        self.setPageStep(4)
        self.setTracking(False)
        self.setAccessibleName(name)
        if on_change:
            self.valueChanged.connect(lambda: on_change(self.share))

    @property
    def share(self) -> float:
        return self.value() / self.maximum()

    def show_value(self, share: float) -> None:
        self.blockSignals(True)
        self.setValue(round(share * self.maximum()))
        self.blockSignals(False)


choice, slider = Choice, Share


class Number(_NoWheel, QDoubleSpinBox):
    def __init__(
        self, name: str, low: float, high: float, value: float, *, decimals: int = 0, unit: str = ""
    ) -> None:
        super().__init__(decimals=decimals, suffix=unit)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(64)
        self.setRange(low, high)
        self.setValue(value)

    def show_value(self, value: float) -> None:
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)


class ItemList(QListWidget):
    """Return activates the current item, which Qt's own list does not do on a Mac."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.activated.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


def wheel_notches(event: QWheelEvent) -> float:
    """Up or left is positive. A swipe on a trackpad is never straight, so only its main direction counts."""
    return max(event.angleDelta().y(), event.angleDelta().x(), key=abs) / 120


def column(*items: Item, margin: int = 0, gap: int = 8) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, gap)


def row(*items: Item, margin: int = 0, gap: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, gap)


def holder(layout: QLayout, name: str = "") -> QWidget:
    """A widget around a layout; `name` picks its background in the style sheet."""
    made = QWidget()
    made.setObjectName(name)
    made.setLayout(layout)
    return made


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setHorizontalSpacing(10)
    layout.setVerticalSpacing(7)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for text, field in rows:
        layout.addRow(label(text, "note"), field)
    return layout


def _flat_button(name: str) -> QToolButton:
    made = named(QToolButton(), name)
    made.setIconSize(QSize(20, 20))
    made.pressed.connect(_leave_field)
    return made


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], margin: int, gap: int) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout
