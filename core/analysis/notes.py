"""Pitched sound: where the bass and the lead start their notes, and which notes are held."""

import numpy as np

from core.analysis.bands import Bands, shifted
from core.analysis.events import Event
from core.audio.spectrum import FRAME_RATE
from core.base.arrays import Floats, runs

_LEAD, _TOP = 8, 76
"""Mel bands: the bass lies under 220 Hz, and the lead from there to 2.7 kHz."""
_HELD_COUNTS = 1.8, 6, 16
"""The shortest long note, one of strength 1, and the longest that is not a drone."""
_HELD_SECONDS = 0.9
"""Nothing shorter is long, however fast the counts."""
_ATTACK = 3
"""The frames in which a note rises."""


def pitched(mel: Floats) -> Floats:
    """(frames, bands): the amplitude by which mel bands stand above those near them, as a drum's do not.

    The strongest band is about 1 where the song is loud."""
    amplitude = np.sqrt(mel[:, :_TOP] / (np.quantile(mel.max(axis=1), 0.9) + mel.max() / 1000 + 1e-20))
    near = (np.abs(np.subtract.outer(range(_TOP), range(_TOP))) <= 4).astype(np.float32)
    return (amplitude - amplitude @ (near / near.sum(axis=0))).clip(0)


def note_starts(tones: Floats) -> Floats:
    """(frames, 2): the amplitude of the pitches that start and then last, in the bass and in the lead."""
    padded = np.pad(tones, ((3, 4), (0, 0)))
    new = (np.minimum(padded[4:-3], padded[7:]) - np.maximum(padded[:-7], padded[1:-6])).clip(0)
    return np.sqrt(np.add.reduceat(new**2, [0, _LEAD], axis=1))


def find_long_notes(bands: Bands, tones: Floats) -> list[Event]:
    lead = shifted(tones[:, _LEAD:].T, -1, 0, 1).max(axis=0)  # Vibrato strays into the next band.
    top = lead.max(axis=0)
    prominent = lead > np.maximum(0.6 * top, 0.5 * np.quantile(top, 0.9))
    unusual = lead > 2 * np.median(lead[:, ::8], axis=1, keepdims=True)
    struck = lead > 2 * np.roll(lead, _ATTACK, axis=1)
    spans = [(start - _ATTACK, end) for held in prominent & unusual & ~struck for start, end in runs(held)]
    notes, free = [], -_ATTACK
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end - start < _HELD_SECONDS * FRAME_RATE:
            continue
        shortest, great, longest = np.multiply(_HELD_COUNTS, bands.period_at(start))
        shortest = max(shortest, _HELD_SECONDS * FRAME_RATE)
        if shortest <= end - max(start, free) and end - start <= longest and start >= free - 2 * _ATTACK:
            notes.append(bands.event("note", max(start, free), end, (end - start) / great))
            free = end
    return notes
