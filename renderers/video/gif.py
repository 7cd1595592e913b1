"""GIF: silent, looping, and with one palette chosen from the whole dance."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
from av.filter import Graph
from av.filter.context import FilterContext

from core.base.progress import Progress
from renderers.job import ExportJob
from renderers.media_file import opened
from renderers.video.reel import Reel, frames_of
from renderers.video.size import check_video

DEFAULT_SIZE, DEFAULT_FPS = (640, 360), 20
FASTEST = 50
"""Frames a second. Browsers slow down any GIF that asks for more."""
_TICK = Fraction(1, 100)
_PALETTE_FRAMES = 40
"""Enough to meet the light of every section."""


def write_gif(job: ExportJob, path: Path, progress: Progress) -> None:
    check_video(job.size, job.fps)
    sound, fps = job.soundtrack, min(job.fps or DEFAULT_FPS, FASTEST)
    reel = Reel(job.scene, job.size or DEFAULT_SIZE, fps, frames_of(sound, fps))
    palette = _palette(reel, progress.part(0, 0.03))

    graph = Graph()
    frames, palettes = _source(graph, reel.size, reel.fps), _source(graph, (16, 16), reel.fps)
    # An ordered dither stands still, so whatever has not moved is not stored again.
    mapper = graph.add("paletteuse", dither="bayer", bayer_scale="4", diff_mode="rectangle")
    frames.link_to(mapper, 0, 0)
    palettes.link_to(mapper, 0, 1)
    graph.link_nodes(mapper, graph.add("buffersink")).configure()
    palette.pts = 0
    palettes.push(palette)
    palettes.push(None)

    # Delays are whole hundredths of a second. The last one makes up the total.
    last = max(round((sound.duration - reel.frames[-1].number / fps) / _TICK), 2)
    with opened(path, "gif", {"loop": "0", "final_delay": str(last)}) as output:
        stream = output.add_stream("gif", reel.fps, pix_fmt="pal8", time_base=_TICK)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = reel.size
        for picture in reel.painted(progress.part(0.03, 1), "Making the video"):
            frames.push(picture)
            output.mux(stream.encode(graph.vpull()))
        output.mux(stream.encode(None))
    progress.report(1)


def _palette(reel: Reel, progress: Progress) -> av.VideoFrame:
    graph = Graph()
    source = _source(graph, reel.size, reel.fps)
    graph.link_nodes(source, graph.add("palettegen"), graph.add("buffersink")).configure()
    for picture in reel[:: max(len(reel.frames) // _PALETTE_FRAMES, 1)].painted(progress, "Choosing colours"):
        source.push(picture)
        with suppress(av.BlockingIOError):
            graph.vpull()  # Nothing comes yet, but the frame is read before it is painted over.
    source.push(None)
    return graph.vpull()


def _source(graph: Graph, size: tuple[int, int], fps: int) -> FilterContext:
    return graph.add_buffer(
        width=size[0], height=size[1], format=av.VideoFormat("bgra"), time_base=Fraction(1, fps)
    )
