"""Real dancing to measure against: the dancers that the autoencoder learnt from, or a folder of BVH.

Conventions:
- Captures are retargeted to our skeleton, so proportions do not count. A folder's are cut into pieces of at
  most 15 s, and alternate pieces are the reference and the held-out set.
- The floor is the held-out set's FID. The ceilings are its FID when frozen, and with its frames shuffled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.base.arrays import Floats
from core.base.disk_cache import Arrays
from core.base.errors import EightcountError
from core.base.progress import SILENT, Progress
from core.capture.capture import Capture, load_capture
from core.capture.files import made_from_each
from core.capture.frames import dancer_poses
from core.compose.take import Take
from core.metrics import autoencoder
from core.metrics.autoencoder import CLIP_STEP
from core.metrics.clips import CLIP, RATE, described, frozen
from core.metrics.distances import Gaussian, fid, gaussian

LEAST_SECONDS = 60
_LONGEST_PIECE = 15 * RATE
_MOST_PIECES = 400
_CLIPS_AT_ONCE = 100
_MOST_DANCERS = 4


@dataclass(frozen=True, eq=False)
class Reference:
    real: Gaussian
    seconds: float
    """Of dancing that was used, in both sets."""
    explained: float
    """The share of the held-out set's variance that the autoencoder reproduces."""
    floor: float
    frozen: float
    shuffled: float


def features_of(take: Take, progress: Progress = SILENT) -> Floats:
    """(clips, 48), from up to four dancers. The paper's agent has none, nor has a dance under 5 s."""
    network = autoencoder.trained()
    found = [autoencoder.features(network, [])]
    if dance := take.score:
        times = np.arange(dance.beats[0], dance.beats[-1], 1 / RATE)
        dancers = dance.present[:: -(-len(dance.present) // _MOST_DANCERS)]
        stride = _CLIPS_AT_ONCE * CLIP_STEP
        parts = [(dancer, first) for dancer in dancers for first in range(0, len(times) - CLIP, stride)]
        for index, (dancer, first) in enumerate(parts):
            progress.report(index / len(parts), "Comparing with the reference")
            poses = dancer_poses(dance, dancer, times[first : first + stride + CLIP])
            found.append(autoencoder.features(network, [described(poses)]))
    return np.concatenate(found)


def load_reference(path: Path | None = None, progress: Progress = SILENT) -> Reference:
    """From a folder of BVH files, or one long file. Without either, the one that ships."""
    network = autoencoder.trained()
    if path is None:
        root = network["real.root"].astype(float)
        return Reference(Gaussian(network["real.mean"], root @ root.T), *network["real.figures"].tolist())
    files = made_from_each(path, "frames", _frames_of, progress.part(0, 0.8))
    wholes = [arrays["frames"] for arrays in files.values() if len(arrays["frames"]) >= CLIP]
    pieces = [piece for whole in wholes for piece in np.array_split(whole, -(-len(whole) // _LONGEST_PIECE))]
    pieces = pieces[:: len(pieces) // _MOST_PIECES + 1]
    if (seconds := sum(map(len, pieces)) / RATE) < LEAST_SECONDS:
        raise EightcountError(
            f"Too little reference in {path}: {seconds:.0f} s in captures over {CLIP // RATE} s long. "
            f"FID and Diversity need at least {LEAST_SECONDS} s."
        )
    return reference_of(network, pieces[::2], pieces[1::2], progress.part(0.8, 1))


def reference_of(
    network: Arrays, pieces: Sequence[Floats], held_out: Sequence[Floats], progress: Progress = SILENT
) -> Reference:
    real, rng, bounds = (
        gaussian(autoencoder.features(network, pieces)),
        np.random.default_rng(0),
        list[float](),
    )
    for others in (held_out, [*map(frozen, held_out)], [*map(rng.permutation, held_out)]):
        progress.report(len(bounds) / 3, "Measuring the reference")
        bounds.append(fid(autoencoder.features(network, others), real) or 0.0)
    seconds = sum(map(len, (*pieces, *held_out))) / RATE
    return Reference(real, seconds, autoencoder.explained(network, held_out), *bounds)


def piece_of(capture: Capture) -> Floats:
    return described(capture.poses_at(np.arange(0, capture.duration, 1 / RATE)))


def _frames_of(path: Path, progress: Progress) -> Arrays:
    return {"frames": piece_of(load_capture(path, progress))}
