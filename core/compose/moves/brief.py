"""All that the composer works from in one sitting."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.analysis.model import Analysis
from core.base.arrays import Floats
from core.base.progress import Progress
from core.compose.methods import METHODS
from core.compose.moves import weights
from core.compose.moves.feel import Feel, feels_of
from core.compose.moves.form import Turn, plan_form
from core.compose.moves.listening import Heard, hear
from core.compose.moves.repertoire import Choice, Repertoire, repertoire_of
from core.compose.settings import Settings
from core.score.model import Score
from core.score.parts import TICKS, Range

_SIZES = (0.7, 1.25)
_SIZE_BY_SETTING, _SIZE_BY_MUSIC = 0.3, 0.13


@dataclass(frozen=True, eq=False)
class Brief:
    analysis: Analysis
    settings: Settings
    repertoire: Repertoire
    heard: Heard
    form: list[Turn]
    weights: weights.Weights
    listens: bool
    """False for moves at random, which have no form, no arm phrases and no answer to the song's events."""
    feel: Feel
    """That of the counts being filled: at first the longest part's."""

    @property
    def choice(self) -> Choice:
        return self.repertoire.choices[self.feel]

    def by_feel(
        self, ticks: NDArray[np.bool_], progress: Progress
    ) -> Iterator[tuple["Brief", NDArray[np.bool_], Progress]]:
        """The brief for each feel that `ticks` have, with those ticks and a share of the progress."""
        feels, eights = feels_of(self.analysis.counts), self.heard.eights
        done, lengths = 0.0, [TICKS * eight.length for eight in eights]
        for feel in dict.fromkeys([self.feel, *feels]):
            own = ticks & np.repeat([feels[eight.part] == feel for eight in eights], lengths)
            if own.any():
                share = float(own.sum() / ticks.sum())
                yield replace(self, feel=feel), own, progress.part(done, min(done + share, 1))
                done += share

    @cached_property
    def sizes(self) -> Floats:
        """(counts,): how big to dance."""
        by_music = _SIZE_BY_MUSIC * self.heard.energy * bool(self.weights.energy)
        return np.clip(1 + _SIZE_BY_SETTING * (self.settings.energy - 0.5) + by_music, *_SIZES)

    @cached_property
    def motifs(self) -> list[Range]:
        """The eights that open the choruses."""
        return [
            eight.ticks for eight, turn in zip(self.heard.eights, self.form, strict=True) if turn.is_motif
        ]

    def chance(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, *purpose])


def brief_for(
    score: Score, analysis: Analysis, settings: Settings, repertoire: Repertoire | None = None
) -> Brief:
    repertoire = repertoire or repertoire_of(score, analysis, settings)
    method, heard = METHODS[settings.method], hear(analysis, score)
    listens = method.searches or method.is_learned
    form = plan_form(heard, analysis.counts, settings.seed) if listens else list(map(Turn, heard.eights))
    heeded = weights.WEIGHTS._replace(**dict.fromkeys(method.ignores, 0.0))
    return Brief(analysis, settings, repertoire, heard, form, heeded, listens, repertoire.feel)
