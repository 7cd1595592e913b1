"""The paper's three methods: a dance that repeats its states (ST), its actions (AC) or both (SA)."""

from core.analysis.model import Analysis
from core.paper.dance import LineDance
from core.paper.grid import step_times
from core.paper.rules import line_problem
from core.progress import Progress
from core.search.greedy import greedy
from core.search.problem import Solution
from core.settings import Settings


def searched_dance(analysis: Analysis, settings: Settings, progress: Progress) -> LineDance:
    """The greedy search's previews end where it has got to."""
    times = step_times(analysis.counts, settings)
    line = line_problem(analysis, settings, times)

    def danced(solution: Solution) -> LineDance:
        states = line.states[solution.tokens].tolist()
        return LineDance(times=times[: len(states) + 1].tolist(), states=states, state_count=settings.states)

    return danced(greedy(line.problem, progress=progress.showing(danced)))
