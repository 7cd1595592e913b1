"""Starting the application."""

import os
import signal
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from core.base.errors import EightcountError
from core.base.places import RESOURCES
from gui.notices import showing_notices
from gui.studio import tasks
from gui.studio.collector import Collector
from gui.window import Window
from gui.work.lane import Job


class _Application(QApplication):
    window: Window | None = None

    def event(self, event: QEvent) -> bool:
        return bool(self.window and opens(self.window, event)) or super().event(event)


def opens(window: Window, event: QEvent) -> bool:
    """A Mac hands over a double-clicked file as an event, and not as an argument."""
    if not isinstance(event, QFileOpenEvent) or event.file() in map(os.path.abspath, sys.argv):
        return False
    window.documents.open(Path(event.file()))
    return True


def launch(file: Path | None) -> int:
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise EightcountError(
            "There is no display to open the window on. See eightcount --help for the commands."
        )
    app = _Application(["eightcount"])
    app.setDesktopFileName("eightcount")
    app.setApplicationName("Eightcount")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    app.window = window = Window()
    start(window, file)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: app.exit(130))
    # Python handles signals only when some of its own code runs.
    heartbeat = QTimer(app, interval=300)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    with showing_notices(window):
        status = app.exec()
    if status:
        window.studio.flushing.emit()
        window.documents.saver.autosave()
        window.shut_down()
    return status


def start(window: Window, file: Path | None) -> None:
    window.show()
    Collector(window.studio)
    # Painting gives up the GIL at every call, and must get it back quickly from the other threads.
    # Windows waits in whole milliseconds, so less would be no wait at all.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0003)
    if not file:
        window.studio.asked.submit(Job("", lambda: tasks.warm_up))
    window.documents.offer_recovery(partial(window.documents.open, file) if file else lambda: None)
