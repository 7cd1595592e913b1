"""Filling a mask with whichever composer the settings name."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from core.analysis.model import Analysis
from core.base.progress import SILENT, Progress
from core.compose.methods import METHODS
from core.compose.settings import Settings
from core.score.mask import Mask
from core.score.model import Score


def fill(
    score: Score,
    mask: Mask,
    analysis: Analysis,
    settings: Settings,
    progress: Progress = SILENT,
    **options: Any,
) -> Score:
    """`options` are those of `choreographer.fill`."""
    composer: Callable[..., Score] = resolve_name(METHODS[settings.method].composer)
    return composer(score, mask, analysis, settings, progress, **options)
