"""What the timeline does to the entries that are selected. All that it touches becomes the user's."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from core.base.errors import EightcountError
from core.motion.moves.excerpt import excerpt
from core.motion.moves.move import Move
from core.score.blocks import extent
from core.score.entry_edits import LOCKED
from core.score.feet import POSES, WHOLE_OR_NOTHING, stumbles
from core.score.mask import covered, protected, written
from core.score.model import Score
from core.score.parts import TICKS, Entry
from core.score.rows import entry_at, mirrored, shifted

Entries = Sequence[Entry]
_QUICKEST, _SLOWEST = TICKS // 4, 4 * TICKS
"""Ticks that one of a move's counts may take."""


def rewrite(score: Score, old: Entries, new: Entries, moves: Mapping[str, Move] | None = None) -> Score:
    """`new` in place of `old`, and of whatever else is on its counts. `moves` are those of another score."""
    moves = moves or score.moves
    if any(not 0 <= entry.start < score.ticks for entry in new):
        raise EightcountError("The song has no room for that.")
    mask = covered(score, new, moves)
    if ((mask | covered(score, old)) & protected(score, "user")).any():
        raise EightcountError(LOCKED)
    # A composer's arms would hide those of the steps.
    mask[1] |= mask[0] & ~covered(score, (one for one in score.entries if one.author == "user"))[1]
    mask |= covered(score, old)
    return written(score, mask, [one._replace(author="user", ends=None) for one in new], moves, "user")


def remove(score: Score, entries: Entries) -> Score:
    return rewrite(score, entries, [])


def shift(score: Score, entries: Entries, ticks: int, *, keep: bool = False) -> Score:
    """With `keep`, a copy goes."""
    return rewrite(score, [] if keep else entries, shifted(entries, ticks))


def mirror(score: Score, entries: Entries) -> Score:
    return rewrite(score, entries, mirrored(entries))


def restyle(score: Score, entries: Entries, **changes: Any) -> Score:
    """Another facing, level or size. Arms follow the body, so they take only a size."""
    sized = {name: value for name, value in changes.items() if name == "size"}
    return rewrite(
        score,
        entries,
        [one._replace(**(changes if _is_step(score, one) else sized)) for one in entries],
    )


def repeat(score: Score, entries: Entries) -> Score:
    """Again, straight after: to the other side if the feet ask for it."""
    first, last = extent(score, entries)
    again: list[Entry] = []
    for dancer in {dancer for entry in entries for dancer in entry.who}:
        own = shifted((one._replace(who=(dancer,)) for one in entries if dancer in one.who), last - first)
        opening = next((one for one in own if _is_step(score, one)), None)
        before = opening and entry_at(score.rows["steps"][dancer], opening.start - 1)
        again += mirrored(own) if before and opening and stumbles(before, opening, score.moves) else own
    return rewrite(score, [], again)


def stretch(score: Score, entries: Entries, factor: Fraction) -> Score:
    """Every count takes `factor` times as long: 2 is half time."""
    first, last = extent(score, entries)

    def stretched(entry: Entry) -> Entry:
        move = score.moves[entry.move]
        rhythm = tuple(round(tick * factor) for tick in entry.timing(move))
        start, end = (first + round((tick - first) * factor) for tick in (entry.start, entry.end))
        gaps = [later - tick for tick, later in pairwise(rhythm)]
        if min([end - start, *gaps]) < _QUICKEST or max(gaps, default=0) > _SLOWEST:
            raise EightcountError(f"{move.name} cannot go that {'slowly' if factor > 1 else 'fast'}.")
        is_as_written = rhythm == tuple(range(0, TICKS * move.counts, TICKS))
        return entry._replace(start=start, length=end - start, rhythm=() if is_as_written else rhythm)

    return _making_way(score, entries, list(map(stretched, entries)), last)


def hold(score: Score, entries: Entries, ticks: int) -> Score:
    """The last move holds its shape for `ticks` more or, below 0, ends sooner."""
    last = extent(score, entries)[1]
    new = [one._replace(length=one.length + ticks) if one.end == last else one for one in entries]
    if min(one.length for one in new) < 1:
        raise EightcountError("It cannot be any shorter.")
    return _making_way(score, entries, new, last)


def split(score: Score, entries: Entries, tick: int) -> Score:
    """Two moves of each that runs through `tick`: its counts before, and the rest as a move of their own."""
    moves, new = dict(score.moves), list[Entry]()
    through = [one for one in entries if one.start < tick < one.end]
    if not through:
        raise EightcountError("Put the cursor inside a move to split it.")
    for entry in through:
        move, at = moves[entry.move], tick - entry.start
        landings, rest = entry.landings(move), entry._replace(start=tick, length=entry.end - tick, hit=False)
        if move.role in POSES or move.counts == 1:
            new += [entry._replace(length=at), rest]
        elif move.role in WHOLE_OR_NOTHING:
            raise EightcountError(f"{move.name} cannot stop halfway.")
        elif at in landings:
            done = landings.index(at)
            for part in (head := excerpt(move, 0, done), second := excerpt(move, done, move.counts)):
                moves[part.key] = part
            rhythm = tuple(landing - at for landing in entry.rhythm[done:])
            new += [
                entry._replace(move=head.key, length=at, rhythm=entry.rhythm[:done]),
                rest._replace(move=second.key, rhythm=rhythm),
            ]
        else:
            raise EightcountError(f"{move.name} can be split only on one of its own counts.")
    return rewrite(score, through, new, moves)


def _making_way(score: Score, old: Entries, new: Entries, last: int) -> Score:
    """The user's moves that would be covered after `last` go later, and so do any that they would cover."""
    reached, who = extent(score, new)[1], {dancer for entry in new for dancer in entry.who}
    has_steps = any(_is_step(score, one) for one in new)
    following = [
        one._replace(who=tuple(sorted(who & {*one.who})))
        for one in score.entries
        if one.author == "user" and one.start >= last and who & {*one.who}
        if has_steps or not _is_step(score, one)
    ]
    pushed: list[Entry] = []
    by = reached - following[0].start if following else 0
    for entry in following:
        if entry.start < reached:
            pushed.append(entry)
            reached = max(reached, entry.end + by)
    return rewrite(score, [*old, *pushed], [*new, *shifted(pushed, by)])


def _is_step(score: Score, entry: Entry) -> bool:
    return score.moves[entry.move].lane == "steps"
