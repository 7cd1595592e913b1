"""Edits of a score that need a composer. Each is a mask to fill, so none can touch what is the user's."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np
from pydantic import ValidationError

from core.analysis.model import Analysis
from core.base.arrays import Floats, runs
from core.base.errors import EightcountError
from core.base.model import Span, first_fault
from core.base.progress import SILENT, Progress
from core.base.spans import merged, outside
from core.compose.choreographer import blank
from core.compose.filling import fill
from core.compose.moves.accents import accented, unstruck
from core.compose.moves.alternatives import Alternative, alternatives
from core.compose.moves.brief import brief_for
from core.compose.moves.likeness import lead_tokens
from core.compose.moves.poses import stills, with_ending
from core.compose.moves.recounting import SAME_TEMPO, recounting
from core.compose.settings import Settings
from core.compose.settling import mended, settled
from core.compose.staging.phrases import phrases_of
from core.compose.staging.relations import choose_relations
from core.compose.staging.travel import travelled
from core.motion.moves.move import Move
from core.score import entry_edits, path_edits, wing_edits
from core.score.cast_edits import default_name
from core.score.feet import POSES, SHOWY
from core.score.floor.stage import default_stage
from core.score.marks import recounted
from core.score.mask import covered, mask_of, opened, unprotected, vacant, written
from core.score.model import Score
from core.score.parts import TICKS, Order, Range, Relation, RelationKind
from core.score.relations import BY_PLACE, RELATIONS, lead, related, whole_moves, with_parts, with_relations
from core.score.rows import overlapping
from core.score.squeezing import squeezed
from core.score.tick_map import following
from core.search.music import StepMusic, step_music
from core.search.spans import Piece

_DISLIKE, _LOYALTY = -0.8, 1.0
"""Earned a count by the move that was there, in a redo and in a fit to another tempo."""


def make(analysis: Analysis, settings: Settings, progress: Progress) -> Score:
    score = blank(analysis.counts, settings)
    return fill(score, mask_of(score), analysis, settings, progress)


def as_tokens(score: Score, settings: Settings) -> tuple[Floats, np.ndarray, Floats]:
    return np.array(score.beats), *lead_tokens(score)


def music_for(score: Score, analysis: Analysis, settings: Settings) -> StepMusic:
    return step_music(analysis, score.beats)


def completed(score: Score, analysis: Analysis, settings: Settings) -> Score:
    return score


def settings_of(score: Score, settings: Settings) -> Settings:
    """`settings` with the cast and the stage that edits have given the score, for the next take."""
    names = list(score.names.values())
    while names and names[-1] == default_name(len(names) - 1):
        names.pop()
    automatic = settings.stage is None and default_stage(len(score.names)) == score.stage
    return settings.but(dancers=len(score.names), names=names, stage=None if automatic else score.stage)


def redo(
    score: Score, analysis: Analysis, settings: Settings, spans: Sequence[Span], progress: Progress
) -> Score:
    mask = mask_of(score, merged(score.range_of(span, TICKS) for span in spans))
    return fill(score, mask, analysis, settings, progress.showing(None), loyalty=_DISLIKE)


def fill_again(
    score: Score, span: Span, dancers: Sequence[int], *, analysis: Analysis, settings: Settings
) -> Score:
    """New moves for some dancers that go with everybody else's. Each try gives another answer."""
    mask = mask_of(score, [_selected(score, span)], dancers)
    return fill(
        score, mask, analysis, settings.but(seed=settings.seed + len(score.entries)), loyalty=_DISLIKE
    )


def clear(score: Score, span: Span, dancers: Sequence[int]) -> Score:
    return entry_edits.clear(score, _selected(score, span), dancers)


def paste(
    score: Score, source: Score, analysis: Analysis, settings: Settings, pieces: Sequence[Piece]
) -> Score:
    """Whole moves go to the same counts of the target. The composer fills any counts that they leave."""
    if abs(np.log(score.period / source.period)) > SAME_TEMPO:
        raise EightcountError("The two takes were made at different tempos. Fit both to the counts first.")
    pasted = score
    for piece in pieces:
        pasted = entry_edits.paste(
            pasted, source, source.range_of(piece.source, TICKS), score.range_of(piece.target, TICKS)[0]
        )
    return mended(score, pasted, analysis, settings)


def place(
    score: Score,
    move: Move,
    time: float,
    who: Sequence[int] | None,
    mirrored: bool | None,
    *,
    analysis: Analysis,
    settings: Settings,
) -> Score:
    """On the half count that `time` is in. The composer fills what is left of the moves it displaces."""
    tick = int(score.tick_at(time) + 1) // (TICKS // 2) * (TICKS // 2)
    placed = entry_edits.place(score, move, tick, who, mirrored=mirrored)
    return mended(score, placed, analysis, settings)


def ranked(
    score: Score, time: float, dancer: int | None, analysis: Analysis, settings: Settings
) -> list[Alternative]:
    """The moves that could replace the one at `time`, best first."""
    return alternatives(score, score.tick_at(time), dancer, brief_for(score, analysis, settings))


def set_relation(
    score: Score,
    span: Span,
    kind: RelationKind,
    soloist: int | None = None,
    *,
    who: Sequence[int] = (),
    order: Order | None = None,
    lag: float | None = None,
    analysis: Analysis,
    settings: Settings,
) -> Score:
    """`soloist` is for a solo; by default it is whoever stands nearest the front. See also `Relation`."""
    if kind not in RELATIONS:
        raise EightcountError(f"There is no relation {kind[:80]!r}. Choose from {', '.join(RELATIONS)}.")
    if len(score.names) == 1 and kind != "unison":
        raise EightcountError(f"{RELATIONS[kind].title} takes at least two dancers.")
    if soloist is not None and soloist not in score.names:
        raise EightcountError(f"{score.name_of(soloist)} is absent, and cannot dance the solo.")
    ranges = unprotected(score, _selected(score, span))
    if not ranges:
        raise EightcountError("All of that is locked or your own. Unlock it or clear it first.")
    is_timed = kind in ("ripple", "canon")
    try:
        wanted = Relation(start=0, kind=kind, author="user", who=score.checked(sorted(who)))
        wanted = wanted.but(order=order, lag=lag) if is_timed else wanted
    except ValidationError as error:
        raise EightcountError(
            f"That {RELATIONS[kind].title.lower()} is not possible: {first_fault(error)}."
        ) from None
    related_anew = score
    for first, last in ranges:
        # Parts go by where the dancers stand, so each formation deals them again.
        arrivals = (one.leave for one in score.formations if kind in BY_PLACE and first < one.leave < last)
        chosen = [
            with_parts(score, wanted.but(start=start), soloist if kind == "solo" else None)
            for start in (first, *arrivals)
        ]
        related_anew = with_relations(related_anew, chosen, first, last)
    return _revoiced(score, related_anew, ranges, analysis, settings)


def feature(
    score: Score, span: Span, who: Sequence[int], side: int = 0, *, analysis: Analysis, settings: Settings
) -> Score:
    """Only these dancers are on the stage for `span`. One dancer alone has a solo."""
    others = [dancer for dancer in score.present if dancer not in who]
    if not who or not others:
        raise EightcountError("Choose those who stay on the stage. The rest will leave it.")
    alone = wing_edits.keep_off(score, score.range_of(span, TICKS), others, side, instead=who)
    if len(who) == 1:
        with suppress(EightcountError):  # It is all the user's own, and is danced as written.
            alone = set_relation(alone, span, "solo", who[0], analysis=analysis, settings=settings)
    return settled(score, alone, analysis, settings)


def close(score: Score, time: float | None = None, *, analysis: Analysis, settings: Settings) -> Score:
    """A closing picture on the song's last hit or, for a song that fades, from `time` to the end."""
    closed = score
    if time is not None:
        tick = min(TICKS // 2 * round(2 * score.tick_at(time) / TICKS), score.ticks - TICKS)
        closed = with_ending(score, tick, brief_for(score, analysis, settings))
    return mended(score, wing_edits.close(closed), analysis, settings)


def set_timing(
    score: Score,
    index: int,
    dancers: Sequence[int],
    leave: int | None = None,
    arrive: int | None = None,
    *,
    analysis: Analysis,
    settings: Settings,
) -> Score:
    """The composer fills the counts that a chosen step no longer takes."""
    return mended(score, path_edits.set_timing(score, index, dancers, leave, arrive), analysis, settings)


def set_step(
    score: Score,
    index: int,
    dancers: Sequence[int],
    move: Move | None,
    *,
    analysis: Analysis,
    settings: Settings,
) -> Score:
    """With no move, the composer chooses."""
    return mended(score, path_edits.set_step(score, index, dancers, move), analysis, settings)


def set_together(
    score: Score, *, analysis: Analysis, settings: Settings, progress: Progress = SILENT
) -> Score:
    """Choose the composer's relations again, for `settings.together`."""
    brief = brief_for(score, analysis, settings)
    phrases = phrases_of(score, brief)
    kinds = choose_relations(score, phrases, brief)
    chosen = [related(score, phrase.first, kind) for phrase, kind in zip(phrases, kinds, strict=True)]
    theirs = [span for relation, span in score.relation_ranges if relation.author == "user"]
    ranges, related_anew = outside(unprotected(score, (0, score.ticks)), theirs), score
    for span in ranges:
        related_anew = with_relations(related_anew, chosen, *span)
    return _revoiced(score, related_anew, ranges, analysis, settings, progress)


def answer(score: Score, times: Iterable[float], *, analysis: Analysis, settings: Settings) -> Score:
    """Strike the song's hits as they now are, around these times. A turn or a jump makes way for one."""
    ticks = [round(score.tick_at(time)) for time in times]
    mask = mask_of(score, merged((max(tick - TICKS, 0), tick + 5 * TICKS) for tick in ticks))
    brief = brief_for(score, analysis, settings)
    answered = accented(unstruck(score, mask, brief), mask, brief)
    struck = {entry.start for entry in answered.entries if entry.hit}
    missed = [
        one.start
        for one in brief.heard.moments
        if one.kind == "hit"
        and one.start not in struck
        and any(abs(one.start - tick) < TICKS / 4 for tick in ticks)
    ]
    in_the_way = [(one.start, one.end) for tick in missed for one in overlapping(lead(score), tick, tick + 1)]
    showy = [key for key, move in brief.repertoire.moves.items() if move.role in SHOWY]
    plainer = settings.but(banned=tuple(dict.fromkeys([*settings.banned, *showy])), required=())
    return settled(score, fill(answered, mask_of(score, in_the_way), analysis, plainer), analysis, settings)


def refit(score: Score, analysis: Analysis, settings: Settings, progress: Progress = SILENT) -> Score:
    """Only the corrected parts change. At another tempo or metre, the composer's are danced anew."""
    change, corrected, shifted, anew = recounting(score, analysis.counts)
    if (change.beats, change.eights) == (score.beats, score.eights):
        return score
    # What answers the sound itself stays with the sound, and so is written again.
    heard = [
        entry
        for entry in score.entries
        if score.moves[entry.move].role in (*POSES, "hit", "stretch", "gather")
    ]
    dropped = ~mask_of(score, [stretch.old for stretch in change.stretches])
    unheard = written(score, (covered(score, heard) | dropped) & mask_of(score, corrected), [], {})
    moved = recounted(score, following(unheard, change), change)
    empty = runs(vacant(moved)[0].any(axis=0))
    brief, rows_moved = brief_for(moved, analysis, settings), mask_of(moved, shifted)
    spans = [whole_moves(moved, span) for span in (*empty, *stills(moved, brief))]
    mask = mask_of(moved, anew) | (mask_of(moved, spans) & rows_moved)
    filled = fill(moved, mask, analysis, settings, progress.showing(None), loyalty=_LOYALTY)
    if not shifted:
        return filled
    return squeezed(accented(travelled(filled, rows_moved, brief), rows_moved, brief), rows_moved)


def _revoiced(
    before: Score,
    after: Score,
    ranges: Iterable[Range],
    analysis: Analysis,
    settings: Settings,
    progress: Progress = SILENT,
) -> Score:
    """The lead of `before`, in the parts of `after`'s relations, wherever those differ."""
    edges = sorted({*(one.start for score in (before, after) for one in score.relations), after.ticks})
    same = [
        span
        for span in pairwise(edges)
        if all(
            getattr(before.relation_on(span[0]), name) == getattr(after.relation_on(span[0]), name)
            for name in ("kind", "parts", "lag")
        )
    ]
    mask = opened(before, mask_of(before, outside(list(ranges), same)))
    return fill(after, mask, analysis, settings, progress.showing(None), lead_of=before)


def _selected(score: Score, span: Span) -> Range:
    """The moves that a span touches: at least one."""
    first, last = score.range_of(span, TICKS)
    return whole_moves(score, (min(first, score.ticks - 1), max(last, min(first + 1, score.ticks))))
