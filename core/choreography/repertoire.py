"""Which moves a dance may use, given the settings and the song."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from core.analysis.model import Analysis
from core.choreography.style import FEWEST_OF_A_STYLE, NEIGHBOURS, chosen_style, plain
from core.errors import EightcountError
from core.moves.library import library, read_moves
from core.moves.move import Move
from core.progress import SILENT, Progress
from core.settings import Settings

POSES = ("opening", "ending", "freeze")
_ENOUGH = 20
"""Moves to choose from. A style with fewer borrows from its neighbours."""
_MOST = 36
_POSES_EACH = 3


@dataclass(frozen=True, eq=False)
class Repertoire:
    moves: dict[str, Move]
    """What the search chooses from."""
    allowed: dict[str, Move]
    """All that the bans, the difficulty and the metre allow, in any style."""
    required: tuple[str, ...]
    style: str
    metre: int
    """That of the moves: the song's, unless the style has none in it."""


def own_moves(settings: Settings, progress: Progress = SILENT) -> dict[str, Move]:
    if settings.own_moves is None:
        return {}
    from core.mocap.files import bvh_files
    from core.mocap.importer import import_moves

    path = Path(settings.own_moves)
    if not path.exists():
        raise EightcountError(f"Cannot read the moves in {path}: there is no such file or folder.")
    files = sorted(path.glob("[!.]*")) if path.is_dir() else [path]
    written = [file for file in files if file.suffix.lower() == ".toml"]
    moves = {key: move for file in written for key, move in read_moves(file).items()}
    if path.is_dir() and not written and not bvh_files(path):
        raise EightcountError(f"There is no .bvh or .toml file in the folder {path}.")
    captured = bvh_files(path) if path.is_dir() else not written
    return moves | (import_moves(path, progress) if captured else {})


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


def repertoire(analysis: Analysis, settings: Settings, own: Mapping[str, Move]) -> Repertoire:
    """`own` are the user's moves. Danced alone, they borrow only the poses that they lack."""
    known = library() | dict(own)
    banned, required = keys_named(settings.banned, known), keys_named(settings.required, known)
    if both := [key for key in required if key in banned]:
        raise EightcountError(f"{known[both[0]].name} is both banned and required.")
    style, alone = chosen_style(analysis, settings), bool(own) and not settings.with_library
    level = settings.difficulty
    if alone:
        level = max(
            level, min((move.difficulty for move in own.values() if move.role not in POSES), default=1)
        )
    usable = [move for key, move in known.items() if key not in banned and move.difficulty <= level]
    steps = [move for move in usable if move.role not in POSES and (move.key in own or not alone)]
    if not steps:
        raise EightcountError("No move is left to dance. Ban fewer, or allow harder ones.")

    metre = analysis.counts.metre
    wanted = steps if alone else [move for move in steps if style in move.styles] or steps
    if sum(move.metre == metre for move in wanted) < min(FEWEST_OF_A_STYLE, len(wanted) / 2):
        metre = 7 - metre
    steps = [move for move in steps if move.metre == metre and _fits(move, metre, analysis)] or steps
    if long := [known[key] for key in required if not _fits(known[key], metre, analysis)]:
        raise EightcountError(f"{long[0].name} takes {long[0].counts} counts, too many for a dance in three.")

    random = np.random.default_rng([settings.seed, 3])
    tempo = analysis.counts.tempo

    def distance(move: Move) -> float:
        """Under 1 for the moves that suit both the style and the tempo."""
        kin = [NEIGHBOURS[style].index(name) for name in move.styles if name in NEIGHBOURS[style]]
        foreign = 0 if move.key in own else min(kin, default=len(NEIGHBOURS))
        misfit = max(move.tempo[0] / tempo, tempo / move.tempo[1], 1) - 1
        return foreign + (misfit > 0) * (1.5 + 20 * misfit) + 0.9 * random.random()

    ranked = sorted((distance(move), move.key) for move in steps)
    chosen = [known[key] for rank, (far, key) in enumerate(ranked) if far < 1 or rank < _ENOUGH]
    if alone or len(chosen) > _MOST:
        # Neither the user's moves nor the library's may crowd the other out.
        mine, theirs = ([move for move in chosen if (move.key in own) == side] for side in (True, False))
        chosen = mine[: max(_MOST // 2, _MOST - len(theirs))] + theirs[: max(_MOST // 2, _MOST - len(mine))]
    for role in POSES:
        poses = [move for move in usable if move.role == role]
        poses = [move for move in poses if alone and move.key in own] or poses
        far = {move.key: distance(move) + 0.5 * (move.metre != metre) for move in poses}
        nearest = sorted(poses, key=lambda move: far[move.key])[:_POSES_EACH]
        asked = [known[key] for key in required if known[key].role == role]
        if len(asked) > 1 and role != "freeze":
            raise EightcountError(f"A dance has one {role} pose: require {asked[0].name} or {asked[1].name}.")
        chosen += asked or [move for move in nearest if far[move.key] < far[nearest[0].key] + 1]
    moves = {move.key: move for move in chosen} | {key: known[key] for key in required}
    allowed = {move.key: move for move in steps + [move for move in usable if move.role in POSES]}
    return Repertoire(moves, allowed | moves, tuple(required), style, metre)


def _fits(move: Move, metre: int, analysis: Analysis) -> bool:
    return move.role in POSES or move.counts <= 2 * min(metre, analysis.counts.metre)
