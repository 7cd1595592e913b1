import multiprocessing
import threading

import pytest
from PySide6.QtCore import QEvent, QThread
from PySide6.QtWidgets import QApplication

from core.base.places import cache_folder
from core.base.worker import Fault
from gui.window import Window
from tests.driving import settle as wait_until_settled


@pytest.fixture
def settle():
    return wait_until_settled


@pytest.fixture
def own_library(tmp_path, monkeypatch, demo_project):
    """In the children too. The cache is shared with the other tests."""
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "cache").symlink_to(cache_folder(), target_is_directory=True)
    monkeypatch.setenv("EIGHTCOUNT_HOME", str(tmp_path / "home"))


@pytest.fixture
def open_window(qtbot, tmp_path, monkeypatch):
    """Makes real windows. A test fails on a bug in a child, or on a thread or process left running."""
    for module in ("gui.preferences", "gui.studio.saver"):
        monkeypatch.setattr(f"{module}.data_folder", lambda: tmp_path / "data")
    threads, children = set(threading.enumerate()), set(multiprocessing.active_children())
    windows, errors = [], []

    def make():
        windows.append(window := Window())
        window.studio.failed.connect(errors.append)
        window.resize(1366, 740)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return window

    yield make
    for window in windows:
        window.shut_down()
        assert not any(thread.isRunning() for thread in window.findChildren(QThread))
        window.hide()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [error for error in errors if isinstance(error, Fault)]
    assert set(threading.enumerate()) <= threads
    assert set(multiprocessing.active_children()) <= children


@pytest.fixture
def window(open_window, project_file):
    """The window with the demo project open: a solo (current), the paper's agent, and three dancers."""
    window = open_window()
    window.documents.open(project_file)
    wait_until_settled(window, figures=False)
    return window
