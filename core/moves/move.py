"""A named move: what the search, the sheets and the window know about it."""

from typing import Literal

from pydantic import Field

from core.model import Model

Role = Literal["step", "travel", "turn", "jump", "level", "freeze", "opening", "ending"]
Foot = Literal["left", "right"]


class Move(Model):
    """Written for one side; a mirrored cell swaps the sides. It starts and ends facing the audience."""

    key: str
    name: str
    styles: tuple[str, ...]
    counts: int = Field(ge=1, le=8)
    metre: Literal[3, 4] = 4
    difficulty: Literal[1, 2, 3] = 1
    role: Role = "step"
    cues: tuple[str, ...]
    """What a teacher says on each count."""
