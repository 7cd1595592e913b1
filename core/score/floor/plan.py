"""Where the score takes each dancer: through the formations, as their own steps can carry them.

A move that travels by itself takes a dancer off their spot as far as there is room, and later steps bring
them back. No move is ever stretched into a walk: a dancer whose steps cannot cover the way arrives late.
Places are complex here, x + zi.
"""

import cmath
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from math import radians
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from core.base.arrays import Floats
from core.motion.engine.route import stride
from core.motion.moves.move import Move
from core.score.floor.change import Change, Places, change_of, hastened
from core.score.floor.stage import standing_room
from core.score.floor.wings import wing_of
from core.score.model import Score
from core.score.parts import TICKS, TIGHTEST_SQUEEZE, Entry, Formation, Range
from core.score.relations import lead, understudies
from core.score.rows import LANES, START, Row, index_at, overlapping, within

OPEN = ""
"""The move of an entry that stands in for open counts."""
UTMOST = 1.7
"""Of what a move `carries`: the most that its steps can be lengthened by."""
LATE = 0.3
"""Metres short of where they should be, from which a dancer is late."""
_WALKING = 0.6
"""Metres a count, in open counts."""
_RETURNING = 0.6
"""Of what a move `carries`: how much it spends on getting back to the dancer's spot."""
_STRAYING_APART = 0.2
"""Metres from their spots that dancers may be while they do different things."""
_BENDS = np.linspace(0, 1, 5)
"""The shares of an entry at which its way is known."""
_LEAST_BEND = 0.06


class Track(NamedTuple):
    steps: list[Entry]
    """They cover every tick."""
    places: Places
    """Where each starts, and where the last ends."""
    behind: Floats
    """Metres by which each leaves the dancer short of where they should be."""
    bends: dict[int, Places]
    """For steps that do not go straight: how far off the line they are, at even shares of their time."""


@lru_cache(maxsize=4096)
def pace(move: Move) -> float:
    """Metres that each of a move's counts can add to its own travel; for a walk, all that it should cover."""
    written = abs(complex(*move.travel)) / move.counts
    return min(stride(move), 1.4 * written) if move.heads and written else stride(move)


def carries(entry: Entry, move: Move | None) -> float:
    """The metres that an entry can take a dancer and still look like itself. Open counts are walked."""
    return pace(move) * len(entry.landings(move)) if move else _WALKING * entry.length / TICKS


class FloorPlan:
    """Each dancer's track is worked out when it is first asked for."""

    def __init__(self, score: Score) -> None:
        self._score, self._understudies = score, understudies(score)
        self._tracks: dict[int, Track] = {}
        self._steps: dict[int, list[Entry]] = {}
        self._carrying: dict[tuple[int, ...], Floats] = {}
        self._rows: dict[int, list[Row]] = {}
        self._facts: dict[Entry, tuple[float, complex]] = {}

    def rows(self, dancer: int) -> list[Row]:
        """What a dancer dances in each lane: their own entries, or an absent soloist's. In a wing, none."""
        if dancer not in self._rows:
            rows = self._written(dancer)
            for span in self.off(dancer):
                unseen = {entry for row in rows for entry in within(row, *span)}
                rows = [[entry for entry in row if entry not in unseen] for row in rows]
            self._rows[dancer] = rows
        return self._rows[dancer]

    def off(self, dancer: int) -> list[Range]:
        """When a dancer waits in a wing: from their arrival there until they set off for the stage."""
        spans, since = [], 0
        for formation, (was, now) in zip(
            self._score.formations[1:], pairwise(self.wings[dancer]), strict=True
        ):
            if was != now:
                path = formation.path_of(dancer)
                spans += [(since, path.leave)] if was else []
                since = path.arrive
        return spans + [(since, self._score.ticks + 1)] * bool(self.wings[dancer][-1])

    def is_off(self, dancer: int, tick: float) -> bool:
        return any(first <= tick < last for first, last in self.off(dancer))

    @cached_property
    def wings(self) -> list[list[int]]:
        """(cast, formations), as `wing_of` gives them."""
        return wing_of([one.spots for one in self._score.formations], self._score.stage).T.tolist()

    def _written(self, dancer: int) -> list[Row]:
        rows = [self._score.rows[lane][dancer] for lane in LANES]
        for soloist, span in self._understudies.get(dancer, ()):
            for index, lane in enumerate(LANES):
                own = set(overlapping(rows[index], *span))
                rows[index] = sorted(
                    {*rows[index]} - own | {*within(self._score.rows[lane][soloist], *span)}, key=START
                )
        return rows

    @cached_property
    def lead(self) -> list[Row]:
        return [lead(self._score, lane) for lane in LANES]

    def places(self, ticks: ArrayLike, dancers: list[int] | None = None) -> Floats:
        """(ticks, dancers, 2): where they are. By default, all who are present."""
        places = [self._along(one, ticks) for one in (self._score.present if dancers is None else dancers)]
        return np.stack([np.real(places).T, np.imag(places).T], axis=-1)

    def _along(self, dancer: int, ticks: ArrayLike) -> Places:
        track, ticks = self.track(dancer), np.asarray(ticks, float)
        places = np.interp(ticks, [*map(START, track.steps), self._score.ticks], track.places)
        for index, bend in track.bends.items():
            places += np.interp(ticks, track.steps[index].start + _BENDS * track.steps[index].length, bend)
        return places

    def carrying(self, first: int, last: int, who: Sequence[int]) -> Floats:
        """(last − first + 1,): how far all these dancers' steps can have carried them by each tick."""
        if (key := (first, last, *who)) not in self._carrying:
            least = np.full(last - first, np.inf)
            for entry in {one for dancer in who for one in overlapping(self._covering(dancer), first, last)}:
                ticks = least[max(entry.start - first, 0) : entry.end - first]
                np.minimum(ticks, self._about(entry)[0] / entry.length, out=ticks)
            self._carrying[key] = np.concatenate([[0], np.cumsum(least)])
        return self._carrying[key]

    def shares(self, change: Change, ticks: Floats) -> list[Floats]:
        """For each dancer, how much of their way is done at `ticks`."""
        done = {timing: self._share(change, timing, ticks) for timing in set(change.timings)}
        return [done[timing] for timing in change.timings]

    def _share(self, change: Change, timing: Range, ticks: Floats) -> Floats:
        """Those who travel on the same counts keep abreast."""
        (leave, arrive), present = timing, self._score.present
        together = [one for one in present if change.timings[one] == timing]
        carried = self.carrying(
            *timing, [one for one in together if change.travels[one]] or together or present
        )
        carried = carried + np.linspace(0, 1e-3, arrive - leave + 1)
        return np.interp(ticks, np.arange(leave, arrive + 1), carried / carried[-1])

    def ways(self, before: Formation, formation: Formation, ticks: Floats) -> Places:
        """(present, ticks): where the dancers should be, between two formations."""
        change = change_of(before, formation)
        shares = self.shares(change, ticks)
        return np.array([_reached(change, dancer, shares[dancer]) for dancer in self._score.present])

    def marks(self, dancer: int, ticks: Floats) -> Places:
        """The dancer's place in the formations at `ticks`, which must rise."""
        formations = self._score.formations
        marks = np.full(len(ticks), complex(*formations[0].spots[dancer]))
        edges = np.searchsorted(ticks, [formation.arrive for formation in formations], "right").tolist()
        for change, (begin, end) in zip(self._changes, pairwise(edges), strict=True):
            if begin < end:
                shares = self._share(change, change.timings[dancer], ticks[begin:end])
                marks[begin:end] = _reached(change, dancer, shares)
        marks[edges[-1] :] = complex(*formations[-1].spots[dancer])
        return marks

    @cached_property
    def _changes(self) -> list[Change]:
        return [change_of(*pair) for pair in pairwise(self._score.formations)]

    def behind(self, dancer: int, tick: int) -> float:
        """Metres by which a dancer is short of where they should be, after the move that reaches `tick`."""
        track = self.track(dancer)
        return float(track.behind[index_at(track.steps, tick - 1)])

    def track(self, dancer: int) -> Track:
        if dancer not in self._tracks:
            self._tracks[dancer] = self._tracked(dancer)
        return self._tracks[dancer]

    def _tracked(self, dancer: int) -> Track:
        steps = self._covering(dancer)
        ends = np.array([entry.end for entry in steps], float)
        marks = self.marks(dancer, np.concatenate([[0], ends])).tolist()
        here, aside, places, behind = marks[0], 0j, [marks[0]], []
        for entry, mark, leash in zip(steps, marks[1:], self._leashes(steps, ends), strict=True):
            carried, own = self._about(entry)
            if entry.ends is not None:
                aside = complex(*entry.ends)
                here = mark + aside
            else:
                low, high = self._room_on(entry.start)
                aside = aside + own if own else aside - _at_most(aside, _RETURNING * carried)
                aside = complex(
                    min(max(aside.real, low.real), high.real), min(max(aside.imag, low.imag), high.imag)
                )
                aside = _at_most(aside, leash)
                wanted = mark + aside - here
                # A move that travels can be danced nearer the spot, as well as sent farther.
                usual = own * min(max((wanted / own).real, 0), 1) if own else 0j
                here += usual + _at_most(wanted - usual, UTMOST * carried)
            places.append(here)
            behind.append(abs(mark + aside - here))
        return Track(steps, np.array(places), np.array(behind), self._bends(dancer, steps, behind))

    def _bends(self, dancer: int, steps: list[Entry], behind: list[float]) -> dict[int, Places]:
        """Where dancers have paths of their own, steps that keep up follow the way and not just its ends."""
        bends = {}
        for formation in (one for one in self._score.formations[1:] if one.paths):
            path = formation.path_of(dancer)
            for index in range(index_at(steps, path.leave), index_at(steps, path.arrive - 1) + 1):
                entry = steps[index]
                marks = self.marks(dancer, entry.start + _BENDS * entry.length)
                bend = marks - np.linspace(marks[0], marks[-1], len(_BENDS))
                most = min(UTMOST * self._about(entry)[0], np.abs(bend).max())
                if most > _LEAST_BEND and behind[index] < LATE:
                    bends[index] = bend * most / np.abs(bend).max()
        return bends

    def _leashes(self, steps: list[Entry], ends: Floats) -> list[float]:
        """How far off their spot each entry may leave the dancer, to be back on it when it matters."""
        score = self._score
        limits = np.full(len(steps), np.inf)
        apart = [(*span, _STRAYING_APART) for one, span in score.relation_ranges if one.kind != "unison"]
        moving = [(one.leave, one.arrive, _STRAYING_APART) for one in score.formations[1:]]
        settled = [(tick, tick, 0.0) for tick in (*(one.arrive for one in score.formations[1:]), score.ticks)]
        for first, last, limit in (apart + moving) * (len(score.names) > 1) + settled:
            during = limits[np.searchsorted(ends, first) : np.searchsorted(ends, last) + 1]
            np.minimum(during, limit, out=during)
        leashes = limits.tolist()
        for index in range(len(steps) - 1, 0, -1):
            carried, own = self._about(steps[index])
            leashes[index - 1] = min(leashes[index - 1], leashes[index] + _RETURNING * carried + abs(own))
        return leashes

    def _covering(self, dancer: int) -> list[Entry]:
        """The dancer's steps with the gaps filled. In a gap of under a count, the last shape is held."""
        if dancer not in self._steps:
            steps: list[Entry] = []
            for entry in (*self.rows(dancer)[0], Entry(OPEN, self._score.ticks, 1)):
                reached = steps[-1].end if steps else 0
                if steps and 0 < entry.start - reached < TICKS:
                    held = steps[-1]
                    danced = held.landings(self._score.moves[held.move])
                    steps[-1] = held._replace(length=entry.start - held.start, rhythm=danced)
                else:
                    starts = range(reached, entry.start, 4 * TICKS)
                    steps += [Entry(OPEN, start, min(4 * TICKS, entry.start - start)) for start in starts]
                steps.append(entry)
            self._steps[dancer] = steps[:-1]
        return self._steps[dancer]

    def _about(self, entry: Entry) -> tuple[float, complex]:
        """What an entry `carries`, and where it goes of its own accord."""
        if entry not in self._facts:
            move, own = self._score.moves.get(entry.move), 0j
            if move and entry.squeeze < TIGHTEST_SQUEEZE:
                own = complex(-move.travel[0] if entry.mirrored else move.travel[0], move.travel[1])
                own *= (
                    entry.size
                    * len(entry.landings(move))
                    / move.counts
                    * cmath.exp(1j * radians(entry.facing))
                )
            self._facts[entry] = carries(entry, move), own
        return self._facts[entry]

    def _room_on(self, tick: int) -> tuple[complex, complex]:
        """On the way between two formations, what both of them leave."""
        index = self._score.formation_on(tick)
        if tick >= self._score.formations[index].arrive:
            return self._rooms[index]
        (a, b), (c, d) = self._rooms[index - 1 : index + 1]
        return complex(max(a.real, c.real), max(a.imag, c.imag)), complex(
            min(b.real, d.real), min(b.imag, d.imag)
        )

    @cached_property
    def _rooms(self) -> list[tuple[complex, complex]]:
        return list(map(self._room, range(len(self._score.formations))))

    def _room(self, index: int) -> tuple[complex, complex]:
        """The least and the most that a whole formation can be shifted by, and stay clear of the edges."""
        spots = np.array(self._score.formations[index].spots)[self._score.on_stage(index)]
        if not len(spots):
            return 0j, 0j
        half = np.array(standing_room(len(spots), self._score.stage)) / 2
        low, high = np.minimum(-half - spots.min(axis=0), 0), np.maximum(half - spots.max(axis=0), 0)
        return complex(*low), complex(*high)


def _reached(change: Change, dancer: int, shares: Floats) -> Places:
    shares = hastened(shares, change.hastes[dancer])
    return np.interp(shares * change.lengths[dancer], change.along[dancer], change.ways[dancer])


def _at_most(way: complex, metres: float) -> complex:
    return way if abs(way) <= metres else way * metres / abs(way)
