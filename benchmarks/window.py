"""The real window at 1600×900: start-up, frame rates, and stalls of the event loop."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.common import table
from benchmarks.inputs import ROOT, SONG, empty_home, inputs
from gui.app import start
from gui.window import Window
from gui.work.lane import Job
from renderers.exports import export
from renderers.job import ExportJob
from tests import driving
from tests.driving import answer, settle, until, wait

FIRST_PAINT = """
import os, sys, main
from gui.widgets.welcome import Welcome
Welcome.paintEvent = lambda *_: os._exit(0)
sys.argv[1:] = []
main.run()
"""


class Watch(QObject):
    """Counts the stage's frames, and times the longest gap between turns of the event loop."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.frames, self.stall, self._last = 0, 0.0, time.perf_counter()
        window.stage.installEventFilter(self)
        self._timer = QTimer(self, interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def during(self, act: Callable[[], object], finish: Callable[[], object]) -> list[object]:
        """Seconds, frames a second, and the longest stall in milliseconds."""
        self.frames, self.stall = 0, 0.0
        began = self._last = time.perf_counter()
        act()
        finish()
        took = time.perf_counter() - began
        return [took, round(self.frames / took), round(1000 * self.stall)]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.frames += event.type() == QEvent.Type.Paint
        return False

    def _tick(self) -> None:
        now = time.perf_counter()
        self.stall, self._last = max(self.stall, now - self._last), now


class Turns(QTimer):
    """The most processor time that the window's thread takes in one turn of its event loop."""

    def __init__(self, window: Window) -> None:
        super().__init__(window, interval=5)
        self.timeout.connect(self._tick)
        self.start_over()
        self.start()

    def start_over(self) -> None:
        self.longest, self._last = 0.0, time.thread_time()

    def _tick(self) -> None:
        now = time.thread_time()
        self.longest, self._last = max(self.longest, now - self._last), now


def processor_seconds() -> float:
    """Of this process and its children."""
    me = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (me, *me.children()))


@contextmanager
def fresh_window() -> Iterator[tuple[Window, Watch, Path]]:
    with empty_home() as home:
        window = Window()
        window.resize(1600, 900)
        window.studio.failed.connect(lambda error: print(answer(window, "OK"), file=sys.stderr))
        start(window, None)
        settle(window)
        yield window, Watch(window), home
        window.shut_down()
        window.hide()
        window.deleteLater()


def start_up() -> None:
    times = []
    for _ in range(5):
        with empty_home():
            began = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", FIRST_PAINT], cwd=ROOT, check=True, stderr=subprocess.DEVNULL
            )
            times.append(time.perf_counter() - began)
    table([["from launch to the first paint", "seconds"], ["median of 5", sorted(times)[2]]])


def features(size: str, song: Path) -> None:
    with fresh_window() as (window, watch, home):
        studio, commands = window.studio, window.commands
        rows: list[list[object]] = [[size, "seconds", "frames a second", "longest stall, ms"]]

        def measure(name: str, act: Callable[[], object], finish: Callable[[], object] | None = None) -> None:
            if studio.project:
                studio.player.set_loop((0.0, studio.player.duration))
                studio.player.play()
            rows.append([name, *watch.during(act, finish or partial(settle, window, figures=False))])
            print(*rows[-1], file=sys.stderr)
            settle(window, figures=False)

        def reopen() -> None:
            window.documents.saver.start_over(None)
            window.documents.open(song)

        def film() -> None:
            scene = studio.scene()
            assert studio.song and scene
            call = partial(export, ExportJob(studio.song, scene, span=(0, 10)), home / "a.mp4")
            studio.exports.submit(Job("Exporting", lambda: call))

        measure("drop to first take", reopen, lambda: until(lambda: studio.card))
        measure(
            "open it again",
            reopen,
            lambda: until(lambda: not window.documents.reading and studio.project),
        )
        measure("make the seven methods", commands["seven"].trigger)
        measure("play seven panes", lambda: None, partial(wait, 5))
        for dancers in (1, 7, 40):
            window.proposer.adjust(dancers=dancers)
            measure(f"make a take for {dancers}", commands["make"].trigger)
            measure(
                f"play {dancers}", partial(studio.player.seek, studio.player.duration / 3), partial(wait, 5)
            )
            measure(f"redo an eight for {dancers}", commands["again"].trigger)
            measure(f"export 10 s of {dancers}", film)
        measure("correct the counts", commands["shift"].trigger, partial(wait, 0.2))
        measure("save", partial(window.documents.saver.save, home / "a.eightcount"), partial(wait, 0.01))
        table(rows)


def many_takes() -> None:
    """200 takes, a sixth of them for five dancers."""
    with fresh_window() as (window, watch, home):
        studio, path = window.studio, home / "many.eightcount"
        window.documents.open(SONG)
        settle(window)
        project = studio.project
        assert project
        for card in (project.cards * 40)[: 200 - len(project.cards)]:
            project = project.copying(card, card.name)
        studio.show(project)
        window.documents.saver.save(path)
        window.documents.close_project()
        opened = watch.during(partial(window.documents.open, path), lambda: until(lambda: studio.card))
        settle(window)
        bar, scroller = window.gallery.list.verticalScrollBar(), QTimer(window, interval=16)
        scroller.timeout.connect(lambda: bar.setValue(bar.value() + 40))
        studio.player.play()
        scrolled = watch.during(scroller.start, lambda: until(lambda: bar.value() == bar.maximum()))
        scroller.stop()
        edited = watch.during(window.commands["star"].trigger, partial(wait, 3))
        header = [
            f"200 takes, {path.stat().st_size >> 20} MB",
            "seconds",
            "frames a second",
            "longest stall, ms",
        ]
        table(
            [
                header,
                ["open", *opened],
                ["scroll to the end, playing", *scrolled],
                ["star and autosave", *edited],
            ]
        )


if __name__ == "__main__":
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    driving.PATIENCE = 1800
    app = QApplication([])
    start_up()
    for name, file in inputs().items():
        features(name, file)
    many_takes()
