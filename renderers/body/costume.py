"""What each dancer wears."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QBrush, QColor

from renderers.palette import dancer_colour, mix

_SKINS = ("#f2c3a0", "#b87850", "#e3a877", "#f8d5bc", "#96603f", "#d59666", "#efbb98")
_HAIRS = ("#4a2620", "#241a22", "#35211f", "#c9893f", "#201820", "#2c1c1c", "#8a3b1e")
_PLUM = 0.75
"""The hue that shadows lean to: merely darker colours look muddy."""
_LIGHT = QColor("#fff4e0")
_DIM = QColor("#4b4666")


class Cloth(NamedTuple):
    plain: QBrush
    shaded: QBrush
    lit: QBrush


@lru_cache(maxsize=128)
def costume(dancer: int, *, dimmed: bool = False) -> dict[str, Cloth]:
    """By the names in `anatomy`; not everyone has a bun. Dimmed dancers set off a highlighted one."""
    top = dancer_colour(dancer)
    skin, hair = QColor(_SKINS[dancer % len(_SKINS)]), QColor(_HAIRS[dancer % len(_HAIRS)])
    colours = {
        "top": top,
        "sleeve": _shaded(top, 1.2),
        "tights": mix(QColor("#262250"), top, 0.08),
        "LeftShoe": top,
        "RightShoe": QColor("#e2deee"),
        "skin": skin,
        "neck": mix(skin, QColor("#6b2f2f"), 0.12),
        "hair": hair,
        "eyes": QColor("#2a1a22"),
        "lips": mix(skin, QColor("#a5283c"), 0.55),
    }
    if dancer % 4 != 2:
        colours["bun"] = mix(hair, _LIGHT, 0.06)
    return {name: _cloth(colour, 0.72 if dimmed else 0.0) for name, colour in colours.items()}


def _shaded(colour: QColor, depth: float = 1.0) -> QColor:
    hue, saturation = colour.hsvHueF(), colour.hsvSaturationF()
    lean = min(max((_PLUM - hue + 0.5) % 1 - 0.5, -0.025), 0.025)
    return QColor.fromHsvF(
        (hue + depth * lean) % 1, min(saturation + 0.07 * depth, 1), colour.valueF() * (1 - 0.15 * depth)
    )


def _cloth(colour: QColor, dimming: float) -> Cloth:
    tones = (
        colour,
        _shaded(colour),
        mix(colour, _LIGHT, 0.1 + 0.25 * colour.valueF() ** 2),
    )
    return Cloth(*(QBrush(mix(tone, _DIM, dimming)) for tone in tones))
