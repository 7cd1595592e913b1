"""Every editor through the window: the seconds until its result is in sight, and the longest stall.

`python -m benchmarks.editors [SMALL [LARGE]]`: songs for 1 dancer and for 40. It needs a display.
"""

import os
import random
import sys
import time
from itertools import chain
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks.common import table
from benchmarks.inputs import SONG, mix
from benchmarks.piece import Piece
from benchmarks.window import Turns, fresh_window
from tests import driving

_AFTERMATH = 0.15
"""Seconds after a result in which thumbnails and the like still count towards its stall."""


def timed(song: Path, dancers: int) -> dict[str, tuple[float, float]]:
    """By step, the worst of its seconds and of its stalls. Those of a drag include its dozen frames."""
    worst: dict[str, tuple[float, float]] = {}
    random.seed(0)
    with fresh_window() as (window, _, home):
        piece, turns, studio = Piece(window, song, dancers, home), Turns(window), window.studio
        for name, act in chain(piece.begin(), piece.edit(), piece.end()):
            driving.wait(0)
            turns.start_over()
            began = time.perf_counter()
            act()
            driving.until(lambda: not studio.asked.jobs and not studio.exports.jobs)
            QApplication.processEvents()
            seconds = time.perf_counter() - began
            driving.wait(_AFTERMATH)
            before = worst.get(name, (0.0, 0.0))
            worst[name] = max(before[0], seconds), max(before[1], turns.longest)
            driving.settle(window, figures=False)
    return worst


def main(small: Path, large: Path) -> None:
    results = timed(small, 1), timed(large, 40)
    rows: list[list[object]] = [["", f"{small.stem}, 1: s", "stall, ms", f"{large.stem}, 40: s", "stall, ms"]]
    for name in results[1]:
        cells = (
            (f"{each[name][0]:.2f}", round(1000 * each[name][1])) if name in each else "––"
            for each in results
        )
        rows.append([name, *chain(*cells)])
    table(rows)


if __name__ == "__main__":
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    driving.PATIENCE, application, named = 1800, QApplication([]), [*map(Path, sys.argv[1:])]
    main(named[0] if named else mix(30), named[1] if named[1:] else SONG)
