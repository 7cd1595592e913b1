"""Working the real window as a user does."""

import time

from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, QRect, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QMessageBox

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE = 150


def wait(seconds):
    """Unlike `QTest.qWait`, this lets other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        wait(0.01)


def settle(window, figures=True):
    lanes = [lane for lane in window.studio.lanes if figures or lane is not window.studio.figures]
    until(lambda: not any(lane.running or lane.waiting for lane in lanes))


def do(window, key):
    """Press a command's shortcut, and wait for what it starts."""
    press(window, key)
    settle(window, figures=False)


def press(window, key):
    assert window.commands[key].isEnabled(), f"{key} is disabled"
    window.activateWindow()
    until(window.isActiveWindow)
    (window.gallery.list if key == "delete" else window.stage).setFocus()
    QTest.keySequence(window, window.commands[key].shortcut())


def dialog(window, kind=QDialog):
    """The one on top, if any."""
    return next((each for each in window.findChildren(kind)[::-1] if each.isVisible()), None)


def click(parent, text):
    [button] = [
        b for b in parent.findChildren(QAbstractButton) if b.isVisible() and b.text().startswith(text)
    ]
    assert button.isEnabled(), f"{text} is disabled"
    QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))


def answer(window, text):
    """Answer the question on screen, and return what it asked."""
    until(lambda: dialog(window, QMessageBox))
    box = dialog(window, QMessageBox)
    asked = box.text()
    [button] = [each for each in box.buttons() if each.text() == text]
    button.click()
    QApplication.processEvents()
    return asked


def pick(choice, value):
    choice.show_value(value)
    assert choice.value == value
    choice.activated.emit(choice.currentIndex())


def will_choose(monkeypatch, path):
    """What the system's file dialogs will return."""
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *args, **options: (str(path), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *args: str(path))


def point(strip, time, y):
    return QPoint(round(strip.x_of(time)), y)


def drag(widget, start, end, release=True):
    QTest.mousePress(widget, LEFT, PLAIN, start)
    QTest.mouseMove(widget, (start + end) / 2)
    QTest.mouseMove(widget, end)
    if release:
        QTest.mouseRelease(widget, LEFT, PLAIN, end)


def drop(window, path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path))])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, PLAIN))


def click_take(window, row, modifier=PLAIN):
    view = window.gallery.list
    QTest.mouseClick(view.viewport(), LEFT, modifier, view.visualRect(view.model().index(row)).center())


def choose_from_menu(widget, where, title):
    """Right-click, and choose the item whose title begins so."""
    QTest.mouseClick(widget, Qt.MouseButton.RightButton, PLAIN, where)
    [action] = [action for action in widget.actions() if action.text().startswith(title)]
    assert action.isEnabled(), f"{title} is disabled"
    action.trigger()


def shows_colour(widget, colour, near=None):
    """Anywhere, or within a few pixels of a point."""
    area = QRect(near - QPoint(6, 6), near + QPoint(6, 6)) if near else widget.rect()
    image = widget.grab(area).toImage().convertToFormat(QImage.Format.Format_RGB32)
    return colour.rgb() in image.constBits().cast("I")
