"""Letters for sections that are the same music, and the names a dancer would give them."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase

_LIFT = 0.7
"""Decibels by which a chorus stands above its verse."""


def letters(index: int) -> str:
    """A, B, … Z, AA, AB, …"""
    return (letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def section_names(labels: Sequence[str], lengths: Sequence[float], loudness: Sequence[float]) -> list[str]:
    """A name for each section, from its label, its length in seconds and its loudness in decibels.

    A section whose part in the song is unclear is named by its label: "Section C", "Section A2".
    """
    kinds = _kinds(labels, lengths, loudness)
    totals, seen = Counter(kinds), Counter[str]()
    names = []
    for kind in kinds:
        seen[kind] += 1
        gap = "" if kind.startswith("Section") else " "
        names.append(f"{kind}{gap}{seen[kind]}" if totals[kind] > 1 else kind)
    return names


def _kinds(labels: Sequence[str], lengths: Sequence[float], loudness: Sequence[float]) -> list[str]:
    places = {label: [i for i, other in enumerate(labels) if other == label] for label in labels}
    level = {label: sum(loudness[i] for i in at) / len(at) for label, at in places.items()}
    seconds = {label: sum(lengths[i] for i in at) for label, at in places.items()}
    roles = _roles(labels, places, level, seconds)
    kinds = [roles.get(label, f"Section {label}") for label in labels]
    choruses = [i for i, kind in enumerate(kinds) if kind == "Chorus"]
    between = range(choruses[1], choruses[-1]) if choruses else ()
    fresh = [i for i in between if len(places[labels[i]]) == 1]
    if fresh:
        kinds[max(fresh, key=lambda i: lengths[i])] = "Bridge"
    usual = sum(level * length for level, length in zip(loudness, lengths, strict=True)) / sum(lengths)
    for index, kind in ((0, "Intro"), (-1, "Outro")):
        slight = lengths[index] < sum(lengths) / 5 and (loudness[index] < usual or bool(roles))
        if len(labels) > 2 and slight and labels[index] not in roles:
            kinds[index] = kind
    return kinds


def _roles(
    labels: Sequence[str], places: dict[str, list[int]], level: dict[str, float], seconds: dict[str, float]
) -> dict[str, str]:
    """The chorus is the loudest music that comes back, and the verse is the softer music that leads to it."""
    returning = [label for label, at in places.items() if at[-1] - at[0] >= len(at)]
    weighty = [label for label in returning if seconds[label] > sum(seconds.values()) / 8]
    if not weighty:
        return {}
    chorus = max(weighty, key=lambda label: level[label] + 0.2 * len(places[label]))
    entry = places[chorus][0] or places[chorus][1]
    softer = [label for label in labels[:entry] if level[label] < level[chorus] - _LIFT]
    leading = [label for label in softer if label in returning and places[label] != [0, len(labels) - 1]]
    if not leading:
        return {}
    verse = max(leading, key=lambda label: seconds[label])
    roles = {chorus: "Chorus", verse: "Verse"}
    link = labels[entry - 1]
    if link in returning and link not in roles and all(chorus in labels[i + 1 : i + 2] for i in places[link]):
        roles[link] = "Pre-chorus"
    return roles
