"""The song as the detectors of events hear it: its level in a few bands, bar against bar."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.analysis.events import Event, Kind
from core.audio import spectrum
from core.base.arrays import Floats, Indices
from core.counts.model import Counts

_FIRSTS = (0, 3, 5, 8, 12, 16, 21, 27, 33, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120)
"""The first mel band of each band, which is about as wide as one of the ear's."""
BASS = 2
"""The bands under 140 Hz."""


class Bands:
    """Arrays run over the frames of the (frames, 128) mel power, and times are in frames."""

    def __init__(self, mel: Floats, counts: Counts) -> None:
        member = np.repeat(
            np.eye(len(_FIRSTS), dtype=np.float32), np.diff([*_FIRSTS, spectrum.BANDS]), axis=0
        )
        power = mel @ (member / spectrum.mel_filters().max(axis=1)[:, None])
        self.amplitude: Floats = np.sqrt(power / max(power.max(), 1e-20) + 1e-10)
        """(frames, bands)"""
        self.total: Floats = self.amplitude.sum(axis=1)
        self.loud = float(np.quantile(self.total, 0.9))
        """The total where the song is loud."""
        self.sounding = np.flatnonzero(self.total >= self.loud / 10)[[0, -1]]
        """The first and last frame of the music."""
        self.bass: Floats = self.amplitude[:, :BASS].sum(axis=1) + self.loud / 100
        floor = 1e-6 * np.quantile(mel.mean(axis=1), 0.9) + 1e-20
        self.fullness: Floats = 10 * np.log10(mel + floor).mean(axis=1)
        """The mel bands' mean decibels. A band fills them all; a lone voice, however loud, does not."""
        self.counts = counts
        self.period = 60 / counts.tempo * spectrum.FRAME_RATE
        """The length of a count, in the longest part."""
        self.beats = np.append(counts.beats, counts.beats[-1] + 60 / counts.tempos[-1]) * spectrum.FRAME_RATE
        self.sections = np.array([section.start for section in counts.sections]) * spectrum.FRAME_RATE

    def period_at(self, frame: float) -> float:
        """Each song of a mix has its own."""
        return 60 / self.counts.tempo_at(frame / spectrum.FRAME_RATE) * spectrum.FRAME_RATE

    def around(self, frames: Indices, *bars: int, in_section: bool = False) -> Indices:
        """(bars, frames): the same place that many bars later, going round the music or its section."""
        index, counts = np.arange(len(self.beats)), self.counts
        starts = [part.start * spectrum.FRAME_RATE for part in counts.parts[1:]]
        bar = np.array([part.metre for part in counts.parts])[
            np.searchsorted(starts, frames + self.period / 4)
        ]
        first, last = self.sounding
        edges = np.array([0, *self.sections[1 : None if in_section else 1], last]).clip(first, last)
        part = np.searchsorted(edges[1:-1], frames + self.period / 4)
        edges, place = np.interp(edges, self.beats, index) - 1 / 4, np.interp(frames, self.beats, index)
        length = bar * ((np.diff(edges)[part] + 1) // bar).clip(2)
        there = edges[part] + (place - edges[part] + bar * np.array(bars)[:, None]) % length
        return np.interp(there, index, self.beats).round().astype(int).clip(0, len(self.total) - 1)

    def event(self, kind: Kind, start: float, end: float, strength: float) -> Event:
        start, end = np.clip(
            np.round(np.array([start, end]) / spectrum.FRAME_RATE, 3), 0, self.counts.duration
        )
        return Event(kind=kind, start=start, end=end, strength=round(min(float(strength), 1), 2))


def shifted(values: Floats, *offsets: int) -> Floats:
    """(offsets, rows, …): for each row, the one that many rows later. The ends are mirrors."""
    reach = max(map(abs, offsets))
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), "symmetric")
    return np.stack([padded[reach + offset :][: len(values)] for offset in offsets])


def peaks(values: Floats, reach: int) -> Indices:
    """Where `values` are higher than all within `reach`. There is always such a place."""
    near = sliding_window_view(np.pad(values, reach, constant_values=-np.inf), 2 * reach + 1)
    return np.flatnonzero(near.argmax(axis=1) == reach)
