"""An hour of use: piece after piece in one window, and its memory after each.

`python -m benchmarks.hour [MINUTES]`. It needs a display, and rests so as to use half a core.
"""

import gc
import os
import sys
import time
from itertools import chain, count, cycle

import psutil
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from benchmarks.common import SHARED
from benchmarks.piece import Piece
from benchmarks.window import fresh_window, processor_seconds
from tests import driving

_PIECES = (("pop-on-the-run.ogg", 9), ("jazz-vibe-ace.ogg", 1), ("hiphop-seculaire.mp3", 5))
_LOAD = 0.5
_COLUMNS = ("round", "song", "minutes", "window MB", "children MB", "Qt objects", "Python objects", "threads")


def main(minutes: float) -> None:
    with fresh_window() as (window, _, home):
        me, began, spent = psutil.Process(), time.monotonic(), processor_seconds()
        print("|", " | ".join(_COLUMNS), "|\n" + "| --- " * len(_COLUMNS) + "|", flush=True)
        for number, (song, dancers) in zip(count(1), cycle(_PIECES)):
            piece = Piece(window, SHARED / "music" / song, dancers, home)
            for _, act in chain(piece.begin(), piece.edit(), piece.review(), piece.end()):
                act()
                driving.settle(window)
                window.studio.player.pause()
                driving.wait(max(began + (processor_seconds() - spent) / _LOAD - time.monotonic(), 0.2))
            passed = (time.monotonic() - began) / 60
            children = sum(child.memory_info().rss for child in me.children(recursive=True))
            objects = len(window.findChildren(QObject)), len(gc.get_objects()), me.num_threads()
            row = (number, song, f"{passed:.1f}", me.memory_info().rss >> 20, children >> 20, *objects)
            print("|", " | ".join(map(str, row)), "|", flush=True)
            if passed >= minutes:
                break


if __name__ == "__main__":
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    driving.PATIENCE, application = 1800, QApplication([])
    main(float(sys.argv[1]) if sys.argv[1:] else 60)
