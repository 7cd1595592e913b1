"""A phrase as a move that composers and count sheets can use."""

from math import sqrt
from typing import Any

import numpy as np

from core.capture.as_move import captured_move
from core.capture.cues import cues, role
from core.capture.phrases import Phrase
from core.motion.moves.move import TEMPOS, Move


def phrase_move(phrase: Phrase, **fields: Any) -> Move:
    """`fields` are those of `captured_move` that the phrase cannot tell."""
    return captured_move(
        phrase.poses,
        phrase.contacts,
        counts=phrase.counts,
        role=(kind := role(phrase)),
        difficulty=1 if kind in ("step", "travel") else 2,
        cues=cues(phrase),
        own_arms=True,
        # Beyond these, half or double time is nearer to how it was danced.
        tempo=np.clip([phrase.tempo / sqrt(2), phrase.tempo * sqrt(2)], *TEMPOS).round().tolist(),
        **fields,
    )
