"""The wording of a count sheet's cells, written and read side by side. See docs/count-sheets.md."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from core.base.errors import EightcountError
from core.base.text import nearest_words, plain
from core.motion.moves.excerpt import excerpt
from core.motion.moves.move import Move
from core.score.cast_edits import default_name
from core.score.entry_edits import placeholder
from core.score.feet import natural_length
from core.score.manner_reading import FRACTION, SIDES, fraction_ticks, read_manner
from core.score.model import Score
from core.score.parts import TICKS, Entry
from core.score.words import count_words

SQUEEZE_WORDS = ("", "smaller", "compact", "on the spot")
"""For each `Entry.squeeze`."""
_TOKEN = re.compile(r'"(?:[^"]|"")*"|“[^”]*”|\[(?:[^\]]|\]\])*\]|\([^()]*\)|\+\d|.', re.DOTALL)
_QUOTED = r'"((?:[^"]|"")*)"'
_NEEDS_QUOTES = re.compile(
    r"""[+;:()\[\]"“”\n]|^(\W|(hold|and|[etla]) )|(^| )(r|l|right|left)$|^hold$|, *(,|$)""", re.I
)
_LABEL = rf"\s{{0,9}}(\d{{1,2}}) ?({FRACTION})?( arms)? ?(?:\(([^()]{{1,400}})\))?:(?!\d)\s*"
_NEXT_LABEL = rf"(?=[;\n]{_LABEL})"


class Phrase(NamedTuple):
    """A move as a cell names it."""

    move: Move
    fields: dict[str, Any]
    """Those of its entry that the words give."""


class Pinned(NamedTuple):
    """Words in a column after the counts, such as `5& (1, 3): eyes front`."""

    after_one: int | None
    text: str
    who: str = ""
    is_arms: bool = False


class Names:
    """Moves by name, however it is typed. Of two with one name, the later wins."""

    def __init__(self, moves: Mapping[str, Move]) -> None:
        self._exact = {move.name: move for move in moves.values()}
        self._loose = {plain(key): move for key, move in moves.items()}
        self._loose |= {plain(move.name): move for move in moves.values()}
        self._loose.pop("", None)
        self.most_commas = max((name.count(",") for name in self._exact), default=0)

    def read(self, text: str) -> Phrase | None:
        """A name or a placeholder, with its side if it has one."""
        text = text.strip()
        name, _, side = text.rpartition(" ")
        if side.lower() in SIDES and (move := self._named(name.strip())):
            return Phrase(move, {"mirrored": SIDES[side.lower()]})
        move = self._named(text)
        return Phrase(move, {}) if move else None

    def unknown(self, text: str) -> EightcountError:
        name = re.sub(r"\s(r|l|right|left)$", "", text.strip(), flags=re.I)
        hint = nearest_words(name, self._exact) or f" To keep its counts free, write [{name[:60]}]."
        return EightcountError(f"There is no move “{name[:60]}”.{hint}")

    def _named(self, name: str) -> Move | None:
        if found := re.fullmatch(r"\[((?:[^\]]|\]\])*)\]", name):
            return placeholder(found[1].replace("]]", "]"))
        if "[" in name and not name.startswith(('"', "“")):
            return None
        return self._exact.get(unquoted(name)) or self._loose.get(plain(name)) or self._part(name)

    def _part(self, name: str) -> Move | None:
        """Some counts of a move that was split: `Grapevine 3–4`."""
        found = re.fullmatch(r"(.{1,200}) (?:([1-8])[–-])?([1-8])", name)
        if not found or not (whole := self._named(found[1])):
            return None
        first, after = int(found[2] or found[3]) - 1, int(found[3])
        is_part = first < after <= whole.counts and after - first < whole.counts
        return excerpt(whole, first, after) if is_part else None


def name_words(move: Move) -> str:
    if move.role in ("placeholder", "arms-placeholder"):
        return f"[{move.name[1:-1].replace(']', ']]')}]"
    return quoted(move.name) if _NEEDS_QUOTES.search(move.name) else move.name


def quoted(text: str) -> str:
    return '"{}"'.format(text.replace('"', '""'))


def unquoted(text: str) -> str:
    found = re.fullmatch(_QUOTED, text)
    return found[1].replace('""', '"') if found else text


def usual_length(entry: Entry, move: Move, under: Entry | None, next_cell: int) -> int:
    """How long a move lasts if its cell does not say, and nothing cuts it short.

    `under` is the step that it is joined to by a `+`. `next_cell` is a tick, at the latest the row's end.
    """
    if move.role == "placeholder":
        return next_cell - entry.start
    return under.length if under else natural_length(move, entry.rhythm)


def split(text: str, *separators: str) -> list[str]:
    """At the separators that stand outside quotes and brackets. Blank pieces are left out."""
    pieces: list[list[str]] = [[]]
    for token in _TOKEN.findall(text):
        if token in '"“[]()':
            raise EightcountError(f"The {token} in “{text.strip()[:60]}” has no partner.")
        if token in separators:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return [piece for tokens in pieces if (piece := "".join(tokens).strip())]


def read_item(text: str, names: Names, after_one: int, row: int) -> tuple[int, list[Phrase], str]:
    """One piece of a cell: the ticks after its count, its step or arms or both, and who dances it.

    The count is `after_one` ticks into a row of `row` ticks. A `hold` has no phrase.
    """
    tokens = _TOKEN.findall(text)
    who = ", ".join(token[1:-1] for token in tokens if token.startswith("("))
    text = " ".join("".join(token for token in tokens if not token.startswith("(")).split())
    late = 0
    # "T" is a move as well as a third of a count, and "a" may begin a name.
    found = re.match(rf"(&|(?:{FRACTION}) )\s*(.+)", text, re.I)
    if found and (found[1] == "&" or found[1][0] == "+" or not names.read(split(text, "+", ",")[0])):
        late, text = fraction_ticks(found[1].strip()), found[2]
    if text.lower() == "hold":
        return late, [], who
    text, arms_only = re.subn(r"^arms ?: ?", "", text, flags=re.I)
    phrases = [_read_phrase(piece, names, after_one + late, row) for piece in split(text, "+")]
    if not phrases:
        raise names.unknown(text)
    for place in range(0 if arms_only else 1, len(phrases)):
        move = phrases[place].move
        if move.role == "placeholder":
            phrases[place] = phrases[place]._replace(move=placeholder(move.name[1:-1], "arms"))
        elif move.lane != "arms":
            raise EightcountError(f"{move.name} is a step, and no arm phrase to lay over one.")
    if len(phrases) > 1 + (phrases[0].move.lane == "steps"):
        raise EightcountError("A step takes one arm phrase at a time. Put the next under its own count.")
    return late, phrases, who


def _read_phrase(text: str, names: Names, after_one: int, row: int) -> Phrase:
    pieces = split(text, ",") or [text]
    # A name may hold commas, as "Head down, then look up" does. But "Dab, high" is not "Dab high".
    for length in range(min(len(pieces), names.most_commas + 1), 0, -1):
        phrase, manner = names.read(", ".join(pieces[:length])), pieces[length:]
        if phrase and (length == 1 or phrase.move.name.count(",") == length - 1):
            break
    else:
        raise names.unknown(pieces[0])
    phrase.fields.update(read_manner(words, phrase.move, after_one, row) for words in manner)
    return phrase


def numbered(dancers: Sequence[int]) -> str:
    """Indices into the cast as the numbers that charts show: `1, 3, 5–8`."""
    runs = [[index + 1 for _, index in run] for _, run in groupby(enumerate(dancers), lambda p: p[1] - p[0])]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def who_words(dancers: Sequence[int], score: Score) -> str:
    """Their group's name, the names of one or two who have names, or else their numbers."""
    group = next((one.name for one in score.groups if one.dancers == tuple(dancers)), "")
    names = [score.cast[one] for one in dancers if score.cast[one] != default_name(one)]
    return group or (", ".join(names) if len(names) == len(dancers) <= 2 else numbered(dancers))


def read_who(text: str, score: Score) -> tuple[int, ...]:
    """Dancers by number or name, and groups by name. No text is nobody in particular."""
    named: dict[str, Sequence[int]] = {"all": score.everybody, "everybody": score.everybody}
    named |= {group.name: group.dancers for group in score.groups}
    named |= {name: (dancer,) for dancer, name in enumerate(score.cast)}
    loose, who = {plain(name) or name: dancers for name, dancers in named.items()}, set[int]()
    for piece in filter(None, map(str.strip, re.split(r"[,;&]| and |(?<=\d) (?=\d)", text))):
        if found := re.fullmatch(r"(\d{1,4})(?: ?[-–—] ?(\d{1,4}))?", piece):
            first, last = sorted((int(found[1]) - 1, int(found[2] or found[1]) - 1))
            score.checked((first, last))
            who.update(range(first, last + 1))
        elif (dancers := loose.get(plain(piece) or piece)) is not None:
            who.update(dancers)
        else:
            raise EightcountError(f"There is no dancer or group “{piece[:60]}”.{nearest_words(piece, named)}")
    return tuple(sorted(who))


def pinned_words(pin: Pinned) -> str:
    if pin.after_one is None:
        return pin.text
    misleads = pin.text.startswith('"') or re.search(_NEXT_LABEL, pin.text, re.I)
    label = count_words(pin.after_one) + " arms" * pin.is_arms + f" ({pin.who})" * bool(pin.who)
    return f"{label}: {quoted(pin.text) if misleads else pin.text}"


def read_pinned(cell: str) -> Iterator[Pinned]:
    piece = re.compile(
        rf"[;\n]?(?:{_LABEL})?(?P<text>{_QUOTED}|.*?)(?:{_NEXT_LABEL}|\Z)", re.IGNORECASE | re.DOTALL
    )
    for found in piece.finditer(cell.strip()):
        if text := unquoted(found["text"].strip()):
            after_one = TICKS * (int(found[1]) - 1) + fraction_ticks(found[2] or "") if found[1] else None
            yield Pinned(after_one, text, found[4] or "", bool(found[3]))
