"""The BVH files and videos that a path names, and what is made of each, kept on disk by its content."""

import hashlib
import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from warnings import warn

from core.base import disk_cache
from core.base.disk_cache import Arrays
from core.base.errors import EightcountError, Notice
from core.base.limits import MAX_BVH_FILES
from core.base.progress import Progress
from core.base.text import readable
from core.capture.bvh_reader import Unusable, check_file
from core.capture.film.video import VIDEO_SUFFIXES

SLOWEST, FASTEST = 30, 280
"""Counts a minute."""


def bvh_files(path: Path) -> list[Path]:
    """The file itself, or a folder's BVH files in order of name, without hidden ones."""
    return _files(path, (".bvh",))


def capture_files(path: Path) -> list[Path]:
    """Likewise, with videos."""
    return _files(path, (".bvh", *VIDEO_SUFFIXES))


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def _files(path: Path, suffixes: Sequence[str]) -> list[Path]:
    if not path.is_dir():
        return [path]
    try:
        files = sorted(
            f for f in path.iterdir() if f.suffix.lower() in suffixes and not f.name.startswith(".")
        )
    except OSError as error:
        raise EightcountError(f"Cannot read the folder {path}: {error.strerror}.") from error
    if len(files) > MAX_BVH_FILES:
        kind = "videos and captures" if any(map(is_video, files)) else "BVH files"
        raise EightcountError(f"{path} holds {len(files)} {kind}, over the limit of {MAX_BVH_FILES}.")
    return files


def made_from_each(
    path: Path,
    kind: str,
    make: Callable[[Path, Progress], Arrays],
    progress: Progress,
    *,
    videos: bool = False,
) -> dict[Path, Arrays]:
    """`make` of each file, from the cache where it can be. The error names every file that is unusable.

    A video that lies among other moves may be there for another reason, so it only gets a notice.
    """
    files = capture_files(path) if videos else bvh_files(path)
    if not files:
        raise EightcountError(f"There is no .bvh file in the folder {path}.")
    is_mixed = not all(map(is_video, files)) or any(path.glob("[!.]*.toml"))
    made, causes, refusals = {}, {}, list[EightcountError]()
    for index, file in enumerate(files):
        part = progress.part(index / len(files), (index + 1) / len(files))
        part.report(0, f"Importing {one_line(file.name)}")
        try:
            key = f"{kind}-{named_tempo(file)}-{_digest(file)}-{_recipe()}"
            if (arrays := disk_cache.fetch(key)) is None:
                disk_cache.store(key, arrays := make(file, part))
            made[file] = arrays
        except Unusable as cause:
            if is_video(file):
                refusals.append(EightcountError(f"Cannot import {one_line(file.name)}: {cause}."))
            else:
                causes[one_line(file.name)] = str(cause)
        except EightcountError as refusal:
            refusals.append(refusal)
        except OSError as error:
            causes[one_line(file.name)] = f"it cannot be read ({error.strerror})"
    if causes:
        first, *others = causes
        also = f" Nor {', '.join(f'{name} ({causes[name]})' for name in others)}." if others else ""
        raise EightcountError(f"Cannot import {first}: {causes[first]}.{also}")
    if said := " ".join(dict.fromkeys(map(str, refusals))):
        if not is_mixed:
            raise EightcountError(said)
        warn(f"Not every video in {path} is used. {said}", Notice, stacklevel=2)
    return made


def checked_tempo(path: Path) -> float | None:
    """`named_tempo`, if it can be danced."""
    if (tempo := named_tempo(path)) is not None and not SLOWEST <= tempo <= FASTEST:
        raise EightcountError(f"{path.name} says {tempo:g} BPM; allowed are {SLOWEST} to {FASTEST}.")
    return tempo


def named_tempo(path: Path) -> float | None:
    """120 for `salsa-120bpm.bvh`."""
    found = re.search(r"(\d+(\.\d+)?)[ _-]?bpm$", path.stem, re.IGNORECASE)
    return float(found[1]) if found else None


def one_line(name: str) -> str:
    """A file's name on one line, in characters that can be shown and saved."""
    return " ".join(readable(name).split())


@cache
def _recipe() -> str:
    core = Path(__file__).parents[1]
    return disk_cache.recipe([*core.glob("capture/**/*.py"), *core.glob("motion/**/*.py")])


def _digest(path: Path) -> str:
    if not is_video(path):
        check_file(path)
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
