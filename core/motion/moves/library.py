"""The library: the built-in moves, and those that the user keeps for every project."""

import tomllib
import warnings
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import TypeAdapter, ValidationError

from core.base import disk_cache
from core.base.errors import EightcountError, Notice
from core.base.limits import MAX_MOVE_FILE_BYTES, MAX_MOVES_IN_FILE
from core.base.model import first_fault
from core.base.places import RESOURCES, data_folder
from core.motion.moves.combination import Combination
from core.motion.moves.move import Move
from core.motion.moves.shapes import Shapes
from core.motion.moves.written import WrittenMove

_FOLDER = RESOURCES / "moves"
_SHAPES = _FOLDER / "shapes.toml"
MINE = "my:"
"""What the keys of the user's moves start with."""


class MoveFile(NamedTuple):
    path: Path
    moves: tuple[Move, ...]
    combination: Combination | None


class _Contents(NamedTuple):
    files: list[MoveFile]
    moves: dict[str, Move]
    faults: list[str]


def library() -> dict[str, Move]:
    """By key: the built-in moves, and then the user's as their folder now holds them."""
    return built_in() | _contents().moves


def my_folder() -> Path:
    return data_folder() / "moves"


def my_files() -> list[MoveFile]:
    return _contents().files


def my_faults() -> list[str]:
    """For each of the user's files that is left out, why."""
    return _contents().faults


def _contents() -> _Contents:
    stamps = []
    for path in sorted(my_folder().glob("[!.]*.toml")):
        with suppress(OSError):
            found = path.stat()
            stamps.append((path, found.st_mtime_ns, found.st_size, found.st_ino))
    contents = _read_contents(tuple(stamps))
    for fault in contents.faults:
        warnings.warn(fault, Notice, stacklevel=1)
    return contents


@lru_cache(maxsize=1)
def _read_contents(stamps: tuple[tuple[Path, int, int, int], ...]) -> _Contents:
    contents = _Contents([], {}, [])
    for path, *_ in stamps:
        try:
            tables = _tables(path)
            moves = moves_of(tables, path.name)
        except EightcountError as error:
            contents.faults.append(f"A file of your moves is left out: {error} It is in {path.parent}.")
            continue
        mine = []
        for key, move in moves.items():
            prefix = f"{MINE}{path.stem[:60]}:" if MINE + key in contents.moves else MINE
            mine.append(move.but(key=(prefix + key)[:200]))
        contents.moves.update({move.key: move for move in mine})
        contents.files.append(MoveFile(path, tuple(mine), _combination(tables, path.name)))
    return contents


@cache
def built_in() -> dict[str, Move]:
    """Every built-in move, by key. They are kept on disk resolved, until their files or this code change."""
    paths = sorted(_FOLDER.glob("*.toml"))
    code = Path(__file__).parent
    name = "moves-" + disk_cache.recipe([*paths, *code.glob("*.py"), *code.parent.glob("*.py")])
    stored = TypeAdapter(dict[str, Move])
    if kept := disk_cache.fetch(name):
        return stored.validate_json(kept["moves"].tobytes())
    moves = {key: move for path in paths if path != _SHAPES for key, move in read_moves(path).items()}
    disk_cache.store(name, {"moves": np.frombuffer(stored.dump_json(moves), np.uint8)})
    return moves


def read_moves(path: Path) -> dict[str, Move]:
    return moves_of(_tables(path), path.name)


def moves_of(tables: dict[str, Any], file: str) -> dict[str, Move]:
    """The moves of one file, which may use the built-in shapes and its own."""
    tables = dict(tables)
    if _combination(tables, file):
        del tables["combination"]
    try:
        shapes = Shapes.model_validate(tables.pop("shapes", {})).added_to(built_in_shapes())
    except ValidationError as error:
        raise EightcountError(f"{file}, shapes: {first_fault(error)}.") from error
    if not 1 <= len(tables) <= MAX_MOVES_IN_FILE:
        raise EightcountError(f"{file} has {len(tables)} moves; a file holds from 1 to {MAX_MOVES_IN_FILE}.")
    moves = {}
    for key, table in tables.items():
        try:
            if not isinstance(table, dict):
                raise ValueError("each move's fields go under a heading such as [my-move]")
            if "tracks" in table:  # A filmed move is kept whole, as a project keeps it.
                moves[key] = Move.model_validate(table | {"key": key})
            else:
                moves[key] = WrittenMove.model_validate(table).resolved(key, shapes)
        except ValueError as error:
            fault = first_fault(error) if isinstance(error, ValidationError) else error
            raise EightcountError(f"{file}, move {key[:60]!r}: {fault}.") from error
    return moves


def _combination(tables: dict[str, Any], file: str) -> Combination | None:
    table = tables.get("combination")
    if not isinstance(table, dict) or "cues" in table:  # With cues, it is a move under that key.
        return None
    try:
        return Combination.model_validate(table)
    except ValidationError as error:
        raise EightcountError(f"{file}, combination: {first_fault(error)}.") from error


@cache
def built_in_shapes() -> Shapes:
    return Shapes.model_validate(_tables(_SHAPES)["shapes"])


def _tables(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise EightcountError(f"Cannot read {path}: there is no such file.")
    try:
        if path.stat().st_size > MAX_MOVE_FILE_BYTES:
            raise EightcountError(
                f"{path.name} is larger than {MAX_MOVE_FILE_BYTES // 1024} kB, the limit for moves."
            )
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise EightcountError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise EightcountError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise EightcountError(f"{path.name} is not valid TOML: {str(error)[:200]}.") from error
