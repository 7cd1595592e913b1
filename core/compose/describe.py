"""Counts, takes and spans in plain words."""

from collections.abc import Sequence

from core.analysis.events import Event
from core.audio.music import Music
from core.base.model import Span
from core.base.text import clock
from core.compose.methods import METHODS
from core.compose.moves.style import style_of
from core.compose.take import Take
from core.counts.model import Counts
from core.motion.moves.move import STYLES
from core.score.moments import STRUCK, moments_of


def counts_in_words(counts: Counts) -> str:
    """Each part of a mix follows its time."""
    parts = [part_in_words(counts, index) for index in range(len(counts.parts))]
    timed = (
        f"from {clock(part.start)}, {words}" for part, words in zip(counts.parts[1:], parts[1:], strict=True)
    )
    return "; ".join([parts[0], *timed])


def part_in_words(counts: Counts, index: int) -> str:
    if not counts.has_pulse:
        return "No steady pulse: the counts are an even grid"
    return f"{counts.tempos[index]:.0f} counts a minute, in {counts.parts[index].units}"


def method_in_words(key: str) -> str:
    method = METHODS[key]
    return f"{method.title} ({method.abbreviation})" if method.kind == "line" else method.title


def take_in_words(take: Take) -> str:
    """`Jazz · 7 dancers`, or `Same motion (AC) · 2 a count`."""
    settings, score, method = take.settings, take.score, METHODS[take.settings.method]
    if not score:
        pace = f"{settings.steps} steps" if settings.steps else f"{settings.per_count} a count"
        return f"{method_in_words(settings.method)} · {pace}"
    what = STYLES.get(style_of(score) or "", "Own moves")
    what = method.title if method.ignores or method.is_ablation else what + " freestyle" * method.is_learned
    return f"{what} · {'solo' if len(score.names) == 1 else f'{len(score.names)} dancers'}"


def hits_in_words(take: Take, events: Sequence[Event]) -> str:
    """`hits 14 of 16`, as seen on the stage. Nothing if there are none, or the method is not for them."""
    if not (score := take.score) or METHODS[take.settings.method].is_learned:
        return ""
    ticks = {one.start for one in moments_of(events, score) if one.kind in STRUCK}
    struck = {
        entry.start
        for entry in score.entries
        if entry.hit
        and any(one in score.names and not score.floor.is_off(one, entry.start) for one in entry.who)
    }
    return f"hits {len(struck.intersection(ticks))} of {len(ticks)}" if ticks else ""


def span_in_words(counts: Counts | None, span: Span) -> str:
    """`Chorus 1`, `Chorus 1, eights 2–3`, or else the times."""
    times = f"{clock(span[0])} – {clock(span[1])}"
    if counts is None:
        return times
    first, last = counts.eight_at(span[0] + 0.02), counts.eight_at(span[1] - 0.02)
    name, part = counts.sections[first.section].name, counts.parts[first.part]
    start, end = counts.section_spans[first.section]
    if abs(start - span[0]) < 0.05 and abs(end - span[1]) < 0.05:
        return name
    if abs(first.start - span[0]) > 0.05 or abs(last.end - span[1]) > 0.05 or not first.number:
        return times
    if first.section != last.section:
        ends = abs(counts.section_spans[last.section][1] - span[1]) < 0.05
        opening = name if first.number == 1 else f"{name}, {part.unit} {first.number},"
        closing = counts.sections[last.section].name + (
            "" if ends else f", {counts.parts[last.part].unit} {last.number}"
        )
        return f"{opening} to {closing}"
    if first == last:
        return f"{name}, {part.unit} {first.number}"
    return f"{name}, {part.units} {first.number}–{last.number}"


def join_in_words(counts: Counts, music: Music, index: int) -> str:
    """`1:02 Chorus 1 → Bridge`, for the start of a clip or the music's end."""
    edge = music.edges[index]
    if not music.played[0] < edge < music.duration:
        return f"{clock(edge)} The trimmed {'end' if edge == music.duration else 'start'}"
    before, after = (counts.sections[counts.section_at(edge + side)].name for side in (-0.02, 0.02))
    return f"{clock(edge)} " + (f"Within {after}" if before == after else f"{before} → {after}")


def settings_in_words(take: Take) -> str:
    """What made a take, with its seed."""
    settings = take.settings
    search = ["greedy search"] if settings.search == "greedy" and METHODS[settings.method].searches else []
    tracker = [f"{take.tracker}’s beats"] if take.tracker != "builtin" else []
    return " · ".join([take_in_words(take), *search, *tracker, f"seed {settings.seed}"])
