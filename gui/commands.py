"""Each action is declared once. Menus, buttons and the list of shortcuts all come from that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QMainWindow, QMenu, QPlainTextEdit

from core.base.errors import EightcountError
from gui import ask, theme
from gui.controls import claims

Test = Callable[[], object]
_EDITING = ("Backspace", "Delete", "Deselect", "Insert", "MoveTo", "Select", "Undo", "Redo")
_EDITING_KEYS = [key for key in QKeySequence.StandardKey if key.name.startswith(_EDITING)]
"""Each system binds these its own way, and Qt's text fields claim only the commonest."""
_TEXT_FIELDS = (QLineEdit, QPlainTextEdit, QAbstractSpinBox)
_KEYPAD = Qt.KeyboardModifier.KeypadModifier


@dataclass(frozen=True)
class Command:
    key: str
    title: str
    shortcuts: str
    """Separated by ` or `. Qt shows Ctrl as ⌘ on macOS."""
    run: Callable[[], object]
    needs: Test | None = None
    checked: Test | None = None
    icon: str | None = None
    keys_need: Test | None = None
    """What its shortcuts need, beyond what its menu item does."""


Menus = Mapping[str, Sequence[Command | None]]
"""None is a separator."""


class Commands(dict[str, QAction]):
    def __init__(self, window: QMainWindow, menus: Menus) -> None:
        super().__init__()
        self._window = window
        self._declared = [command for commands in menus.values() for command in commands if command]
        self.menus: dict[str, QMenu] = {}
        for title, commands in menus.items():
            self.menus[title.replace("&", "")] = menu = window.menuBar().addMenu(title)
            for command in commands:
                if command:
                    menu.addAction(self._action(command))
                else:
                    menu.addSeparator()
        window.installEventFilter(_KeyGuard(window, self._withholds))

    def refresh(self) -> None:
        for command in self._declared:
            action = self[command.key]
            action.setEnabled(not command.needs or bool(command.needs()))
            if command.checked:
                action.setChecked(bool(command.checked()))

    def _withholds(self, event: QKeyEvent) -> bool:
        """Whether a key goes to the focused widget, even if it is a shortcut."""
        field = self._window.focusWidget()
        if isinstance(field, _TEXT_FIELDS) and any(map(event.matches, _EDITING_KEYS)):
            return True
        pressed = QKeySequence(QKeyCombination(event.modifiers() & ~_KEYPAD, Qt.Key(event.key())))
        return any(
            command.keys_need and pressed in self[command.key].shortcuts() and not command.keys_need()
            for command in self._declared
        )

    def _action(self, command: Command) -> QAction:
        action = self[command.key] = QAction(command.title, self._window, checkable=bool(command.checked))
        action.setShortcuts([QKeySequence(keys) for keys in command.shortcuts.split(" or ")])
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{command.title.rstrip('…')} ({keys})")
        action.setIconVisibleInMenu(False)
        # macOS would move an action into the application's menu on the strength of a word in its title.
        action.setMenuRole(QAction.MenuRole.QuitRole if command.key == "quit" else QAction.MenuRole.NoRole)
        if command.icon:
            action.setIcon(theme.icon(command.icon))
        action.triggered.connect(partial(self._run, command))
        self._window.addAction(action)  # Shortcuts work in full screen too, with the menus hidden.
        return action

    def _run(self, command: Command, _checked: bool = False) -> None:
        try:
            command.run()
        except EightcountError as error:
            ask.tell(self._window, str(error))
        self.refresh()


class _KeyGuard(QObject):
    """Qt asks before any shortcut fires, even one of macOS's menu bar, which heeds no shortcut's context."""

    def __init__(self, parent: QObject, withholds: Callable[[QKeyEvent], bool]) -> None:
        super().__init__(parent)
        self._withholds = withholds

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return claims(event, self._withholds)
