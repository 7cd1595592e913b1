"""The Write menu."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from core.score.blocks import extent
from core.score.marks import HALF
from core.score.parts import TICKS
from gui.commands import Command as Do
from gui.commands import Test
from gui.studio.editor import Editor
from gui.studio.studio import Studio
from gui.studio.writer import Outcome
from gui.writing.bar import MANNERS, manner_of, restyle
from gui.writing.groups import edit_group

ON_A_MOVE = (
    "other-side",
    "repeat",
    "half-time",
    "double-time",
    "split-move",
    "arms",
    "copy-moves",
    "paste",
    "erase",
)
"""For the timeline's context menu."""


def write_menu(
    window: QWidget, studio: Studio, editor: Editor, project: Test, score: Test, has_keys: Test
) -> list[Do | None]:
    """`has_keys` is false while a field, a list or a button has the keyboard."""
    writer = editor.writer

    def can_write() -> object:
        return score() and not studio.draft

    def do(key: str, title: str, keys: str, run: Callable[[], object], icon: str | None = None) -> Do:
        return Do(key, title, keys, run, can_write, icon=icon, keys_need=has_keys)

    def edit(
        key: str, title: str, keys: str, how: Callable[..., Outcome], *args: Any, icon: str | None = None
    ) -> Do:
        return do(key, title, keys, partial(writer.edit, title, partial(how, *args)), icon)

    def step(name: str, by: int) -> None:
        """To the next choice. Facings go all the way round."""
        choices = list(MANNERS[name])
        index = choices.index(manner_of(writer, name)) + by
        index = index % len(choices) if name == "facing" else min(max(index, 0), len(choices) - 1)
        restyle(writer, name, choices[index])

    def type_here() -> None:
        writer.put_cursor(writer.cursor)
        writer.typing_asked.emit()

    def type_arms() -> None:
        entries = writer.selected
        writer.put_cursor(extent(writer.score, entries)[0] if entries else writer.cursor, "arms")
        writer.typing_asked.emit()

    def next_lanes() -> None:
        options, shown = writer.whose
        turns = list(options)
        writer.show_lanes_of(turns[(turns.index(shown) + 1) % len(turns)])

    fill_open = partial(writer.fill_in, only_open=True)
    return [
        Do("blank", "Start a blank score", "Alt+N", writer.start_blank, project),
        do("write", "Write a move here", "Return or Enter", type_here),
        Do("what-next", "What next?", "Ctrl+J", editor.suggester.ask, score),
        Do(
            "what-next-freestyle",
            "What next, in freestyle?",
            "Ctrl+Shift+J",
            partial(editor.suggester.ask, freestyle=True),
            score,
        ),
        Do("freestyle", "Freestyle the selection", "Alt+J", editor.suggester.improvise, can_write),
        Do("fill-rest", "Fill in the rest", "Ctrl+G", writer.fill_in, can_write),
        Do("fill-open", "Fill in only the open counts", "Ctrl+Shift+G", fill_open, can_write),
        None,
        do("cut-moves", "Cut", "Ctrl+X", partial(writer.copy, cut=True)),
        do("copy-moves", "Copy", "Ctrl+C", writer.copy),
        replace(
            edit("paste", "Paste", "Ctrl+V", writer.pasting), needs=lambda: can_write() and writer.clipboard
        ),
        replace(
            do("erase", "Remove the move", "Backspace", writer.erase),
            keys_need=lambda: has_keys() and writer.is_writing,
        ),
        edit("repeat", "Repeat", "Ctrl+R", writer.repeating, icon="repeat"),
        edit("other-side", "Mirror to the other side", "Ctrl+L", writer.mirroring, icon="sides"),
        None,
        edit("earlier", "Half a count earlier", "Ctrl+Left", writer.shifting, -HALF),
        edit("later", "Half a count later", "Ctrl+Right", writer.shifting, HALF),
        edit("half-time", "Dance it in half time", "Alt+S", writer.stretching, Fraction(2), icon="widen"),
        edit(
            "double-time",
            "Dance it in double time",
            "Alt+D",
            writer.stretching,
            Fraction(1, 2),
            icon="narrow",
        ),
        edit("hold", "Hold for a count more", "Ctrl+Shift+Right", writer.holding, TICKS, icon="hold"),
        edit("shorten", "End a count sooner", "Ctrl+Shift+Left", writer.holding, -TICKS),
        edit("split-move", "Split the move at the cursor", "Alt+X", writer.splitting, icon="split"),
        None,
        do("arms", "Change its arms", "Alt+M", type_arms, "arms"),
        do("face-left", "Face more to the left", "Alt+L", partial(step, "facing", -1)),
        do("face-right", "Face more to the right", "Alt+R", partial(step, "facing", 1)),
        do("higher", "Higher", "Ctrl+Up", partial(step, "level", 1)),
        do("lower", "Lower", "Ctrl+Down", partial(step, "level", -1)),
        do("bigger", "Bigger", "Ctrl+Shift+Up", partial(step, "size", 1)),
        do("smaller", "Smaller", "Ctrl+Shift+Down", partial(step, "size", -1)),
        None,
        do("next-lanes", "Write for the next group or dancer", "Alt+Y", next_lanes),
        do("group", "Make or change a group…", "Alt+G", partial(edit_group, window, writer), "group"),
        Do(
            "audition",
            "Play each move as it is written",
            "Alt+Q",
            lambda: setattr(writer, "auditions", not writer.auditions),
            None,
            lambda: writer.auditions,
            keys_need=has_keys,
        ),
    ]
