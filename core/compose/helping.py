"""Composing for somebody who is writing: the rest of the piece, or a few ways to go on."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from core.analysis.model import Analysis
from core.base.errors import EightcountError
from core.base.model import Span
from core.base.progress import SILENT, Progress
from core.base.spans import merged
from core.compose.choreographer import staged
from core.compose.filling import fill
from core.compose.methods import METHODS
from core.compose.moves.brief import Brief, brief_for
from core.compose.settings import Settings
from core.score import block_edits
from core.score.blocks import blocks
from core.score.feet import POSES
from core.score.formation_edits import remove_formation
from core.score.mask import mask_of, opened, protected, vacant, with_entries, written
from core.score.model import Score
from core.score.parts import TICKS, Entry, Range, Relation
from core.score.relations import with_relations
from core.score.rows import LANES, shifted

_SHORTEST_NEXT = 4 * TICKS
"""With less than this left of an eight, a continuation takes in the next."""


class Continuation(NamedTuple):
    score: Score
    span: Range


def fill_rest(score: Score, *, analysis: Analysis, settings: Settings, progress: Progress = SILENT) -> Score:
    """Compose all that is neither the user's nor locked. What they wrote comes back with its music."""
    mask = opened(score, mask_of(score))
    brief = brief_for(score, analysis, settings)
    if not mask[0].any():
        raise EightcountError("Every count is your own or locked, so there is nothing to fill in.")
    score = written(score, mask, [], {})
    echoes = list(_echoes(score, brief))
    if len(score.formations) == 1 and not score.absence and not score.formations[0].is_kept:
        score = _leaving_alone(staged(score, brief, progress.part(0, 0.1)), echoes)
    return fill(score, mask, analysis, settings, progress.part(0.1, 1), lead_of=_standing(score, echoes))


def fill_open(score: Score, *, analysis: Analysis, settings: Settings, progress: Progress = SILENT) -> Score:
    """Compose only the counts on which a dancer has no steps."""
    mask = vacant(score)
    mask[1] &= mask[0]
    brief = brief_for(score, analysis, settings)
    return fill(score, mask, analysis, settings, progress, lead_of=_standing(score, _echoes(score, brief)))


def freestyle(
    score: Score,
    span: Span,
    who: Sequence[int],
    seed: int,
    *,
    analysis: Analysis,
    settings: Settings,
    progress: Progress = SILENT,
) -> Score:
    """The learned composer's way from what is before `span` to what is after it, in any take."""
    mask = opened(score, mask_of(score, [score.range_of(span, TICKS)], who))
    if not mask[0].any():
        raise EightcountError(
            "Select counts that are open, or whole moves that are neither yours nor locked."
        )
    return fill(score, mask, analysis, as_freestyle(settings).but(seed=seed), progress, loyalty=-1)


def as_freestyle(settings: Settings) -> Settings:
    return settings if METHODS[settings.method].is_learned else settings.but(method="freedance")


def continuations(
    score: Score,
    tick: int,
    who: Sequence[int],
    analysis: Analysis,
    settings: Settings,
    *,
    most: int = 4,
    progress: Progress = SILENT,
) -> list[Continuation]:
    """Ways to dance from `tick` to the end of an eight, as the user's own. No two share a step."""
    last = next((start for start in score.eights if start >= tick + _SHORTEST_NEXT), score.ticks)
    mask = mask_of(score, [(tick, last)], who) & ~protected(score, "composer")
    cleared, found, used = written(score, mask, [], {}), list[Continuation](), list[str]()
    for number in range(most):
        progress.report(number / most)
        wishes = settings.but(seed=settings.seed + number, banned=[*settings.banned, *used], required=())
        # These dancers go on together, whatever the composer had planned for the cast.
        together = (
            with_relations(cleared, [Relation(start=0, kind="unison")], tick, last)
            if tick < last
            else cleared
        )
        try:
            filled = fill(together, mask, analysis, wishes)
        except EightcountError:  # A small repertoire has run out of moves.
            if not found:
                raise
            break
        old = set(cleared.entries)
        new = [one for one in filled.entries if one not in old and mask[:, one.who, one.start].any()]
        steps = [one.move for one in new if filled.moves[one.move].lane == "steps"]
        if not (fresh := [key for key in steps if key not in used]):
            break
        used += dict.fromkeys(fresh)
        kept = block_edits.rewrite(together if who == score.everybody else cleared, [], new, filled.moves)
        found.append(Continuation(kept, (tick, max(one.end for one in new))))
    if not found:
        raise EightcountError("Nothing can follow here: these counts are your own, locked, or past the end.")
    return found


def _echoes(score: Score, brief: Brief) -> Iterator[Entry]:
    """The user's moves again, for everybody, in the eights that have none of theirs.

    An eight takes those of the same eight of a like section, or else of one with the same material. Where
    none of that music returns, the first eight that they wrote opens the choruses.
    """
    eights, sections = brief.heard.eights, brief.analysis.counts.sections
    spans = [eight.ticks for eight in eights]
    own = [
        entry
        for lane in LANES
        for entry in blocks(score, lane, score.everybody)
        if entry.author == "user" and 2 * len(entry.who) > len(score.cast)
        if score.moves[entry.move].role not in (*POSES, "arms-placeholder")
    ]
    phrases = [[one for one in own if first <= one.start < last] for first, last in spans]
    sources = [index for index, phrase in enumerate(phrases) if phrase and eights[index].number]
    places = [(sections[eight.section].label, eight.number) for eight in eights]
    models: dict[int, int] = {}
    for index in (index for index, phrase in enumerate(phrases) if not phrase):
        alike = [one for one in sources if places[one] == places[index]]
        alike += [one for one in sources if brief.form[one].material == brief.form[index].material]
        models |= {index: alike[0]} if alike else {}
    if sources and all(eights[index].section == eights[model].section for index, model in models.items()):
        motifs = (index for index, turn in enumerate(brief.form) if turn.is_motif and not phrases[index])
        models = dict.fromkeys(motifs, sources[0]) | models
    reached = dict.fromkeys(LANES, 0)
    for index, model in sorted(models.items()):
        for entry in shifted(phrases[model], spans[index][0] - spans[model][0]):
            lane = score.moves[entry.move].lane
            if reached[lane] <= entry.start < spans[index][1] and entry.end <= score.ticks:
                reached[lane] = entry.end
                yield entry._replace(who=score.everybody, ends=None)


def _standing(score: Score, echoes: Iterable[Entry]) -> Score:
    """A score of those echoes during which the cast has nowhere to go."""
    changes = score.formations[1:]
    kept = (one for one in echoes if not any(to.leave < one.end and one.start < to.arrive for to in changes))
    return with_entries(score, kept, score.moves)


def _leaving_alone(score: Score, echoes: Sequence[Entry]) -> Score:
    """A new staging, in which nobody has to travel on the user's steps, and which calls them unison."""
    steps = blocks(score, "steps", score.everybody)
    spans = merged((one.start, one.end) for one in (*steps, *echoes) if score.moves[one.move].lane == "steps")
    for index in range(len(score.formations) - 1, 0, -1):
        formation = score.formations[index]
        is_entrance = score.on_stage(index) != score.on_stage(index - 1)
        if not is_entrance and any(
            first < formation.arrive and formation.leave < last for first, last in spans
        ):
            score = remove_formation(score, index)
    for span in merged((one.start, one.end) for one in steps):
        score = with_relations(score, [Relation(start=0, kind="unison")], *span)
    return score
