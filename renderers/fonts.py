"""The one typeface of videos, sheets and the window: the best sans that the system has."""

from functools import lru_cache

from PySide6.QtGui import QFont

FAMILIES = ["Inter", "Segoe UI", "SF Pro Text", "Helvetica Neue", "Noto Sans", "DejaVu Sans"]


def sans(pixels: float, *, bold: bool = False) -> QFont:
    """A font whose em is `pixels` of the painter's units, to the nearest whole one."""
    return QFont(_sans(max(round(pixels), 1), bold))


@lru_cache(maxsize=256)
def _sans(pixels: int, bold: bool) -> QFont:
    font = QFont()
    font.setFamilies(FAMILIES)
    font.setStyleHint(QFont.StyleHint.SansSerif)
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Unhinted text scales evenly, and grey edges survive a video's subsampled colour.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font
