"""Edits to the cast and the stage. They space the whole piece again, and keep its moves, parts and locks."""

from collections.abc import Sequence
from itertools import count

import numpy as np
from pydantic import ValidationError

from core.body.dance import MAX_NAME, BodyDance, Dancer, Relation
from core.errors import EightcountError
from core.group.arranging import arranged, checked, drafted, whole
from core.group.basics import basics_for
from core.group.floor import Stage, check_fit
from core.group.formations import member, retimed
from core.group.own_moves import with_own_moves
from core.group.relations import related, relation_ranges
from core.group.respacing import respaced
from core.group.rows import overlapping, with_cells
from core.group.staging import default_name
from core.limits import MAX_DANCERS
from core.model import first_fault
from core.progress import SILENT, Progress
from core.settings import Settings


def rename_dancer(dance: BodyDance, dancer: int, name: str) -> BodyDance:
    named = member(dance, dancer).but(name=name.strip()[:MAX_NAME] or default_name(dancer))
    return dance.but(cast=_with_member(dance, dancer, named))


def set_absent(
    dance: BodyDance, dancer: int, absent: bool, *, settings: Settings, progress: Progress = SILENT
) -> BodyDance:
    """The rest close the gap. An absent dancer stays in the cast, ready to come back."""
    if member(dance, dancer).absent == absent:
        return dance
    if absent and dance.present == [dancer]:
        raise EightcountError(f"{dance.cast[dancer].name} is the only dancer left, and cannot be absent.")
    draft = drafted(dance, cast=_with_member(dance, dancer, dance.cast[dancer].but(absent=absent)))
    return _restaged(draft, [] if absent else [dancer], settings, progress)


def add_dancer(
    dance: BodyDance, *, settings: Settings, name: str = "", progress: Progress = SILENT
) -> BodyDance:
    if len(dance.cast) == MAX_DANCERS:
        raise EightcountError(f"A cast has at most {MAX_DANCERS} dancers.")
    newcomer, names = len(dance.cast), {dancer.name for dancer in dance.cast}
    name = name.strip()[:MAX_NAME] or next(
        one for one in map(default_name, count(newcomer)) if one not in names
    )
    # They start out behind the group, where they displace the fewest.
    behind = [np.array(formation.spots)[dance.present] for formation in dance.formations]
    spots = [(float(one[:, 0].mean().round(2)), float(max(one[:, 1].min() - 0.25, -30))) for one in behind]
    draft = drafted(
        dance,
        cast=(*dance.cast, Dancer(name=name, cells=dance.lead)),
        formations=tuple(
            one.but(spots=(*one.spots, spot)) for one, spot in zip(dance.formations, spots, strict=True)
        ),
        relations=tuple(one.but(parts=(*one.parts, 0) if one.parts else ()) for one in dance.relations),
    )
    return _restaged(draft, [newcomer], settings, progress, added=newcomer)


def remove_dancer(
    dance: BodyDance, dancer: int, *, settings: Settings, progress: Progress = SILENT
) -> BodyDance:
    if dance.present == [dancer]:
        raise EightcountError(f"{dance.cast[dancer].name} is the only dancer left, and cannot be removed.")
    dance = set_absent(dance, dancer, True, settings=settings, progress=progress)

    def less(each: tuple) -> tuple:
        return each[:dancer] + each[dancer + 1 :]

    return checked(
        drafted(
            dance,
            cast=less(dance.cast),
            formations=tuple(one.but(spots=less(one.spots)) for one in dance.formations),
            relations=tuple(one.but(parts=less(one.parts)) for one in dance.relations),
        )
    )


def set_stage(
    dance: BodyDance, stage: Stage, *, settings: Settings, progress: Progress = SILENT
) -> BodyDance:
    try:
        resized = dance.but(stage=stage)
    except ValidationError as error:
        raise EightcountError(f"A stage of {stage} m is not possible: {first_fault(error)}.") from None
    return _restaged(resized, [], settings, progress)


def _with_member(dance: BodyDance, dancer: int, changed: Dancer) -> tuple[Dancer, ...]:
    return (*dance.cast[:dancer], changed, *dance.cast[dancer + 1 :])


def _restaged(
    dance: BodyDance,
    newcomers: Sequence[int],
    settings: Settings,
    progress: Progress,
    added: int | None = None,
) -> BodyDance:
    check_fit(len(dance.present), dance.stage)
    basics = basics_for(dance, settings)
    dance = drafted(dance, formations=respaced(dance, newcomers))
    # A soloist is always on the way somewhere; a group has to stand in its formations.
    dance = retimed(dance, range(len(dance.formations)), basics, afresh=added == 1)
    dance = _with_parts_covered(dance, added)
    if added is not None:
        alone = [span for relation, span in relation_ranges(dance) if relation.kind == "individual"]
        dance = with_own_moves(dance, [([added], alone)], dance.moves, basics, settings) if alone else dance
    return arranged(dance, basics, [whole(dance)], progress=progress)


def _with_parts_covered(dance: BodyDance, added: int | None) -> BodyDance:
    """Everybody keeps their part, unless that leaves a relation with one side missing or the wrong way round."""
    relations: list[Relation] = []
    for relation, (first, last) in relation_ranges(dance):
        dealt = related(dance, relation.start, relation.kind)
        parts = [relation.part(dancer) for dancer in range(len(dance.cast))]
        if added is not None and relation.kind != "solo":
            parts[added] = dealt.part(added) or int(relation.kind == "individual")
        covered = len({parts[dancer] for dancer in dance.present}) > 1
        if relation.kind == "unison" or len(dance.present) == 1:
            relations.append(relation)
        elif covered and relation.kind != "mirror":
            relations.append(relation.but(parts=tuple(parts)))
        else:
            relations.append(dealt)
            if relation.kind == "solo" and 1 in parts:
                dance = _understudied(dance, parts.index(1), dealt.parts.index(1), first, last)
    return drafted(dance, relations=tuple(relations))


def _understudied(dance: BodyDance, soloist: int, understudy: int, first: int, last: int) -> BodyDance:
    solo = overlapping(dance.cast[soloist].own, first, last)
    for dancer, cells in ((soloist, ()), (understudy, solo)):
        own = with_cells(dance.cast[dancer].own, cells, [(first, last)])
        dance = drafted(dance, cast=_with_member(dance, dancer, dance.cast[dancer].but(own=own)))
    return dance
