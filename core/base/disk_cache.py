"""Arrays kept on disk between runs, within a bound. Anything in it can be made again."""

import hashlib
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.errors import EightcountError
from core.base.files import replacing
from core.base.limits import MAX_CACHE_BYTES
from core.base.places import cache_folder

Arrays = dict[str, NDArray[Any]]


def recipe(sources: Iterable[Path]) -> str:
    """For a key. It changes with the files that make the arrays, so no version has to be remembered."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:12]


def fetch(key: str) -> Arrays | None:
    """What was stored under `key`; None if it is missing or fails the archive's checksums."""
    path = _path(key)
    try:
        with zipfile.ZipFile(path) as archive:
            arrays = {}
            for name in archive.namelist():
                with archive.open(name) as member:
                    arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member)
                    member.read()  # The checksum is tested at the member's end.
    except Exception:  # Damage surfaces as any of a dozen errors of zipfile and NumPy.
        with suppress(OSError):
            path.unlink()
        return None
    with suppress(OSError):
        path.touch()
    return arrays


def holds(key: str) -> bool:
    return _path(key).exists()


def store(key: str, arrays: Arrays) -> None:
    """Keep `arrays` if the disk allows, and drop what was used longest ago."""
    folder = _path(key).parent
    with suppress(OSError, EightcountError):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(_path(key)) as (draft,), draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
        total = 0
        for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime):
            total += path.stat().st_size
            if total > MAX_CACHE_BYTES:
                path.unlink()


def _path(key: str) -> Path:
    return cache_folder() / "arrays" / f"{key}.npz"
