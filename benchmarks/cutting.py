"""Fit to 2:00 on the shared songs: how soon it answers, and how its joins sound beside any others'.

A join's surprise is measured on the sound, not on the music matrix that chose it: the distance between the
notes that follow the join and those that the song itself went on with, and the same for the bar before.
"""

from time import perf_counter

import librosa
import numpy as np
import scipy

from benchmarks.common import songs, table
from benchmarks.events import KEPT_ASIDE
from core.audio import spectrum
from core.audio.decode import load_song
from core.audio.music import Music
from core.compose.generate import make_take
from core.compose.recutting import recut
from core.compose.settings import Settings
from core.cutting import edits
from core.cutting.fitting import offers
from core.cutting.passages import Cut
from core.cutting.recordings import recording_of, sounded
from core.score.problems import problems

LIMIT = 120


def surprises(notes: np.ndarray, starts: list[float], bar: float) -> np.ndarray:
    """(starts, starts)."""
    offsets = np.arange(-round(bar * spectrum.FRAME_RATE), round(bar * spectrum.FRAME_RATE))
    frames = (np.rint(np.array(starts) * spectrum.FRAME_RATE).astype(int)[:, None] + offsets).clip(
        0, len(notes) - 1
    )
    around = notes[frames].reshape(len(starts), -1) + 1e-6
    return scipy.spatial.distance.cdist(around, around, "cosine")


def main() -> None:
    rows: list[list[object]] = [
        [
            "Song",
            "Kept aside",
            "Offers, s",
            "Lengths",
            "Joins more like the song",
            "Click",
            "Cut, s",
            "Problems",
        ]
    ]
    for path in songs():
        song = load_song(path)
        if song.duration < LIMIT + 10:
            continue
        recording = recording_of(song, song.rate)
        analysis, counts = recording.analysis, recording.analysis.counts
        take, began = make_take(analysis, Settings(dancers=9)), perf_counter()
        found = offers(analysis, LIMIT)
        offered = perf_counter()
        whole = Cut(Music.whole(counts.duration), counts, analysis.events)
        cut = edits.deleted(whole, *found[0].spans)
        music = sounded(cut, [recording])
        score = recut(take, whole, cut, music.analysis).score
        done = perf_counter()

        starts = [eight.start for eight in counts.eights]
        notes = librosa.feature.chroma_stft(y=song.mono(spectrum.RATE), tuning=0).T
        surprise = surprises(notes, starts, 4 * 60 / counts.tempo)
        every = surprise[np.triu_indices(len(starts), 1)]
        ranks = [
            (every < surprise[starts.index(start), starts.index(end)]).mean() for start, end in found[0].jumps
        ]
        # A click is a sharper bend in the wave than the music has around it.
        clicks = []
        for edge in cut.music.edges[1:-1]:
            bends = np.abs(np.diff(music.song.part(edge - 1, 2).samples, 2, axis=0)).max(axis=1)
            fade = slice(round(0.95 * song.rate), round(0.99 * song.rate))
            clicks.append(bends[fade].max() / np.delete(bends, fade).max())
        lengths, shares = [f"{offer.duration:.0f}" for offer in found], [f"{rank:.0%}" for rank in ranks]
        rows.append(
            [
                path.stem,
                path.stem in KEPT_ASIDE,
                offered - began,
                " ".join(lengths),
                " ".join(shares),
                float(max(clicks)),
                done - offered,
                len(problems(score)) if score else 0,
            ]
        )
    table(rows)


if __name__ == "__main__":
    main()
