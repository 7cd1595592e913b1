"""Keeping, renaming and deleting the user's own moves: a file for each move or combination."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from core.base.errors import EightcountError
from core.base.files import replacing
from core.base.text import file_stem
from core.motion.moves.library import MoveFile, library, moves_of, my_files, my_folder
from core.motion.moves.move import MAX_COUNTS, Move
from core.motion.posing.cues import drafted
from core.motion.posing.sketch import Sketch
from core.motion.posing.tracing import traced_in_turn
from core.motion.posing.writing import as_moves, as_toml, toml_value, whole_as_toml

MAX_NAME = 60
_NAME_LINE = re.compile(r"""^([ \t]*name[ \t]*=[ \t]*)("(?:[^"\\\n]|\\.)+"|'[^'\n]+')""", re.MULTILINE)
_STRING_OR_COMMENT = re.compile(r'''""".*?"""|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#[^\n]*)''', re.DOTALL)


def title(file: MoveFile) -> str:
    if file.combination:
        return file.combination.name
    return file.path.name if file.moves[1:] else file.moves[0].name


def is_one_piece(file: MoveFile) -> bool:
    """Not a file of unrelated moves, which only its author should rewrite."""
    return bool(file.combination) or not file.moves[1:]


def is_recorded(file: MoveFile) -> bool:
    return any(move.given == 1 for move in file.moves)


def opened(file: MoveFile) -> Sketch:
    """Cues that are not as they would be drafted are the user's words."""
    sketch = traced_in_turn(file.moves)
    worded = {count: cue for count, cue in sketch.inherited.items() if cue != drafted(sketch, count)}
    eight = max(move.counts for move in file.moves) if file.moves[1:] else MAX_COUNTS
    blocks = file.combination.blocks if file.combination else ()
    return replace(sketch, name=title(file), worded=worded, inherited={}, eight=eight, blocks=blocks)


def check_name(name: str) -> None:
    if not any(map(str.isalnum, name)):
        raise EightcountError("Give the move a name.")
    if set(name) & set("+;,([") or name.upper().endswith((" R", " L")) or name.startswith("&"):
        raise EightcountError(
            "A count sheet could not read this name back. Leave out + ; , ( and [, and a final R or L."
        )


def namesake(sketch: Sketch, instead_of: Path | None = None, known: Sequence[Move] = ()) -> MoveFile | None:
    """The user's other file that saving would replace. Raises if the name cannot be used at all.

    `known` is the library, for a caller who has it already.
    """
    check_name(name := sketch.name)
    files = my_files()
    found = next((one for one in files if is_one_piece(one) and _alike(title(one), name)), None)
    leaving = {move.key for file in files if file is found or file.path == instead_of for move in file.moves}
    for new in as_moves(sketch):
        for move in known or library().values():
            if move.key not in leaving and _alike(move.name, new.name):
                raise EightcountError(f"The library has a move called {move.name}. Choose another name.")
    return None if found and found.path == instead_of else found


def keep(sketch: Sketch, *instead_of: Path) -> MoveFile:
    """Writes it under its name, in place of these files and no other. Their comments go to its top."""
    text = as_toml(sketch)
    theirs = (comment for path in instead_of if path.exists() for comment in _comments(_text_of(path)))
    kept = [comment for comment in dict.fromkeys(theirs) if comment not in _comments(text)]
    return _stored("".join(f"{comment}\n" for comment in kept) + text, sketch.name, instead_of)


def keep_whole(pieces: Sequence[Sequence[Move]], name: str) -> list[MoveFile]:
    """Filmed moves with all their detail: a file for each piece, whose moves follow one another."""
    check_name(name)
    names = [f"{name} part {number}" for number in range(1, len(pieces) + 1)] if pieces[1:] else [name]
    taken = [*map(title, my_files()), *(move.name for move in library().values())]
    wanted = [
        *names,
        *(
            f"{one} {n + 1}"
            for one, piece in zip(names, pieces, strict=True)
            for n in range(len(piece))
            if piece[1:]
        ),
    ]
    if other := next((one for one in taken for new in wanted if _alike(one, new)), None):
        raise EightcountError(f"The library has a move called {other}. Choose another name.")
    return [_stored(whole_as_toml(piece, one), one, ()) for one, piece in zip(names, pieces, strict=True)]


def rename(file: MoveFile, name: str) -> MoveFile:
    """Only the names change, so a file that was written by hand keeps its comments."""
    if other := namesake(replace(opened(file), name=name), file.path):
        raise EightcountError(f"You have a move called {title(other)} already.")
    names = [f"{name} {number}" for number in range(1, len(file.moves) + 1)] if file.moves[1:] else [name]
    names = [name] * bool(file.combination) + names
    wanted = iter(names)
    text, found = _NAME_LINE.subn(lambda line: line[1] + toml_value(next(wanted, "")), _text_of(file.path))
    if found != len(names):
        raise EightcountError(
            f"Rename it in a text editor: {file.path} does not give each name on its own line."
        )
    return _stored(text, name, [file.path])


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise EightcountError(f"Cannot read {path}: {error.strerror}.") from error


def _comments(text: str) -> list[str]:
    return [comment.rstrip() for comment in _STRING_OR_COMMENT.findall(text) if comment]


def _stored(text: str, name: str, instead_of: Sequence[Path]) -> MoveFile:
    moves_of(tomllib.loads(text), name)  # What could not be read back is not written.
    stem = file_stem(name)
    names = (my_folder() / f"{stem}{f' {number}' * (number > 1)}.toml" for number in count(1))
    path = next(name for name in names if name in instead_of or not name.exists())
    try:
        my_folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EightcountError(f"Cannot make {my_folder()}: {error.strerror}.") from error
    with replacing(path) as (draft,):
        draft.write_text(text, encoding="utf-8")
    for old in set(instead_of) - {path}:
        delete(old)
    return next(file for file in my_files() if file.path == path)


def delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise EightcountError(f"Cannot delete {path}: {error.strerror}.") from error


def _alike(name: str, other: str) -> bool:
    return [*filter(str.isalnum, name.casefold())] == [*filter(str.isalnum, other.casefold())]
