"""A move's timing in an entry, and which foot that leaves free for the next."""

from collections.abc import Mapping
from functools import lru_cache

from core.motion.engine.traits import first_foot, free_foot
from core.motion.moves.move import MAX_COUNTS, Foot, Move
from core.score.parts import TICKS, Entry

FRAMING = ("opening", "ending")
POSES = (*FRAMING, "freeze", "placeholder")
"""Roles that are held for as long as there is."""
SHOWY = ("turn", "jump")
WHOLE_OR_NOTHING = (*SHOWY, "level")
"""Roles that cannot stop halfway."""


def even_rhythm(move: Move, ticks: int) -> tuple[int, ...]:
    """Each of the move's counts takes `ticks`: 24 is half time and 6 double time."""
    return () if ticks == TICKS else tuple(range(0, ticks * move.counts, ticks))


def rhythm_at(move: Move, tempo: float) -> tuple[int, ...]:
    """Half time if the music is too fast for the move, and double time if it is too slow."""
    if tempo > move.tempo[1] and not move.heads and 2 * move.counts <= MAX_COUNTS:
        return even_rhythm(move, 2 * TICKS)
    slow = tempo < move.tempo[0] <= 2 * tempo <= move.tempo[1] and move.counts % 4 == 0
    return even_rhythm(move, TICKS // 2 if slow else TICKS)


def natural_length(move: Move, rhythm: tuple[int, ...] = ()) -> int:
    """The ticks that it takes, with its last count as long as the one before."""
    return 2 * rhythm[-1] - rhythm[-2] if len(rhythm) > 1 else TICKS * (len(rhythm) or move.counts)


def feet(entry: Entry, move: Move) -> tuple[Foot | None, Foot | None]:
    """The foot that an entry needs free, and the one that it leaves free. None is either, as in a pose."""
    if move.role in POSES:
        return None, None
    return _feet(move, entry.mirrored, entry.length, entry.rhythm)


def stumbles(entry: Entry, following: Entry, moves: Mapping[str, Move]) -> bool:
    """Whether `following` comes straight after, and starts on the foot that bears the weight."""
    free, needed = feet(entry, moves[entry.move])[1], feet(following, moves[following.move])[0]
    return following.start - entry.end < TICKS and None not in (free, needed) and free != needed


def on_the_free_foot(entry: Entry, before: Entry | None, moves: Mapping[str, Move]) -> Entry:
    """The entry, to the other side if it has to be."""
    return entry._replace(mirrored=not entry.mirrored) if before and stumbles(before, entry, moves) else entry


def repeated(entry: Entry, move: Move, last: int) -> list[Entry]:
    """The entry again for as long as it fits whole before `last`, to each side in turn if the feet allow."""
    entries = [entry]
    while entries[-1].end + entry.length <= last:
        again = entries[-1]._replace(start=entries[-1].end, mirrored=not entries[-1].mirrored)
        entries.append(on_the_free_foot(again, entries[-1], {entry.move: move}))
    return entries


@lru_cache(maxsize=4096)
def _feet(
    move: Move, mirrored: bool, length: int, rhythm: tuple[int, ...]
) -> tuple[Foot | None, Foot | None]:
    return first_foot(move, mirrored), free_foot(
        move, mirrored, length / TICKS, tuple(tick / TICKS for tick in rhythm)
    )
