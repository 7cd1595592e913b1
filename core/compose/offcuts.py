"""What the user set to music that is cut out is kept, and comes back with that music."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.audio.music import Clip, Music
from core.base.model import Span
from core.base.spans import merged, outside
from core.score.cast_edits import add_dancer, original, remove_dancer, set_stage
from core.score.model import Offcut, Score
from core.score.parts import TICKS, Formation, Range
from core.score.tick_map import Moving, Stretch, TickMap, following


def cut_off(score: Score, music: Music, staying: Sequence[Span]) -> list[Offcut]:
    """Of all in `music` but the spans that are `staying`. What is all the composer's is not kept."""
    offcuts, whole = [], original(score).but(offcuts=())
    for clip, begins in _clips_outside(music, staying):
        first, last = whole.range_of((begins, begins + clip.duration), TICKS)
        if first < last and _has_work(whole, (first, last)):
            reached = whole.formations[whole.formation_on(first)]
            lead = min(reached.leave // TICKS * TICKS, first) if reached.arrive >= first else first
            stretch = Stretch((lead, last), (0, last - lead))
            piece = following(whole, TickMap([stretch], whole.beats[lead // TICKS : last // TICKS + 1], (0,)))
            start = max(clip.start + whole.time_of(first) - begins, 0)
            offcuts.append(Offcut(source=clip.source, start=start, score=piece, first=first - lead))
    return offcuts


def returning(
    score: Score, change: TickMap, music: Music, staying: Sequence[Span]
) -> tuple[list[Moving], list[Offcut]]:
    """The offcuts that `music` has again outside the spans that are `staying`, and those that still wait."""
    songs = max(clip.source for clip in music.clips if isinstance(clip.source, int)) + 1
    beats, taken = np.array(change.beats), [each.new for each in change.stretches]
    back, waiting = list[Moving](), list[Offcut]()
    for offcut in reversed(score.offcuts):  # Of two that were danced to the same music, the later.
        piece, stretches = offcut.score, list[Stretch]()
        ahead = offcut.start - piece.time_of(offcut.first)  # From the piece's seconds to the song's.
        for clip, begins in _clips_outside(music, staying):
            first, last = piece.range_of((clip.start - ahead, clip.end - ahead), TICKS)
            old = max(first, offcut.first), last
            times = np.array([piece.time_of(tick) + ahead - clip.start + begins for tick in old])
            begin, end = (TICKS * np.abs(beats - times[:, None]).argmin(axis=1)).tolist()
            if (
                clip.source == offcut.source
                and old[0] < last
                and outside([(begin, end)], taken) == ((begin, end),)
            ):
                stretches.append(Stretch(old, (begin, end)))
                taken = list(merged([*taken, (begin, end)]))
        if stretches and (recast := _recast(offcut, score)):
            joins = tuple(sorted(one.new[1] for one in stretches))
            back.append((recast, change._replace(stretches=stretches, joins=joins)))
        # A later song may take the number of one that has left the mix.
        if offcut.source < songs and outside([(offcut.first, piece.ticks)], [one.old for one in stretches]):
            waiting.insert(0, offcut)
    return back, waiting


def _clips_outside(music: Music, spans: Sequence[Span]) -> Iterator[tuple[Clip, float]]:
    """Those of songs, each with the time at which it begins in the music."""
    for span in outside([(0.0, music.duration)], merged(spans)):
        begins = span[0]
        for clip in music.within(span):
            if isinstance(clip.source, int):
                yield clip, begins
            begins += clip.duration


def _has_work(score: Score, span: Range) -> bool:
    ranges = [
        *((one.start, one.end) for one in score.entries if one.author == "user"),
        *((one.tick, one.tick + 1) for one in score.marks),
        *((one.leave, one.arrive + 1) for one in score.formations if one.is_kept or _has_own_way(one)),
        *(each for one, each in score.relation_ranges if one.author == "user"),
        *score.locks,
    ]
    return any(first < span[1] and span[0] < last for first, last in ranges)


def _has_own_way(formation: Formation) -> bool:
    return any(path.timed or not path.routed for path in formation.paths)


def _recast(offcut: Offcut, score: Score) -> Score | None:
    """For the cast and the stage that `score` now has. None if all of its dancers have left."""
    piece = offcut.score
    for dancer in offcut.removed:
        if dancer < len(piece.cast):
            if len(piece.cast) == 1:
                return None
            piece = remove_dancer(piece, dancer)
    if piece.stage != score.stage:
        piece = set_stage(piece, score.stage)
    while len(piece.cast) < len(score.cast):
        piece = add_dancer(piece)
    return piece if len(piece.cast) == len(score.cast) else None
