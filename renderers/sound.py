"""The music as it is cut, for the venue."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from core.base.progress import Progress
from core.counts.soundtrack import RATE, Soundtrack
from renderers.job import ExportJob
from renderers.media_file import opened


def write_wav(job: ExportJob, path: Path, progress: Progress) -> None:
    _write(job, path, progress, "wav", "pcm_s16le", {})


def write_mp3(job: ExportJob, path: Path, progress: Progress) -> None:
    _write(job, path, progress, "mp3", "libmp3lame", {"b": "320k", "compression_level": "5"})


def write_m4a(job: ExportJob, path: Path, progress: Progress) -> None:
    _write(job, path, progress, "ipod", "aac", {"b": "256k", "aac_coder": "fast"})


def write_chat_sound(job: ExportJob, path: Path, progress: Progress) -> None:
    """For videos that must stay small."""
    _write(job, path, progress, "ipod", "aac", {"b": "112k", "aac_coder": "fast"})


def sound_frames(sound: Soundtrack, gain: float = 1.0) -> Iterator[av.AudioFrame]:
    done = 0
    for block in sound.blocks():
        frame = av.AudioFrame.from_ndarray((block * np.float32(gain)).reshape(1, -1), "flt", "stereo")
        frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), done
        done += len(block)
        yield frame


def _write(
    job: ExportJob, path: Path, progress: Progress, container: str, codec: str, options: dict[str, str]
) -> None:
    sound = job.soundtrack
    with opened(path, container, {}) as output:
        output.metadata["title"] = job.title
        stream = output.add_stream(codec, RATE, options, layout="stereo")
        assert isinstance(stream, av.AudioStream)
        # A decoded MP3 often peaks above full scale, which whole numbers cannot hold.
        for frame in sound_frames(sound, 1 / max(job.song.peak, 1.0)):
            progress.report((frame.time or 0) / sound.duration, "Writing the music")
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
