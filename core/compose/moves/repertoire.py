"""Which moves a dance may use, given the settings and the song."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.analysis.model import Analysis
from core.base.errors import EightcountError
from core.base.progress import SILENT, Progress
from core.base.text import plain
from core.compose.moves.feel import Feel, feels_of
from core.compose.moves.style import NEIGHBOURS, chosen_style, style_of
from core.compose.settings import Settings
from core.motion.moves.library import MINE, library, read_moves
from core.motion.moves.move import Move
from core.score.feet import FRAMING, POSES, natural_length, rhythm_at
from core.score.model import Score
from core.score.parts import TICKS

_ENOUGH = {"steps": 14, "arms": 8}
"""Moves to choose from. A style with fewer borrows from its neighbours."""
_MOST = {"steps": 44, "arms": 28}
_OWN_FEATURED = 3
_IN_WORDS = {3: "three", 4: "four", 5: "five", 7: "seven"}
_FEWEST_OF_A_STYLE = 4
"""Moves in the song's metre, for a style to be danced in that metre."""
_FEWEST_SHORT = 6
"""Moves of two or three counts, without which a bar of five or seven has only one way to be danced."""


class Choice(NamedTuple):
    """What the searches choose from."""

    steps: list[Move]
    arms: list[Move]


@dataclass(frozen=True, eq=False)
class Repertoire:
    moves: dict[str, Move]
    """All that the bans and the difficulty allow, in any style, and what is required."""
    choices: dict[Feel, Choice]
    feel: Feel
    """The longest part's."""
    own: frozenset[str]
    required: tuple[str, ...]
    featured: tuple[str, ...]
    """The required moves and a few of the user's own among the library's."""
    style: str

    @property
    def steps(self) -> list[Move]:
        return self.choices[self.feel].steps

    @property
    def arms(self) -> list[Move]:
        return self.choices[self.feel].arms

    @property
    def required_roles(self) -> set[str]:
        return {self.moves[key].role for key in self.required}

    def is_borrowed(self, move: Move) -> bool:
        return bool(move.styles) and self.style not in move.styles and move.key not in self.own

    def poses(self, role: str) -> list[Move]:
        """Those that are required, or else as `gestures`."""
        asked = [self.moves[key] for key in self.required if self.moves[key].role == role]
        return asked if asked and role != "freeze" else self.gestures(role)

    def gestures(self, role: str) -> list[Move]:
        """The moves of one role that are nearest to the style. The user's own come before any."""
        offered = [move for move in self.moves.values() if move.role == role]
        far = [-1 if move.key in self.own else _foreign(move, self.style) for move in offered]
        return [move for move, distance in zip(offered, far, strict=True) if distance == min(far)]


def own_moves(settings: Settings, progress: Progress = SILENT) -> dict[str, Move]:
    """Where two files use one key, the later one's move is known as `file:key`."""
    if settings.own_moves is None:
        return {}
    from core.capture.files import capture_files
    from core.capture.importer import import_moves

    path, moves = Path(settings.own_moves), dict[str, Move]()
    if not path.exists():
        raise EightcountError(f"Cannot read the moves in {path}: there is no such file or folder.")
    files = sorted(path.glob("[!.]*")) if path.is_dir() else [path]
    written = [file for file in files if file.suffix.lower() == ".toml"]
    if path.is_dir() and not written and not capture_files(path):
        raise EightcountError(f"There is no .bvh or .toml file in the folder {path}, and no video.")
    if capture_files(path) if path.is_dir() else not written:
        moves |= import_moves(path, progress, settings.moves_tempo)
    for file in written:
        for key, move in read_moves(file).items():
            move = move.but(key=f"{file.stem[:60]}:{key}"[:200]) if key in moves else move
            moves[move.key] = move
    return moves


def known_moves(own: Mapping[str, Move]) -> dict[str, Move]:
    """The library's and the user's. A built-in move whose key is taken by another is `library:key`."""
    displaced = (move for key, move in library().items() if key in own and own[key].name != move.name)
    return {**library(), **own} | {
        f"library:{move.key}": move.but(key=f"library:{move.key}") for move in displaced
    }


def keys_named(names: Sequence[str], moves: Mapping[str, Move], *, strict: bool = True) -> list[str]:
    """The keys for these keys or names, however typed. Unless `strict`, unknown ones are left out."""
    if not names:
        return []
    keys = {plain(move.name): key for key, move in moves.items()} | {plain(key): key for key in moves}
    found = {name: name if name in moves else keys.get(plain(name)) for name in names}
    if strict and (unknown := [name for name, key in found.items() if key is None]):
        close = dict.fromkeys(keys[text] for text in get_close_matches(plain(unknown[0][:200]), keys, 3))
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise EightcountError(f"There is no move {unknown[0][:80]!r}.{hint}")
    return list(dict.fromkeys(key for key in found.values() if key is not None))


def repertoire_of(
    score: Score, analysis: Analysis, settings: Settings, progress: Progress = SILENT
) -> Repertoire:
    """For a new score, as `settings` say. For one that has moves, in its own style and with its own copies.

    So an edit works even where the user's move files have since gone or changed.
    """
    if not score.entries:
        return _repertoire(analysis, settings, own_moves(settings, progress), {})
    listed = library()
    own = {
        key: move for key, move in score.moves.items() if key not in listed or listed[key].name != move.name
    }
    if settings.own_moves and Path(settings.own_moves).exists():
        own = own_moves(settings, progress) | own
    known = known_moves(own)
    settings = settings.but(
        style=settings.style or style_of(score),
        with_library=settings.with_library or not settings.own_moves,
        banned=keys_named(settings.banned, known, strict=False),
        required=[key for key in keys_named(settings.required, known, strict=False) if key in score.moves],
    )
    return _repertoire(analysis, settings, own, score.moves)


def _repertoire(
    analysis: Analysis, settings: Settings, own: Mapping[str, Move], kept: Mapping[str, Move]
) -> Repertoire:
    """Danced alone, the user's moves borrow only poses and single shapes."""
    counts, style, known = analysis.counts, chosen_style(analysis, settings), known_moves(own) | dict(kept)
    banned, required = keys_named(settings.banned, known), keys_named(settings.required, known)
    asked = [known[key] for key in required]
    feels = feels_of(counts)
    main = feels[counts.main_part]
    _check_required(asked, banned, feels)
    alone = not settings.with_library and any(_is_step(move) for move in own.values())
    usable = [
        move
        for key, move in known.items()
        if key not in banned and (not alone or key in own or move.role in (*POSES, "hit"))
    ]
    if not any(map(_is_step, usable)):
        raise EightcountError("No move is left to dance. Ban fewer.")
    level = max(settings.difficulty, min(move.difficulty for move in usable if _is_step(move)))
    usable = [move for move in usable if move.difficulty <= level]
    chances = dict(
        zip(known, np.random.default_rng([settings.seed, 3]).random(len(known)).tolist(), strict=True)
    )

    def chosen(moves: list[Move], lane: str, feel: Feel) -> list[Move]:
        felt = 3 if feel.metre == 3 else 4
        in_style = [move for move in moves if alone or style in move.styles] or moves
        in_metre = sum(move.metre == felt for move in in_style)
        # A style that was chosen for the rest of a mix does not overrule this song's metre.
        is_guest = (feel.metre == 3) != (main.metre == 3) and not alone
        metre = felt if is_guest or in_metre >= min(_FEWEST_OF_A_STYLE, len(in_style) / 3) else 7 - felt
        # The user's own moves are never all passed over for their metre.
        fitting = [move for move in moves if _length(move, feel) <= feel.phrase]
        strays = not any(move.key in own and move.metre == metre for move in fitting)
        moves = [move for move in fitting if move.metre == metre or (strays and move.key in own)] or moves
        far = {
            move.key: _foreign(move, style) * (move.key not in own)
            + _misfit(move, feel)
            + 0.9 * chances[move.key] * (not move.key.startswith(MINE))
            for move in moves
        }
        ranked = sorted(moves, key=lambda move: far[move.key])
        suited = [
            one
            for rank, one in enumerate(ranked)
            if far[one.key] < 1 or rank < _ENOUGH[lane] or one.key in own
        ]
        # Neither the user's moves nor the library's may crowd the other out.
        mine, theirs = ([move for move in suited if (move.key in own) == side] for side in (True, False))
        most = _MOST[lane]
        wanted = [move for move in asked if move.lane == lane and move.role not in FRAMING]
        short = [move for move in ranked if _length(move, feel) < 4 and feel.is_uneven][:_FEWEST_SHORT]
        return list(
            dict.fromkeys(
                mine[: max(most // 2, most - len(theirs))]
                + theirs[: max(most // 2, most - len(mine))]
                + short
                + wanted
            )
        )

    steps, arms = (
        [move for move in usable if _is_step(move)],
        [move for move in usable if move.role == "arms"],
    )
    choices = {
        feel: Choice(chosen(steps, "steps", feel), chosen(arms, "arms", feel))
        for feel in dict.fromkeys(feels)
    }
    mine = [move.key for move in choices[main].steps if move.key in own and not alone and not kept][
        :_OWN_FEATURED
    ]
    moves = {move.key: move for move in (*usable, *asked)}
    return Repertoire(
        moves, choices, main, frozenset(own), tuple(required), tuple(dict.fromkeys([*required, *mine])), style
    )


def _check_required(asked: Sequence[Move], banned: Sequence[str], feels: Sequence[Feel]) -> None:
    for move in asked:
        if move.key in banned:
            raise EightcountError(f"{move.name} is both banned and required.")
        if _is_step(move) and all(_length(move, feel) > feel.phrase for feel in feels):
            raise EightcountError(
                f"{move.name} takes {_length(move, feels[0])} counts, "
                f"too many for a dance in {_IN_WORDS[feels[0].metre]}."
            )
    for role in FRAMING:
        if len(poses := [move.name for move in asked if move.role == role]) > 1:
            raise EightcountError(f"A dance has one {role} pose: require {poses[0]} or {poses[1]}.")


def _is_step(move: Move) -> bool:
    return move.lane == "steps" and move.role not in POSES


def _length(move: Move, feel: Feel) -> int:
    return natural_length(move, rhythm_at(move, feel.tempo)) // TICKS


def _foreign(move: Move, style: str) -> int:
    """0 for a move of the style, and more the further off its own is."""
    kin = (style, *NEIGHBOURS[style])
    return min((kin.index(name) for name in move.styles if name in kin), default=len(kin) + 2)


def _misfit(move: Move, feel: Feel) -> float:
    """0 for a move that suits the tempo, a little in half or double time, and otherwise over 1."""
    ticks = natural_length(move, rhythm_at(move, feel.tempo)) / (TICKS * move.counts)
    tempo = feel.tempo / ticks
    misfit = max(move.tempo[0] / tempo, tempo / move.tempo[1], 1) - 1
    return (misfit > 0) * (1.5 + 20 * misfit) + 0.4 * (ticks != 1)
