"""The answers to "What next?", under the stage."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.score.blocks import blocks
from core.score.rows import overlapping
from gui.controls import button, claims, column, icon_button, label, named, note, row
from gui.studio.suggester import Suggester
from gui.studio.tasks import SUGGESTIONS
from gui.studio.writer import Writer

Key = Qt.Key
_STEPS = {Key.Key_Left: -1, Key.Key_Up: -1, Key.Key_Right: 1, Key.Key_Down: 1}


class Suggestions(QWidget):
    def __init__(self, suggester: Suggester, writer: Writer) -> None:
        super().__init__(accessibleName="What next?")
        self.setObjectName("panel")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._suggester, self._writer = suggester, writer
        self.cards, self._words = [], []
        for index in range(SUGGESTIONS):
            card = named(button("", partial(suggester.show, index)), f"Suggestion {index + 1}")
            card.setCheckable(True)
            card.setFixedHeight(68)
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            words = note(role="card")
            layout = row(label(str(index + 1), "title"), words, margin=4, gap=8)
            layout.setContentsMargins(10, 2, 4, 2)
            layout.setStretch(1, 1)
            card.setLayout(layout)
            self.cards.append(card)
            self._words.append(words)
        others = row(
            icon_button("again", "Suggest others", suggester.ask),
            icon_button("close", "Keep none (Esc)", suggester.dismiss),
        )
        layout = row(
            *self.cards, column(button("Keep it", suggester.keep, primary=True), others, gap=2), margin=8
        )
        for index in range(SUGGESTIONS):
            layout.setStretch(index, 1)
        self.setLayout(layout)
        suggester.changed.connect(self._refresh)
        self.hide()

    def event(self, event: QEvent) -> bool:
        return claims(event, lambda key: key.key() in _STEPS or key.text().isdecimal()) or super().event(
            event
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        suggester, key = self._suggester, Key(event.key())
        if key in _STEPS:
            suggester.show(suggester.chosen + _STEPS[key])
        elif event.text().isdecimal() and 0 < int(event.text()) <= len(suggester.offered):
            suggester.show(int(event.text()) - 1)
        elif key in (Key.Key_Return, Key.Key_Enter):
            suggester.keep()
        elif key == Key.Key_Escape:
            suggester.dismiss()
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        offered = self._suggester.offered
        self.setVisible(bool(offered))
        for index, card in enumerate(self.cards):
            card.setVisible(index < len(offered))
            card.setChecked(index == self._suggester.chosen)
        for card, words, (draft, span) in zip(self.cards, self._words, offered, strict=False):
            score = draft.take.score
            assert score
            steps = overlapping(blocks(score, "steps", self._writer.who), *span)
            words.setText(", ".join(dict.fromkeys(score.moves[one.move].name for one in steps)))
            card.setAccessibleDescription(words.text())
        if offered:
            self.setFocus()
