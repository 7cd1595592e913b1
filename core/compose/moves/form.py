"""The form of a dance: which eights dance which again, and how they change it when they do."""

from collections import Counter
from collections.abc import Hashable
from itertools import groupby
from typing import NamedTuple

from core.compose.moves.listening import Heard
from core.counts.model import Counts
from core.score.words import FACINGS, LEVELS

_CHORUS = (0, 1, 0, 3, 4, 5, 0, 7)
"""Which of a section's eights each one dances: the motif, an answer, the motif again, and a close."""
_VERSES = ((0, 1, 0, 3, 4, 5, 4, 7), (0, 1, 2, 3, 0, 1, 6, 7), (0, 1, 2, 1, 4, 5, 6, 7))
_MOST_OF_ONE_EIGHT = 0.12
"""The share of a song that one eight may fill before its section stops repeating it."""
_CORNER = FACINGS["to the right corner"]


class Turn(NamedTuple):
    """One eight's part in the form."""

    material: Hashable
    """Equal for eights that have the same moves."""
    other_side: bool = False
    facing: float = 0.0
    level: float = 0.0
    is_motif: bool = False
    instead_of: Hashable = None
    """The material that was danced to this music before, if this is to be new."""


def plan_form(heard: Heard, counts: Counts, seed: int) -> list[Turn]:
    """A turn for each of `heard.eights`."""
    labels = [section.label for section in counts.sections]
    most = max(round(_MOST_OF_ONE_EIGHT * len(heard.eights)), 3)
    turns: list[Turn] = []
    for section, run in groupby(heard.eights, key=lambda eight: eight.section):
        label, eights = labels[section], list(run)
        chorus = section in heard.choruses or (not heard.choruses and heard.is_combination)
        time, times = labels[:section].count(label), labels.count(label)
        # Music that comes round again and again gets new material now and then.
        lasting = most if chorus else min(most, 2)
        pattern = _CHORUS if chorus else _VERSES[(seed + labels.index(label)) % len(_VERSES)]
        finale, repeats = chorus and 0 < time == times - 1, Counter[Hashable]()
        for eight in eights:
            lap, place = divmod(eight.number - 1, len(pattern))
            material: Hashable = (label, time // lasting, lap, pattern[place])
            if pattern[place] != place and (repeats[material] + 1) * min(times, lasting) > most:
                material = (label, time // lasting, lap, place)
            # A return closes its phrases anew, unless it is a chorus before the last.
            closes = place % 4 == 3 or (finale and eight is eights[-1] and place > 0)
            instead_of = None
            if not eight.number or (closes and time and (finale or not chorus)):
                material, instead_of = eight, material
            again = repeats[material] > 0
            repeats[material] += 1
            other_side = again != (time % 2 == 1 and not chorus)
            turn = Turn(material, other_side, is_motif=chorus and not place, instead_of=instead_of)
            turns.append(
                _developed(turn, time, finale) if chorus and time and (again or place == 1) else turn
            )
    return turns


def _developed(turn: Turn, time: int, finale: bool) -> Turn:
    """A chorus opens as it always did. What follows goes to a corner, or low, and last to the other."""
    if finale or time % 2:
        return turn._replace(facing=_CORNER if finale else -_CORNER)
    return turn._replace(level=LEVELS["low"])
