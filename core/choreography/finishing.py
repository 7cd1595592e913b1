"""The promises that a search only leans towards, kept exactly: returns, variety and required moves."""

from dataclasses import replace

import numpy as np

from core.choreography.figures import Figures
from core.choreography.repertoire import Repertoire
from core.choreography.slots import Form, Slots
from core.errors import EightcountError
from core.search.lattice import closest
from core.search.music import Floats, Indices
from core.search.problem import Problem, Solution

MOVES_A_MINUTE, MOST_MOVES_PROMISED = 6, 16
_STAY, _FAMILIAR, _SAME_SIDE, _INSIST = 1.5, 1.5, 0.25, 100.0
_ATTEMPTS = 3


def finish(
    solution: Solution,
    problem: Problem,
    slots: Slots,
    figures: Figures,
    form: Form,
    wanted: list[int],
    variety: int,
) -> Solution:
    """The nearest legal dance in which every slot repeats its source.

    It has the `wanted` moves, as indices into `figures.moves`, and if it can `variety` moves in all.
    """
    assert problem.bias is not None and problem.start_bias is not None
    insisted = np.zeros(len(slots), bool)
    moves, sides = figures.move[solution.tokens], _sides(solution, figures)
    earnings = problem.bias * figures.lengths + problem.start_bias
    for _ in range(_ATTEMPTS):
        moves = moves[form.source]
        insisted = _make_room(moves, insisted, earnings, slots, figures, form, wanted, variety)
        chosen = figures.move == moves[:, None]
        bias = (
            problem.bias
            + chosen * (_STAY + _INSIST * insisted[:, None])
            + _FAMILIAR * _familiar(moves, slots, figures, form)
        )
        sided = figures.mirrored == (sides[form.source] ^ form.other_side)[:, None]
        start_bias = problem.start_bias + _SAME_SIDE * figures.lengths * (chosen & sided)
        solution = closest(replace(problem, bias=bias, start_bias=start_bias))
        moves, sides = figures.move[solution.tokens], _sides(solution, figures)
        if (
            (moves == moves[form.source]).all()
            and set(wanted) <= set(moves)
            and _variety(solution.tokens, figures) >= variety
        ):
            break
    return solution


def check_required(solution: Solution, figures: Figures, repertoire: Repertoire) -> None:
    danced = {figures.moves[index].key for index in np.unique(figures.move[solution.tokens])}
    if missing := [repertoire.moves[key].name for key in repertoire.required if key not in danced]:
        raise EightcountError(f"The music is too short for every required move: {missing[0]} does not fit.")


def _variety(tokens: Indices, figures: Figures) -> int:
    return len(np.unique(figures.move[tokens[figures.kind[tokens] != "pose"]]))


def _sides(solution: Solution, figures: Figures) -> np.ndarray:
    """Whether each slot is mirrored."""
    return np.concatenate(
        [
            np.repeat(figures.all[token].sides, figures.all[token].each)
            for token in solution.tokens[solution.starts]
        ]
    )


def _familiar(moves: Indices, slots: Slots, figures: Figures, form: Form) -> Floats:
    """(n, V) in a returning section, the moves of its first time."""
    first_time = slots.section == form.label
    known = np.zeros((form.label.max() + 1, len(figures.moves)))
    known[form.label[first_time], moves[first_time]] = 1
    return figures.by_move(known[form.label]) * (form.returns & (slots.kept < 0).all())[:, None]


def _make_room(
    moves: Indices,
    insisted: np.ndarray,
    earnings: Floats,
    slots: Slots,
    figures: Figures,
    form: Form,
    wanted: list[int],
    variety: int,
) -> np.ndarray:
    """Write missing moves into `moves`, over the most worn ones. Returns the slots that must now stay."""
    count = len(slots)
    steps = np.unique(figures.move[figures.kind != "pose"])
    original = (form.source == np.arange(count)) & (slots.kept < 0)
    open_to = np.isfinite(earnings[:, figures.kind == "filler"]).any(axis=1)
    singles = np.array([figure.kind == "whole" and len(figure.sides) == 1 for figure in figures.all])
    for _ in range(len(wanted) + variety):
        uses = np.bincount(moves[original | (slots.kept >= 0)], minlength=len(figures.moves))
        missing = [move for move in wanted if not uses[move] and move in steps]
        if not missing and np.count_nonzero(uses[steps]) >= variety:
            break
        tokens = np.flatnonzero(singles & np.isin(figures.move, missing[:1] or np.flatnonzero(uses == 0)))
        if not len(tokens):
            break
        # What each slot's loss would cost: little if its move is danced elsewhere too.
        lengths = np.array(
            [min(figure.each for figure in figures.all if figure.move is move) for move in figures.moves]
        )
        worn = np.log2(uses[moves].clip(1) / np.maximum(lengths[moves], 1)).clip(0, 2) - 3 * form.returns
        worn -= 20 * np.isin(moves, wanted)
        running = np.cumsum([0, *np.where(original & open_to & ~insisted, worn, -1e4)])
        ends = np.minimum(np.arange(count)[:, None] + figures.lengths[tokens], count)
        gains = (running[ends] - running[:-1, None] + earnings[:, tokens]) / figures.lengths[tokens]
        first, column = np.unravel_index(gains.argmax(), gains.shape)
        if gains[first, column] < (-100 if missing else -2):
            break
        taken = (form.source >= first) & (form.source < ends[first, column])
        moves[taken] = figures.move[tokens[column]]
        insisted[first : ends[first, column]] = True
    for move in wanted:
        # One whole run of it is enough.
        found = np.flatnonzero(moves == move)
        insisted[found[found - np.arange(len(found)) == found[:1]] if len(found) else []] = True
    return insisted
