"""A video's frames. Each one's time comes from its index, so picture and sound cannot drift apart."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import NamedTuple

import av
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from core.base.errors import EightcountError
from core.base.progress import SILENT, Progress
from core.counts.soundtrack import Soundtrack
from renderers.compose import paint_scene
from renderers.offscreen import ensure_app
from renderers.scene import Scene


class Frame(NamedTuple):
    number: int
    time: float
    """Where the song is."""
    call: int | None
    """The count-in's number."""


def frames_of(sound: Soundtrack, fps: int) -> list[Frame]:
    numbers = range(ceil(sound.duration * fps - 1e-6))
    if not numbers:
        raise EightcountError("The part chosen for the video holds none of the song.")
    return [Frame(n, sound.song_time(n / fps), sound.count_in_number(n / fps)) for n in numbers]


@dataclass(frozen=True)
class Reel:
    """Some frames of a scene. It has no sound in it, so it is quick to send to a worker."""

    scene: Scene
    size: tuple[int, int]
    fps: int
    frames: list[Frame]

    def __getitem__(self, some: slice) -> "Reel":
        return replace(self, frames=self.frames[some])

    def painted(self, progress: Progress = SILENT, message: str = "") -> Iterator[av.VideoFrame]:
        """Each keeps its pixels until the second after it is asked for."""
        ensure_app()
        width, height = self.size
        buffers = np.empty((2, height, width, 4), np.uint8)
        for index, frame in enumerate(self.frames):
            progress.report(index / len(self.frames), message)
            pixels = buffers[index % 2]
            image = QImage(pixels.data, width, height, QImage.Format.Format_RGB32)
            with QPainter(image) as painter:
                paint_scene(painter, QRectF(image.rect()), self.scene, frame.time, count_in=frame.call)
            picture = av.VideoFrame.from_numpy_buffer(pixels, "bgra")
            picture.pts, picture.time_base = frame.number, Fraction(1, self.fps)
            yield picture
