"""Each of the composer's weights buys what it says: a dance has less of it without the weight.

A weight that had been dropped would tie, and one that had been reversed would lose.
"""

from dataclasses import replace
from functools import cache
from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest

from core.compose.choreographer import blank, fill, staged
from core.compose.generate import measured_take
from core.compose.moves import weights
from core.compose.moves.brief import brief_for
from core.compose.moves.joins import join_costs
from core.compose.moves.likeness import move_likeness
from core.compose.moves.listening import hear
from core.compose.moves.tokens import quarters_of
from core.compose.settings import Settings
from core.motion.engine.traits import traits
from core.motion.moves.library import library
from core.score.feet import POSES, SHOWY
from core.score.floor.demands import floor_demands
from core.score.floor.layout import elbow_room, hidden
from core.score.floor.paths import longest
from core.score.floor.plan import pace
from core.score.mask import mask_of
from core.score.parts import TICKS
from core.score.relations import RELATIONS
from core.score.rows import entry_at
from tests.made_up_music import made_up, marked
from tests.staged import by_count

SONG = made_up("ABCB", eights=3)
_TIMES = np.linspace(0, SONG.duration, SONG.frames)
SYNCOPATED = replace(SONG, note_starts=np.outer(np.abs(_TIMES % 0.5 - 0.25) < 0.02, [3.0, 3.0]))
"""Its notes fall on every "&"."""
SURGING = replace(SONG, accents=SONG.accents + 12 * (np.abs(_TIMES % 2 - 1) < 0.06))
"""Counts 3 and 7 are struck hardest."""
HITS = np.arange(3.0, 46, 4)
SONGS = {
    "plain": SONG,
    "surging": SURGING,
    "syncopated": SYNCOPATED,
    "hits": marked(SONG, "hit", *HITS),
    "long": made_up("ABCDEB", eights=4),
}


@cache
def composed(changes, song="plain", floor_only=False, **options):
    song, settings = SONGS[song], Settings(**{"style": "jazz"} | options)
    score = blank(song.counts, settings)
    with patch.object(weights, "WEIGHTS", weights.Weights(**dict(changes))):
        if floor_only:
            return staged(score, brief_for(score, song, settings))
        return fill(score, mask_of(score), song, settings)


def steps(score):
    return [one for one in score.rows["steps"][0] if score.moves[one.move].role not in POSES]


def each_count(score, value, dancer=0):
    return np.array([value(score.moves[key]) for key in by_count(score, dancer)], float)


def pairs(score):
    return [(score.moves[one.move], score.moves[other.move]) for one, other in pairwise(steps(score))]


def spots(score):
    return [np.array(formation.spots) for formation in score.formations]


def big_moves_to_big_music(score):
    return np.corrcoef(each_count(score, lambda move: traits(move).energy), hear(SONG, score).energy)[0, 1]


def changes_on_surges(score):
    likeness = move_likeness([score.moves[key] for key in by_count(score)]).diagonal(1)
    return (1 - likeness) @ hear(SURGING, score).surge[1:]


def off_the_beat(score):
    return sum((quarters_of(score.moves[one.move], one.rhythm) % 4 == 2).sum() for one in score.entries)


def narrow(score):
    return -each_count(score, lambda move: traits(move).extent[1] - traits(move).extent[0]).mean()


def showy(score):
    return each_count(score, lambda move: move.role in SHOWY)


def bare_in_calm_music(score):
    bare = [not entry_at(score.rows["arms"][0], tick) for tick in range(0, score.ticks, TICKS)]
    return -hear(SONG, score).energy @ (bare * each_count(score, lambda move: not move.own_arms))


def carried(score):
    return -np.maximum(floor_demands(score)[1] - each_count(score, pace), 0).sum()


def akin(score):
    mine, theirs = ([score.moves[key] for key in by_count(score, dancer)] for dancer in (0, 1))
    return move_likeness(mine + theirs).diagonal(len(mine)).mean()


def bold_in_big_music(score):
    energy = hear(SONGS["long"], score).energy
    bold = np.array([one[:, 1].mean() + one[:, 0].std() for one in spots(score)])
    return energy @ bold[[score.formation_on(TICKS * count) for count in range(len(energy))]]


def togetherness(score):
    counts = range(0, score.ticks, TICKS)
    return np.array([RELATIONS[score.relation_on(tick).kind].togetherness for tick in counts])


def unison_in_big_music(score):
    return (togetherness(score) == 1) @ hear(SONGS["long"], score).energy


def readable(score):
    best = {
        "mirror": ("sides", "pairs", "v"),
        "call": ("sides", "columns"),
        "solo": ("feature", "v", "wedge"),
    }
    best |= {
        "ripple": ("line", "arc", "diagonal-left", "diagonal-right"),
        "canon": ("windows", "staggered", "lines", "wedge"),
    }
    return sum(
        score.formations[score.formation_on((first + last) / 2)].shape in best.get(relation.kind, ())
        for relation, (first, last) in score.relation_ranges
    )


JAZZ = sorted(
    (move.role != "step", key)
    for key, move in library().items()
    if "jazz" in move.styles and move.lane == "steps" and move.role not in POSES
)
MOST_OF_JAZZ = tuple(key for _, key in JAZZ[8:])
FLOOR = {"song": "long", "floor_only": True, "dancers": 6}
APART = {"dancers": 2, "together": 0, "search": "greedy"}
BUYS = {
    "music": (lambda score: measured_take(score, SONG, Settings()).alignment, {}),
    "energy": (big_moves_to_big_music, {}),
    "surge": (changes_on_surges, {"song": "surging"}),
    "rhythm": (off_the_beat, {"song": "syncopated"}),
    "variety": (lambda score: len(score.moves), {}),
    "style": (
        lambda score: each_count(score, lambda move: "jazz" in move.styles).mean(),
        {"banned": MOST_OF_JAZZ},
    ),
    "level": (lambda score: each_count(score, lambda move: move.difficulty).mean(), {"difficulty": 3}),
    "room": (narrow, {"dancers": 3, "stage": (4, 2), "together": 1}),
    "join": (lambda score: -np.mean([join_costs([one], [other]) for one, other in pairs(score)]), {}),
    "momentum": (
        lambda score: sum(one.prepares == other.role for one, other in pairs(score)),
        {"difficulty": 3},
    ),
    "both_sides": (lambda score: sum(one == other for one, other in pairs(score)), {}),
    "plain": (lambda score: -each_count(score, lambda move: move.plain).mean(), {"difficulty": 1}),
    "peak": (lambda score: showy(score) @ (hear(SONG, score).peak - 0.2), {}),
    "clear_hits": (lambda score: -showy(score)[(2 * HITS).astype(int)].sum(), {"song": "hits"}),
    "travel": (carried, {"dancers": 3, "together": 1}),
    "layers": (bare_in_calm_music, {}),
    "kinship": (akin, APART),
    "clones": (
        lambda score: sum(
            len(set(count)) for count in zip(*(by_count(score, one) for one in range(6)), strict=True)
        ),
        APART | {"dancers": 6},
    ),
    "hidden": (lambda score: -np.mean([hidden(one).mean() for one in spots(score)]), FLOOR),
    "crowding": (lambda score: np.mean([elbow_room(one) for one in spots(score)]), FLOOR),
    "boldness": (bold_in_big_music, FLOOR),
    "distance": (lambda score: -np.mean([longest(*pair) for pair in pairwise(spots(score))]), FLOOR),
    "pictures": (lambda score: len({formation.shape for formation in score.formations}), FLOOR),
    "suits": (readable, FLOOR | {"together": 0.5}),
    "together": (lambda score: -togetherness(score).mean(), FLOOR | {"together": 0.2}),
    "mood": (unison_in_big_music, FLOOR | {"together": 0.7}),
}
_LOUDER = 6
"""Times its value that a weight is tried at: the search is chaotic, and rounding differs by processor."""
_SEEDS = {"surge": 3, "boldness": 4, "pictures": 4, "suits": 3, "mood": 3, "crowding": 2, "momentum": 2}
"""A light weight shows only over several dances."""


def test_every_weight_is_tested():
    assert {*BUYS, "taste"} == set(weights.Weights._fields)


@pytest.mark.parametrize("name", BUYS)
def test_a_weight_buys_what_it_says(name):
    measure, options = BUYS[name]
    with_it, without = (
        sum(measure(composed(changes, seed=seed, **options)) for seed in range(_SEEDS.get(name, 1)))
        for changes in (((name, _LOUDER * getattr(weights.WEIGHTS, name)),), ((name, 0.0),))
    )
    assert with_it > without


def test_taste_sets_the_seeds_apart():
    """It scales a liking that is as often negative, so its sign means nothing."""
    with_it, without = (
        np.equal(
            *(by_count(composed(changes, seed=seed, style="salsa", search="greedy")) for seed in (0, 3))
        ).mean()
        for changes in ((), (("taste", 0.0),))
    )
    assert with_it < without
