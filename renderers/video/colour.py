"""From painted pixels to BT.709 4:2:0. Most of a stage stands still, so only what changed is converted."""

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
_TILE_WIDTH, _TILE_HEIGHT = 40, 8
"""They divide the usual sizes of video. Any other size is converted whole."""
_BATCH = 512
"""Tiles are converted this many at once: a new size would set the converter up anew."""
_WORTH_PATCHING = 0.4


class Converter:
    """Give it the frames of one video in order, leaving each one's pixels alone until the next is done."""

    def __init__(self) -> None:
        self._whole, self._tiles = VideoReformatter(), VideoReformatter()
        self._last: tuple[Bytes, av.VideoFrame] | None = None

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        """The result is valid until the next call. x264 and libvpx copy what they are given."""
        painted = frame.to_ndarray()
        tiled = not (frame.width % _TILE_WIDTH or frame.height % _TILE_HEIGHT)
        if tiled and self._last and (changed := _changed(painted, self._last[0])).mean() < _WORTH_PATCHING:
            converted = self._last[1]
            self._patch(converted, painted, changed)
            converted.pts = frame.pts
        else:
            converted = _converted(self._whole, frame)
        self._last = painted, converted
        return converted

    def _patch(self, converted: av.VideoFrame, painted: Bytes, changed: NDArray[np.bool_]) -> None:
        rows, columns = np.nonzero(changed)
        source = _tiled(painted.reshape(len(painted), -1), changed.shape)
        targets = [_tiled(plane, changed.shape) for plane in _planes(converted)]
        for first in range(0, len(rows), _BATCH):
            batch = np.minimum(np.arange(first, first + _BATCH), len(rows) - 1).reshape(-1, 1, 32)
            # Indexed so, the tiles come out as a picture 32 tiles wide.
            row, column = rows[batch], columns[batch]
            mosaic = source[row, np.arange(_TILE_HEIGHT)[:, None], column].view(np.uint8)
            picture = av.VideoFrame.from_numpy_buffer(mosaic.reshape(-1, 32 * _TILE_WIDTH, 4), "bgra")
            for target, plane in zip(targets, _planes(_converted(self._tiles, picture)), strict=True):
                target[row, np.arange(target.shape[1])[:, None], column] = _tiled(plane, batch.shape[::2])


def _converted(reformatter: VideoReformatter, frame: av.VideoFrame) -> av.VideoFrame:
    # An area filter takes each colour sample from its own four pixels, so tiles need no neighbours.
    return reformatter.reformat(
        frame,
        format="yuv420p",
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        interpolation="AREA",
        threads=1,
    )


def _changed(painted: Bytes, before: Bytes) -> NDArray[np.bool_]:
    """(rows, columns) of tiles."""
    rows = len(painted) // _TILE_HEIGHT
    now, then = (image.reshape(rows, _TILE_HEIGHT, -1).view(np.uint64) for image in (painted, before))
    return (now != then).any(1).reshape(rows, -1, _TILE_WIDTH // 2).any(-1)


def _planes(frame: av.VideoFrame) -> list[Bytes]:
    return [
        np.frombuffer(plane, np.uint8).reshape(plane.height, plane.line_size)[:, : plane.width]
        for plane in frame.planes
    ]


def _tiled(plane: Bytes, grid: tuple[int, ...]) -> np.ndarray:
    """A view (rows, lines, columns) in which each line of a tile is one item, and so is copied at once."""
    rows, columns = grid
    return plane.view(f"V{plane.shape[1] // columns}").reshape(rows, -1, columns)
