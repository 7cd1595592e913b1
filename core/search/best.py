"""The best search: mean-field annealing over the whole song at once.

Each step starts as a mixture of all tokens. The objective's gradient says what each step would like
to be, forward-backward turns those wishes into a mixture of legal dances, and the mixture is
sharpened until one dance is left. The work is fixed by the problem's size, never by the clock.
"""

from functools import partial

import numpy as np

from core.progress import SILENT, Progress
from core.search.chain import Chain
from core.search.greedy import greedy_path
from core.search.lattice import Lattice
from core.search.music import Floats, Indices
from core.search.problem import Problem, Solution
from core.search.relaxed import Relaxed

_FIRST_SHARPNESS = (4.0, 2.5, 6.0)
"""One for each round. A blunt start finds the music's broad shape; a sharp one keeps more of chance."""
_LAST_SHARPNESS = 24.0
_SWEEPS = 44
_POLISHES = 4
_MOMENTUM, _DAMPING = 0.5, 0.3
_NODES_A_ROUND = 300_000
_MOST_DANCES = 20


def best(problem: Problem, *, seed: int = 0, effort: float = 1.0, progress: Progress = SILENT) -> Solution:
    """Never worth less than the greedy dance, which is its first preview. `effort` scales the work."""
    lattice = Lattice(problem)
    leader = greedy_path(problem, lattice, progress.part(0, 0.15).showing(None))
    progress.preview(partial(lattice.solution, leader))

    def worth(path: Indices) -> float:
        return problem.worth(lattice.token[path]) + lattice.earned(path)

    relaxed, record = Relaxed(problem), worth(leader)
    random = np.random.default_rng(seed)
    affordable = effort * _NODES_A_ROUND / lattice.scores.size
    dances = int(np.clip(affordable, 1, max(_MOST_DANCES * effort, 1)))
    rounds = _FIRST_SHARPNESS[: int(np.clip(3 * min(affordable, 1.5 * effort), 1, 3))]
    for index, sharpness in enumerate(rounds):
        part = progress.part(0.15, 1).part(index / len(rounds), (index + 1) / len(rounds))
        fields = _annealed(
            Chain(lattice, relaxed.features[lattice.token], dances),
            relaxed,
            sharpness,
            random,
            part.part(0, 0.9),
        )
        paths = [_decoded(lattice, relaxed, field, part.part(0.9, 0.9)) for field in fields]
        worths = [worth(path) for path in paths]
        path, value = paths[int(np.argmax(worths))], max(worths)
        for _ in range(_POLISHES):
            field = relaxed.gradient(relaxed.features[lattice.token[path], :, None])[:, :, 0]
            polished = _decoded(lattice, relaxed, field, part.part(1, 1))
            if (gained := worth(polished)) <= value:
                break
            path, value = polished, gained
        if value > record:
            leader, record = path, value
            progress.preview(partial(lattice.solution, leader))
    return lattice.solution(leader)


def _annealed(
    chain: Chain, relaxed: Relaxed, sharpness: float, random: np.random.Generator, progress: Progress
) -> Floats:
    """(dances, n, R) the gradient at which each of the chain's dances froze."""
    size = np.sqrt(np.square(chain.features).sum(axis=1).mean())
    noise = random.standard_normal((chain.steps, chain.features.shape[1], chain.dances), np.float32)
    dances = earlier = chain.means(noise * np.float32(0.3 / size), 1.0)
    for sweep, now in enumerate(np.geomspace(sharpness, _LAST_SHARPNESS, _SWEEPS).tolist()):
        progress.report(sweep / _SWEEPS, "Searching")
        gradient = relaxed.gradient(dances + _MOMENTUM * (dances - earlier))
        earlier, dances = dances, _DAMPING * dances + (1 - _DAMPING) * chain.means(gradient, now)
    return relaxed.gradient(dances).transpose(2, 0, 1)


def _decoded(lattice: Lattice, relaxed: Relaxed, field: Floats, progress: Progress) -> Indices:
    return lattice.best_path(lattice.scores + field @ relaxed.features[lattice.token].T, progress)
