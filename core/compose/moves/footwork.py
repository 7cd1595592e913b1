"""Composing the steps lane: which moves, and to which side."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Floats
from core.base.progress import SILENT, Progress
from core.compose.moves.accents import hit_ticks
from core.compose.moves.brief import Brief
from core.compose.moves.fold import Fold, Gap
from core.compose.moves.joins import join_costs
from core.compose.moves.likeness import A_DEVIATION, like_where_it_returns, move_likeness
from core.compose.moves.searching import REPEATING, Terms, insist, leaning, search
from core.compose.moves.tokens import Token, Tokens, tokens_of, wishes
from core.motion.engine.traits import traits
from core.motion.moves.move import Move
from core.score.feet import POSES, SHOWY, on_the_free_foot, stumbles
from core.score.floor.demands import floor_demands
from core.score.floor.plan import pace
from core.score.model import Score
from core.score.parts import TICKS, Entry
from core.score.rows import Row, cut, entry_at, overlapping

_SPARE_FILLERS = 3
"""How many of the simplest moves may be cut to fit spare counts."""
_STRETCH = 1.35
"""Of a move's `pace`: what it is asked to travel without loss."""
_TRAVELLING = 0.2
"""Metres a count from which the dancers are going somewhere, and not just drifting."""
_AIMLESS = 0.8
"""Of `Weights.room`: lost for each metre that a walk would cover with nowhere to go."""


class Voice(NamedTuple):
    """Whose line it is, and what it has to go with."""

    beside: Row
    """Their entries that stay."""
    before: Sequence[str] = ()
    """The key of the move that each count had."""
    loyalty: float = 0.0
    """Earned a count by that move again; below 0 to get another."""
    others: Sequence[Row] = ()
    """What the rest dance, if the line is a dancer's own."""
    number: int = 0


def footwork(
    score: Score,
    ticks: NDArray[np.bool_],
    voice: Voice,
    brief: Brief,
    known: Mapping[str, Move],
    progress: Progress = SILENT,
) -> list[Entry]:
    """Entries, for nobody yet, that fill the whole counts among `ticks`. `known` has all the moves."""
    line: list[Entry] = []
    for felt, own, share in brief.by_feel(ticks, progress):
        beside = sorted([*voice.beside, *line], key=lambda entry: entry.start)
        line += _in_one_feel(score, own, voice._replace(beside=beside), felt, known, share)
    return sorted(line, key=lambda entry: entry.start)


def _in_one_feel(
    score: Score,
    ticks: NDArray[np.bool_],
    voice: Voice,
    brief: Brief,
    known: Mapping[str, Move],
    progress: Progress,
) -> list[Entry]:
    fold = Fold(brief, ticks)
    if not len(fold):
        return []
    terms = _terms(score, fold, voice, brief, known)
    danced = {*score.moves, *(entry.move for entry in voice.beside)}
    insist([key for key in brief.repertoire.featured if key not in danced and not voice.others], fold, terms)
    gaps = search(
        score, fold, terms, brief, quickly=bool(voice.others) or not brief.listens, progress=progress
    )
    travelling = floor_demands(score)[1] >= _TRAVELLING

    line: list[Entry] = []
    first_sides: dict[int, bool] = {}
    for gap, tokens in gaps:
        entries = _unfolded(gap, tokens, brief, known, travelling)
        start = entries[0].start
        before = line[-1] if line and start - line[-1].end < TICKS else entry_at(voice.beside, start - 1)
        # A whole gap goes to one side or the other, as the form would have it unless the feet say no.
        wanted = first_sides.get(gap.step, gap.turn.other_side) != gap.turn.other_side
        after = entry_at(voice.beside, entries[-1].end)
        options = [
            [one._replace(mirrored=one.mirrored != side) for one in entries] for side in (wanted, not wanted)
        ]
        chosen = min(
            options,
            key=lambda each: (
                2 * bool(before and stumbles(before, each[0], known))
                + bool(after and stumbles(each[-1], after, known))
            ),
        )
        first_sides.setdefault(gap.step, chosen[0].mirrored != gap.turn.other_side)
        line += chosen
    return line


def _terms(score: Score, fold: Fold, voice: Voice, brief: Brief, known: Mapping[str, Move]) -> Terms:
    weights, tokens, (room, way) = brief.weights, _tokens(brief), floor_demands(score)
    moves, repeats = tokens.moves, np.array([token.times - 1 for token in tokens])
    bias, start_bias = wishes(tokens, fold, brief, room, voice.number)
    for gain in _phrasing(tokens, fold, brief):
        bias += gain
    for loss in _floor_costs(score, tokens, fold, brief, room, way):
        bias -= loss

    joins = weights.join * join_costs(moves, moves)
    start_bias -= repeats * tokens.of(joins.diagonal())
    joins -= weights.momentum * np.equal.outer(
        [move.prepares or "" for move in moves], [move.role for move in moves]
    )
    for gap in fold.gaps:
        if before := entry_at(voice.beside, TICKS * gap.first - 1):
            start_bias[gap.step] -= _beside(tokens, join_costs([known[before.move]], moves)[0], before, brief)
        if after := entry_at(voice.beside, gap.end):
            bias[gap.step + gap.counts - 1] -= _beside(
                tokens, join_costs(moves, [known[after.move]])[:, 0], after, brief
            )

    if voice.before:
        bias += voice.loyalty * leaning(voice.before, fold, tokens)
    if voice.others:
        bias += tokens.of(fold.mean(_interaction(score, moves, voice.others, brief, known)))
    elif danced := [
        entry for entry in voice.beside if entry.move in score.moves and known[entry.move].role not in POSES
    ]:
        like = like_where_it_returns(moves, danced, score, brief.analysis)
        bias += A_DEVIATION * weights.music * tokens.of(fold.mean(like))
    return Terms(
        tokens, bias, start_bias, joins[np.ix_(tokens.move, tokens.move)], np.ones(len(tokens), bool)
    )


def _phrasing(tokens: Tokens, fold: Fold, brief: Brief) -> Iterator[Floats]:
    """Biases (steps, V): turns and jumps on the peaks and off the hits, few walks, and both sides."""
    weights, heard, moves = brief.weights, brief.heard, tokens.moves
    showy = tokens.of([move.role in SHOWY for move in moves])
    hits = np.bincount(np.array(hit_ticks(heard.moments), int) // TICKS, minlength=len(heard.peak))
    peak = fold.mean(heard.peak)
    yield np.outer(
        weights.peak * np.where(peak, peak, -1 / 3) - weights.clear_hits * fold.total(hits * 1.0), showy
    )
    plain = tokens.of([move.plain or move.role in POSES for move in moves])
    yield -weights.plain * np.outer(1 + 2 * fold.mean(heard.energy).clip(0, 1), plain)
    again = np.array([token.times > 1 for token in tokens])
    yield weights.both_sides * again * (1 - showy) * tokens.of(list(map(_changes_sides, moves)))


def _floor_costs(
    score: Score, tokens: Tokens, fold: Fold, brief: Brief, room: Floats, way: Floats
) -> Iterator[Floats]:
    """(steps, V) each, for the `floor_demands`: falling short of the way, reaching too far, and roaming."""
    weights, moves, way = brief.weights, tokens.moves, fold.most(way)[:, None]
    paces = _STRETCH * np.array(
        [pace(token.move) * min(token.move.counts / token.each, 2) for token in tokens]
    )
    yield weights.travel * np.maximum(way - paces, 0)

    # Out of unison, neighbours may reach for each other.
    kinds = [score.relation_on(TICKS * count).kind for count in range(len(room))]
    apart = fold.most(np.not_equal(kinds, "unison").astype(float))[:, None]
    reaches = tokens.of([np.abs(traits(move).extent[:2]).max() for move in moves])
    yield weights.room * apart * np.maximum(2 * reaches + fold.most(-room)[:, None], 0) / 2

    # A move that travels needs the whole cast to go with it, and a walk needs somewhere to go.
    roaming = tokens.of([np.hypot(*move.travel) / move.counts for move in moves])
    heads = tokens.of([move.heads for move in moves])
    yield weights.room * roaming * np.where(heads, _AIMLESS * (way < _TRAVELLING), np.maximum(apart, way > 0))


def _changes_sides(move: Move) -> bool:
    """Whether it leaves the foot free on which its other side starts."""
    return {traits(move).free_foot, traits(move, True).first_foot} != {"left", "right"}


def _tokens(brief: Brief) -> Tokens:
    moves = brief.choice.steps
    tokens = Tokens(
        one for move in moves for one in tokens_of(move, brief, most_times=brief.settings.max_repeats)
    )
    simplest = sorted(moves, key=lambda move: (move.role != "step", move.difficulty, traits(move).energy))
    for move in simplest[:_SPARE_FILLERS]:
        tokens += [
            tokens_of(move, brief, most_times=1)[0]._replace(each=each, whole=False) for each in (1, 2, 3)
        ]
    return tokens


def _beside(tokens: Tokens, joins: Floats, neighbour: Entry, brief: Brief) -> Floats:
    """(V,): the cost of standing next to an entry that stays. The same move would repeat too often."""
    return tokens.of(
        brief.weights.join * joins
        + REPEATING * np.array([move.key == neighbour.move for move in tokens.moves])
    )


def _interaction(
    score: Score, moves: Sequence[Move], others: Sequence[Row], brief: Brief, known: Mapping[str, Move]
) -> Floats:
    """(counts, moves): like what the others dance, and not the very same."""
    index = {
        key: number for number, key in enumerate(sorted({entry.move for row in others for entry in row}))
    }
    shares = np.zeros((len(score.beats) - 1, len(index)))
    for entry in (entry for row in others for entry in row):
        shares[entry.start // TICKS : entry.end // TICKS, index[entry.move]] += 1
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
    likeness = move_likeness([*map(known.__getitem__, index), *moves])[: len(index), len(index) :]
    same = np.equal.outer(np.array(list(index), str), [move.key for move in moves])
    return brief.weights.kinship * shares @ (likeness * ~same) - brief.weights.clones * np.sqrt(shares @ same)


def _unfolded(
    gap: Gap,
    tokens: Sequence[tuple[int, Token]],
    brief: Brief,
    moves: Mapping[str, Move],
    travelling: NDArray[np.bool_],
) -> list[Entry]:
    """To its first side. A repeat changes sides and a move that travels heads home, as the feet allow."""
    entries: list[Entry] = []
    aside = 0.0
    for first, (move, rhythm, each, times, _) in tokens:
        size = round(float(brief.sizes[first : first + each * times].mean()), 2)
        turned = not move.heads and not travelling[gap.first : gap.first + gap.counts].any()
        level = gap.turn.level * (move.role == "step")
        for time in range(times):
            side = not entries[-1].mirrored if time else aside * move.travel[0] > 0
            entry = Entry(
                move.key, TICKS * (first + time * each), TICKS * each, (), "composer", side, size, rhythm
            )
            entry = entry._replace(facing=gap.turn.facing * turned, level=level)
            entries.append(on_the_free_foot(entry, entries[-1] if entries else None, moves))
            aside += move.travel[0] * (-1 if entries[-1].mirrored else 1)
    return cut(entries, gap.end)


def keys_by_count(row: Row, score: Score) -> list[str]:
    found = (overlapping(row, TICKS * count, TICKS * (count + 1)) for count in range(len(score.beats) - 1))
    return [entries[0].move if entries else "" for entries in found]
