"""Letters for sections that are the same music, and the names a dancer would give them."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from string import ascii_uppercase
from typing import NamedTuple

from core.base.limits import LONGEST_SONG

_LIFT = 1.0
"""Decibels by which a chorus usually stands above its verse."""


class Measured(NamedTuple):
    """A section, or all the sections with one label."""

    label: str
    seconds: float
    decibels: float


def letters(index: int) -> str:
    """A, B, … Z, AA, AB, …"""
    return (letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def section_names(sections: Sequence[Measured]) -> list[str]:
    """Intro, Verse 1, Chorus 1 and so on. One whose part is unclear is named by its label: Section B2."""
    labels, whole = [section.label for section in sections], _together(sections)
    roles = _roles(sections) if whole.seconds < LONGEST_SONG else {}  # A mix has no one chorus.
    kinds = [roles.get(label, f"Section {label}") for label in labels]
    for index, kind in ((0, "Intro"), (-1, "Outro")):
        slight = sections[index].seconds < whole.seconds / 5 and sections[index].decibels < whole.decibels
        if len(sections) > 2 and slight and (labels[index] not in roles or sections[index].seconds < 12):
            kinds[index] = kind if kinds[index] != "Chorus" else kinds[index]
    choruses = [index for index, kind in enumerate(kinds) if kind == "Chorus"]
    if choruses:
        single = [index for index, label in enumerate(labels) if labels.count(label) == 1 and index]
        # Verses that are sung or played too differently to match still stand between the choruses.
        for after, before in pairwise([0, *choruses]):
            between = [index for index in single if after < index < before and sections[index].seconds > 10]
            if (
                between
                and (before in choruses[:2] or "Verse" not in roles.values())
                and "Verse" not in kinds[after:before]
            ):
                kinds[max(between, key=lambda index: sections[index].seconds)] = "Verse"
        if late := [
            index for index in single if choruses[1] < index < choruses[-1] and kinds[index] != "Verse"
        ]:
            kinds[max(late, key=lambda index: sections[index].seconds)] = "Bridge"
    return _numbered(kinds)


def _roles(sections: Sequence[Measured]) -> dict[str, str]:
    """By label. The chorus is the loudest music that comes back, and the verse is what leads to it."""
    order = [label for label, _ in groupby(section.label for section in sections)]
    visits, whole = Counter(order), _together(sections)
    parts = [_together([section for section in sections if section.label == label]) for label in visits]
    main = [part for part in parts if visits[part.label] > 1 and part.seconds > whole.seconds / 8]
    if not main:
        return {}
    # Of two that are about as loud, the one that comes first is the verse.
    chorus = max(main, key=lambda part: part.decibels + visits[part.label] / 2 + _LIFT * (part != main[0]))
    if chorus.seconds > 0.6 * whole.seconds:
        return {}
    verses = [part for part in main if part != chorus]
    if not verses:
        stands_out = visits[chorus.label] > 2 and chorus.decibels > whole.decibels + _LIFT / 2
        return {chorus.label: "Chorus"} if stands_out else {}
    before = {order[index - 1] for index, label in enumerate(order) if index and label == chorus.label}
    verse = max(verses, key=lambda part: part.seconds)
    roles = {chorus.label: "Chorus", verse.label: "Verse"}
    for label in before - roles.keys():
        around = {tuple(order[index - 1 : index + 2]) for index, other in enumerate(order) if other == label}
        if visits[label] > 1 and around == {(verse.label, label, chorus.label)}:
            roles[label] = "Pre-chorus"
    return roles


def _together(sections: Sequence[Measured]) -> Measured:
    seconds = sum(section.seconds for section in sections)
    return Measured(sections[0].label, seconds, sum(s.decibels * s.seconds for s in sections) / seconds)


def _numbered(kinds: list[str]) -> list[str]:
    totals, seen, names = Counter(kinds), Counter[str](), []
    for kind in kinds:
        seen[kind] += 1
        gap = "" if kind.startswith("Section") else " "
        names.append(f"{kind}{gap}{seen[kind]}" if totals[kind] > 1 else kind)
    return names
