"""Composing the arms lane over the steps: which phrases, and in which of the music's rhythms."""

import numpy as np
from numpy.typing import NDArray

from core.base.arrays import Floats
from core.base.progress import SILENT, Progress
from core.compose.moves.brief import Brief
from core.compose.moves.fold import Fold
from core.compose.moves.searching import Terms, insist, search
from core.compose.moves.tokens import Token, Tokens, quarters_of, tokens_of, wishes
from core.motion.moves.move import Move
from core.score.feet import POSES
from core.score.floor.demands import floor_demands
from core.score.model import Score
from core.score.parts import TICKS, Entry
from core.score.rows import Row, cut, entry_at

_OWN = Move(key="own arms", name="Own arms", styles=(), counts=1, cues=(), role="arms")
"""The token that leaves a step its own arms."""
_RHYTHMS = {
    2: ((0, 6), (0, 18)),
    4: ((0, 12, 18, 24), (0, 6, 12, 24), (0, 12, 18, 36), (0, 18, 24, 36), (0, 24, 30, 36), (0, 12, 30, 36)),
}
"""What a phrase with a shape on each count can borrow: "1, 2 & 3, hold 4" and the like."""
_BARE_WALK = 5.0
"""Lost a count by a plain step with no phrase over it: more than any wish can earn."""
_FASTEST_BORROWING = 140
_PLAINER = 0.15
"""How much better than its own a rhythm must meet the notes."""


def arm_phrases(
    score: Score, ticks: NDArray[np.bool_], steps: Row, brief: Brief, progress: Progress = SILENT
) -> list[Entry]:
    """Entries, for nobody yet, over those of `steps` that lie among `ticks` and can carry other arms."""
    line: list[Entry] = []
    for felt, own, share in brief.by_feel(ticks, progress):
        line += _in_one_feel(score, own, steps, felt, share)
    return sorted(line, key=lambda entry: entry.start)


def _in_one_feel(
    score: Score, ticks: NDArray[np.bool_], steps: Row, brief: Brief, progress: Progress
) -> list[Entry]:
    moves, bare, plain = (
        brief.repertoire.moves | score.moves,
        np.zeros_like(ticks),
        np.zeros(len(score.beats) - 1),
    )
    for entry in steps:
        move = moves[entry.move]
        bare[entry.start : entry.end] = not move.own_arms and move.role not in POSES
        plain[entry.start // TICKS : entry.end // TICKS] = move.plain
    fold = Fold(brief, ticks & bare)
    if not len(fold) or not brief.choice.arms or not brief.listens:
        return []

    tokens = Tokens(one for move in brief.choice.arms for one in tokens_of(move, brief, most_times=2))
    tokens.append(Token(_OWN, (), 1))
    bias, start_bias = wishes(tokens, fold, brief, floor_demands(score)[0], 0)
    # Own arms are worth what the best phrase is, so that only this term says whether to have a phrase.
    wanted = brief.weights.layers * fold.mean(brief.heard.energy)
    bias[:, -1] = bias[:, :-1].max(axis=1) - wanted - _BARE_WALK * fold.most(plain)
    bias[:, :-1] += brief.weights.both_sides / 2 * np.array([token.times > 1 for token in tokens[:-1]])
    terms = Terms(
        tokens, bias, start_bias, np.zeros((len(tokens),) * 2), np.arange(len(tokens)) < len(tokens) - 1
    )
    insist([key for key in brief.repertoire.featured if key not in score.moves], fold, terms)

    line: list[Entry] = []
    notes = fold.mean(brief.heard.rhythm)
    for gap, found in search(score, fold, terms, brief, quickly=False, progress=progress):
        entries = []
        for first, (move, rhythm, each, times, _) in found:
            under = entry_at(steps, TICKS * first)
            for count in range(first, first + each * times, each) if move is not _OWN and under else ():
                assert under
                heard = notes[gap.step + count - gap.first :][:each].ravel()
                side = under.mirrored != (count > first)
                timing = rhythm or _borrowed(move, heard, brief)
                entries.append(
                    Entry(move.key, TICKS * count, TICKS * each, (), "composer", side, under.size, timing)
                )
        line += cut(entries, gap.end)
    return line


def _borrowed(move: Move, notes: Floats, brief: Brief) -> tuple[int, ...]:
    """The rhythm that meets the notes (quarters,) best. Beginners and quick music keep their own."""
    easy = brief.settings.difficulty == 1 or brief.feel.tempo > _FASTEST_BORROWING
    if easy or not brief.weights.rhythm or (quarters_of(move, ()) % 4).any():
        return ()
    return max(
        ((), *_RHYTHMS.get(move.counts, ())),
        key=lambda rhythm: notes.take(quarters_of(move, rhythm), mode="clip").sum() - _PLAINER * bool(rhythm),
    )
