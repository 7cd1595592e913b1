"""From painted frames to an encoder's YUV. Most of a picture stands still, and is converted only once."""

from collections import defaultdict

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from numpy.typing import NDArray

_RUNS = (16, 8)
"""A tile is this many pixels wide, and two high: it holds all that its colour samples are made from."""
_ROW_STEP = 16
"""Packed tiles are rounded up to this many rows of them, because each new height is slow to set up."""
_MOST_CHANGED = 0.5
"""The share of tiles above which picking them out costs more than it saves."""
_BT709 = 1
"""FFmpeg's code for the primaries, the transfer curve and the matrix alike."""
_BOTH = np.array([[0], [1]], np.int32)


def set_format(codec: av.VideoCodecContext, size: tuple[int, int]) -> None:
    """Tells an encoder what a `Converter` gives."""
    codec.width, codec.height = size
    codec.pix_fmt, codec.color_range = "yuv420p", ColorRange.MPEG
    codec.colorspace = codec.color_primaries = codec.color_trc = _BT709


class Converter:
    """Gives what converting each whole frame would give: BT.709, 4:2:0, limited range."""

    def __init__(self) -> None:
        self._reformatters = defaultdict[int, VideoReformatter](VideoReformatter)
        self._last: tuple[av.VideoFrame, av.VideoFrame] | None = None

    def convert(self, painted: av.VideoFrame) -> av.VideoFrame:
        """The last frame given must still hold its pixels. The last one returned may be written over."""
        converted = self._patched(painted, *self._last) if self._last else None
        converted = converted or self.whole(painted)
        converted.pts, converted.time_base = painted.pts, painted.time_base
        self._last = painted, converted
        return converted

    def whole(self, painted: av.VideoFrame) -> av.VideoFrame:
        # An area filter takes each colour sample from its own four pixels, which keeps edges cleanest.
        return self._reformatters[painted.height].reformat(
            painted,
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation="AREA",
            threads=1,
        )

    def _patched(
        self, painted: av.VideoFrame, before: av.VideoFrame, converted: av.VideoFrame
    ) -> av.VideoFrame | None:
        """`converted` with the tiles that have changed since `before`, or None if that would not pay."""
        run = next((run for run in _RUNS if not painted.width % run), None)
        if not run or painted.height % 2:
            return None
        across = painted.width // run
        # Pixels are compared in pairs, and a run's answers are then read as one number.
        differs = _items(painted, 0, "u8") != _items(before, 0, "u8")
        runs = differs.view(f"u{run // 2}").reshape(-1, 2, across)
        changed = np.flatnonzero((runs[:, 0] | runs[:, 1]) != 0).astype(np.int32)
        if len(changed) > _MOST_CHANGED * runs[:, 0].size:
            return None
        if not len(changed):
            return converted

        # The changed tiles are packed into a low picture of the same width, and some twice to fill it up.
        changed = np.resize(changed, (_ROW_STEP * -(-len(changed) // (_ROW_STEP * across)), across))
        rows = changed // across
        columns = changed - rows * across
        lines = (2 * rows[:, None] + _BOTH).reshape(-1, across), columns.repeat(2, axis=0)
        tiles = _items(painted, 0, f"V{4 * run}").take(lines[0] * across + lines[1])
        pixels = tiles.view(np.uint8).reshape(len(tiles), -1, 4)
        packed = self.whole(av.VideoFrame.from_numpy_buffer(pixels, "bgra"))
        for plane, (row, column) in enumerate([lines, (rows, columns), (rows, columns)]):
            samples = f"V{run // 2 if plane else run}"
            target = _items(converted, plane, samples)
            target.put(row * target.shape[1] + column, _items(packed, plane, samples)[:, :across])
        return converted


def _items(frame: av.VideoFrame, plane: int, dtype: str) -> NDArray[np.generic]:
    """A view of a plane's rows, with any padding at their ends."""
    data = frame.planes[plane]
    return np.frombuffer(memoryview(data), dtype).reshape(data.height, -1)
