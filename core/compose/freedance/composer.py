"""The learned composer. It fills a mask: formations, poses, parts, freestyle, room."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from core.analysis.model import Analysis
from core.base.progress import SILENT, Progress
from core.compose.choreographer import needs_staging, staged
from core.compose.freedance.improvising import Improvisation
from core.compose.moves.brief import Brief, brief_for
from core.compose.moves.poses import poses
from core.compose.moves.repertoire import repertoire_of
from core.compose.settings import Settings
from core.compose.staging.travel import travelled
from core.compose.staging.voices import on_levels, voiced
from core.motion.moves.move import LATIN, Move
from core.score.feet import POSES
from core.score.floor.plan import pace
from core.score.mask import Mask, filled_in, mask_of, opened, vacant, written
from core.score.model import Score
from core.score.parts import Entry
from core.score.relations import lead
from core.score.rows import LANES
from core.score.squeezing import squeezed

_NEAREST_FILMED = {"pom": "hip-hop", "musical-theatre": "jazz"} | dict.fromkeys(LATIN, "salsa")
"""Unless a style is asked for, it is one that was learnt mostly from real dancers."""
_FREESTYLE_PACE = 0.3
"""Metres a count that learned steps can be sent. Formations are no farther apart than that allows."""


def fill(
    score: Score,
    mask: Mask,
    analysis: Analysis,
    settings: Settings,
    progress: Progress = SILENT,
    *,
    loyalty: float = 0.0,
    lead_of: Score | None = None,
) -> Score:
    """As `choreographer.fill`. Below 0, `loyalty` makes sure of other moves than those that were there."""
    mask, old = opened(score, mask), score
    if not mask[0].any():
        return score
    brief = _brief(score, analysis, settings)
    chance = brief.chance(8, zlib.crc32(" ".join(old.moves).encode()) * (loyalty < 0))
    score = written(score, mask, [], {})
    if not lead_of and loyalty <= 0 and needs_staging(score, mask):
        # Short of unison, how the dancers relate is the model's to say.
        apart = brief.settings.but(together=float(settings.is_all_in_unison))
        score = staged(score, replace(brief, settings=apart), progress.part(0, 0.05))

    def free() -> Mask:
        return mask & vacant(score)

    def put(entries: Iterable[Entry], moves: Mapping[str, Move]) -> Score:
        return filled_in(score, mask, entries, brief.repertoire.moves | score.moves | dict(moves))

    def led(steps: list[Entry], arms: list[Entry], moves: Mapping[str, Move]) -> Score:
        knowing = replace(brief.repertoire, moves=brief.repertoire.moves | dict(moves))
        return put(voiced(score, steps, arms, replace(brief, repertoire=knowing)), moves)

    score = put(on_levels(score, poses(score, brief), brief.repertoire.moves | score.moves), {})
    if lead_of:
        ticks = free()[0].mean(axis=0) > 0.5
        steps, arms = (
            [
                one._replace(author="composer", squeeze=0, ends=None)
                for one in lead(lead_of, lane)
                if ticks[one.start : one.end].all() and lead_of.moves[one.move].role not in POSES
            ]
            for lane in LANES
        )
        score = led(steps, arms, lead_of.moves)
    shared = _shared(score, free()[0])
    split = 0.05 + 0.8 * shared.sum() / max(shared.sum() + (free()[0] & ~shared.any(axis=0)).sum(), 1)
    if shared.any():
        entries, moves = Improvisation(score, shared, brief, chance).entries(progress.part(0.05, split))
        score = led(entries, [], moves)
    if (rest := free()[0]).any():
        score = put(*Improvisation(score, rest, brief, chance).entries(progress.part(split, 0.85)))
    # Learned steps are too slow for the way to a wing, which takes the library's.
    for_the_wings = mask & _crossing(score)
    if for_the_wings.any():
        plain = settings.but(method="moves", own_moves=None, style=brief.repertoire.style)
        score = travelled(score, for_the_wings, brief_for(score, analysis, plain))
    return squeezed(score, mask, progress=progress.part(0.85, 1))


def _crossing(score: Score) -> Mask:
    """During the changes in which anybody enters or leaves."""
    changes = [
        (one.leave, one.arrive)
        for index, one in enumerate(score.formations)
        if index and score.on_stage(index) != score.on_stage(index - 1)
    ]
    return mask_of(score, changes)


def _brief(score: Score, analysis: Analysis, settings: Settings) -> Brief:
    """The library gives only the poses, and a pace for the staging to plan by."""
    settings = settings.but(own_moves=None, required=(), banned=(), difficulty=2, with_library=False)
    repertoire = repertoire_of(score, analysis, settings)
    style = repertoire.style
    style = style if settings.style or score.entries else _NEAREST_FILMED.get(style, style)
    striding = [key for key, move in repertoire.moves.items() if pace(move) > _FREESTYLE_PACE]
    gentle = repertoire_of(score, analysis, settings.but(style=style, banned=striding))
    return brief_for(score, analysis, settings, gentle)


def _shared(score: Score, free: Mask) -> Mask:
    """(cast, ticks): the lead's row, for one dancer, where a relation makes the parts from one phrase."""
    shared = np.zeros_like(free)
    for relation, (first, last) in score.relation_ranges if free.any(axis=1).sum() > 1 else ():
        if relation.kind != "individual":
            shared[free.sum(axis=1).argmax(), first:last] = free[:, first:last].sum(axis=0) > 1
    return shared
