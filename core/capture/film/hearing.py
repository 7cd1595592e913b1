"""Where in a song a video was filmed, from the music that its microphone caught.

A room and a phone change how loud each pitch is, and hardly when it begins. So both sounds become maps of
where pitches begin, and one is slid over the other at each speed that dancers practise at.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import scipy
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from core.audio.decode import load_song
from core.audio.song import Samples, Song
from core.base.arrays import Floats, best_stretch, smoothed
from core.base.errors import EightcountError
from core.base.model import Span
from core.base.progress import SILENT, Progress
from core.capture.film.video import Video

_RATE, _WINDOW, _HOP = 8000, 768, 160
_FPS = _RATE / _HOP
_PITCHES = 200 * 2 ** (np.arange(72) / 18)
"""Hertz: four octaves that both a small speaker and a phone pass."""
_SPEEDS = np.exp(np.arange(-88, 30) * 0.008)
"""From a half to five quarters, in steps that an excerpt stays in time through."""
_SLOW_MOTION = (1 / 4, 1 / 8)
_EXCERPT_SECONDS, _EXCERPTS = 8, 3
_SURE = 0.33
"""The least likeness, times the root of the seconds compared, at which it is this song."""
_STANDS_OUT = 2.0
"""Times the likeness that one lag in a hundred has, for a fair fit to count."""
_AS_GOOD = 0.4
"""The share of the best likeness that another place needs, to be offered too."""
_MOST_PLACES = 12
_SHORTEST_PIECE = 3
"""Seconds of a video that was cut together."""


class Place(NamedTuple):
    start: float
    """The song's time at the video's first picture."""
    speed: float
    """Seconds of the song in a second of the video."""
    likeness: float
    """A correlation."""
    span: Span = (0.0, np.inf)
    """The seconds of the video that fit here. Outside them it is cut to other music of the song."""

    def in_video(self, song_times: Floats) -> Floats:
        return (song_times - self.start) / self.speed


def sound_of(video: Video, progress: Progress = SILENT) -> Song | None:
    """From its first picture to its last. None if it is silent."""
    if video.sound_start is not None:
        with suppress(EightcountError):
            return load_song(video.path, progress=progress).part(-video.sound_start, video.duration)
    return None


def places_of(video: Video, song: Song, progress: Progress = SILENT) -> list[Place]:
    """The best first. There are none if the song cannot be heard in it."""
    sound = sound_of(video, progress.part(0, 0.1))
    return places_heard(sound.mono(_RATE), song.mono(_RATE), progress.part(0.1, 1)) if sound else []


def places_heard(heard: Samples, song: Samples, progress: Progress = SILENT) -> list[Place]:
    """Both are mono, at 8 kHz."""
    matcher, best = _Matcher(_onsets(_spectra(song))), (0.0, 1.0, False)
    recording = _Recording(heard)
    trials = list(_trials(recording.seconds))
    for done, (start, speed, lowered) in enumerate(trials):
        progress.report(0.8 * done / len(trials), "Listening for the song")
        excerpt = recording.onsets(speed, lowered, start, _EXCERPT_SECONDS / min(2 * speed, 1))
        best = max(
            best, (float(matcher.likeness(excerpt).max()) * np.sqrt(len(excerpt) / _FPS), speed, lowered)
        )
        if best[0] > 2.5 * _SURE:
            break
    # The whole recording settles the speed, in ever finer steps, and then tells the repeats apart.
    _, speed, lowered = best
    for step in 0.012 / 3 ** np.arange(2 + max(np.ceil(np.log(recording.seconds / 4) / np.log(3)), 1)):
        progress.report(0.9, "Listening for the song")
        tried = speed * (1 + step * np.array([0, -1, 1, -2, 2]))
        speed = max(tried, key=lambda each: matcher.likeness(recording.onsets(each, lowered)).max())
    whole = recording.onsets(speed, lowered)
    likeness = matcher.likeness(whole)
    enough = _SURE / np.sqrt(min(len(whole) / _FPS, _EXCERPT_SECONDS))
    score = max(best[0], _SURE * likeness.max() / enough)
    # Music on the same few notes fits fairly well in many places, and well in none.
    if score < _SURE or (score < 2 * _SURE and likeness.max() < _STANDS_OUT * np.percentile(likeness, 99)):
        return []
    lags = _peaks(likeness, np.clip(0.8 * enough, *likeness.max() * np.array([_AS_GOOD, 0.8])))
    # A repeat must have about as much room in the song as the best place has.
    room = [min(lag + 1, len(whole), len(likeness) - lag) for lag in lags]
    return [
        Place(
            (lag - len(whole) + 1) / _FPS,
            float(speed),
            float(likeness[round(lag)]),
            _uncut(matcher, whole, round(lag), _FPS * float(speed)),
        )
        for lag, frames in zip(lags, room, strict=True)
        if frames >= min(0.9 * room[0], len(song) / _HOP)
    ]


def _uncut(matcher: "_Matcher", whole: Floats, lag: int, fps: float) -> Span:
    """What fits at `lag`, with whatever is around it unless that is plainly from elsewhere in the song."""
    fit = matcher.fit(whole, lag)
    first, last = best_stretch(fit - np.quantile(smoothed(fit, _FPS), 0.9) / 4).tolist()

    def is_elsewhere(piece: Floats) -> bool:
        seconds = min(len(piece) / _FPS, _EXCERPT_SECONDS)
        return seconds >= _SHORTEST_PIECE and matcher.likeness(piece).max() * np.sqrt(seconds) > 1.5 * _SURE

    return first / fps * is_elsewhere(whole[:first]), last / fps if is_elsewhere(whole[last:]) else np.inf


def _trials(seconds: float) -> Iterator[tuple[float, float, bool]]:
    """An excerpt's start, a speed, and whether the pitch fell with it. The likeliest come first."""
    excerpts = int(np.clip(np.ceil(seconds / _EXCERPT_SECONDS - 0.3), 1, _EXCERPTS))
    starts = np.maximum((np.arange(excerpts) + 0.5) * seconds / excerpts - _EXCERPT_SECONDS / 2, 0)
    speeds = sorted(_SPEEDS, key=lambda speed: abs(speed - 1))
    yield from ((start, 1.0, False) for start in starts)
    yield from ((starts[0], speed, True) for speed in _SLOW_MOTION)
    for start in np.roll(starts, -(excerpts // 2)):
        yield from ((start, speed, lowered) for lowered in (False, True) for speed in speeds)


class _Recording:
    def __init__(self, samples: Samples) -> None:
        self._samples, self.seconds = samples, len(samples) / _RATE
        self._spectra = {1.0: _spectra(samples)}

    def onsets(self, speed: float, lowered: bool, start: float = 0.0, seconds: float = np.inf) -> Floats:
        """On the song's clock and at its pitch, if it was played at `speed`."""
        # Slow motion is sped up as sound, or its pitches would be too low to tell apart.
        coarse = min((1.0, *_SLOW_MOTION), key=lambda each: abs(np.log(each / speed))) if speed < 0.4 else 1.0
        if coarse not in self._spectra:
            self._spectra[coarse] = _spectra(soxr.resample(self._samples, _RATE / coarse, _RATE))
        spectra, fine = self._spectra[coarse], speed / coarse
        first = int(start * coarse * _FPS)
        spectra = spectra[first : int(min(first + seconds * coarse * _FPS, len(spectra)))]
        rows = np.arange(0, max(len(spectra) - 1, 1), 1 / fine)
        bands = _bands(spectra, fine if lowered else 1.0)
        before, share = rows.astype(int), (rows % 1).astype(np.float32)[:, None]
        return _beginnings(
            bands[before] * (1 - share) + bands[np.minimum(before + 1, len(bands) - 1)] * share
        )


class _Matcher:
    def __init__(self, song: Floats) -> None:
        self._song, self._transforms = song, dict[int, Floats]()
        self._energy = np.concatenate([[0], np.cumsum((song**2).sum(axis=1), dtype=float)])

    def fit(self, part: Floats, lag: int) -> Floats:
        """Each frame's share in the likeness at one lag."""
        under = np.pad(self._song, [(len(part) - 1, len(part) - 1), (0, 0)])[lag : lag + len(part)]
        return (under * part).sum(axis=1)

    def likeness(self, part: Floats) -> Floats:
        """The correlation at each lag, from where only its last frame is in the song."""
        lags = len(self._song) + len(part) - 1
        size = scipy.fft.next_fast_len(len(self._song) + 1024 * (len(part) // 1024 + 1), real=True)
        if size not in self._transforms:
            self._transforms = {size: scipy.fft.rfft(self._song.T, size)}
        product = np.einsum("bf,bf->f", self._transforms[size], scipy.fft.rfft(part[::-1].T, size))
        ends = np.arange(1, lags + 1)
        under = (
            self._energy[np.minimum(ends, len(self._song))] - self._energy[np.maximum(ends - len(part), 0)]
        )
        usual = self._energy[-1] * min(len(part) / len(self._song), 1)
        return scipy.fft.irfft(product, size)[:lags] / np.sqrt(
            np.maximum(under, 0.5 * usual) * (part**2).sum() + 1e-9
        )


def _spectra(samples: Samples) -> Samples:
    """(frames, bins) of power. Frame i is centred on sample i × hop."""
    frames = sliding_window_view(np.pad(samples, _WINDOW // 2), _WINDOW)[::_HOP]
    taper = np.hanning(_WINDOW).astype(np.float32)
    blocks = np.array_split(frames, len(frames) // 2048 + 1)
    return np.concatenate([np.abs(scipy.fft.rfft(block * taper)) ** 2 for block in blocks])


def _bands(spectra: Samples, pitch: float = 1.0) -> Floats:
    """(frames, pitches): log power, over a floor that hides hiss."""
    middles = _PITCHES * pitch * _WINDOW / _RATE
    apart = np.abs(np.arange(spectra.shape[1])[:, None] - middles) / np.maximum(0.04 * middles, 1)
    power = spectra @ np.maximum(1 - apart, 0).astype(np.float32)
    return np.log(power + 0.1 * np.median(power[::4], axis=0) + 1e-4 * power.mean() + 1e-12)


def _onsets(spectra: Samples) -> Floats:
    return _beginnings(_bands(spectra))


def _beginnings(bands: Floats) -> Floats:
    """How far each pitch has just risen, beyond its neighbours: a beat alone fits any song of its tempo."""
    padded = np.pad(bands, [(3, 1), (0, 0)], mode="edge")
    rise = np.maximum(padded[4:] - (padded[:-4] + padded[1:-3]) / 2, 0)
    rise = rise - 0.85 * rise @ _NEIGHBOURS
    return (rise - rise.mean(axis=0)).astype(np.float32)


_NEIGHBOURS = smoothed(np.eye(len(_PITCHES)), 4).astype(np.float32)


def _peaks(likeness: Floats, least: float) -> list[float]:
    """The lags that have the `least` likeness and are a second from any better, between frames."""
    left, found = likeness.copy(), list[float]()
    while len(found) < _MOST_PLACES and left[lag := int(left.argmax())] >= least:
        before, peak, after = np.pad(likeness, 1, mode="edge")[lag : lag + 3]
        found.append(
            lag + float(np.clip((after - before) / (2 * (2 * peak - before - after) + 1e-9), -0.49, 0.49))
        )
        left[max(lag - int(_FPS), 0) : lag + int(_FPS)] = -np.inf
    return found
