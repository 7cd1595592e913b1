"""The speed, fidelity, size and memory of exports: python -m benchmarks.video (needs ffmpeg)"""

import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import av
import numpy as np
import psutil

from benchmarks.common import analysed, table
from benchmarks.painting import DURATION, SONG, START, cast_scene, grid_scene
from core.audio.decode import load_song
from core.base.progress import Progress
from core.compose.settings import Settings
from renderers.exports import export
from renderers.job import ExportJob
from renderers.scene import Look, Pane
from renderers.video.movie import DEFAULT_FPS, DEFAULT_SIZE
from renderers.video.reel import Reel, frames_of
from renderers.visuals.table import VISUALS

SHORT = (10.0, 20.0)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds by the clock and of CPU, child processes included."""
    before = time.perf_counter(), sum(psutil.Process().cpu_times()[:4])
    work()
    return time.perf_counter() - before[0], sum(psutil.Process().cpu_times()[:4]) - before[1]


def worst_psnr(job: ExportJob, path: Path) -> float:
    """In RGB, over one frame in 37, decoded with FFmpeg's defaults."""
    reel = Reel(job.scene, DEFAULT_SIZE, DEFAULT_FPS, frames_of(job.soundtrack, DEFAULT_FPS))
    with av.open(path) as video:
        errors = [
            np.mean((read.to_ndarray(format="bgr24") - painted.to_ndarray()[..., :3].astype(np.float32)) ** 2)
            for read, painted in zip(
                islice(video.decode(video=0), 0, None, 37), reel[::37].painted(), strict=True
            )
        ]
    return float(10 * np.log10(255**2 / max(errors)))


def against_ffmpeg(job: ExportJob, folder: Path) -> None:
    path = folder / "seven.mp4"
    ours = timed(partial(export, job, path))
    command = ["ffmpeg", "-v", "error", "-i", str(path), "-preset", "veryfast", str(folder / "again.mp4")]
    theirs = timed(partial(subprocess.run, command, check=True))
    table(
        [
            ["Seven dancers, 30 s", "Export, s", "Re-encoding, s", "Ratio"],
            *([name, a, b, a / b] for name, a, b in zip(("Clock", "CPU"), ours, theirs, strict=True)),
        ]
    )


def every_visual(jobs: dict[str, ExportJob], folder: Path) -> None:
    rows: list[list[object]] = [
        ["1080p30", "Format", "× real time", "CPU, s a second", "MB a minute", "PSNR, dB"]
    ]
    seconds = SHORT[1] - SHORT[0]
    for name, whole in jobs.items():
        job = replace(whole, span=SHORT)
        for path in [folder / "short.mp4", folder / "short.webm"][: 1 + (name == "7 on stage")]:
            clock, cpu = timed(partial(export, job, path))
            megabytes = path.stat().st_size / 1e6 * 60 / seconds
            rows.append([name, path.suffix, seconds / clock, cpu / seconds, megabytes, worst_psnr(job, path)])
    table(rows)


def memory(job: ExportJob, folder: Path) -> None:
    rows: list[list[object]] = [["Format", "Peak MB, second quarter", "Peak MB, last quarter"]]
    for suffix in (".mp4", ".webm", ".gif"):
        peaks = [0] * 5

        def note(fraction: float, _: str, peaks: list[int] = peaks) -> None:
            quarter = int(4 * fraction)
            peaks[quarter] = max(peaks[quarter], psutil.Process().memory_info().rss >> 20)

        export(job, folder / f"memory{suffix}", Progress(note))
        rows.append([suffix, peaks[1], peaks[3]])
    table(rows)


def main() -> None:
    song = load_song(SONG, start=START, duration=DURATION)
    analysis = analysed(SONG, start=START, duration=DURATION)
    jobs = {f"{n} on stage": ExportJob(song, cast_scene(analysis, n, Look())) for n in (1, 7, 40)}
    line = grid_scene(analysis, [Settings(method="ac")])
    for key in VISUALS:
        jobs[key] = ExportJob(song, replace(line, panes=(Pane(line.panes[0].take, Look(key)),)))
    with tempfile.TemporaryDirectory() as folder:
        against_ffmpeg(jobs["7 on stage"], Path(folder))
        every_visual(jobs, Path(folder))
        memory(jobs["7 on stage"], Path(folder))


if __name__ == "__main__":
    main()
