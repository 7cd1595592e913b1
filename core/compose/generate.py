"""From an analysis and settings to a take, and how a take is measured against the music."""

from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.analysis.model import Analysis
from core.base.progress import SILENT, Progress
from core.compose.methods import METHODS
from core.compose.settings import Settings
from core.compose.take import Take
from core.score.dance import Dance
from core.search.music import steps_at

_EDITS = {"line": "core.compose.paper.edits", "score": "core.compose.score_edits"}
_SAMPLES_A_PIXEL = 8


def edits_for(kind: str) -> Any:
    """The module that makes and edits one kind of dance. The paper's methods load no moves.

    Each has `make`, `redo`, `paste`, `refit`, `settled`, `completed`, `settings_of`, `as_tokens` and
    `music_for`.
    """
    return import_module(_EDITS[kind])


def make_take(analysis: Analysis, settings: Settings, progress: Progress = SILENT) -> Take:
    """Previews are Takes too. Those of the paper's greedy search end where it has got to."""
    watched = progress.showing(partial(measured_take, analysis=analysis, settings=settings))
    return measured_take(
        edits_for(METHODS[settings.method].kind).make(analysis, settings, watched), analysis, settings
    )


def measured_take(dance: Dance, analysis: Analysis, settings: Settings) -> Take:
    edits = edits_for(dance.kind)
    whole = edits.completed(dance, analysis, settings)
    alignment = edits.music_for(whole, analysis, settings).alignment(*edits.as_tokens(whole, settings)[1:])
    return Take(settings=settings, tracker=analysis.counts.tracker, dance=dance, alignment=alignment)


def dance_overview(take: Take, duration: float, size: int = 384) -> NDArray[np.float32]:
    """(size, size) from 0 to 1: the dance matrix over `duration` seconds, and 0 past the dance's end."""
    times, tokens, likeness = edits_for(take.dance.kind).as_tokens(take.dance, take.settings)
    samples = max(_SAMPLES_A_PIXEL, 2 * len(tokens) // size)
    moments = (np.arange(size * samples) + 0.5) * duration / (size * samples)
    cells = np.arange(size * samples) // samples * len(likeness) + tokens[steps_at(times, moments)]
    shares = np.bincount(cells, (moments <= times[-1]) / samples, size * len(likeness)).reshape(size, -1)
    return np.clip(shares @ likeness @ shares.T, 0, 1).astype(np.float32)
