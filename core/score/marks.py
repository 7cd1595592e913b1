"""Notes and lyrics on a score's counts. No composer writes them, and no lock holds them."""

from collections.abc import Iterable, Sequence
from typing import Literal

from core.audio.lyrics import Lyric
from core.base.errors import EightcountError
from core.base.limits import MAX_MARKS
from core.score.model import Score
from core.score.parts import MAX_WORDS, TICKS, Mark
from core.score.tick_map import TickMap

MarkKind = Literal["note", "lyric"]
HALF = TICKS // 2
"""Words that are sung or tapped go to the nearest half count."""


def mark_of(tick: int, kind: MarkKind, text: str, who: Sequence[int] = ()) -> Mark:
    text = " ".join(text.split())
    if not 1 <= len(text) <= MAX_WORDS:
        raise EightcountError(f"A {kind} has from 1 to {MAX_WORDS} characters, not {len(text):,}.")
    return Mark(tick=tick, kind=kind, text=text, who=tuple(who))


def tick_near(score: Score, time: float, grid: int = HALF) -> int:
    return min(grid * round(score.tick_at(time) / grid), score.ticks - grid)


def set_marks(score: Score, marks: Iterable[Mark]) -> Score:
    return score.but(marks=sorted(marks, key=lambda mark: mark.tick))


def added(score: Score, marks: Iterable[Mark], without: Iterable[Mark] = ()) -> Score:
    gone = set(without)
    every = list(dict.fromkeys([*(mark for mark in score.marks if mark not in gone), *marks]))
    if len(every) > MAX_MARKS:
        raise EightcountError(f"A take holds at most {MAX_MARKS:,} notes and lyrics.")
    return set_marks(score, every)


def lyrics_of(score: Score) -> list[Lyric]:
    return [Lyric(score.time_of(mark.tick), mark.text) for mark in score.marks if mark.kind == "lyric"]


def placed(score: Score, lyrics: Iterable[Lyric], grid: int = HALF) -> list[Mark]:
    """Those sung during the score. Words on one tick join."""
    texts: dict[int, list[str]] = {}
    for time, text in sorted(lyrics, key=lambda lyric: lyric.time):
        if -score.period / 2 <= time <= score.duration:
            texts.setdefault(tick_near(score, time, grid), []).append(text)
    return [mark_of(tick, "lyric", " ".join(words)[:MAX_WORDS]) for tick, words in texts.items()]


def with_lyrics(score: Score, lyrics: Iterable[Lyric], grid: int = HALF) -> Score:
    """In place of those that it has."""
    old = [mark for mark in score.marks if mark.kind == "lyric"]
    return added(score, placed(score, lyrics, grid), old)


def recounted(old: Score, new: Score, change: TickMap) -> Score:
    """`new`, which is `old` on other counts, with its marks.

    Lyrics stay with the sound. A note goes with its dance, or stays with the sound if that is dropped.
    """
    marks = []
    for mark in old.marks:
        danced = (tick for tick, _ in change.images(mark.tick) if mark.kind == "note")
        marks.append(mark.but(tick=min(next(danced, tick_near(new, old.time_of(mark.tick))), new.ticks)))
    return set_marks(new, marks)


def with_lyrics_of(score: Score, other: Score | None) -> Score:
    """With those of another take of the same song, if it has none of its own."""
    lyrics = lyrics_of(other) if other else []
    return with_lyrics(score, lyrics, grid=1) if lyrics and not lyrics_of(score) else score
