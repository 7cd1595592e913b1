"""Keep this, redo that: edits of the current take, mostly over the selection."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from core.base.model import Span
from core.base.spans import outside
from core.compose import editing, score_edits
from core.compose.paper import edits as line_edits
from core.counts.section_edits import returns_of
from core.motion.moves.move import Move
from core.project.model import Card
from core.score.entry_edits import LOCKED
from core.score.line import LineDance
from core.score.problems import Problem
from gui.studio import tasks
from gui.studio.proposer import Proposer, new_seed
from gui.studio.studio import Studio
from gui.studio.suggester import Suggester
from gui.studio.writer import Writer
from gui.work.lane import Job


class Editor(QObject):
    def __init__(self, studio: Studio, proposer: Proposer) -> None:
        super().__init__(studio)
        self._studio, self._proposer = studio, proposer
        self.writer = Writer(studio, proposer)
        self.suggester = Suggester(studio, self.writer)
        self._dragged: tuple[int, int] | None = None
        self._preview: Job | None = None

    @property
    def is_locked(self) -> bool:
        card = self._studio.card
        return bool(card and not self._unlocked(self._studio.eight_in_hand))

    def select_eight(self, *, extend: bool = False) -> None:
        """The eight under the playhead or, with `extend`, one more."""
        studio = self._studio
        assert studio.counts
        old = studio.selection if extend else None
        eight = studio.counts.eight_at((old[1] if old else studio.player.time) + 0.01)
        studio.select((old[0] if old else eight.start, eight.end))

    def select_section(self) -> None:
        if counts := self._studio.counts:
            self._studio.select(counts.section_spans[counts.section_at(self._studio.player.time + 0.01)])

    def toggle_lock(self) -> None:
        if card := self._studio.card:
            locking = type(card.take.dance).locking
            self._studio.edit_dance(
                "Unlock" if self.is_locked else "Lock",
                locking,
                self._studio.eight_in_hand,
                not self.is_locked,
            )

    def redo(self) -> None:
        self._redo(self._studio.eight_in_hand)

    def redo_unlocked(self) -> None:
        self._redo((0.0, self._studio.player.duration))

    def copy_to_returns(self) -> None:
        studio, span = self._studio, self._studio.eight_in_hand
        assert studio.counts
        if starts := returns_of(studio.counts, span):
            studio.edit_take("Copy to where the music returns", editing.copy_span, span, to=starts)
        else:
            studio.told.emit("This music does not return. If it does, rename its sections alike.")

    def take_from(self, other: Card) -> None:
        if self._has_unlocked(self._studio.eight_in_hand):
            self._studio.edit_take(
                "Take from another take", editing.splice, other.take, self._studio.eight_in_hand
            )

    def place_move(self, move: Move, mirrored: bool) -> None:
        """On the count at the playhead, for those whose lanes are shown."""
        time = self._studio.player.time
        if self._is_free(time + 0.01):
            self._studio.edit_dance("Place a move", score_edits.place, move, time, self.writer.who, mirrored)

    def mend(self, problem: Problem) -> None:
        self._studio.edit_dance(problem.remedy.title, problem.remedy.edit)

    def nudge_step(self, by: int) -> None:
        """Raise or lower the step under the playhead."""
        time = self._studio.player.time + 0.01
        if self._is_free(time):
            self._studio.edit_dance("Change a step", line_edits.nudge_step, time, by)

    def drag_step(self, step: int, state: int) -> None:
        """Show the step at `state`, with its alignment. Only the newest position is worked out."""
        studio, card = self._studio, self._studio.card
        if not card or not card.take.line or self._dragged == (step, state):
            return
        if not self._is_free(_middle(card.take.line, step)):
            return
        self._dragged = (step, state)

        def prepare() -> Callable[[], tasks.Draft] | None:
            if not self._dragged or not studio.analysis:
                return None
            return partial(tasks.dragged, card.take, studio.analysis, *self._dragged)

        def done(draft: tasks.Draft) -> None:
            if self._dragged and studio.card is card:
                studio.show_draft(draft)

        if self._preview not in studio.asked.waiting:
            self._preview = studio.asked.submit(
                Job("", prepare, done, failed=lambda error: studio.told.emit(str(error)))
            )

    def drop_step(self) -> None:
        dragged, self._dragged = self._dragged, None
        if dragged and (job := self._set_step(*dragged)):
            job.ended = self.abandon_step  # The draft stays until the edit lands, so that nothing flickers.
        else:
            self.abandon_step()

    def abandon_step(self) -> None:
        self._dragged = None
        if self._studio.draft and not self._studio.draft.visual:
            self._studio.show_draft(None)

    def delete_take(self) -> None:
        project, card = self._studio.project, self._studio.card
        if project and card:
            self._studio.commit("Delete", project.without({card.id}))
            self._studio.told.emit(f"Deleted {card.name}. Undo brings it back.")

    def duplicate_take(self) -> None:
        studio = self._studio
        if studio.project and studio.card:
            studio.commit("Duplicate", studio.project.copying(studio.card, studio.card.name))
            studio.choose(studio.project.cards[-1].id, [])

    def _set_step(self, step: int, state: int) -> Job | None:
        dance = self._studio.card.take.line if self._studio.card else None
        if dance and step < len(dance.states) and self._is_free(_middle(dance, step)):
            return self._studio.edit_dance("Change a step", line_edits.set_step, step, state)
        return None

    def _redo(self, span: Span) -> None:
        if self._has_unlocked(span):
            banned = self._proposer.settings.banned
            self._studio.edit_take("Redo the dance", editing.redo, [span], seed=new_seed(), banned=banned)

    def _unlocked(self, span: Span) -> bool:
        """Whether any of it is, beyond the rounding of its ends to ticks."""
        locks = self._studio.card.take.dance.locked if self._studio.card else ()
        return any(end - start > min(0.1, (span[1] - span[0]) / 2) for start, end in outside([span], locks))

    def _has_unlocked(self, span: Span) -> bool:
        if not (free := self._unlocked(span)):
            self._studio.told.emit(LOCKED)
        return free

    def _is_free(self, time: float) -> bool:
        return self._has_unlocked((time, time + 0.02))


def _middle(dance: LineDance, step: int) -> float:
    return (dance.times[step] + dance.times[step + 1]) / 2
