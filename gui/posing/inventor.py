"""The ways from the window into the pose editor, and back to the dance."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.compose.moves.style import style_of
from core.motion.moves.library import MoveFile, my_files
from core.motion.moves.move import Move
from core.motion.posing import keeping
from core.motion.posing.sketch import Sketch
from core.motion.posing.tracing import traced_in_turn, traced_move
from core.score.inventing import place_mine, sketch_of
from core.score.marks import HALF
from core.score.parts import TICKS, Range
from gui import ask
from gui.commands import Command as Do
from gui.commands import Test
from gui.posing.my_moves import MyMoves
from gui.posing.pose_editor import PoseEditor
from gui.studio import tasks
from gui.studio.proposer import Proposer
from gui.studio.studio import Studio
from gui.work.lane import Job

_TEMPO_WITHOUT_A_SONG = 110


class Inventor(QObject):
    library_changed = Signal()

    def __init__(self, window: QWidget, studio: Studio, proposer: Proposer) -> None:
        super().__init__(window)
        self._window, self._studio, self._proposer = window, studio, proposer

    def menu(self, score: Test, chosen: Callable[[], Move | None]) -> list[Do | None]:
        """`chosen` gives the move that is picked in the window's library."""
        return [
            Do("invent", "Invent a move…", "F6", self.invent),
            Do("invent-arms", "Invent an arm phrase…", "Shift+F6", partial(self.invent, "arms")),
            Do(
                "invent-selection",
                "Start from the selection, or save it…",
                "F7",
                self.from_selection,
                score,
            ),
            Do(
                "invent-chosen",
                "Start from the move in the library…",
                "Shift+F7",
                lambda: self.from_move(chosen()),
            ),
            None,
            Do("my-moves", "My moves…", "F8", lambda: MyMoves(self._window, self).open()),
        ]

    @property
    def tempo(self) -> float:
        return self._studio.counts.tempo if self._studio.counts else _TEMPO_WITHOUT_A_SONG

    @property
    def can_place(self) -> bool:
        return bool(self._studio.score)

    def invent(self, role: str = "step") -> None:
        style = (self._studio.score and style_of(self._studio.score)) or "jazz"
        counts = 3 if self._eight % 3 == 0 else 4
        self._open(
            Sketch(
                counts=counts, eight=self._eight, fields={"role": role, "styles": (style,), "attack": "sharp"}
            )
        )

    def from_move(self, move: Move | None) -> None:
        """One of the user's own is edited again."""
        if not move:
            self._studio.told.emit("Pick a move in the Moves panel first.")
        elif own := [file for file in my_files() if move in file.moves and keeping.is_one_piece(file)]:
            self.edit(own[0])
        else:
            self._open(replace(traced_move(move), eight=self._eight))

    def from_moves(self, moves: Sequence[Move], name: str) -> None:
        """Moves that follow one another, as a film's do."""
        self._open(replace(traced_in_turn(moves), name=name, eight=self._eight))

    def from_selection(self) -> None:
        if score := self._studio.score:
            self._open(
                replace(sketch_of(score, self._ticks, self._studio.dancer), eight=self._eight),
                at=self._ticks[0],
            )

    def edit(self, file: MoveFile) -> None:
        """What was filmed has more detail than poses hold, so it is the start of another move."""
        sketch = keeping.opened(file)
        if keeping.is_recorded(file):
            self._open(replace(sketch, name=f"{sketch.name[: keeping.MAX_NAME - 6]} posed"))
        else:
            self._open(sketch, file.path)

    def place(self, file: MoveFile, tick: int | None = None) -> None:
        at = self._tick if tick is None else tick
        self._studio.edit_dance(f"Place {keeping.title(file)}", place_mine, file, at, self._studio.dancer)

    @property
    def _eight(self) -> int:
        return self._studio.counts.phrase if self._studio.counts else 8

    @property
    def _ticks(self) -> Range:
        assert self._studio.score
        return self._studio.score.range_of(self._studio.eight_in_hand)

    @property
    def _tick(self) -> int:
        """Where the selection starts or, without one, the half count under the playhead."""
        studio = self._studio
        assert studio.score
        tick = studio.score.tick_at(studio.selection[0] if studio.selection else studio.player.time)
        return min(int(tick + 1) // HALF * HALF, studio.score.ticks - HALF)

    def _open(self, sketch: Sketch, file: Path | None = None, at: int | None = None) -> None:
        self._studio.player.pause()
        editor = PoseEditor(self._window, sketch, self.tempo, file)
        editor.saved.connect(partial(self._offer_to_place, None if at is None else at // TICKS * TICKS))
        own = self._proposer.settings.own_moves
        job = Job("", lambda: partial(tasks.all_moves, own), editor.offer)
        editor.destroyed.connect(partial(setattr, job, "done", None))
        self._studio.figures.submit(job, first=True)
        editor.show()
        editor.activateWindow()

    def _offer_to_place(self, tick: int | None, file: MoveFile) -> None:
        self.library_changed.emit()
        text = f"{keeping.title(file)} is saved in your moves, for every project."
        if self.can_place:
            where = (
                "at the selection"
                if self._studio.selection
                else "at the playhead"
                if tick is None
                else "on this eight"
            )
            ask.question(
                self._window, text, {f"Place it {where}": partial(self.place, file, tick), "Not now": None}
            )
        else:
            ask.tell(self._window, text)
