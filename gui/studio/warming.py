"""Work that the first frame of a take would otherwise do, done beforehand on other threads."""

from functools import cache
from importlib import import_module

import numpy as np

from core.compose.take import Take
from core.motion.engine.pose_run import poses_along
from core.motion.moves.library import library
from core.score.floor.layout import presets
from gui.studio.tasks import Draft, Opened

_NEEDED_TO_PAINT = ("renderers.body.visual", "scipy.sparse", "gui.widgets.matrix")
_IN_SIGHT = 8
"""Cards in the gallery."""


@cache
def _load_once() -> None:
    for module in _NEEDED_TO_PAINT:
        import_module(module)
    poses_along(0.5)
    library()


def make_ready(arrival: object, time: float) -> None:
    """A lane's thread calls this for all that comes in, with the playhead's time. It only fills caches."""
    _load_once()
    for score in filter(None, (take.score for take in _takes_in(arrival))):
        score.pose_at(time)
        score.cue_at(time)
        score.level_at(time + np.array([-3.0, 0.0, 3.0]))
        presets(len(score.present), score.stage)


def _takes_in(arrival: object) -> list[Take]:
    """Those that will be on stage or in the gallery's sight at once."""
    match arrival:
        case Take():
            return [arrival]
        case Draft():
            return [arrival.take]
        case Opened(project=project) if project.cards:
            current = project.cards.index(project.named(None))
            return [card.take for card in project.cards[: max(current + 1, _IN_SIGHT)][-_IN_SIGHT:]]
        case list():
            return [each for each in arrival[:_IN_SIGHT] if isinstance(each, Take)]
    return []
