"""The composer of named moves. It fills a mask: formations, poses, steps, arms, parts, accents, room."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from core.analysis.model import Analysis
from core.base.errors import EightcountError
from core.base.progress import SILENT, Progress
from core.compose.moves.accents import accented
from core.compose.moves.arms import arm_phrases
from core.compose.moves.brief import Brief, brief_for
from core.compose.moves.footwork import Voice, footwork, keys_by_count
from core.compose.moves.listening import count_times, eights_on
from core.compose.moves.poses import poses
from core.compose.moves.repertoire import repertoire_of
from core.compose.settings import Settings
from core.compose.staging.entrances import with_entrances
from core.compose.staging.formations import choose_formations
from core.compose.staging.phrases import phrases_of
from core.compose.staging.relations import choose_relations
from core.compose.staging.travel import travelled
from core.compose.staging.voices import on_levels, rejoined, voiced
from core.counts.model import Counts
from core.score.cast_edits import default_name, original
from core.score.feet import POSES
from core.score.floor.layout import as_spots, laid_out, plainest, title
from core.score.floor.stage import check_fit, default_stage
from core.score.mask import Mask, covered, filled_in, opened, protected, vacant, written
from core.score.model import Score
from core.score.parts import TICKS, Entry, Formation
from core.score.relations import lead, related, with_relations
from core.score.rows import LANES, shifted, within
from core.score.squeezing import squeezed


def blank(counts: Counts, settings: Settings, like: Score | None = None) -> Score:
    """The cast on its stage, with every count open.

    The cast of `like` keeps its groups and appearances, and its staging if the user had a hand in that.
    """
    stage, beats = settings.stage or default_stage(settings.dancers), count_times(counts)
    check_fit(settings.dancers, stage)
    shape = plainest(settings.dancers, stage)
    spots = laid_out(shape, settings.dancers, stage)
    assert spots is not None
    names = dict(enumerate(settings.names))
    score = Score(
        beats=beats,
        eights=[TICKS * eight.first for eight in eights_on(beats, counts)],
        cast=[names.get(dancer) or default_name(dancer) for dancer in range(settings.dancers)],
        stage=stage,
        formations=[
            Formation(name=title(shape, spots), leave=0, arrive=0, spots=as_spots(spots), shape=shape)
        ],
    )
    if not like or like.cast != score.cast:
        return score
    like, score = original(like), score.but(groups=like.groups, appearances=like.appearances)
    if like.ticks == score.ticks and any(one.is_kept for one in like.formations):
        return score.but(stage=like.stage, formations=like.formations, relations=like.relations)
    return score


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
    """Compose anew all of `mask` that is the composer's. With all of the piece, the formations too.

    `loyalty` is earned a count by the move that was there. With `lead_of`, that score's lead is kept, and
    only the parts are derived again.
    """
    mask, old = opened(score, mask), score
    if not mask.any():
        return score
    imported = 0.4 if settings.own_moves else 0.02
    brief = brief_for(
        score,
        analysis,
        settings,
        repertoire_of(score, analysis, settings, progress.part(0, imported).showing(None)),
    )
    progress, moves = progress.part(imported, 1), brief.repertoire.moves | score.moves
    score = written(score, mask, [], {})
    if not lead_of and loyalty <= 0 and needs_staging(score, mask):
        score = staged(score, brief, progress.part(0, 0.1))

    def put(entries: list[Entry]) -> Score:
        return filled_in(score, mask, entries, moves)

    def mostly_open(lane: int) -> NDArray[np.bool_]:
        return (mask & vacant(score))[lane].mean(axis=0) > 0.5

    score = put(on_levels(score, poses(score, brief), moves))
    ticks = mostly_open(0)
    steps, arms = _kept_lead(lead_of, ticks) if lead_of else _returning(score, ticks, brief)
    unheard = ~covered(score, [one._replace(who=(0,)) for one in steps], moves)[0, 0]
    beside = sorted([*lead(score), *steps], key=lambda entry: entry.start)
    voice = Voice(beside, keys_by_count(lead(old), old) if loyalty else (), loyalty)
    steps = sorted(
        steps + footwork(score, ticks & unheard, voice, brief, moves, progress.part(0.1, 0.4)),
        key=lambda entry: entry.start,
    )
    progress.preview(partial(put, [entry._replace(who=score.everybody) for entry in steps]))
    arms = sorted(
        arms + arm_phrases(score, mostly_open(1) & unheard, steps, brief, progress.part(0.4, 0.6)),
        key=lambda entry: entry.start,
    )
    score = put(list(voiced(score, steps, arms, brief)))
    lines = list(_own_lines(score, old, mask & vacant(score), loyalty, brief, progress.part(0.6, 0.7)))
    score = travelled(rejoined(put(lines), mask), mask, brief)
    if not old.entries and (missing := [key for key in brief.repertoire.required if key not in score.moves]):
        raise EightcountError(
            f"The music has no room for every required move: {moves[missing[0]].name} does not fit."
        )
    return squeezed(accented(score, mask, brief), mask, progress=progress.part(0.7, 1))


def needs_staging(score: Score, mask: Mask) -> bool:
    """Whether the formations are all the composer's, and `mask` is the piece, or most of an unstaged one."""
    is_most = mask.all() if score.formations[1:] else mask.mean() > 0.5
    return bool(is_most) and not score.absence and not any(one.is_kept for one in score.formations)


def staged(score: Score, brief: Brief, progress: Progress = SILENT) -> Score:
    """With formations and relations for its phrases. Relations that the user chose stay."""
    phrases = phrases_of(score, brief)
    kinds = choose_relations(score, phrases, brief)
    theirs = [(relation, span) for relation, span in score.relation_ranges if relation.author == "user"]
    score = score.but(formations=choose_formations(score, phrases, kinds, brief, progress))
    chosen = [related(score, phrase.first, kind) for phrase, kind in zip(phrases, kinds, strict=True)]
    score = with_relations(score, chosen, 0, score.ticks)
    if brief.settings.entrances:
        score = with_entrances(score, phrases, brief)
    for relation, span in theirs:
        score = with_relations(score, [relation], *span)
    return score


def _kept_lead(old: Score, ticks: NDArray[np.bool_]) -> tuple[list[Entry], list[Entry]]:
    """The lead's steps and arm phrases among `ticks`, less its waiting and the composer's accents."""
    steps, arms = (
        [
            entry._replace(who=(), author="composer", squeeze=0, ends=None)
            for entry in lead(old, lane)
            if ticks[entry.start : entry.end].all() and old.moves[entry.move].role not in POSES
            if entry.author == "user" or old.moves[entry.move].role != "hit"
        ]
        for lane in LANES
    )
    return steps, arms


def _returning(score: Score, ticks: NDArray[np.bool_], brief: Brief) -> tuple[list[Entry], list[Entry]]:
    """Where the music of a locked or written eight returns, so does its dance, if more is left to do."""
    kept, rows = protected(score, "composer")[0].mean(axis=0) > 0.5, [lead(score, lane) for lane in LANES]
    spans = [eight.ticks for eight in brief.heard.eights]
    models: dict[Hashable, int] = {}
    for (first, last), turn in zip(spans, brief.form, strict=True):
        if (
            sum(
                one.length
                for one in within(rows[0], first, last)
                if kept[one.start] and score.moves[one.move].role not in POSES
            )
            == last - first
        ):
            models.setdefault((turn.material, last - first), first)
    steps: list[Entry] = []
    arms: list[Entry] = []
    for (first, last), turn in zip(spans, brief.form, strict=True):
        if (model := models.get((turn.material, last - first))) is not None and ticks[first:last].all():
            for row, found in zip(rows, (steps, arms), strict=True):
                again = shifted(within(row, model, model + last - first), first - model)
                found += [one._replace(who=(), author="composer", ends=None) for one in again if not one.hit]
    return (steps, arms) if sum(entry.length for entry in steps) < ticks.sum() else ([], [])


def _own_lines(
    score: Score, old: Score, free: Mask, loyalty: float, brief: Brief, progress: Progress
) -> Iterator[Entry]:
    """Moves for all that is still open. Dancers with the same gaps share them, but for individuals."""
    alone = {
        dancer
        for relation in score.relations
        if relation.kind == "individual"
        for dancer in score.everybody
        if relation.part(dancer)
    }
    groups = defaultdict(list)
    for dancer in np.flatnonzero(free[0].any(axis=1)).tolist():
        groups[free[0, dancer].tobytes(), dancer if dancer in alone else None].append(dancer)
    rows, moves = list(score.rows["steps"]), brief.repertoire.moves | score.moves
    for number, who in enumerate(groups.values()):
        progress.report(number / len(groups), "Choosing the dancers' own moves")
        others = [row for dancer, row in enumerate(rows) if dancer not in who] or [[]]
        before = keys_by_count(old.rows["steps"][who[0]], old) if loyalty else ()
        line = footwork(
            score, free[0, who[0]], Voice(rows[who[0]], before, loyalty, others, 1 + who[0]), brief, moves
        )
        yield from (entry._replace(who=tuple(who)) for entry in line)
        for dancer in who:
            rows[dancer] = [*rows[dancer], *line]
