"""Where a body leaves the music's clock.

For a hit, it waits, rushes there, stops and catches up. Out of a stop, it sets off as the music does, and so
arrives a moment after it.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from core.base.arrays import Floats
from core.motion.engine.cell import cells_between
from core.motion.engine.footwork import Footwork
from core.motion.engine.support import LANE
from core.motion.geometry import ease
from core.motion.moves.channels import WIDTH, columns

_SECONDS = 0.42
"""How long before and after such a moment the clock is off, if no other is nearer."""
_MOST_COUNTS = 1.25
_AROUND = np.linspace(-1, 1, 201)
"""From the start of that time to its end. The curves below are in the same unit."""
_SPEED = np.interp(
    _AROUND,
    [-1, -0.75, -0.45, -0.25, -0.12, 0, 0.29, 0.55, 0.8, 1],
    [1, 0.7, 0.7, 1.6, 1.6, 0.04, 0.04, 1.7, 1.7, 1],
)
_CLOCK = np.cumsum(_SPEED) - _SPEED / 2
_LATE = _AROUND - np.interp(_CLOCK, _CLOCK[[0, 100, 200]], [-1, 0, 1])
_FOLLOWING = 0.37 * ease((_AROUND + 1) / 0.75) * ease(1 - _AROUND)
"""How late the body is round a hit, and round the end of a stop."""
_STOP_COUNTS = 2
"""The shortest hold that is a stop."""
_WOUND = ease((_AROUND + 1) / 0.6) * ease(-_AROUND / 0.32)
PREPARATION = np.zeros(WIDTH)
"""The body gathers before a hit, so that it has somewhere to arrive from: metres and radians."""
PREPARATION[columns("level", "waist_pitch", "chest_pitch", "head_pitch")] = -0.035, 0.08, 0.16, 0.22
PREPARATION[columns("arm_bend")] = 0.7


class Clock:
    def __init__(self, rows: Sequence[Footwork], first: float, last: float) -> None:
        moments = {-LANE: (1.0, False), LANE * len(rows): (1.0, False)}
        near = (first - 3 * _MOST_COUNTS, last + 3 * _MOST_COUNTS)
        for lane, row in enumerate(rows):
            steps, arms = ([one[i] for i in cells_between(one, *near)] for one in (row.cells, row.arms))
            stops = [
                new for old, new in pairwise(steps) if old.counts >= _STOP_COUNTS and row.timed(old).holds
            ]
            for cell in (*stops, *(cell for cell in steps + arms if cell.hit)):
                reach = min(_SECONDS / row.period(cell), _MOST_COUNTS)
                moments[lane * LANE + round(cell.start, 6)] = reach, cell.hit
        self._keys, self._reaches, self._hits = np.array([(key, *moments[key]) for key in sorted(moments)]).T
        gaps = self._keys[1:] - self._keys[:-1]
        self._rooms = self._reaches.copy()
        self._rooms[1:-1] = np.minimum(self._reaches[1:-1], np.minimum(gaps[:-1], gaps[1:]) / 2)

    def __bool__(self) -> bool:
        """Whether anybody leaves the music's clock."""
        return len(self._keys) > 2

    def read(self, lanes: Floats, counts: Floats) -> tuple[Floats, Floats]:
        """The count that each body has reached, and how much of `PREPARATION` shows."""
        keys = lanes + counts
        index = np.searchsorted(self._keys, keys)
        index -= keys - self._keys[index - 1] < self._keys[index] - keys
        reach, hit = self._rooms[index], self._hits[index]
        around = (keys - self._keys[index]) / reach
        late, following, wound = (
            np.interp(around, _AROUND, one) * reach for one in (_LATE, _FOLLOWING, _WOUND)
        )
        return counts - np.where(hit, late, following), hit * wound / self._reaches[index]
