"""What is wrong with a score, each with a remedy. Nothing here is mended unless the user asks."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from core.base.arrays import Floats
from core.base.progress import SILENT, Progress
from core.base.text import clock
from core.score import entry_edits, formation_edits, path_edits
from core.score.collisions import collisions
from core.score.feet import POSES, even_rhythm, stumbles
from core.score.floor.change import change_of
from core.score.floor.layout import as_spots, present_spots
from core.score.floor.paths import FASTEST, PASSING, passing_distances
from core.score.floor.plan import LATE, UTMOST
from core.score.floor.respacing import nearest_free
from core.score.floor.routing import routed
from core.score.floor.stage import LEAST_MARGIN
from core.score.floor.wings import wing_of
from core.score.mask import mask_of
from core.score.model import Score
from core.score.parts import TICKS, TIGHTEST_SQUEEZE, Entry, Formation, Path, Range
from core.score.rows import entry_at
from core.score.squeezing import squeezed
from core.score.units import unit

_MOMENTS = 25
"""At which paths are compared."""


class Remedy(NamedTuple):
    title: str
    edit: Callable[[Score], Score]


class Problem(NamedTuple):
    kind: Literal["collision", "off-stage", "late", "wrong-foot", "cut-short"]
    dancers: tuple[int, ...]
    formation: int
    """The formation that they stand in, or are travelling to."""
    time: float
    text: str
    remedy: Remedy


def problems(score: Score, progress: Progress = SILENT) -> list[Problem]:
    """Everything, in order of time: from the spots and paths, the user's moves, and the real poses."""
    found = [problem for index in range(len(score.formations)) for problem in _of_plan(score, index)]
    known = {(problem.kind, problem.dancers, problem.formation) for problem in found}
    for tick, dancer, other in sorted(
        collisions(score, [(0, score.ticks)], 0.0, progress), key=lambda one: one.tick
    ):
        dancers, time = (dancer,) if other is None else (dancer, other), score.time_of(tick)
        kind: Literal["collision", "off-stage"] = "off-stage" if other is None else "collision"
        if (key := (kind, dancers, score.formation_on(tick))) not in known:
            known.add(key)
            what = "reach over the edge of the stage" if other is None else "hit each other"
            text = f"{_names(score, dancers)} would {what} at {clock(time)}."
            found.append(Problem(*key, time, text, _making_room(score, int(tick), dancers)))
    return sorted([*found, *move_problems(score)], key=lambda problem: problem.time)


def plan_problems(
    score: Score, formations: Sequence[Formation], index: int, *, dragged: bool
) -> list[Problem]:
    """Quickly, from spots and paths alone: one of `formations`, the way into it and the way out.

    They may differ from the score's in their spots. While `dragged`, the cast may yet leave earlier.
    """
    ways = (each for each in (index, index + 1) if 0 < each < len(formations))
    return [
        *_standing(score, formations, index),
        *(problem for each in ways for problem in _on_the_way(score, formations, each, dragged)),
    ]


def _of_plan(score: Score, index: int) -> Iterator[Problem]:
    yield from _standing(score, score.formations, index)
    yield from _on_the_way(score, score.formations, index, False) if index else ()


def _standing(score: Score, formations: Sequence[Formation], index: int) -> Iterator[Problem]:
    present, spots = np.array(score.present), present_spots(formations[index], score.present)
    time = score.time_of(formations[index].arrive)
    at_edge = (np.abs(spots) > np.array(score.stage) / 2 - LEAST_MARGIN + 1e-6).any(axis=1)
    waiting = (wing_of(spots, score.stage) != 0) & ~np.isin(present, formations[index].stranded)
    for dancer in present[at_edge & ~waiting].tolist():
        text = f"{score.cast[dancer]} is too near the edge to dance without leaving the stage."
        yield Problem(
            "off-stage", (dancer,), index, time, text, _moving(score, index, dancer, "Move them in")
        )
    gaps = passing_distances(spots, spots)
    for one, other in np.argwhere(np.triu(gaps < PASSING)):
        pair = (int(present[one]), int(present[other]))
        text = f"{_names(score, pair)} stand {unit().words(gaps[one, other])} apart, too close to dance."
        yield Problem("collision", pair, index, time, text, _moving(score, index, pair[1], "Move them apart"))


def _on_the_way(
    score: Score, formations: Sequence[Formation], index: int, dragged: bool
) -> Iterator[Problem]:
    before, formation = formations[index - 1 : index + 1]
    time, where = score.time_of(formation.leave), f"formation {index + 1} ({formation.name})"
    first = min([formation.leave, *(path.leave for path in formation.paths)])
    ticks = np.linspace(first, formation.arrive, _MOMENTS)
    ways, change = score.floor.ways(before, formation, ticks), change_of(before, formation)
    gaps = np.abs(ways[:, None] - ways)
    crossing = (gaps.min(axis=-1) < PASSING) & (gaps[..., [0, -1]].min(axis=-1) >= PASSING)
    for one, other in np.argwhere(np.triu(crossing)).tolist():
        pair = score.present[one], score.present[other]
        paths = [formation.path_of(dancer) for dancer in pair if change.travels[dancer]]
        if dragged and not all(path.via and not path.routed for path in paths):
            continue  # They will be sent round each other.
        text = f"{_names(score, pair)} would run into each other on the way to {where}."
        yield Problem("collision", pair, index, time, text, _parting(score, index, pair, paths))

    earliest = max(before.arrive, formation.arrive - formation_edits.LONGEST_CHANGE)
    timed = {path.dancer for path in formation.paths if path.timed}
    for dancer in score.present:
        distance, (leave, arrive) = change.lengths[dancer], change.timings[dancer]
        if dragged and not formation.locked and dancer not in timed:
            leave = min(earliest, leave)
        short = distance - FASTEST * (score.time_of(arrive) - score.time_of(leave))
        if not dragged:
            short = max(short, score.floor.behind(dancer, arrive))
        if short > LATE:
            text = (
                f"{score.cast[dancer]} cannot reach {where} in time: "
                f"it is {unit().words(distance)} away, "
                f"and their steps cover {unit().words(max(distance - short, 0))}."
            )
            yield Problem("late", (dancer,), index, time, text, _arriving(score, index, dancer, distance))


def move_problems(score: Score) -> Iterator[Problem]:
    """Where the user's moves do not follow on, or have no room."""
    seen = set()
    for dancer in score.present:
        row = score.floor.rows(dancer)[0] if score.floor.off(dancer) else score.rows["steps"][dancer]
        for before, entry in pairwise([None, *row]):
            if entry is None or entry.author != "user" or entry in seen:
                continue
            move, time = score.moves[entry.move], score.time_of(entry.start)
            found = partial(Problem, dancers=entry.who, formation=score.formation_on(entry.start), time=time)
            if before and stumbles(before, entry, score.moves):
                seen.add(entry)
                text = f"{move.name} at {clock(time)} starts on the foot that bears the weight."
                edit = partial(entry_edits.change, entry=entry, mirrored=not entry.mirrored)
                yield found(
                    "wrong-foot", text=text, remedy=_for_moves(score, entry, "Use the other side", edit)
                )
            danced = len(entry.landings(move))
            if danced < len(entry.timing(move)) and move.role not in POSES and entry.end < score.ticks:
                seen.add(entry)
                text = f"{move.name} at {clock(time)} has room for {danced} of its {move.counts} counts."
                rhythm = even_rhythm(move, max(entry.length // move.counts, 1))
                edit = partial(entry_edits.change, entry=entry, rhythm=rhythm)
                yield found("cut-short", text=text, remedy=_for_moves(score, entry, "Dance it faster", edit))


def _parting(score: Score, index: int, pair: Sequence[int], paths: Sequence[Path]) -> Remedy:
    """Where no detour has been found, other spots are the way out."""
    if any(path.routed for path in paths) or not paths:
        return _unless_locked(score, index, "Untangle", partial(formation_edits.untangle, index=index))
    return _unless_locked(score, index, "Go round", partial(_going_round, index=index, pair=pair))


def _going_round(score: Score, index: int, pair: Sequence[int]) -> Score:
    if (round_them := routed(score, [index])) != score:
        return round_them
    return routed(path_edits.straighten(score, index, pair), [index])


def _arriving(score: Score, index: int, dancer: int, distance: float) -> Remedy:
    before, formation = score.formations[index - 1 : index + 1]
    path, timings = formation.path_of(dancer), score.change_to(index).timings
    together = [one for one in score.present if timings[one] == timings[dancer]]
    for leave in range(path.leave - 4 * TICKS, before.arrive - 4 * TICKS, -4 * TICKS):
        leave = max(leave, before.arrive)
        seconds = score.time_of(path.arrive) - score.time_of(leave)
        if distance < min(UTMOST * score.floor.carrying(leave, path.arrive, [dancer])[-1], FASTEST * seconds):
            edit = partial(path_edits.set_timing, index=index, dancers=together, leave=leave)
            return _unless_locked(score, index, "Leave earlier", edit)
    return _moving(score, index, dancer, "Bring them nearer", np.array(before.spots[dancer]))


def _making_room(score: Score, tick: int, dancers: Sequence[int]) -> Remedy:
    entries = [entry for dancer in dancers if (entry := entry_at(score.rows["steps"][dancer], tick))]
    loose = [entry for entry in entries if entry.squeeze < TIGHTEST_SQUEEZE]
    if not loose:
        return _moving(score, score.formation_on(tick), dancers[-1], "Move them clear")
    span = min(entry.start for entry in entries), max(entry.end for entry in entries)
    return _for_moves(score, loose[0], "Dance it smaller", partial(_smaller, span=span, dancers=dancers))


def _smaller(score: Score, span: Range, dancers: Sequence[int]) -> Score:
    return squeezed(
        score, mask_of(score, [(max(span[0] - 4 * TICKS, 0), span[1] + 4 * TICKS)], dancers), "user"
    )


def _moving(score: Score, index: int, dancer: int, title: str, wish: Floats | None = None) -> Remedy:
    return _unless_locked(score, index, title, partial(_to_free_spot, index=index, dancer=dancer, wish=wish))


def _to_free_spot(score: Score, index: int, dancer: int, wish: Floats | None) -> Score:
    formation = score.formations[index]
    others = present_spots(formation, [other for other in score.on_stage(index) if other != dancer])
    spots = nearest_free(score, others, np.array(formation.spots[dancer]) if wish is None else wish)
    return formation_edits.move_dancer(score, index, dancer, as_spots(spots)[0])


def _unless_locked(score: Score, index: int, title: str, edit: Callable[[Score], Score]) -> Remedy:
    unlock = partial(formation_edits.set_locked, index=index, locked=False)
    return Remedy("Unlock the formation", unlock) if score.formations[index].locked else Remedy(title, edit)


def _for_moves(score: Score, entry: Entry, title: str, edit: Callable[[Score], Score]) -> Remedy:
    if any(first < entry.end and entry.start < last for first, last in score.locks):
        span = score.time_of(entry.start), score.time_of(entry.end)
        return Remedy("Unlock the move", partial(Score.locking, span=span, locked=False))
    return Remedy(title, edit)


def _names(score: Score, dancers: Sequence[int]) -> str:
    return " and ".join(score.cast[dancer] for dancer in dancers)
