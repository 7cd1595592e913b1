"""Long mixes at 48 kHz, and a large cast's motion: processor seconds and peak resident memory.

`python -m benchmarks.long [commands|window|motion] [MINUTES …]`. The window needs a display.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event, Thread

import psutil

from benchmarks.common import table
from benchmarks.inputs import ROOT, Cost, eightcount, empty_home, mix

_MINUTES = (17, 35, 70)
_RATE = 48_000
_BUILTIN = ("--beats", "builtin")


def _mix(minutes: int) -> Path:
    return mix(minutes * 60 - 5, _RATE)  # An MP3 pads its ends, which must stay within the limit.


def _cell(cost: Cost) -> str:
    return f"{cost.processor:.1f} s, {cost.megabytes:.0f} MB"


def commands(lengths: Sequence[int]) -> None:
    """One dancer. The first row starts from an empty cache."""
    rows: list[list[object]] = [["minutes", "generate", "reopen, .csv", "a section's .mp4", "cut, .wav"]]
    for minutes in lengths:
        with empty_home() as home:
            project = home / "mix.eightcount"
            export = partial(eightcount, "export", project)
            costs = [
                eightcount("generate", _mix(minutes), *_BUILTIN, "-o", project, "-o", home / "a.csv"),
                export("-o", home / "b.csv"),
                export("--section", 1, "--size", "1280x720", "-o", home / "a.mp4"),
                export("--cut", "1:00-2:00", "-o", home / "a.wav"),
            ]
        rows.append([minutes, *map(_cell, costs)])
    table(rows)


def motion() -> None:
    with empty_home() as home:
        project = home / "cast.eightcount"
        eightcount("generate", mix(210), *_BUILTIN, "--dancers", 40, "-o", project)
        costs = [eightcount("export", project, "-o", home / f"a{suffix}") for suffix in (".glb", ".bvh")]
    table([["40 dancers", ".glb", ".bvh"], ["3½ minutes", *map(_cell, costs)]])


class _Family(Thread):
    """Watches the sum of the resident memory of this process and its children."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.peak, self.stop = 0, Event()

    def run(self) -> None:
        me = psutil.Process()
        while not self.stop.wait(0.05):
            with suppress(psutil.Error):
                self.peak = max(self.peak, sum(each.memory_info().rss for each in (me, *me.children())))


def window(minutes: int) -> None:
    from PySide6.QtWidgets import QApplication

    from benchmarks.window import Turns, fresh_window, processor_seconds
    from gui.work.lane import Job
    from renderers.exports import export
    from renderers.job import ExportJob
    from tests import driving

    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    driving.PATIENCE, song, _application = 1800, _mix(minutes), QApplication([])
    rows: list[list[object]] = [[f"{minutes} minutes", "processor seconds", "peak MB", "longest stall, ms"]]
    with fresh_window() as (shown, _, home):
        studio, family, turns = shown.studio, _Family(), Turns(shown)
        family.start()

        def measure(name: str, act: Callable[[], object]) -> None:
            family.peak, began = 0, processor_seconds()
            turns.start_over()
            act()
            driving.settle(shown)
            driving.wait(0.3)
            stall = round(1000 * turns.longest)
            rows.append([name, round(processor_seconds() - began), family.peak >> 20, stall])
            print(*rows[-1], file=sys.stderr)

        def cut() -> None:
            studio.player.seek(100)
            shown.cutter.delete()

        def play() -> None:
            studio.player.play()
            driving.wait(2)
            studio.player.pause()

        def film() -> None:
            scene = studio.scene()
            assert studio.song and scene
            call = partial(export, ExportJob(studio.song, scene, span=(600, 610)), home / "a.mp4")
            studio.exports.submit(Job("Exporting", lambda: call))

        def reopen() -> None:
            shown.documents.saver.save(home / "a.eightcount")
            shown.documents.open(home / "a.eightcount")

        measure("open, and fill the gallery", partial(shown.documents.open, song))
        measure("cut a section", cut)
        measure("play", play)
        measure("export 10 s", film)
        measure("undo", studio.undo_stack.undo)
        measure("redo", studio.undo_stack.redo)
        measure("save and reopen", reopen)
        family.stop.set()
    table(rows)


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parts, lengths = sys.argv[1:2] or ["commands", "window", "motion"], [*map(int, sys.argv[2:])] or _MINUTES
    if "commands" in parts:
        commands(lengths)
    if parts == ["window"] and len(lengths) == 1:
        window(lengths[0])
    elif "window" in parts:
        for length in lengths:  # Each starts with no memory used.
            _mix(length)
            subprocess.run([sys.executable, "-m", __spec__.name, "window", str(length)], cwd=ROOT, check=True)
    if "motion" in parts:
        motion()
