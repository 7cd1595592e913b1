"""The mouse and the keys on a score's lanes."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from core.compose.shorthand import Wish
from core.motion.moves.move import Lane
from core.score.blocks import blocks, extent
from core.score.marks import HALF
from core.score.parts import Entry
from core.score.rows import entry_at
from gui.studio.writer import Outcome, Writer
from gui.widgets.strip import Drag, Strip
from gui.writing.blocks import BANDS
from gui.writing.field import MoveField

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_EDGE = 6
"""Pixels at a block's end by which it is stretched."""
_NEARLY = 3
"""Pixels before a count at which a click means that count."""
_WAYS = {Key.Key_Left: -1, Key.Key_Right: 1, Key.Key_Backtab: -1, Key.Key_Tab: 1}


class Pen:
    def __init__(self, strip: Strip, writer: Writer) -> None:
        self._strip, self._writer = strip, writer
        self.field = MoveField(strip, writer)

    def place_at(self, point: QPointF) -> tuple[int, Lane]:
        tick = self._writer.tick_at(self._strip.time_at(point.x() + _NEARLY))
        return tick, "arms" if point.y() > BANDS["steps"][1] + 1 else "steps"

    def block_at(self, point: QPointF) -> Entry | None:
        score = self._writer.score
        row = blocks(score, self.place_at(point)[1], self._writer.who)
        return entry_at(row, score.tick_at(self._strip.time_at(point.x())))

    def is_at_end(self, block: Entry, point: QPointF) -> bool:
        first, last = (
            self._strip.x_of(self._writer.score.time_of(tick)) for tick in (block.start, block.end)
        )
        return last - point.x() < min(_EDGE, (last - first) / 3)

    def begin_drag(self, event: QMouseEvent) -> Drag:
        """A block is moved, or stretched by its end. Open counts, or any with Shift, are selected."""
        writer, point = self._writer, event.position()
        (tick, lane), block = self.place_at(point), self.block_at(point)
        at_end = bool(block and self.is_at_end(block, point))
        if event.modifiers() & Modifier.ShiftModifier and not at_end:
            anchor = writer.anchor
            under = entry_at(writer.blocks(), anchor)
            if block and tick >= anchor:
                anchor, tick = under.start if under else anchor, block.end
            writer.select(anchor, block.start if block and tick < anchor else tick)
            return Drag(lambda moved: writer.select(anchor, self._nearest(moved)))
        if not block:
            writer.put_cursor(tick, lane)
            return Drag(lambda moved: writer.select(tick, self._nearest(moved)))
        span = writer.span if lane == writer.lane else None
        is_selected = span and span[0] <= block.start and block.end <= span[1]
        writer.put_cursor(tick, lane, span if is_selected else (block.start, block.end))
        first, last = extent(writer.score, writer.selected)
        pressed = writer.score.tick_at(self._strip.time_at(point.x()))
        wanted: list[tuple[str, Callable[[], Outcome]]] = []

        def move(moved: QMouseEvent) -> None:
            way = writer.score.tick_at(self._strip.time_at(moved.position().x())) - pressed
            ticks, modifiers = HALF * round(way / HALF), moved.modifiers()
            if not at_end or block.end != last:
                keep = bool(modifiers & (Modifier.ControlModifier | Modifier.AltModifier))
                edit = ("Copy moves" if keep else "Move moves"), partial(writer.shifting, ticks, keep=keep)
            elif modifiers & Modifier.ShiftModifier:
                factor = Fraction(max(last - first + ticks, HALF), last - first)
                edit = "Stretch moves", partial(writer.stretching, factor)
            else:
                edit = "Hold a move", partial(writer.holding, max(ticks, HALF - block.length))
            wanted[:] = [edit] if ticks else []
            writer.try_out(edit[1] if ticks else None)

        return Drag(
            move,
            lambda: writer.edit(*wanted[0]) if wanted else None,
            partial(writer.put_cursor, tick, lane),
            partial(writer.try_out, None),
        )

    def hover(self, wish: Wish | None, point: QPointF) -> None:
        """A move from the library is over the lanes, or has left them."""
        self._writer.try_writing(wish, self.place_at(point)[0])

    def drop(self, wish: Wish, point: QPointF) -> None:
        assert wish.move
        self._writer.put_cursor(self.place_at(point)[0], wish.move.lane)
        self._writer.write(wish)

    def wants(self, event: QKeyEvent) -> bool:
        """Whether a key is for writing, even if it is a shortcut elsewhere."""
        held = event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier | Modifier.MetaModifier)
        is_typed = event.text().isalpha() or event.text() in ("&", "[", "+")
        is_moving = event.key() in (*_WAYS, Key.Key_Up, Key.Key_Down, Key.Key_Delete)
        # AltGr, with which many keyboards type a bracket, arrives as Ctrl and Alt, or as Option.
        return self._writer.is_writing and (event.text() == "[" or (not held and (is_typed or is_moving)))

    def press(self, event: QKeyEvent) -> None:
        writer, key = self._writer, Key(event.key())
        if key in (Key.Key_Up, Key.Key_Down):
            writer.put_cursor(writer.cursor, "steps" if key == Key.Key_Up else "arms")
        elif key == Key.Key_Delete:
            writer.edit("Remove moves", writer.removing)
        elif key in (Key.Key_Tab, Key.Key_Backtab):
            writer.put_cursor(
                self._next_edge(-1 if event.modifiers() & Modifier.ShiftModifier else _WAYS[key])
            )
        elif key in _WAYS and event.modifiers() & Modifier.ShiftModifier:
            writer.select(writer.anchor, self._next_edge(_WAYS[key]))
        elif key in _WAYS:
            halves = writer.cursor // HALF + 1 if _WAYS[key] > 0 else (writer.cursor - 1) // HALF
            writer.put_cursor(HALF * halves)
        else:
            self.field.open(event.text())

    def _next_edge(self, way: int) -> int:
        """Where the next block or eight starts or ends."""
        writer = self._writer
        edges = {*writer.score.eights, writer.score.ticks}
        edges |= {tick for block in writer.blocks() for tick in (block.start, block.end)}
        ahead = (tick for tick in edges if way * (tick - writer.cursor) > 0)
        return min(ahead, key=lambda tick: way * tick, default=writer.cursor)

    def _nearest(self, event: QMouseEvent) -> int:
        return HALF * round(self._writer.score.tick_at(self._strip.time_at(event.position().x())) / HALF)
