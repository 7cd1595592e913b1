"""The colours that the stage, the window and the sheets share."""

from PySide6.QtGui import QColor

NIGHT = QColor("#0b0a14")
"""Behind and between panes."""
CHALK = QColor("#f6f2ec")
"""Lettering and marks on the stage."""
GOLD = QColor("#ffc857")
"""The count, and whatever else asks for attention."""

# Neighbours differ in lightness as well as in hue.
_DANCERS = (
    "#ff6470", "#2fd0c5", "#ffc145", "#8f86ff", "#9be068", "#ff7ac8",
    "#4db2ff", "#ff9448", "#d7a8ff", "#3fc583", "#f1e879", "#6d92ff",
)  # fmt: skip


def dancer_colour(index: int) -> QColor:
    """The costume of the dancer at `index` in the cast. Colours repeat after twelve."""
    return QColor(_DANCERS[index % len(_DANCERS)])


def mix(colour: QColor, other: QColor, share: float) -> QColor:
    """`colour`, taken `share` of the way to `other`."""
    return QColor.fromRgbF(
        colour.redF() + (other.redF() - colour.redF()) * share,
        colour.greenF() + (other.greenF() - colour.greenF()) * share,
        colour.blueF() + (other.blueF() - colour.blueF()) * share,
    )


def faded(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))
