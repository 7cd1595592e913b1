"""A piece made in the real window, step by step, with every editor."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from core.base.text import clock
from core.motion.moves.library import my_files
from core.score.model import Score
from gui.dialogs.export import ExportDialog
from gui.formations.handles import bends_of
from gui.posing.pose_editor import PoseEditor
from gui.window import Window
from gui.writing.blocks import BANDS
from tests.driving import LEFT, PLAIN, answer, click, dialog, pick, point, press, until, wait

Steps = Iterator[tuple[str, Callable[[], object]]]
"""Each is done, and its work finished, before the next is asked for."""
_MOVES = ("grapevine + high v", "jazz sq", "kbc", "pivot + low snaps")
_FRAME = 1 / 60


class Piece:
    def __init__(self, window: Window, song: Path, dancers: int, folder: Path) -> None:
        self._window, self._studio = window, window.studio
        self._song, self._dancers, self._folder = song, dancers, folder

    @property
    def _score(self) -> Score:
        assert self._studio.score
        return self._studio.score

    def begin(self) -> Steps:
        window = self._window
        yield "open the song", partial(window.documents.open, self._song)
        window.proposer.adjust(dancers=self._dancers, style="jazz", seed=1)
        window.proposer.fixed_seed = True
        yield "make a take", self._command("make")

    def edit(self) -> Steps:
        for steps in (self._write, self._stage, self._word, self._pose, self._cut, self._sheet):
            yield from steps()

    def review(self) -> Steps:
        self._go_to(0.3)
        yield "play", self._play
        yield "more like this", self._command("more")
        yield "play them side by side", self._play
        yield "show one", self._command("alone")
        self._go_to(0.3)
        press(self._window, "select-eight")
        chooser = self._exporting("export")
        pick(chooser.part, self._studio.selection)
        pick(chooser.lines, 360)
        yield "export an eight", partial(self._export, chooser, "eight.mp4")

    def end(self) -> Steps:
        path = self._folder / "piece.eightcount"
        yield "save", partial(self._choosing, path, self._command("save"))
        yield "reopen", partial(self._window.documents.open, path)

    def _write(self) -> Steps:
        timeline, y = self._window.timeline, sum(BANDS["steps"]) // 2
        yield "start a blank score", self._command("blank")
        start = self._go_to(0.2)
        QTest.mouseClick(timeline, LEFT, PLAIN, point(timeline, start + 0.05, y))
        for words in _MOVES:
            yield "type a move's name", partial(_type, words)
            yield "write it", partial(_keys, "Return")
        timeline.show_span(start - 1, 32 * self._score.period)
        way = (point(timeline, start + count * self._score.period, y) for count in (1, 17))
        yield "drag a block", partial(_drag, timeline, *way)
        yield "mirror it", partial(_keys, "Ctrl+L")
        yield "undo it", self._command("undo")
        yield "redo it", self._command("redo")
        yield "fill in the rest", self._command("fill-rest")
        self._go_to(0.6)
        yield "redo an eight", self._command("again")

    def _stage(self) -> Steps:
        window, floor = self._window, self._window.formation.floor
        yield "open the top view", window.inspector.show_cast
        self._go_to(0.5)
        yield "add a formation", self._command("add-formation")
        index = max(floor.formation_index(self._score), 1)
        window.inspector.cast.formations.go_to(index)

        def place(dancer: int) -> QPoint:
            return floor.chart(self._score).point(self._score.formations[index].spots[dancer]).toPoint()

        across = QPoint(-70 if place(0).x() > floor.width() / 2 else 70, 18)
        yield "drag a dancer", partial(_drag, floor, place(0), place(0) + across)
        for spot in bends_of(self._score, index, [0])[:1]:
            bend = floor.chart(self._score).point(spot).toPoint()
            yield "drag a path", partial(_drag, floor, bend, bend + QPoint(-15, 15))
        self._studio.choose_dancers(self._score.present)
        yield "drag the formation", partial(_drag, floor, place(0), place(0) + QPoint(0, -15))
        self._studio.choose_dancers(self._score.present[: (self._dancers + 1) // 2])
        self._go_to(0.1)
        yield "enter from the wings", self._command("enter")
        self._studio.choose_dancers([])
        if self._dancers > 1:
            self._go_to(0.7)
            press(window, "select-eight")
            yield "ripple", partial(pick, window.inspector.cast.relations.kind, "ripple")
            self._studio.select(None)
        yield "undo on the floor", self._command("undo")
        yield "redo on the floor", self._command("redo")
        window.inspector.show_panel(window.inspector.take)

    def _word(self) -> Steps:
        lane, lyrics = self._window.words_lane, self._folder / "lyrics.lrc"
        start = self._go_to(0.4)
        press(self._window, "add-note")
        _type("Eyes front")
        yield "write a note", partial(_keys, "Return")
        held = point(lane, start, 30) + QPoint(8, 0)
        yield "drag it", partial(_drag, lane, held, held + QPoint(120, 0))
        seconds = range(2, int(self._studio.player.duration), 3)
        lyrics.write_text("".join(f"[{at // 60:02}:{at % 60:02}.00]Line {at}\n" for at in seconds))
        yield "read in lyrics", partial(self._window.documents.open, lyrics)

    def _pose(self) -> Steps:
        self._go_to(0.8)
        yield "open the pose editor", self._command("invent")
        editor = dialog(self._window, PoseEditor)
        until(editor.isActiveWindow)
        for count, (name, way) in enumerate((("left hand", (25, -70)), ("right foot", (-50, -50))), 1):
            _keys(str(count))
            handle = editor.front.handle_points()[name].toPoint()
            yield (
                "drag a limb",
                partial(_drag, editor.front, handle, handle + QPoint(*way)),
            )
        editor.name.setText(f"My move {len(my_files())}")
        yield "keep the move", editor.commands["save"].trigger
        yield "place it", partial(answer, self._window, "Place it at the playhead")

    def _cut(self) -> Steps:
        panel = self._window.inspector.music
        self._go_to(0.6)
        press(self._window, "select-eight")
        yield "cut an eight", self._command("cut-out")
        yield "undo the cut", self._command("undo")
        yield "redo the cut", self._command("redo")
        press(self._window, "fit-music")
        _type(clock(0.8 * self._studio.player.duration))
        yield "find cuts that fit", partial(_keys, "Return")
        yield "use one", panel.offers[0].use.click
        self._window.inspector.show_panel(self._window.inspector.take)

    def _sheet(self) -> Steps:
        chooser = self._exporting("export-data")
        pick(chooser.sheet, True)
        yield "export the count sheet", partial(self._export, chooser, "sheet.csv")
        yield "dance the count sheet", partial(self._window.documents.open, self._folder / "sheet.csv")
        yield "go back a take", self._command("last-take")

    def _command(self, key: str) -> Callable[[], None]:
        return partial(press, self._window, key)

    def _go_to(self, share: float) -> float:
        """The start of the eight at that share of the music."""
        player, counts = self._studio.player, self._studio.counts
        assert counts
        self._window.activateWindow()
        until(self._window.isActiveWindow)
        self._window.stage.setFocus()
        player.pause()
        player.seek(start := counts.eight_at(share * player.duration).start)
        return start

    def _play(self) -> None:
        press(self._window, "play")
        wait(4)
        self._studio.player.pause()

    def _exporting(self, key: str) -> ExportDialog:
        press(self._window, key)
        return dialog(self._window, ExportDialog)

    def _export(self, chooser: ExportDialog, name: str) -> None:
        self._choosing(self._folder / name, partial(click, chooser, "Export"))

    def _choosing(self, path: Path, act: Callable[[], object]) -> None:
        with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
            act()


def _keys(keys: str) -> None:
    QTest.keySequence(QApplication.focusWidget(), keys)


def _type(words: str) -> None:
    for letter in words:
        QTest.keyClicks(QApplication.focusWidget(), letter)
        wait(_FRAME)


def _drag(widget: QWidget, start: QPoint, end: QPoint, frames: int = 12) -> None:
    QTest.mousePress(widget, LEFT, PLAIN, start)
    for frame in range(1, frames + 1):
        wait(_FRAME)
        QTest.mouseMove(widget, start + (end - start) * (frame / frames))
    QTest.mouseRelease(widget, LEFT, PLAIN, end)
