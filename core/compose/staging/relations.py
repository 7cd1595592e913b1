"""Which relation each phrase gets: the search, with relations for tokens."""

from collections.abc import Sequence

import numpy as np

from core.compose.methods import METHODS
from core.compose.moves.brief import Brief
from core.compose.staging.phrases import Phrase, by_music
from core.score.model import Score
from core.score.parts import RelationKind
from core.score.relations import RELATIONS
from core.search.problem import Vocabulary

_IN_BIG_MUSIC: dict[RelationKind, float] = {
    "unison": 1.0, "levels": -0.3, "mirror": 0.5, "ripple": 0.0, "canon": -0.2, "call": -0.2,
    "solo": -1.0, "individual": -0.2,
}  # fmt: skip
"""From 1 for the relation that suits the biggest music to −1 for the one that suits the calmest."""


def choose_relations(score: Score, phrases: Sequence[Phrase], brief: Brief) -> list[RelationKind]:
    weights, together = brief.weights, brief.settings.together
    if len(score.cast) == 1:
        return ["unison"] * len(phrases)
    if "together" not in METHODS[brief.settings.method].takes or brief.settings.is_all_individual:
        return ["individual"] * len(phrases)
    if brief.settings.is_all_in_unison:
        return ["unison"] * len(phrases)

    kinds = [kind for kind in RELATIONS if len(score.cast) > 2 or kind not in ("ripple", "levels")]
    togetherness = np.array([RELATIONS[kind].togetherness for kind in kinds])
    # The setting leaves the music most say in the middle of its range, and none at the ends.
    freedom = 4 * together * (1 - together)
    bias = (
        freedom
        * weights.mood
        * np.outer([one.energy for one in phrases], [_IN_BIG_MUSIC[kind] for kind in kinds])
    )
    bias -= weights.together * (togetherness - together) ** 2 / max(freedom, 0.1)
    # Unison is home: the other relations are read against it, and the piece opens, closes and states its
    # motif in it.
    bias[:, 0] += 0.65 * together
    stating = [any(one.first <= first < one.last for first, _ in brief.motifs) for one in phrases]
    bias[[0, -1, *np.flatnonzero(stating)], 0] += together
    # A solo is a moment, and stands out from a group that has been seen: its music comes late and seldom.
    music = np.array([phrase.music for phrase in phrases])
    early = music <= music[: max(len(music) // 4, 1)].max()
    early[-1] = True  # The piece closes on the whole cast.
    bias[early | (np.bincount(music)[music] > 2), kinds.index("solo")] -= 2
    varied = np.diag(np.where(togetherness % 1, 1, 0.1)) * freedom
    tokens = by_music(score, phrases, Vocabulary(np.eye(len(kinds)), 0.4 * varied), bias, 2 * varied, brief)
    return [kinds[token] for token in tokens]
