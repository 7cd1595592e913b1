"""Edits to the cast and the stage. They space the piece again, and keep its moves, parts and locks."""

from collections.abc import Callable, Sequence
from itertools import count
from random import Random
from typing import TypeVar

import numpy as np
from pydantic import ValidationError

from core.base.errors import EightcountError
from core.base.limits import MAX_DANCERS
from core.base.model import first_fault
from core.score.appearance import usual_appearance, varied_appearances
from core.score.floor.layout import as_spots, present_spots
from core.score.floor.respacing import is_preset, respaced
from core.score.floor.stage import Stage, check_fit
from core.score.floor.wings import waiting_spots, wing_of
from core.score.formation_edits import with_time
from core.score.mask import with_entries
from core.score.model import Absence, Score
from core.score.parts import MAX_NAME, Formation, Spot
from core.score.relations import lead
from core.score.rows import LANES

T = TypeVar("T")


def default_name(dancer: int) -> str:
    return f"Dancer {dancer + 1}"


def rename_dancer(score: Score, dancer: int, name: str) -> Score:
    score.checked([dancer])
    name = name.strip()[:MAX_NAME] or default_name(dancer)
    return score.but(cast=(*score.cast[:dancer], name, *score.cast[dancer + 1 :]))


def name_cast(score: Score, names: Sequence[str]) -> Score:
    """From the first dancer on. Further names are further dancers."""
    if len(names) > MAX_DANCERS:
        raise EightcountError(f"A cast has at most {MAX_DANCERS} dancers, and that is {len(names)} names.")
    check_fit(len(names), score.stage)
    for dancer, name in enumerate(names):
        score = rename_dancer(score, dancer, name) if dancer < len(score.cast) else add_dancer(score, name)
    return score


def set_appearance(score: Score, who: Sequence[int], **traits: object) -> Score:
    """`traits` are fields of `Appearance`. The dancers keep their others."""
    appearances = [score.appearance_of(dancer) for dancer in score.everybody]
    for dancer in score.checked(who):
        appearances[dancer] = appearances[dancer].but(**traits)
    return score.but(appearances=appearances)


def vary_appearances(score: Score, seed: int) -> Score:
    """Skin that the user has chosen is a real dancer's, so everybody keeps theirs."""
    dealt = varied_appearances(len(score.cast), Random(seed))
    return score.but(
        appearances=[one.but(tone=score.appearance_of(dancer).tone) for dancer, one in enumerate(dealt)]
    )


def reset_appearances(score: Score) -> Score:
    return score.but(appearances=())


def set_absent(score: Score, dancer: int, absent: bool) -> Score:
    """The rest close the gap, in the variant's own formations. With everybody back, the original returns."""
    name, away = score.name_of(dancer), {*score.everybody} - {*score.present}
    if absent and score.present == [dancer]:
        raise EightcountError(f"{name} is the only dancer left, and cannot be absent.")
    if absent == (dancer in away):
        return score
    whole = original(score)
    if score == _without(whole, sorted(away)) or away == {dancer}:
        return _without(whole, sorted(away ^ {dancer}))
    # The user has worked on this variant, so the next one starts from it.
    changed = Absence(dancers=tuple(sorted(away ^ {dancer})), formations=whole.formations)
    return _respaced(score.but(absence=changed), [] if absent else [dancer])


def original(score: Score) -> Score:
    """The piece with nobody absent."""
    if not score.absence:
        return score
    whole = score.but(absence=None, formations=score.absence.formations or score.formations)
    return whole if score.absence.formations else _respaced(whole, score.absence.dancers)


def in_both(score: Score, edit: Callable[[Score], Score]) -> Score:
    """An edit that the original and the variant must both follow."""
    if not score.absence:
        return edit(score)
    variant, whole = edit(score.but(absence=score.absence.but(formations=()))), edit(original(score))
    if not variant.absence:
        return whole
    return variant.but(absence=variant.absence.but(formations=whole.formations))


def add_dancer(score: Score, name: str = "") -> Score:
    """The newcomer dances what most of the others do."""
    if len(score.cast) == MAX_DANCERS:
        raise EightcountError(f"A cast has at most {MAX_DANCERS} dancers.")
    check_fit(len(score.cast) + 1, score.stage)
    newcomer = len(score.cast)
    free = (one for one in map(default_name, count(newcomer)) if one not in score.cast)
    cast = (*score.cast, name.strip()[:MAX_NAME] or next(free))
    appearances = score.appearances and (*score.appearances, usual_appearance(newcomer))
    theirs = [entry._replace(who=(newcomer,)) for lane in LANES for entry in lead(score, lane, soloist=False)]

    def added(one: Score) -> Score:
        behind = _first_spots(one)
        formations = [
            each.but(spots=(*each.spots, spot)).with_paths(
                path.but(dancer=newcomer, via=(), routed=False) for path in each.paths[:1] if path.timed
            )
            for each, spot in zip(one.formations, behind, strict=True)
        ]
        relations = [each.but(parts=each.parts and (*each.parts, 0)) for each in one.relations]
        entries = (*one.entries, *theirs)
        changes = {"cast": cast, "appearances": appearances, "formations": formations, "relations": relations}
        return _respaced(with_entries(one, entries, one.moves, **changes), [newcomer])

    return in_both(score, added)


def remove_dancer(score: Score, dancer: int) -> Score:
    name = score.name_of(dancer)
    if score.present == [dancer]:
        raise EightcountError(f"{name} is the only dancer left, and cannot be removed.")

    def less(each: tuple[T, ...]) -> tuple[T, ...]:
        return each[:dancer] + each[dancer + 1 :]

    def renumbered(who: Sequence[int]) -> tuple[int, ...]:
        return tuple(other - (other > dancer) for other in who if other != dancer)

    def vacated(formation: Formation) -> Formation:
        paths = [path.but(dancer=other) for path in formation.paths for other in renumbered([path.dancer])]
        return formation.but(
            spots=less(formation.spots), paths=paths, stranded=renumbered(formation.stranded)
        )

    def removed(one: Score) -> Score:
        absent = renumbered(one.absence.dancers) if one.absence else ()
        changes = {
            "cast": less(one.cast),
            "appearances": less(one.appearances),
            "formations": [vacated(formation) for formation in one.formations],
            "relations": [
                each.but(parts=less(each.parts), who=renumbered(each.who)) for each in one.relations
            ],
            "groups": [group.but(dancers=who) for group in one.groups if (who := renumbered(group.dancers))],
            "marks": [mark.but(who=renumbered(mark.who)) for mark in one.marks if mark.who != (dancer,)],
            "absence": Absence(dancers=absent) if absent else None,
            "offcuts": [each.but(removed=(*each.removed, dancer)) for each in one.offcuts],
        }
        entries = (entry._replace(who=renumbered(entry.who)) for entry in one.entries)
        return _respaced(with_entries(one, entries, one.moves, **changes))

    return in_both(score, removed)


def set_stage(score: Score, stage: Stage) -> Score:
    try:
        score.but(stage=stage)
    except ValidationError as error:
        raise EightcountError(f"A stage of {stage} m is not possible: {first_fault(error)}.") from None
    check_fit(len(score.cast), stage)

    def resized(formation: Formation) -> Formation:
        """The wings move with the sides, and a preset stays on the stage."""
        spots, wings = np.array(formation.spots), wing_of(formation.spots, score.stage)
        wings[np.isin(score.everybody, formation.stranded)] = 0
        if is_preset(formation):
            spots[wings == 0, 0] = spots[wings == 0, 0].clip(-stage[0] / 2, stage[0] / 2)
        spots[:, 0] += wings * (stage[0] - score.stage[0]) / 2
        stranded = np.flatnonzero((wings == 0) & (wing_of(spots, stage) != 0))
        return formation.but(spots=as_spots(spots), stranded=stranded.tolist())

    return in_both(
        score, lambda one: _respaced(one.but(stage=stage, formations=[*map(resized, one.formations)]))
    )


def _first_spots(score: Score) -> list[Spot]:
    """A newcomer's: behind the group, where they displace the fewest, or in a wing when most are off."""
    every = np.array([one.spots for one in score.formations]).reshape(-1, 2)
    taken, spots = np.unique(every[wing_of(every, score.stage) != 0], axis=0), list[Spot]()
    for index, formation in enumerate(score.formations):
        group = present_spots(formation, score.on_stage(index))
        if 2 * len(group) < len(score.names):
            spots += as_spots(waiting_spots(np.zeros((1, 2)), taken, score.stage))
        else:
            spots.append((round(group[:, 0].mean(), 2), max(group[:, 1].min() - 0.25, -30)))
    return spots


def _without(whole: Score, dancers: Sequence[int]) -> Score:
    if not dancers:
        return whole
    return _respaced(whole.but(absence=Absence(dancers=tuple(dancers), formations=whole.formations)))


def _respaced(score: Score, newcomers: Sequence[int] = ()) -> Score:
    return with_time(score.but(formations=respaced(score, newcomers)), range(len(score.formations)))
