"""A take that dances what a count sheet says, with the rest composed around it."""

from itertools import groupby, pairwise

from core.analysis.model import Analysis
from core.base.errors import EightcountError
from core.base.progress import SILENT, Progress
from core.base.spans import merged
from core.compose.choreographer import blank, needs_staging, staged
from core.compose.filling import fill
from core.compose.generate import measured_take
from core.compose.moves.brief import brief_for
from core.compose.moves.repertoire import keys_named, known_moves, own_moves
from core.compose.settings import Settings
from core.compose.take import Take
from core.score.formation_edits import with_time
from core.score.marks import with_lyrics_of
from core.score.mask import covered, mask_of
from core.score.model import Score
from core.score.parts import RelationKind
from core.score.relations import related, with_relations
from core.score.sheet_file import SheetFile
from core.score.sheet_reading import read_into


def take_from_sheet(
    analysis: Analysis,
    settings: Settings,
    sheet: SheetFile,
    like: Score | None = None,
    *,
    progress: Progress = SILENT,
) -> Take:
    """The sheet may also name the moves and groups of `like`, whose lyrics are kept unless it has its own."""
    score = blank(analysis.counts, settings, like)
    moves = known_moves(own_moves(settings, progress.part(0, 0.1))) | (like.moves if like else {})
    keys_named(settings.banned, moves, strict=not like)
    required = keys_named(settings.required, moves, strict=not like)
    score, relations = read_into(score, sheet, analysis.counts, moves)
    score = composed_around(score, relations, analysis, settings, progress.part(0.1, 1))
    if not like and (missing := [key for key in required if key not in score.moves]):
        raise EightcountError(f"{moves[missing[0]].name} is required. Write it in {sheet.name}.")
    return measured_take(with_lyrics_of(score, like), analysis, settings)


def composed_around(
    score: Score,
    relations: dict[int, RelationKind],
    analysis: Analysis,
    settings: Settings,
    progress: Progress,
) -> Score:
    """A score that holds only what the user wrote, staged and filled in. `relations` are theirs, by tick."""
    if len(score.cast) > 1 and score.entries:
        if needs_staging(score, mask_of(score)):
            score = staged(score, brief_for(score, analysis, settings), progress.part(0, 0.1).showing(None))
        score = with_time(_related_as_written(score, relations), range(len(score.formations)))
    return fill(score, mask_of(score), analysis, settings, progress.part(0.1, 1).showing(None))


def _related_as_written(score: Score, named: dict[int, RelationKind]) -> Score:
    """In an eight with written steps, the cast relates as the sheet says, or else as those steps show."""
    written = covered(score, score.entries)[0].any(axis=0)
    shared = covered(score, (one for one in score.entries if one.who == score.everybody))[0, 0]
    eights = [span for span in pairwise([*score.eights, score.ticks]) if written[slice(*span)].any()]
    kinds: dict[int, RelationKind] = {}
    for first, last in eights:
        is_together = 2 * shared[first:last].sum() >= written[first:last].sum()
        kinds[first] = "unison" if is_together else "individual"
    # What the sheet names holds until it names another.
    kinds = {tick: kind for tick, kind in kinds.items() if tick < min(named, default=score.ticks)} | named
    for first, last in merged(eights):
        changes = [(tick, kinds[tick]) for tick in sorted(kinds) if tick < last]
        turns = [next(run) for _, run in groupby(changes, key=lambda change: change[1])]
        starts = {max(tick, first): kind for tick, kind in sorted({*turns, *named.items()}) if tick < last}
        chosen = [related(score, tick, kind, author="user") for tick, kind in starts.items()]
        score = with_relations(score, chosen, first, last)
    return score
