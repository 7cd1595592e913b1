"""Everything that decides which dance is made. With the song and its counts, it makes the same one again."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from core.base.limits import MAX_DANCERS, MAX_STATES, MAX_STEPS
from core.base.model import LocalPath, Metres, Model
from core.compose.methods import METHODS

Share = Annotated[float, Field(ge=0, le=1)]
_AT_THE_END = 0.02
"""Of the scale of `together`: this near an end, the music has no say."""


class Settings(Model):
    method: str = "moves"
    search: Literal["best", "greedy"] = "best"
    seed: int = Field(default=0, ge=0, lt=2**63)

    # The paper's agent
    steps: int | None = Field(default=None, ge=1, le=MAX_STEPS)
    """That many evenly spaced steps, as in the paper; None puts the steps on the counts."""
    per_count: Literal[1, 2, 4] = 1
    states: int = Field(default=20, ge=2, le=MAX_STATES)
    max_hold: float | None = Field(default=None, ge=0)
    """Counts; 0 is no limit. None is four counts or 3 s for the best search, and no limit for greedy."""

    # A body
    style: str | None = None
    """None chooses from the music."""
    difficulty: Literal[1, 2, 3] = 2
    """The hardest level of move that may be used."""
    energy: Share = 0.5
    banned: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    max_repeats: int = Field(default=2, ge=1, le=16)
    own_moves: LocalPath | None = None
    """A BVH or move file, or a folder of them."""
    moves_tempo: float | None = Field(default=None, ge=30, le=400)
    """Counts a minute at which the captures of `own_moves` were danced; None finds it from their motion."""
    with_library: bool = False
    """Mix `own_moves` with the library instead of dancing them alone."""

    # A group
    dancers: int = Field(default=1, ge=1, le=MAX_DANCERS)
    names: tuple[Annotated[str, Field(max_length=80)], ...] = Field(default=(), max_length=MAX_DANCERS)
    """The first dancers' names; the rest are numbered."""
    stage: tuple[Metres, Metres] | None = None
    """Width and depth; None is a stage that suits the cast."""
    together: Share = 0.7
    """From 0, each dancer an individual, to 1, all in unison."""
    entrances: bool = False
    """Whether the composer may bring dancers on from the wings and send them off."""

    @property
    def is_all_in_unison(self) -> bool:
        return self.together > 1 - _AT_THE_END

    @property
    def is_all_individual(self) -> bool:
        return self.together < _AT_THE_END

    @field_validator("method")
    @classmethod
    def _is_known(cls, method: str) -> str:
        if method not in METHODS:
            raise ValueError(f"choose from {', '.join(METHODS)}")
        return method


def follows_counts(settings: Settings) -> bool:
    """Whether other counts would give another dance."""
    method = METHODS[settings.method]
    return (
        settings.steps is None or "steps" not in method.takes or (method.uses_beats and not method.searches)
    )
