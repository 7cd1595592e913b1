"""The sound of music that has been cut."""

from collections.abc import Sequence

import numpy as np

from core.audio.music import SLIVER, Music
from core.audio.song import Samples, Song
from core.audio.sound import LongSound, padded
from core.base.arrays import Floats, Indices

_AHEAD = 0.015
"""Seconds before the bar line by which a crossfade is over, so that only one downbeat is heard, and whole."""
_RAMP_IN, _RAMP_OUT = 0.003, 0.03
"""Seconds, at an end that has been trimmed and not faded: a wave that is cut off clicks."""
_LONG_CROSSFADE = 0.2
"""Seconds. A longer one keeps the power level; a shorter one never peaks above either side."""
_BEEP_HERTZ, _BEEP_SECONDS, _BEEP_LEVEL = 1000, 0.3, 0.25


def mixed(music: Music, songs: Sequence[Song]) -> Song:
    """At the first song's rate. Music that is all of that song is the song itself."""
    rate, paths = songs[0].rate, tuple(song.path for song in songs[1:])
    if (
        music == Music.whole(music.duration)
        and abs(music.duration - songs[0].duration) < SLIVER
        and not paths
    ):
        return songs[0]
    return Song(_Mix(music, songs), rate, songs[0].path, songs[0].start, paths)


def fading(music: Music, times: Floats) -> Floats:
    """The share of the sound that the fades let through."""
    start, end = music.played
    rising = np.clip((times - start) / music.fade_in, 0, 1) if music.fade_in else 1.0
    falling = np.clip((end - times) / music.fade_out, 0, 1) if music.fade_out else 1.0
    return np.sin(np.pi / 2 * rising) ** 2 * np.sin(np.pi / 2 * falling) ** 2 * np.ones_like(times)


class _Mix(LongSound):
    """Mixed as it is read. Places are frames of the music."""

    def __init__(self, music: Music, songs: Sequence[Song]) -> None:
        self._music, self._songs, self._rate = music, tuple(songs), songs[0].rate
        super().__init__(round(music.duration * self._rate))
        joins = (_crossfade(music, index, self._rate) for index in range(1, len(music.clips)))
        self._joins = [(0, 0), *joins, (len(self), len(self))]

    def _read(self, first: int, last: int) -> Samples:
        samples = np.zeros((last - first, 2), np.float32)
        for index, clip in enumerate(self._music.clips):
            (enters, risen), (falling, leaves) = self._joins[index : index + 2]
            start, end = max(enters, first), min(leaves, last)
            if start < end:
                own = samples[start - first : end - first]
                under = own[: max(risen - start, 0)].copy()
                np.multiply(self._sound(index, start, end), np.float32(10 ** (clip.gain / 20)), out=own)
                self._ramp(own, start, enters, risen, rising=True)
                self._ramp(own, start, falling, leaves, rising=False)
                own[: len(under)] += under
        self._fade_ends(samples, first)
        return samples

    def _sound(self, index: int, start: int, end: int) -> Samples:
        """A clip's, which may be heard before its own start and after its end."""
        clip, rate = self._music.clips[index], self._rate
        first = start - round(self._music.edges[index] * rate)
        if isinstance(clip.source, int):
            first += round((clip.start - clip.slip) * rate)
            return padded(self._songs[clip.source].samples, first, end - start)
        if clip.source == "silence":
            return np.zeros((end - start, 2), np.float32)
        times = clip.start + (first + np.arange(end - start)) / rate
        envelope = np.clip(np.minimum(times, _BEEP_SECONDS - times) / 0.005, 0, 1)
        tone = _BEEP_LEVEL * envelope * np.sin(2 * np.pi * _BEEP_HERTZ * times)
        return np.column_stack([tone, tone]).astype(np.float32)

    def _ramp(self, samples: Samples, first: int, start: int, end: int, *, rising: bool) -> None:
        """Fade from `start` to `end`, as far as that lies in `samples`, which begin at `first`."""
        part, places = _overlap(samples, first, start, end)
        steps = (places - start if rising else end - 1 - places).astype(np.float32)
        sine = np.sin(np.pi / 2 * (steps + 0.5) / max(end - start, 1))[:, None]
        part *= sine if end - start >= _LONG_CROSSFADE * self._rate else sine**2

    def _fade_ends(self, samples: Samples, first: int) -> None:
        music, rate, (start, end) = self._music, self._rate, self._music.played
        opening, closing = music.clips[0], music.clips[-1]
        # What a seam lets sound before the first song, or after the last, is faded with it.
        rising = (start - 0.1 - opening.join.crossfade, start + music.fade_in) if music.fade_in else (0, 0)
        falling = (max(end - music.fade_out, rising[1]), music.duration) if music.fade_out else (0, 0)
        for span in (rising, falling):
            part, places = _overlap(samples, first, round(span[0] * rate), round(span[1] * rate))
            part *= fading(music, places / rate)[:, None]
        if opening.start or opening.slip:
            self._ramp(samples, first, 0, round(_RAMP_IN * rate), rising=True)
        if (
            isinstance(closing.source, int)
            and closing.end - closing.slip < self._songs[closing.source].duration - SLIVER
        ):
            self._ramp(samples, first, len(self) - round(_RAMP_OUT * rate), len(self), rising=False)


def _overlap(samples: Samples, first: int, start: int, end: int) -> tuple[Samples, Indices]:
    """Those of `samples`, which begin at `first`, that lie from `start` to `end`, and their places."""
    start = max(start, first)
    part = samples[start - first : max(end - first, 0)]
    return part, start + np.arange(len(part))


def _crossfade(music: Music, index: int, rate: int) -> tuple[int, int]:
    """The frames in which a clip takes over. They stay within the nearer half of both clips."""
    join, (before, edge, after) = music.clips[index].join, music.edges[index - 1 : index + 2]
    earliest, latest = (before + edge) / 2, (edge + after) / 2
    end = min(max(edge + join.seam - _AHEAD, min(earliest + join.crossfade, edge)), latest)
    return round(max(end - join.crossfade, earliest) * rate), round(end * rate)
