"""The status bar: what is selected or under the cursor, and what can be done with it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.compose.describe import span_in_words
from core.score.parts import TICKS
from core.score.problems import Problem
from core.score.rows import entry_at
from core.score.words import count_words
from gui.commands import Commands
from gui.controls import action_button, button, label, row
from gui.studio.studio import Studio
from gui.studio.writer import Writer
from gui.writing.blocks import block_words

_HINT = "Click a count in the lanes and type to write. Drag over the waveform to lock, redo or loop."
_BUTTONS = {
    "lock": "Lock",
    "again": "Redo",
    "copy": "Copy to repeats",
    "borrow": "Take from…",
    "cut-out": "Cut out",
    "excerpt": "Dance only this",
}


class SelectionBar(QWidget):
    def __init__(self, studio: Studio, writer: Writer, commands: Commands) -> None:
        super().__init__()
        self._studio, self._writer = studio, writer
        self._problem: Problem | None = None
        self.warning = label(role="warning")
        self.remedy = button("Mend it", lambda: writer.mend(self._problem) if self._problem else None)
        self.what = label(role="note")
        self.what.setMaximumWidth(600)
        self._buttons = []
        for key, short in _BUTTONS.items():
            commands[key].setIconText(short)
            self._buttons.append(action_button(commands[key], text=True))
        layout = row(self.what, *self._buttons, self.warning, self.remedy, None, gap=4)
        layout.setContentsMargins(8, 0, 0, 0)
        layout.insertSpacing(1, 8)
        self.setLayout(layout)
        for signal in (studio.selection_changed, studio.changed, writer.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        studio, span = self._studio, self._studio.selection
        is_writing = self._writer.is_writing and studio.score
        if span:
            words = span_in_words(studio.counts, span)
            self.what.setText(self.what.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, 340))
        else:
            self.what.setText(self._at_cursor() if is_writing else _HINT if studio.song else "")
        for each in self._buttons:
            each.setVisible(bool(span))
        self._problem = problem = self._selected_problem() if is_writing and not span else None
        self.warning.setVisible(bool(problem))
        self.remedy.setVisible(bool(problem))
        if problem:
            self.warning.setText(problem.text)
            self.remedy.setText(problem.remedy.title)

    def _at_cursor(self) -> str:
        writer, counts = self._writer, self._studio.counts
        assert counts
        score, tick, span = writer.score, writer.cursor, writer.span
        place = counts.place(score.time_of(tick) + 0.01) + count_words(tick % TICKS)[1:]
        block = entry_at(writer.blocks(), span[0]) if span else None
        if block and span == (block.start, block.end):
            return f"{place}   ·   {block_words(block, score.moves[block.move], len(writer.who))}"
        return f"{place}   ·   Type a move. Esc gives the letters back to the shortcuts."

    def _selected_problem(self) -> Problem | None:
        writer = self._writer
        first, last = map(writer.score.time_of, writer.span or (0, 0))
        return next((one for one in writer.problems if first <= one.time < last), None)
