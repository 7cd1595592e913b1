"""Filmed moves in a score, and a take that dances them with the rest composed around them."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple
from warnings import warn

import numpy as np

from core.analysis.model import Analysis
from core.audio.song import Song
from core.base.errors import EightcountError, Notice
from core.base.model import Span
from core.base.progress import SILENT, Progress
from core.base.text import clock, plain
from core.capture.files import checked_tempo
from core.capture.film.counting import (
    FILMED,
    Counting,
    Filmed,
    arrivals,
    as_heard,
    as_marked,
    as_moved,
    filmed_moves,
    name_for,
)
from core.capture.film.film import Film, load_film
from core.capture.film.hearing import Place, places_of
from core.compose.choreographer import blank
from core.compose.filling import fill
from core.compose.from_sheet import composed_around
from core.compose.generate import measured_take
from core.compose.settings import Settings
from core.compose.take import Take
from core.motion.moves.library import library
from core.motion.moves.move import Move
from core.score import marks
from core.score.block_edits import rewrite
from core.score.mask import covered, vacant
from core.score.model import Score
from core.score.parts import TICKS, Entry, Who

_VOICES = 4
"""The most parts that a canon has."""


class Placing(NamedTuple):
    """What of a film is danced, where, and by whom."""

    film: Film
    name: str
    counts: Sequence[Place] | Counting
    """Each place at which it is heard in the song, or else its own counts."""
    at: float = 0.0
    """The song's time at which its own count 1 falls."""
    trim: Span | None = None
    who: Who = ()
    """By default, everybody."""
    canon: int = 0
    """Counts by which each part follows the last, across the stage."""

    @property
    def span(self) -> Span:
        """About when it is danced, in the song."""
        start, end = self.trim or (0.0, self.film.video.duration)
        if isinstance(self.counts, Counting):
            return self.at, self.at + max(end - self.counts.beats[0], 1) * self.counts.speed
        place = self.counts[0]
        return max(place.start + start * place.speed, 0.0), place.start + end * place.speed


def place_film(score: Score, placing: Placing) -> Score:
    """As the user's entries, in place of what is danced there. A note marks each unseen stretch."""
    film, counts = placing.film, placing.counts
    if isinstance(counts, Counting):
        counting, shifts = counts, [round(score.tick_at(placing.at) / TICKS)]
    else:
        counting = as_heard(counts[0], score.beats, [tick // TICKS for tick in score.eights])
        middle = np.mean(placing.trim or (0, film.video.duration))
        ticks = [score.tick_at(place.start + place.speed * float(middle)) for place in counts]
        shifts = [round((tick - ticks[0]) / TICKS) for tick in ticks]
    known = [*library().values(), *score.moves.values()]
    filmed = filmed_moves(film, counting, _free_name(placing.name, known), placing.trim)
    # One that has just been saved, or placed elsewhere, stays the same move.
    filmed = [
        Filmed(
            first,
            next(
                (one for one in known if one.tracks == move.tracks and one.name.startswith(placing.name)),
                move,
            ),
        )
        for first, move in filmed
    ]
    if not filmed:
        raise EightcountError(f"No whole count of {film.video.path.name} can be seen within the song.")
    length, taken = filmed[-1].first + filmed[-1].move.counts - filmed[0].first, list[int]()
    for shift in shifts:
        taken += [shift] * all(abs(shift - other) >= length for other in taken)
    entries = [
        Entry(move.key, start, min(TICKS * move.counts, score.ticks - start), who, "user")
        for shift in taken
        for delay, who in _parts(score, placing, TICKS * (filmed[0].first + shift))
        for first, move in filmed
        if 0 <= (start := TICKS * (first + shift + delay)) < score.ticks
    ]
    score = rewrite(score, [], entries, {move.key: move for _, move in filmed})
    start, end = counting.beats[[filmed[0].first, filmed[-1].first]]
    notes = [
        marks.mark_of(tick, "note", f"Not seen in the video: {cause}", placing.who)
        for first, _, cause in film.unseen
        for shift in taken
        if start < first < end
        if 0 <= (tick := TICKS * (int(counting.beats.searchsorted(first)) + shift)) < score.ticks
    ]
    return marks.added(score, notes)


def place_film_among(
    score: Score, placing: Placing, *, analysis: Analysis, settings: Settings, progress: Progress = SILENT
) -> Score:
    """As `place_film`. Where it cuts the composer's moves, the composer fills the counts that are left."""
    placed = place_film(score, placing)
    opened = covered(score, (one for one in score.entries if one.author == "composer"))
    opened &= vacant(placed)
    opened[1] = opened[0]
    return fill(placed, opened, analysis, _sparing(placed, settings), progress) if opened.any() else placed


def take_from_film(
    analysis: Analysis,
    settings: Settings,
    placing: Placing,
    like: Score | None = None,
    *,
    progress: Progress = SILENT,
) -> Take:
    """The lyrics and groups of `like` are kept."""
    score = place_film(blank(analysis.counts, settings, like), placing)
    score = composed_around(score, {}, analysis, _sparing(score, settings), progress)
    return measured_take(marks.with_lyrics_of(score, like), analysis, settings)


def placing_for(path: Path, song: Song, analysis: Analysis, progress: Progress = SILENT) -> Placing:
    """All of a video, where the song is heard in it or else from the first eight. Notices say which."""
    tempo, counts = checked_tempo(path), analysis.counts
    film = load_film(path, progress.part(0, 0.9))
    places = places_of(film.video, song, progress.part(0.9, 1))
    if film.unseen:
        warn(f"{film.account} The composer fills those counts.", Notice, stacklevel=2)
    if places:
        if others := ", ".join(clock(place.start) for place in sorted(places[1:])):
            text = f"{path.name} is danced at {clock(places[0].start)}, where it fits best."
            warn(
                f"{text} Its sound also fits at {others}; the window offers each place.", Notice, stacklevel=2
            )
        start, end = np.minimum(places[0].span, film.video.duration).tolist()
        if end - start < film.video.duration:
            text = f"{path.name} is cut together, so only {clock(start)}–{clock(end)} of it is danced."
            warn(f"{text} Save each other piece as a video of its own.", Notice, stacklevel=2)
        return Placing(film, name_for(path.stem), places[:1], trim=(start, end))
    own = (
        as_marked(film, 0, tempo, counts.phrase)
        if tempo
        else as_moved(film, arrivals(film), 0, counts.tempo, counts.phrase)
    )
    source = "its name" if tempo else "the movement"
    text = f"The song cannot be heard in {path.name}, so it is danced from the first eight"
    warn(f"{text}, at {own.tempo:.0f} counts a minute by {source}.", Notice, stacklevel=2)
    first = next((eight.start for eight in counts.eights if eight.number), 0.0)
    return Placing(film, name_for(path.stem), own, first)


def _sparing(score: Score, settings: Settings) -> Settings:
    """Composers favour the user's own moves, and would strew a film all round its place."""
    filmed = (key for key in score.moves if key.startswith(FILMED) and key not in settings.required)
    return settings.but(banned=(*settings.banned, *filmed))


def _parts(score: Score, placing: Placing, tick: int) -> Iterator[tuple[int, Who]]:
    """Each part's delay in counts, and its dancers."""
    spots = score.formations[score.formation_on(tick)].spots
    across = sorted(placing.who or score.everybody, key=spots.__getitem__)
    for voice, who in enumerate(np.array_split(across, min(_VOICES, len(across)) if placing.canon else 1)):
        yield voice * placing.canon, tuple(sorted(who.tolist()))


def _free_name(name: str, known: Sequence[Move]) -> str:
    """A count sheet tells moves apart by their names alone."""
    taken = {plain(move.name) for move in known}
    names = (f"{name} take {number}" if number > 1 else name for number in count(1))
    return next(one for one in names if not {plain(one), plain(f"{one} 1"), plain(f"{one} 2")} & taken)
