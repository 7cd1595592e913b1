"""The base of everything that is saved in a project."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from core.limits import MAX_SECONDS

Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS + 60)]
Span = tuple[float, float]
"""A start and an end, in seconds from the start of the excerpt."""


class Model(BaseModel):
    """Immutable, checked when it is made or read, and free of unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A checked copy with some fields changed. Unlike `model_copy`, it drops cached properties."""
        return type(self)(**{name: getattr(self, name) for name in type(self).model_fields} | changes)


def first_fault(error: ValidationError) -> str:
    """One line on the first thing wrong, such as `dancers: Input should be at most 40`."""
    fault = error.errors(include_url=False, include_input=False)[0]
    where = ".".join(str(part) for part in fault["loc"])
    what = fault["msg"].removeprefix("Value error, ")
    return " ".join((f"{where}: {what}" if where else what).split())[:300]
