"""Where an edit may write, and the one function that writes. Nothing else changes a score's entries."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import runs
from core.base.spans import outside
from core.motion.moves.move import Lane, Move
from core.score.model import Score
from core.score.parts import Author, Entry, Range
from core.score.rows import LANES

Mask = NDArray[np.bool_]
"""(lanes, cast, ticks): True where an edit may write."""


def mask_of(
    score: Score,
    ranges: Iterable[Range] | None = None,
    who: Iterable[int] | None = None,
    lanes: Sequence[Lane] = LANES,
) -> Mask:
    """By default, all of the piece for everybody."""
    mask = np.zeros((len(LANES), len(score.cast), score.ticks), bool)
    dancers = score.everybody if who is None else score.checked(who)
    layers, rows = np.ix_([LANES.index(lane) for lane in lanes], dancers)
    for first, last in [(0, score.ticks)] if ranges is None else ranges:
        mask[layers, rows, first:last] = True
    return mask


def covered(score: Score, entries: Iterable[Entry], moves: Mapping[str, Move] | None = None) -> Mask:
    """`moves` are the entries', if they are not yet the score's."""
    mask = mask_of(score, [])
    for entry in entries:
        mask[LANES.index((moves or score.moves)[entry.move].lane), entry.who, entry.start : entry.end] = True
    return mask


def vacant(score: Score) -> Mask:
    """Where nothing is danced."""
    return ~covered(score, score.entries)


def protected(score: Score, by: Author) -> Mask:
    """The locks, with all of any move that reaches into one; from a composer, the user's moves too."""
    locked = np.zeros(score.ticks, bool)
    for first, last in score.locks:
        locked[first:last] = True
    theirs = covered(score, (entry for entry in score.entries if (by, entry.author) == ("composer", "user")))
    theirs[1] |= theirs[0]  # Arms laid over the user's steps would change them.
    reaching = (entry for entry in score.entries if score.locks and locked[entry.start : entry.end].any())
    return theirs | covered(score, reaching) | locked


def unprotected(score: Score, span: Range) -> tuple[Range, ...]:
    """The parts of a range in which no dancer's steps are locked or the user's."""
    return outside([span], runs(protected(score, "composer")[0].any(axis=0)))


def opened(score: Score, mask: Mask, by: Author = "composer") -> Mask:
    """`mask` less what is protected, and less the moves that lie only partly in it."""
    mask = mask & ~protected(score, by)
    for entry in _near(score, mask):
        own = cells(score, entry)
        mask[own] &= mask[own].all(axis=1, keepdims=True)
    return mask


def written(
    score: Score, mask: Mask, entries: Iterable[Entry], moves: Mapping[str, Move], by: Author = "composer"
) -> Score:
    """With `entries` in place of whatever is in `mask`. What is protected from `by` stays as it is.

    A move that runs into the mask is cut short there, and so is a new one that runs out of it.
    """
    mask = mask & ~protected(score, by)
    near, known = set(_near(score, mask)), dict(score.moves)
    kept = [entry for entry in score.entries if entry not in near]
    for entry in near:
        kept += _until(entry, mask[cells(score, entry)])
    keys: dict[str, str] = {}
    for entry in entries:
        if entry.move not in keys:
            keys[entry.move] = adopted(moves.get(entry.move) or known[entry.move], known)
        entry = entry._replace(move=keys[entry.move], length=min(entry.length, score.ticks - entry.start))
        lane = LANES.index(known[entry.move].lane)
        for piece in (
            _until(entry, ~mask[lane, entry.who, entry.start : entry.end]) if entry.length > 0 else ()
        ):
            mask[lane, piece.who, piece.start : piece.end] = False
            kept.append(piece)
    return with_entries(score, kept, known)


def filled_in(score: Score, mask: Mask, entries: Iterable[Entry], moves: Mapping[str, Move]) -> Score:
    """With a composer's `entries`, for those of their dancers who have all of them vacant in `mask`."""
    free = mask & vacant(score)
    fitting = (
        entry._replace(who=tuple(one for one in entry.who if lane[one, entry.start : entry.end].all()))
        for entry in entries
        for lane in [free[LANES.index(moves[entry.move].lane)]]
    )
    return written(score, free, [entry for entry in fitting if entry.who], moves)


def with_entries(score: Score, entries: Iterable[Entry], moves: Mapping[str, Move], **changes: Any) -> Score:
    """For edits that renumber all the dancers or ticks alike. Dancers who do the same share an entry."""
    sharing: dict[Entry, list[int]] = {}
    for entry in entries:
        sharing.setdefault(entry._replace(who=()), []).extend(entry.who)
    merged = [entry._replace(who=tuple(sorted(who))) for entry, who in sharing.items() if who]
    merged.sort(key=lambda entry: (entry.start, entry.who, entry.move))
    danced = {key: moves[key] for key in sorted({entry.move for entry in merged})}
    return score.but(entries=merged, moves=danced, **changes)


def cells(score: Score, entry: Entry) -> tuple[int, tuple[int, ...], slice]:
    """The index of an entry in a mask."""
    return LANES.index(score.moves[entry.move].lane), entry.who, slice(entry.start, entry.end)


def _near(score: Score, mask: Mask) -> list[Entry]:
    """The entries during which the mask is open for anybody."""
    passed = np.concatenate([[0], np.cumsum(mask.any(axis=(0, 1)))]).tolist()
    return [entry for entry in score.entries if passed[entry.start + entry.length] > passed[entry.start]]


def _until(entry: Entry, barred: NDArray[np.bool_]) -> list[Entry]:
    """The entry up to each of its dancers' first barred tick, for `barred` (who, length)."""
    if not barred.any():
        return [entry]
    lengths = np.where(barred.any(axis=1), barred.argmax(axis=1), entry.length).tolist()
    return [
        entry._replace(
            length=length, who=tuple(d for d, n in zip(entry.who, lengths, strict=True) if n == length)
        )
        for length in set(lengths) - {0}
    ]


def adopted(move: Move, known: dict[str, Move]) -> str:
    """Its key in `known`, to which it is added. Another move that has its key keeps it."""
    keys = (move.key if number == 1 else f"{move.key[:190]}~{number}" for number in count(1))
    renamed = (move if key == move.key else move.but(key=key) for key in keys)
    return next(one.key for one in renamed if known.setdefault(one.key, one) == one)
