"""Writing files so that a failure never costs what was there."""

import os
import secrets
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import EightcountError

_ABANDONED_AFTER = 6 * 3600


@contextmanager
def replacing(*paths: Path) -> Iterator[list[Path]]:
    """Yield a scratch path beside each of `paths`. They take their places only if the block succeeds."""
    targets = [path.resolve() for path in paths]
    drafts = [target.with_name(f".eightcount-{secrets.token_hex(6)}.part") for target in targets]
    try:
        _sweep(targets[0].parent)
        for draft in drafts:
            draft.touch(exist_ok=False)
        yield drafts
        for draft in drafts:
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
        for draft, target in zip(drafts, targets, strict=True):
            with suppress(FileNotFoundError):
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise EightcountError(f"Cannot write {paths[0]}: {error.strerror or error}.") from error
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


def _sweep(folder: Path) -> None:
    """Remove the drafts that a killed process left."""
    with suppress(OSError):
        for draft in folder.glob(".eightcount-????????????.part"):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()


def check_outputs(outputs: Sequence[Path], inputs: Iterable[Path], *, force: bool) -> None:
    """Refuse, before any work is done, outputs that cannot or must not be written."""
    sources = [path for path in inputs if path.exists()]
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise EightcountError("The same output is named twice.")
    for output in outputs:
        if not output.parent.is_dir():
            raise EightcountError(f"Cannot write {output}: the folder {output.parent} does not exist.")
        if not output.exists():
            continue
        if any(output.samefile(source) for source in sources):
            raise EightcountError(f"{output} is an input, and is never replaced. Choose another name.")
        if not output.is_file():
            raise EightcountError(f"Cannot write {output}: it is not an ordinary file.")
        if not force:
            raise EightcountError(f"{output} already exists. Add --force to replace it.")
