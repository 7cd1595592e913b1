"""The paper's three methods: a dance that repeats its states (ST), its actions (AC) or both (SA)."""

import math
from contextlib import suppress

import numpy as np

from core.analysis.model import Analysis
from core.paper.dance import LineDance
from core.paper.grid import step_times
from core.paper.rules import LineProblem, line_problem
from core.progress import Progress
from core.search.best import best
from core.search.greedy import greedy
from core.search.music import Floats, Indices
from core.search.problem import NoDance, Solution
from core.settings import Settings

_STATES_VISITED = 0.6
_TASTE = 0.04
_STEPS_A_WHIM = 8


def searched_dance(analysis: Analysis, settings: Settings, progress: Progress) -> LineDance:
    """The greedy search's previews end where it has got to."""
    times = step_times(analysis.counts, settings)
    line = line_problem(analysis, settings, times)

    def danced(solution: Solution) -> LineDance:
        states = line.states[solution.tokens].tolist()
        return LineDance(times=times[: len(states) + 1].tolist(), states=states, state_count=settings.states)

    progress = progress.showing(danced)
    if settings.search == "greedy":
        return danced(greedy(line.problem, progress=progress))
    if settings.max_hold == 0:
        return danced(best(line.problem, seed=settings.seed, progress=progress))
    line = line.leaning(whims(line, settings.seed))
    solution = best(line.problem, seed=settings.seed, progress=progress.part(0, 0.9))
    # Too few steps cannot cross the range and still follow the music.
    states = line.states[solution.tokens]
    if (
        len(states) >= 2 * settings.states
        and (goals := _missed_reaches(line, states, settings.states)) is not None
    ):
        with suppress(NoDance):  # Silence can leave too few steps to get there.
            solution = best(
                line.leaning(goals).problem, seed=settings.seed, progress=progress.part(0.9, 1).showing(None)
            )
    return danced(solution)


def whims(line: LineProblem, seed: int) -> Floats:
    """(n, V) a seed's faint, slowly changing taste in states and actions, which sets its take apart.

    Seed 0 has none.
    """
    random, steps = np.random.default_rng([seed, 1]), line.problem.steps
    knots = np.arange(0, steps + _STEPS_A_WHIM, _STEPS_A_WHIM)
    curves = [np.interp(np.arange(steps), knots, row) for row in random.standard_normal((4, len(knots)))]
    tastes = (_TASTE * bool(seed) * np.column_stack(curves)).astype(np.float32)
    heights = (2 * line.states / line.states.max() - 1).astype(np.float32)
    return tastes[:, line.actions + 1] + tastes[:, 3:] * heights


def _missed_reaches(line: LineProblem, states: Indices, state_count: int) -> Floats | None:
    """If a dance keeps to too few states, the bans (n, V) that stretch its highest and lowest moments."""
    wanted = math.ceil(_STATES_VISITED * state_count)
    missing = wanted - int(np.ptp(states)) - 1
    if missing <= 0:
        return None
    low = int(np.clip(states.min() - missing // 2, 0, state_count - wanted))
    # Each is chosen among the steps that there is time to reach.
    steps = np.arange(len(states))
    peak = np.where(steps >= state_count // 2, states, -1).argmax()
    in_time = (steps >= state_count // 2) & (abs(steps - peak) >= wanted)
    trough = np.where(in_time, states, state_count).argmin()
    bans = np.zeros((len(states), len(line.states)), np.float32)
    bans[peak, line.states < low + wanted - 1] = -np.inf
    bans[trough, line.states > low] = -np.inf
    return bans
