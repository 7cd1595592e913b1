"""A practice video as a file: small enough for a chat, with a chapter for each section."""

from collections import deque
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av

from core.base.progress import Progress
from renderers.job import ExportJob, Handout
from renderers.media_file import opened
from renderers.offscreen import pixels
from renderers.packs.screen import HEIGHT, WIDTH, PracticeScreen
from renderers.video.converter import Converter, set_format
from renderers.video.reel import Frame, frames_of

FPS = 24
_PICTURE = {
    "preset": "superfast",
    "crf": "27",
    # With the sound, two minutes stay under 10 MB however busy the dance is.
    "maxrate": "480k",
    "bufsize": "1500k",
    "x264-params": "bframes=0:scenecut=0:weightp=0",
}
_KEY_FRAME_SECONDS = 6


class Timing(NamedTuple):
    """What the videos share with their sound."""

    frames: list[Frame]
    chapters: list[tuple[str, float]]
    """Each section's name, and the second of the video at which it starts."""


def timing_of(job: ExportJob) -> Timing:
    counts, sound = job.scene.counts, job.soundtrack
    first, last = job.span or (0, counts.duration)
    chapters = [
        (section.name, sound.elapsed_at(start))
        for section, (start, end) in zip(counts.sections, counts.section_spans, strict=True)
        if min(end, last) - max(start, first) > 1 / FPS
    ]
    chapters[:1] = [(name, 0.0) for name, _ in chapters[:1]]
    return Timing(frames_of(sound, FPS), chapters)


def write_video(
    handout: Handout, dancer: int, timing: Timing, sound: Path, path: Path, progress: Progress
) -> None:
    """`sound` is copied in as it is, so that it is encoded once for the whole cast."""
    screen, converter = PracticeScreen(handout, dancer), Converter()
    with av.open(sound) as source, opened(path, "mp4", {"movflags": "+faststart"}) as output:
        output.metadata["title"] = f"{screen.name} - {handout.title}"
        picture = output.add_stream("libx264", FPS, _PICTURE)
        codec = picture.codec_context
        set_format(codec, (WIDTH, HEIGHT))
        codec.gop_size, codec.thread_count = _KEY_FRAME_SECONDS * FPS, 1
        copy = output.add_stream_from_template(source.streams.audio[0])
        starts = [round(FPS * start) for _, start in timing.chapters]
        ends = [*starts[1:], len(timing.frames)]
        output.set_chapters(
            [
                {
                    "id": at,
                    "start": start,
                    "end": end,
                    "time_base": Fraction(1, FPS),
                    "metadata": {"title": name},
                }
                for at, ((name, _), start, end) in enumerate(zip(timing.chapters, starts, ends, strict=False))
            ]
        )
        unheard = deque(packet for packet in source.demux() if packet.size)

        def add_sound(until: float) -> None:
            while unheard and (unheard[0].pts or 0) * unheard[0].time_base <= until:
                unheard[0].stream = copy
                output.mux(unheard.popleft())

        _, times, calls = zip(*timing.frames, strict=True)
        for index, image in enumerate(screen.frames(times, calls)):
            progress.report(index / len(timing.frames))
            add_sound(index / FPS)
            frame = converter.whole(av.VideoFrame.from_numpy_buffer(pixels(image), "bgra"))
            frame.pts, frame.time_base = index, Fraction(1, FPS)
            if index in starts:  # Some players jump only to key frames.
                frame.pict_type = av.video.frame.PictureType.I
            output.mux(picture.encode(frame))
        add_sound(float("inf"))
        output.mux(picture.encode(None))
