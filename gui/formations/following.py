"""What the formation editor's widgets share: the dance on stage, and the formation at the playhead."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from core.score.model import Score
from gui.controls import column, holder, note
from gui.studio.studio import Studio

NO_CAST = "Formations and the cast belong to dances with a body. Choose one of those takes to edit them."


class Following(QWidget):
    """A widget that shows the current dance. While it is hidden it costs nothing."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.studio = studio
        self._moment: object = None
        for signal in (studio.changed, studio.view_changed, studio.selection_changed):
            signal.connect(self.refresh)
        studio.player.moved.connect(self.follow_playhead)

    @property
    def score(self) -> Score | None:
        return self.studio.score

    @property
    def who(self) -> list[int]:
        """The chosen dancers, or else everybody."""
        return list(self.studio.dancers or (self.score.present if self.score else ()))

    def formation_index(self, score: Score) -> int:
        time = self.studio.player.time
        # Dancers may leave the opening positions on the very first count.
        return 0 if time < max(score.beats[0], 1e-4) else score.formation_on(score.tick_at(time))

    def moment(self, score: Score) -> object:
        """What the widget shows of the playhead. It is refreshed whenever this changes."""
        return self.formation_index(score)

    def show_score(self, score: Score) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.isVisible() and (score := self.score):
            self._moment = self.moment(score)
            self.show_score(score)

    def submit(self, title: str, function: Callable[..., Score], *args: Any, **options: Any) -> None:
        """Make an edit that can be undone. If it is refused, the controls go back to what is so."""
        if self.score and (job := self.studio.edit_dance(title, function, *args, **options)):
            job.ended = self.refresh

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def follow_playhead(self) -> None:
        if self.isVisible() and (score := self.score) and self.moment(score) != self._moment:
            self.refresh()


class CastOnly(QWidget):
    """Holds `content`, or one sentence in its place when the current take has no cast."""

    def __init__(self, studio: Studio, content: QBoxLayout) -> None:
        super().__init__()
        self.studio = studio
        self._content, self._apology = holder(content), holder(column(note(NO_CAST), None))
        self.setLayout(column(self._content, self._apology, gap=0))
        studio.changed.connect(self._switch)
        self._switch()

    def _switch(self) -> None:
        staged = self.studio.score is not None
        self._content.setVisible(staged)
        self._apology.setVisible(not staged)
