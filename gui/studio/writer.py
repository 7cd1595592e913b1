"""Writing in the current score: for whom, where the cursor is, and the edits, which are made at once."""

from collections import deque
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from core.base.errors import EightcountError
from core.compose import helping, shorthand
from core.compose.choreographer import blank
from core.compose.generate import measured_take
from core.compose.methods import METHODS
from core.motion.engine.traits import traits
from core.motion.moves.move import Lane, Move
from core.score import block_edits, entry_edits
from core.score.blocks import Passage, blocks, copied, extent, taken_in
from core.score.marks import HALF
from core.score.model import Score
from core.score.parts import Entry, Range
from core.score.problems import Problem, move_problems
from core.score.rows import Row, entry_at
from gui.studio.choosing import Whose, members, whose_options
from gui.studio.proposer import Proposer, new_seed
from gui.studio.shelf import Shelf
from gui.studio.studio import Studio

_CURSORS_KEPT = 100
Outcome = tuple[Score, Range | None]
"""An edited score, and the ticks that are selected in it."""


class _Aim(NamedTuple):
    """What an edit was meant for when it was asked for."""

    dancers: tuple[int, ...]
    cursor: int
    lane: Lane
    picked: Range | None


class Writer(QObject):
    changed = Signal()
    """The cursor, what is selected, whose lanes are shown, or the trial."""
    started = Signal()
    """The user wants the keyboard on the lanes."""
    typing_asked = Signal()

    def __init__(self, studio: Studio, proposer: Proposer) -> None:
        super().__init__(studio)
        self._studio, self._proposer = studio, proposer
        self.shelf = Shelf(studio, proposer)
        self.lane: Lane = "steps"
        self._group: str | None = None
        self.is_writing = False
        """The lanes have the keyboard, and a cursor of their own. Otherwise the playhead is the cursor."""
        self.trial: Outcome | None = None
        """What a drag or the typing would give. Only the timeline shows it."""
        self.trial_lane: Lane = "steps"
        self.clipboard: Passage | None = None
        self.auditions = True
        self._cursor = 0
        self._picked: Range | None = None
        self._problems: tuple[Score | None, list[Problem]] = (None, [])
        self._is_auditioning = False
        self._edited: Score | None = None
        self._awaited: _Aim | None = None
        """That of the last edit that is waiting for a composer."""
        self._cursors = deque[tuple[Score, int, Range | None]](maxlen=_CURSORS_KEPT)
        """Where it was in each score, for an undo or a redo to bring it back."""
        studio.edited.connect(self._restore_cursor)
        self._unmeasured: list[Move] = []
        self._idle = QTimer(self)
        self._idle.timeout.connect(self._measure_a_move)
        studio.selection_changed.connect(self._follow_selection)
        studio.take_changed.connect(self._forget_cursors)
        studio.changed.connect(self._follow_take)
        studio.view_changed.connect(self.changed)
        studio.player.changed.connect(self._follow_player)

    @property
    def score(self) -> Score:
        assert self._studio.score
        return self._studio.score

    @property
    def who(self) -> tuple[int, ...]:
        whose = self.whose[1]
        return tuple(members(self.score, whose)) or self.score.everybody

    @property
    def whose(self) -> tuple[dict[Whose, str], Whose]:
        """The lanes that can be shown, and those that are."""
        return whose_options(self.score, self._studio.dancers, self._group)

    @property
    def cursor(self) -> int:
        tick = self._cursor if self.is_writing else self.tick_at(self._studio.player.time)
        return min(tick, self.score.ticks)

    @property
    def span(self) -> Range | None:
        """The ticks that are selected, or else those of the block under the cursor."""
        selection = self._studio.selection
        if picked := self._picked if self.is_writing else selection and self.score.range_of(selection, HALF):
            return picked
        block = entry_at(self.blocks(), self.cursor)
        return (block.start, block.end) if block else None

    @property
    def selected(self) -> list[Entry]:
        span = self._studio.score and self.span
        return taken_in(self.score, span, self.lane, self.who) if span else []

    @property
    def problems(self) -> list[Problem]:
        """Those of the user's moves, for the dancers who are shown. They take no time to find."""
        if self._problems[0] is not self.score:
            self._problems = self.score, list(move_problems(self.score))
        return [one for one in self._problems[1] if {*one.dancers} & {*self.who}]

    def blocks(self) -> Row:
        return blocks(self.score, self.lane, self.who)

    def tick_at(self, time: float) -> int:
        """The count or the "&" that `time` is in."""
        return int(self.score.tick_at(time) + 1) // HALF * HALF

    def show_lanes_of(self, whose: Whose) -> None:
        self._group = whose if isinstance(whose, str) else None
        self._studio.choose_dancers(members(self.score, whose))

    def name_group(self, name: str, dancers: list[int], old_name: str | None) -> None:
        """With no dancers, the group is forgotten."""

        self.edit(
            "Change a group", lambda: (entry_edits.set_group(self.score, name, dancers, old_name), None)
        )
        self._group = name
        self._studio.choose_dancers(dancers)

    def start_blank(self) -> None:
        """A new take with every count open, for the cast of the Make panel."""
        studio, settings = self._studio, self._proposer.settings
        assert studio.project and studio.analysis
        settings = settings if METHODS[settings.method].kind == "score" else settings.but(method="moves")
        score = blank(studio.project.counts, settings)
        project = studio.project.adding(measured_take(score, studio.analysis, settings), name="My dance")
        studio.commit("Start a blank score", project)
        studio.choose(project.cards[-1].id, [])
        studio.player.pause()
        first = next((one.start for one in project.counts.eights if one.number), 0.0)
        self.put_cursor(self.tick_at(first), "steps")

    def put_cursor(self, tick: int, lane: Lane | None = None, picked: Range | None = None) -> None:
        """The playhead comes too, unless the song is being played."""
        player = self._studio.player
        if not player.loop:
            self._studio.select(None)
        self._cursor, self._picked = min(max(tick, 0), self.score.ticks), picked
        if not self.is_writing:
            self._unmeasured = list(self.score.moves.values())
            self._idle.start()
        self.lane, self.is_writing = lane or self.lane, True
        self.started.emit()  # The timeline turns its page for the cursor, ahead of the playhead.
        if self._is_auditioning:
            player.pause()
        if not player.playing:
            player.seek(self.score.time_of(self._cursor))
        self.changed.emit()

    def select(self, anchor: int, tick: int) -> None:
        """From `anchor` to `tick`, where the cursor goes."""
        span = (min(anchor, tick), max(anchor, tick)) if anchor != tick else None
        self.put_cursor(tick)
        self._studio.select(span and (self.score.time_of(span[0]), self.score.time_of(span[1])))
        self._picked = span
        self.changed.emit()

    @property
    def anchor(self) -> int:
        """The end of the selection that the cursor is not at."""
        first, last = self._picked or (self.cursor, self.cursor)
        return last if self.cursor == first else first

    def stop(self) -> None:
        if self.is_writing:
            self.is_writing, self.lane, self.trial = False, "steps", None
            self.changed.emit()

    def try_out(self, edit: Callable[[], Outcome] | None, lane: Lane | None = None) -> None:
        self.trial_lane = lane or self.lane
        try:
            self.trial = edit() if edit else None
        except EightcountError:
            self.trial = None
        self.changed.emit()

    def edit(self, title: str, edit: Callable[[], Outcome]) -> None:
        """One step of undo. It waits only for a composer that is still at work on this take."""
        self.trial = None
        if self._studio.score:
            goes_on = self._studio.is_editing and self._aim == self._awaited
            self._awaited = aim = self._aim
            self._studio.write_after_edits(title, partial(self._commit, title, edit, aim, goes_on=goes_on))

    def try_writing(self, wish: shorthand.Wish | None, tick: int) -> None:
        edit = wish and partial(shorthand.write, self.score, wish, tick, self.lane, self.who)
        self.try_out(edit, wish.move.lane if wish and wish.move else None)

    def write(self, wish: shorthand.Wish) -> None:
        """The cursor goes to the move's end, in the move's lane."""

        def edit() -> Outcome:
            self.lane = wish.move.lane if wish.move else self.lane
            return shorthand.write(self.score, wish, self.cursor, self.lane, self.who)

        self.edit(f"Write {wish.words}", edit)

    def shifting(self, ticks: int, *, keep: bool = False) -> Outcome:
        entries, (first, last) = self._needed()
        return block_edits.shift(self.score, entries, ticks, keep=keep), (first + ticks, last + ticks)

    def stretching(self, factor: Fraction) -> Outcome:
        entries, (first, last) = self._needed()
        return block_edits.stretch(self.score, entries, factor), (
            first,
            first + round((last - first) * factor),
        )

    def holding(self, ticks: int) -> Outcome:
        entries, (first, last) = self._needed()
        return block_edits.hold(self.score, entries, ticks), (first, last + ticks)

    def repeating(self) -> Outcome:
        entries, (first, last) = self._needed()
        return block_edits.repeat(self.score, entries), (last, 2 * last - first)

    def mirroring(self) -> Outcome:
        entries, span = self._needed()
        return block_edits.mirror(self.score, entries), span

    def restyling(self, **changes: Any) -> Outcome:
        entries, span = self._needed()
        return block_edits.restyle(self.score, entries, **changes), span

    def splitting(self) -> Outcome:
        return block_edits.split(self.score, self.selected, self.cursor), None

    def pasting(self) -> Outcome:
        assert self.clipboard
        entries, moves = self.clipboard.at(self.cursor, self.who), self.clipboard.moves
        steps = [one for one in entries if moves[one.move].lane == "steps"]
        self.lane = "steps" if steps else "arms"
        last = max(one.end for one in steps or entries)
        return block_edits.rewrite(self.score, [], entries, moves), (self.cursor, last)

    def removing(self) -> Outcome:
        entries, (first, _) = self._needed()
        return block_edits.remove(self.score, entries), (first, first)

    def erase(self) -> None:
        """What is selected or, as in a text, the move before the cursor."""
        if self.is_writing and not self._picked and (block := entry_at(self.blocks(), self.cursor - 1)):
            self._picked = block.start, block.end
        self.edit("Remove moves", self.removing)

    def copy(self, *, cut: bool = False) -> None:
        if (span := self.span) and self.selected:
            self.clipboard = copied(self.score, span, self.lane, self.who)
            if cut:
                self.edit("Cut moves", self.removing)
            else:
                self._studio.told.emit("Copied. Put the cursor on a count, in any take, and paste.")

    def mend(self, problem: Problem) -> None:
        self.edit(problem.remedy.title, lambda: (problem.remedy.edit(self.score), None))

    def fill_in(self, *, only_open: bool = False) -> None:
        if card := self._studio.card:
            title, fill = (
                ("Fill in the open counts", helping.fill_open)
                if only_open
                else ("Fill in the rest", helping.fill_rest)
            )
            self._studio.edit_dance(title, fill, settings=card.take.settings.but(seed=new_seed()))

    def _needed(self) -> tuple[list[Entry], Range]:
        if not (entries := self.selected):
            raise EightcountError("Put the cursor on a move, or select some, first.")
        return entries, extent(self.score, entries)

    @property
    def _aim(self) -> _Aim:
        return _Aim(self._studio.dancers, self.cursor, self.lane, self._picked)

    def _commit(self, title: str, edit: Callable[[], Outcome], aim: _Aim, *, goes_on: bool) -> None:
        """One that `goes_on` was typed straight after another, and starts where that left the cursor."""
        studio, card, self._awaited = self._studio, self._studio.card, None
        assert card and studio.score and studio.analysis
        if not goes_on and self._aim != aim:
            studio.choose_dancers(aim.dancers)
            self.put_cursor(aim.cursor, aim.lane, aim.picked)
        try:
            score, span = edit()
        except EightcountError as error:
            studio.told.emit(str(error))
            self.changed.emit()
            return
        self._cursors.appendleft((studio.score, self.cursor, self._picked))
        if score != studio.score:
            take = measured_take(score, studio.analysis, card.take.settings).but(tracker=card.take.tracker)
            studio.change_card(title, take=take, edited=True)
        if span:
            first, last = span[0], min(span[1], score.ticks)
            self.put_cursor(last, picked=(first, last) if first < last else None)
            self._cursors.appendleft((self.score, self.cursor, self._picked))
            if self.auditions and first < last and not studio.player.playing:
                self._audition(score.time_of(first), score.time_of(last))
        self.changed.emit()

    def _audition(self, start: float, end: float) -> None:
        player = self._studio.player
        player.seek(start)
        player.play_spans([(start, min(end, player.duration))])
        self._is_auditioning = True

    def _restore_cursor(self) -> None:
        score = self._studio.score
        known = next((each for each in self._cursors if each[0] is score), None)
        if known and self.is_writing and score is not self._edited:
            self.put_cursor(known[1], picked=known[2])
        self._edited = score

    def _measure_a_move(self) -> None:
        """Each edit measures the take. The first would have to dance all its moves for that."""
        if self._unmeasured:
            traits(self._unmeasured.pop())
        else:
            self._idle.stop()

    def _follow_player(self) -> None:
        if not self._studio.player.playing:
            self._is_auditioning = False

    def _follow_selection(self) -> None:
        selection, score = self._studio.selection, self._studio.score
        self._picked = score.range_of(selection, HALF) if selection and score else None
        self.changed.emit()

    def _forget_cursors(self) -> None:
        self._picked = None
        self._cursors.clear()

    def _follow_take(self) -> None:
        if not self._studio.score:
            self.stop()
        self.trial = None
        self.changed.emit()
