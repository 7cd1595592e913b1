""" "What next?": a few ways to go on from the cursor, each of which can be watched before one is kept."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from core.base.errors import EightcountError
from core.base.model import Span
from core.compose import helping
from core.score.parts import TICKS
from gui.studio import tasks
from gui.studio.proposer import new_seed
from gui.studio.studio import Studio
from gui.studio.writer import Writer
from gui.work.lane import Job

_LEAD_IN = 4 * TICKS
"""Of what came before, danced ahead of each suggestion."""


class Suggester(QObject):
    changed = Signal()

    def __init__(self, studio: Studio, writer: Writer) -> None:
        super().__init__(studio)
        self._studio, self._writer = studio, writer
        self.offered: list[tasks.Suggestion] = []
        self.chosen = 0
        self._loop_before: Span | None = None
        self._asked_of: object = None
        studio.changed.connect(self._withdraw_if_stale)

    def ask(self, *, freestyle: bool = False) -> None:
        """Asked again, it offers others for the same counts. `freestyle` asks the learned composer."""
        studio, card = self._studio, self._studio.card
        assert card and studio.analysis
        tick = self.offered[0].span[0] if self.offered else self._writer.cursor
        settings = (helping.as_freestyle(card.take.settings) if freestyle else card.take.settings).but(
            seed=new_seed()
        )
        call = partial(tasks.suggestions, card.take, studio.analysis, tick, self._writer.who, settings)

        def done(offered: list[tasks.Suggestion]) -> None:
            if studio.card and studio.card.take is card.take:
                self._loop_before = self._loop_before if self.offered else studio.player.loop
                self.offered, self._asked_of = offered, card.take
                self.show(0)

        def failed(error: EightcountError) -> None:
            studio.told.emit(str(error))

        studio.asked.submit(Job("Thinking of what could come next", lambda: call, done, failed=failed))

    def improvise(self) -> None:
        """Freestyle in the selection or, without one, in the eight under the playhead."""
        span = self._studio.eight_in_hand
        self._studio.edit_dance("Freestyle", helping.freestyle, span, self._writer.who, new_seed())

    def show(self, index: int) -> None:
        """On the stage and the timeline, over and over."""
        self.chosen = index % len(self.offered)
        (draft, (first, last)), player, score = (
            self.offered[self.chosen],
            self._studio.player,
            self._writer.score,
        )
        self._studio.show_draft(draft)
        start = score.time_of(max(first - _LEAD_IN, 0))
        player.pause()
        player.set_loop((start, score.time_of(last)))
        player.seek(start)
        player.play()
        self.changed.emit()

    def keep(self) -> None:
        draft, span = self.offered[self.chosen]
        self.dismiss()
        self._studio.change_card("Keep a suggestion", take=draft.take, edited=True)
        self._writer.put_cursor(span[1], "steps", span)

    def dismiss(self) -> None:
        """Back to the score and the cursor as they were."""
        if self.offered:
            tick = self.offered[0].span[0]
            self._withdraw()
            self._writer.put_cursor(tick)

    def _withdraw(self) -> None:
        shown, self.offered = self.offered[self.chosen].draft, []
        self._studio.player.pause()
        self._studio.player.set_loop(self._loop_before)
        if self._studio.draft is shown:
            self._studio.show_draft(None)
        self.changed.emit()

    def _withdraw_if_stale(self) -> None:
        card = self._studio.card
        if self.offered and not (
            card and card.take is self._asked_of and self._studio.draft is self.offered[self.chosen].draft
        ):
            self._withdraw()
