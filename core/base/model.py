"""The base of everything that is saved in a project."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer, ValidationError

from core.base.limits import MAX_SECONDS
from core.base.places import concealed, is_network_path, revealed

Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS + 60)]
Metres = Annotated[float, Field(ge=2, le=60)]
"""A side of a stage."""
Span = tuple[float, float]
"""A start and an end, in seconds from the start of the excerpt."""


def _local(path: str) -> str:
    if is_network_path(path) or "\0" in path:
        raise ValueError("a folder must be on this computer, or on a drive with a letter")
    return path


MaybePath = Annotated[
    str, Field(max_length=4096), AfterValidator(revealed), PlainSerializer(concealed, when_used="json")
]
"""A name or a path. A path is saved as a mark that only this computer can follow."""
LocalPath = Annotated[MaybePath, AfterValidator(_local)]
"""One whose use never reaches the network."""


class Model(BaseModel):
    """Immutable, checked when it is made or read, and free of unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __getstate__(self) -> dict[Any, Any]:
        """Without its caches, which the window may be filling while another thread sends it to a child."""
        fields = {name: self.__dict__[name] for name in type(self).model_fields}
        return super().__getstate__() | {"__dict__": fields}

    def but(self, **changes: Any) -> Self:
        """A checked copy with some fields changed. Unlike `model_copy`, it drops cached properties."""
        return type(self)(**{name: getattr(self, name) for name in type(self).model_fields} | changes)


def first_fault(error: ValidationError) -> str:
    """One line on the first thing wrong, such as `dancers: Input should be at most 40`."""
    fault = error.errors(include_url=False, include_input=False)[0]
    where = ".".join(str(part) for part in fault["loc"])
    what = fault["msg"].removeprefix("Value error, ")
    return " ".join((f"{where}: {what}" if where else what).split())[:300]
