"""MP4 and WebM. Stretches that begin with a key frame are painted and encoded on all cores, and joined."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import av
from av.codec.context import Flags

from core.base.pool import run_in_order
from core.base.progress import Progress
from core.counts.soundtrack import RATE
from renderers.job import ExportJob
from renderers.media_file import opened
from renderers.scene import Scene
from renderers.sound import sound_frames
from renderers.video.converter import Converter, set_format
from renderers.video.reel import Reel, frames_of
from renderers.video.size import check_video

DEFAULT_SIZE, DEFAULT_FPS = (1920, 1080), 30
_KEY_FRAME_SECONDS = 5
_SHORTEST_STRETCH, _WORTH_A_HELPER = 24, 120
"""Frames: enough to pay for a key frame, and for starting a process."""
_MOST_HELPERS = 5
"""Each holds the scene and an encoder in memory."""


@dataclass(frozen=True)
class _Recipe:
    container: str
    picture: str
    picture_options: dict[str, str]
    sound: str
    sound_options: dict[str, str]
    container_options: dict[str, str] = field(default_factory=dict)


class _Encoded(NamedTuple):
    """A packet, in a form that pickles."""

    data: bytes
    is_key: bool


_MP4 = _Recipe(
    "mp4",
    "libx264",
    # A fixed quantiser needs no look-ahead, and flat colour gains little from the tools that are turned off.
    # Key frames are finer, since the still stage is copied from them; so is colour, which makes most edges.
    # Limbs move apart within a block, so blocks may be split; deblocking takes the speckle from their edges.
    {
        "preset": "ultrafast",
        "qp": "24",
        "x264-params": "ipratio=2.2:chroma-qp-offset=-3:cabac=1:subme=1:8x8dct=1"
        ":partitions=p8x8,i4x4:deblock=2,2",
    },
    "aac",
    # Noise substitution and intensity stereo are for low rates, and slow to search for.
    {"b": "256k", "aac_coder": "fast", "aac_pns": "0", "aac_is": "0"},
    {"movflags": "+faststart"},
)
_WEBM = _Recipe(
    "webm",
    "libvpx-vp9",
    {"deadline": "realtime", "cpu-used": "8", "crf": "24", "b": "0", "lag-in-frames": "0"},
    "libopus",
    {"b": "192k"},
)


def write_mp4(job: ExportJob, path: Path, progress: Progress) -> None:
    _write(_MP4, job, path, progress)


def write_webm(job: ExportJob, path: Path, progress: Progress) -> None:
    _write(_WEBM, job, path, progress)


def _write(recipe: _Recipe, job: ExportJob, path: Path, progress: Progress) -> None:
    check_video(job.size, job.fps, f".{recipe.container}")
    soundtrack, fps = job.soundtrack, job.fps or DEFAULT_FPS
    reel = Reel(job.scene, job.size or DEFAULT_SIZE, fps, frames_of(soundtrack, fps))
    stretches = run_in_order(
        partial(_encoded, recipe),
        list(_stretches(reel)),
        helpers=min(len(reel.frames) // _WORTH_A_HELPER, _MOST_HELPERS),
        resident=(Scene,),
        progress=progress,
        message="Making the video",
    )
    with closing(stretches), opened(path, recipe.container, recipe.container_options) as output:
        # This stream's own encoder only writes the header, which is that of every stretch.
        picture = output.add_stream(recipe.picture, fps)
        sound = output.add_stream(recipe.sound, RATE, recipe.sound_options, layout="stereo")
        assert isinstance(picture, av.VideoStream)
        assert isinstance(sound, av.AudioStream)
        _set_up(picture.codec_context, recipe, reel)
        unheard, heard = sound_frames(soundtrack), 0
        for frame, encoded in zip(reel.frames, chain.from_iterable(stretches), strict=True):
            # The sound keeps abreast of the picture, so that neither piles up in the container's queue.
            while heard <= (frame.number + 1) * RATE / fps and (block := next(unheard, None)):
                heard += block.samples
                output.mux(sound.encode(block))
            packet = av.Packet(encoded.data)
            packet.stream, packet.is_keyframe = picture, encoded.is_key
            packet.pts = packet.dts = frame.number
            packet.time_base, packet.duration = Fraction(1, fps), 1
            output.mux(packet)
        output.mux(sound.encode(None))
    progress.report(1)


def _stretches(reel: Reel) -> Iterator[Reel]:
    """They shorten toward the end, so that the cores finish together."""
    first = 0
    while (left := len(reel.frames) - first) > 0:
        length = max(min(_KEY_FRAME_SECONDS * reel.fps, left // 3), _SHORTEST_STRETCH)
        yield reel[first : first + length]
        first += length


def _encoded(recipe: _Recipe, stretch: Reel, progress: Progress) -> list[_Encoded]:
    """One for each frame, in order."""
    codec, converter = av.CodecContext.create(recipe.picture, "w"), Converter()
    assert isinstance(codec, av.VideoCodecContext)
    _set_up(codec, recipe, stretch)
    packets = [
        packet for picture in stretch.painted(progress) for packet in codec.encode(converter.convert(picture))
    ]
    return [_Encoded(bytes(packet), packet.is_keyframe) for packet in packets + codec.encode(None)]


def _set_up(codec: av.VideoCodecContext, recipe: _Recipe, reel: Reel) -> None:
    set_format(codec, reel.size)
    codec.options, codec.flags = dict(recipe.picture_options), codec.flags | Flags.global_header
    codec.framerate, codec.time_base = Fraction(reel.fps), Fraction(1, reel.fps)
    codec.gop_size, codec.thread_count = _KEY_FRAME_SECONDS * reel.fps, 1
