"""Decoded frames as ordinary moves, with their feet on the floor and cues to teach them by."""

import hashlib

import numpy as np

from core.base.arrays import Floats, smoothed
from core.capture import as_move
from core.capture.capture import Capture
from core.capture.floor import Flags, grounded, planted
from core.capture.geometry import length
from core.capture.phrase_move import phrase_move
from core.capture.phrases import Phrase
from core.compose.freedance.frames import FACING, RATE, TRAVEL, poses_of
from core.motion.moves.channels import pack, unpack
from core.motion.moves.move import Move
from core.motion.skeleton import HANDS, TOES, Poses

LEARNED = "learned:"
"""How the key of every learned move starts."""
_ROAMING = 2.0
"""Counts. Slower travel than this is taken out, for where the dancers go is the formations' to say."""
_TO_THE_FRONT = 0.6
"""The share that is taken out of a facing that lasts as long."""
_SMOOTHING = 0.5
"""Frames, which hides where one step's frames meet the next's."""
_JUMP = 0.1
"""Metres under both feet."""
_ROLE_WORDS = {"turn": "Turning", "jump": "Jumping", "level": "Dropping", "travel": "Travelling"}
_LIFT = 6
"""Samples for which a foot is off the floor in a step that is added."""


def danced(frames: Floats, period: float) -> Capture:
    """At `period` seconds a count. The planted feet carry the hips, and the dancer stays about one spot."""
    poses, down = poses_of(_to_the_audience(smoothed(frames, _SMOOTHING)))
    heights = poses.positions[:, TOES, 1]
    # Short of a jump, the lower foot is on the floor, even if the network was in doubt which it is.
    standing = (heights == heights.min(axis=1, keepdims=True)) & (heights < _JUMP)
    bearing = (down[1:] & down[:-1] | standing[1:] & ~down[1:].any(axis=1, keepdims=True))[..., None]
    pushed = -(np.diff(poses.positions[:, TOES, ::2], axis=0) * bearing).sum(axis=1)
    feet = bearing.sum(axis=1)
    way = np.where(feet, pushed / np.maximum(feet, 1), frames[1:, TRAVEL] / RATE)
    places = np.cumsum(np.vstack([[0, 0], way]), axis=0)
    places -= smoothed(places, _ROAMING * RATE)
    rate = RATE / period
    poses = grounded(Poses(poses.positions + np.insert(places, 1, 0, axis=1)[:, None], poses.rotations), rate)
    contacts = planted(poses, rate)
    return Capture(poses, contacts | standing & ~contacts.any(axis=1, keepdims=True), rate)


def learned_move(
    capture: Capture,
    period: float,
    first: float,
    counts: int,
    *,
    label: str,
    style: str,
    in_three: bool,
    travels: bool,
) -> Move:
    """From `first` counts of `period` seconds into the capture. One that `travels` keeps stepping."""
    times = (first - 1 + np.arange((counts + 1) * as_move.RATE + 1) / as_move.RATE) * period
    contacts, tempo = capture.contacts_at(times), 60 / period
    phrase = Phrase(counts, capture.poses_at(times), _stepping(contacts) if travels else contacts, tempo)
    move = phrase_move(
        phrase, front=0.0, key=LEARNED, name=label, styles=(style,), metre=3 if in_three else 4
    )
    # More keys would say nothing more, and double the project's size.
    every = as_move.RATE // RATE
    tracks = {layer: pack(unpack(text, layer)[::every]) for layer, text in move.tracks.items()}
    digest = hashlib.sha256("".join([label, *tracks.values()]).encode()).hexdigest()[:12]
    steps = [step._replace(time=round(float(step.time), 3)) for step in move.steps]
    name = f"{_ROLE_WORDS.get(move.role) or _manner(phrase)} freestyle {label}"
    return move.but(key=LEARNED + digest, name=name, difficulty=2, tracks=tracks, steps=steps)


def _manner(phrase: Phrase) -> str:
    """What stands out most in it: each measure less its usual value, in its usual spread."""
    joints = phrase.poses.positions[as_move.RATE :]
    hands, toes = joints[:, HANDS], joints[:, TOES]
    landings = np.diff(phrase.contacts[as_move.RATE :], axis=0).sum() / 2 / phrase.counts
    found = {
        "Low": (0.9 - joints[:, 0, 1].mean()) / 0.03,
        "Reaching": (np.quantile(hands[..., 1].max(axis=1), 0.8) - 1.4) / 0.18,
        "Open": (length(hands[:, 0] - hands[:, 1]).mean() - 0.7) / 0.15,
        "Wide": (length(toes[:, 0] - toes[:, 1]).mean() - 0.45) / 0.12,
        "Quick-footed": (landings - 1.2) / 0.5,
        "Grounded": (0.9 - landings) / 0.5,
    }
    return max(found, key=found.__getitem__)


def _to_the_audience(frames: Floats) -> Floats:
    """Turns stay, but not whole phrases in profile, which many captures have for want of an audience."""
    facing = frames[:, FACING] @ np.array([1, 1j])
    facing /= np.abs(facing) + 1e-6
    facing *= np.exp(-1j * _TO_THE_FRONT * np.arcsin(smoothed(facing.imag, _ROAMING * RATE)))
    frames[:, FACING] = np.column_stack([facing.real, facing.imag])
    return frames


def _stepping(contacts: Flags) -> Flags:
    """With a step on each count, left and right in turn, wherever that foot would have stood."""
    contacts = contacts.copy()
    for count, row in enumerate(range(2 * as_move.RATE, len(contacts) - 1, as_move.RATE)):
        if contacts[row - as_move.RATE : row + as_move.RATE // 2, count % 2].all():
            contacts[row - _LIFT : row, count % 2] = False
    return contacts
