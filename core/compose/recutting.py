"""A take follows its music through a cut. A composer writes only where the cut leaves a gap."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from core.analysis.model import Analysis
from core.audio.music import SLIVER
from core.base.arrays import Floats
from core.base.limits import MAX_CLIPS
from core.base.model import Span
from core.base.progress import SILENT, Progress
from core.base.spans import merged, outside
from core.compose.filling import fill
from core.compose.generate import measured_take
from core.compose.moves.brief import brief_for
from core.compose.moves.listening import count_times, eights_on
from core.compose.moves.poses import stills
from core.compose.offcuts import cut_off, returning
from core.compose.paper.grid import step_times
from core.compose.paper.rules import line_problem
from core.compose.settings import Settings
from core.compose.settling import settled
from core.compose.staging.voices import rejoined
from core.compose.take import Take
from core.counts.model import SHORTEST_COUNT, Counts
from core.cutting.passages import Cut, Shift
from core.score.feet import FRAMING
from core.score.line import LineDance
from core.score.mask import covered, mask_of, vacant, written
from core.score.model import Score
from core.score.parts import TICKS, Range
from core.score.tick_map import Moving, Stretch, TickMap, following
from core.search.lattice import closest
from core.search.music import steps_at

_LOCKED = 1000.0
"""How much more a locked step of the paper's agent counts than another."""


def recut(take: Take, before: Cut, after: Cut, analysis: Analysis) -> Take:
    """`analysis` is of the music as it is `after`."""
    shifts = after.shifts or ()
    if score := take.score:
        change = _tick_map(score, before.counts, shifts, analysis.counts)
        back, waiting = returning(score, change, after.music, [shift.new for shift in shifts])
        offcuts = [*waiting, *cut_off(score, before.music, [shift.old for shift in shifts])]
        dance: Score | LineDance = _score(
            score.but(offcuts=offcuts[-MAX_CLIPS:]), change, back, analysis, take.settings
        )
    else:
        assert take.line
        dance = _line(take.line, shifts, analysis, take.settings)
    return measured_take(dance, analysis, take.settings).but(tracker=take.tracker)


def recut_takes(
    takes: Sequence[Take],
    before: Cut,
    after: Cut,
    analysis: Analysis,
    progress: Progress = SILENT,
) -> list[Take]:
    done: list[Take] = []
    for take in takes:
        progress.report(len(done) / len(takes), "Bringing the dances along")
        done.append(recut(take, before, after, analysis))
    return done


def _tick_map(score: Score, before: Counts, shifts: Sequence[Shift], counts: Counts) -> TickMap:
    """A score that is on earlier counts keeps its own."""
    ranges = [score.range_of(shift.old, TICKS) for shift in shifts]
    is_current = score.beats == count_times(before)
    beats = count_times(counts) if is_current else _own_beats(score, shifts, ranges, counts)
    times, stretches, ticks = np.array(beats), list[Stretch](), TICKS * (len(beats) - 1)
    for (first, last), shift in zip(ranges, shifts, strict=True):
        start = TICKS * int(np.abs(times - score.time_of(first) - shift.by).argmin())
        start = max(start, stretches[-1].new[1] if stretches else 0)
        if (length := min(last - first, ticks - start)) > 0:
            stretches.append(Stretch((first, first + length), (start, start + length)))
    joins = [
        one.new[1]
        for one, later in zip(stretches, [*stretches[1:], None], strict=True)
        if one.new[1] < ticks and (not later or (one.old[1], one.new[1]) != (later.old[0], later.new[0]))
    ]
    firsts = tuple(TICKS * eight.first for eight in eights_on(beats, counts))
    change = TickMap(stretches, beats, firsts, tuple(joins))
    if is_current:
        return change
    eights = {0, *(tick for eight in score.eights for tick, _ in change.images(eight))}
    fresh = outside([(0, ticks)], [each.new for each in stretches])
    eights |= {tick for tick in change.eights if any(first <= tick < last for first, last in fresh)}
    return change._replace(eights=tuple(sorted(eights)))


def _own_beats(
    score: Score, shifts: Sequence[Shift], ranges: Sequence[Range], counts: Counts
) -> tuple[float, ...]:
    fresh = outside([(0.0, counts.duration)], [shift.new for shift in shifts])
    times = [
        beat for beat in counts.beats if any(start - SLIVER <= beat < end - SLIVER for start, end in fresh)
    ]
    for (first, last), shift in zip(ranges, shifts, strict=True):
        times += [max(beat + shift.by, 0.0) for beat in score.beats[first // TICKS : last // TICKS]]
    ordered = [*sorted(times), counts.duration]
    beats = [
        beat for beat, later in pairwise(ordered) if min(later, counts.duration) - beat >= SHORTEST_COUNT
    ]
    return (*(beats or [0.0]), counts.duration)


def _score(
    score: Score, change: TickMap, back: Sequence[Moving], analysis: Analysis, settings: Settings
) -> Score:
    """Counts that were open stay open. The composer's first and last poses go to the new ends."""
    moved = following(score, change, back)
    scores = [score, *(one for one, _ in back)]
    is_composed = any(entry.author == "composer" for one in scores for entry in one.entries)
    if not is_composed or (not change.joins and moved.entries == score.entries):
        return moved
    wanted = mask_of(moved)
    for one, each in [(score, change), *back]:
        danced = covered(one, one.entries)[0]
        for old, new in each.stretches:
            wanted[:, :, slice(*new)] = danced[
                :, np.linspace(*old, new[1] - new[0], endpoint=False, dtype=int)
            ]

    brief = brief_for(moved, analysis, settings)
    frames = {span: role for span, role in stills(moved, brief).items() if role in FRAMING}
    misplaced = []
    for entry in moved.entries:
        role = moved.moves[entry.move].role
        within = [kind for (first, last), kind in frames.items() if entry.start < last and first < entry.end]
        if (
            (within != [role])
            if role in FRAMING
            else any(_is_missing(moved, frames, kind) for kind in within)
        ):
            misplaced.append(entry)
    cleared = written(moved, covered(moved, misplaced), [], {})
    gaps = wanted & vacant(cleared)[0]
    filled = fill(cleared, gaps, analysis, settings)

    last_moves = [entry for entry in filled.entries if entry.end in change.joins]
    filled = rejoined(filled, covered(filled, last_moves))
    # A formation that is now reached from another one, or across a join, needs its way worked out again.
    ways = {(one.spots, later.spots) for each in scores for one, later in pairwise(each.formations)}
    known = [
        later
        for one, later in pairwise(moved.formations)
        if (one.spots, later.spots) in ways
        and not any(later.leave <= join <= later.arrive for join in change.joins)
    ]
    return settled(moved.but(formations=(moved.formations[0], *known)), filled, analysis, settings)


def _is_missing(score: Score, frames: Mapping[Range, str], role: str) -> bool:
    """Whether no pose of that role lies where it should now be."""
    first, last = next(span for span, kind in frames.items() if kind == role)
    return not any(
        one.start < last and first < one.end and score.moves[one.move].role == role for one in score.entries
    )


def _line(dance: LineDance, shifts: Sequence[Shift], analysis: Analysis, settings: Settings) -> LineDance:
    """The nearest legal dance to its steps in their new order. It stands still through new music."""
    times = (
        step_times(analysis.counts, settings) if settings.steps is None else _even(dance, analysis.duration)
    )
    middles = (times[:-1] + times[1:]) / 2
    states, weights = np.zeros(len(middles)), np.zeros(len(middles))
    for shift in shifts:
        steps = (shift.new[0] <= middles) & (middles < shift.new[1])
        states[steps], weights[steps] = (
            np.array(dance.states)[steps_at(dance.times, middles[steps] - shift.by)],
            1,
        )
    locks: list[Span] = [
        (max(start, shift.old[0]) + shift.by, min(end, shift.old[1]) + shift.by)
        for shift in shifts
        for start, end in dance.locks
    ]
    for start, end in locks:
        weights[(start <= middles) & (middles < end)] = _LOCKED
    line = line_problem(analysis, settings.but(max_hold=0, states=dance.state_count), times)
    faults = weights[:, None] * np.abs(line.states - states[:, None]) + 0.01 * (line.actions != 0)
    tokens = closest(line.leaning(-faults).problem).tokens
    return dance.but(times=times.tolist(), states=line.states[tokens].tolist(), locks=merged(locks))


def _even(dance: LineDance, duration: float) -> Floats:
    """Steps as long as they were."""
    return np.linspace(0, duration, max(round(duration / dance.duration * len(dance.states)), 1) + 1).round(6)
