"""A dance of the paper's agent: one number that moves up, down or stays."""

from typing import Literal

from pydantic import Field

from core.limits import MAX_STATES, MAX_STEPS
from core.model import Model, Seconds


class LineDance(Model):
    """Step i runs from `times[i]` to `times[i + 1]`, and the agent arrives at `states[i]` as it begins."""

    kind: Literal["line"] = "line"
    times: tuple[Seconds, ...] = Field(min_length=2, max_length=MAX_STEPS + 1)
    states: tuple[int, ...]
    state_count: int = Field(ge=2, le=MAX_STATES)
