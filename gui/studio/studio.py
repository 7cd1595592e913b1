"""What is open in the window. Widgets read it, change it through `commit`, and listen to its signals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from core.analysis.events import Event
from core.analysis.model import Analysis
from core.audio.song import Samples, Song
from core.base.errors import EightcountError
from core.base.limits import MAX_PANES
from core.base.model import Span
from core.compose import editing
from core.compose.take import Take
from core.counts.model import Counts
from core.cutting.recordings import Recording
from core.project.change import Change
from core.project.model import Card, Project
from core.project.songs import as_corrected
from core.score.model import Score
from gui.playback.player import Player
from gui.studio import tasks
from gui.studio.songs import Songs
from gui.studio.warming import make_ready
from gui.work.lane import Job, Lane
from renderers.scene import Look, Pane, Scene, View

_UNDO_STEPS = 300


@dataclass(frozen=True)
class Viewing:
    """How the stage is seen. It is no part of the project."""

    view: View = "front"
    mirror: bool = False
    names: bool = False
    inset: bool = False
    counts: bool = False
    matrices: bool = False


class Studio(QObject):
    song_changed = Signal()
    music_changed = Signal()
    """The project's music has been cut, or a cut undone."""
    take_changed = Signal()
    """Another take is the current one, or none is."""
    changed = Signal()
    """The project, the current take, the takes compared, or the draft."""
    edited = Signal()
    """The user changed the project, or undid a change."""
    flushing = Signal()
    """Whatever is half typed must be committed now."""
    selection_changed = Signal()
    view_changed = Signal()
    told = Signal(str)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.songs = Songs()
        self.song: Song | None = None
        """The music, as it is cut."""
        self.waveform: Samples | None = None
        self.project: Project | None = None
        self.analysis: Analysis | None = None
        self.music_picture: Samples | None = None
        self.draft: tasks.Draft | None = None
        """Shown in place of the current take while a search or a drag is under way."""
        self.selection: Span | None = None
        self.dancers: tuple[int, ...] = ()
        """Those who are chosen, in order."""
        self.viewing = Viewing()
        self._compared: list[str] = []
        self.player = Player(self)
        self.undo_stack = QUndoStack(self, undoLimit=_UNDO_STEPS)
        self.asked = Lane(self, on_arrival=self._make_ready)
        """What the user is waiting for."""
        self.ideas = Lane(self, on_arrival=self._make_ready)
        """Takes that nobody has asked for yet."""
        self.figures = Lane(self)
        """Metrics, matrices and checks."""
        self.listener = Lane(self, lasting=False)
        self.exports = Lane(self, lasting=False)
        self.lanes = (self.asked, self.exports, self.listener, self.ideas, self.figures)
        for lane in self.lanes:
            lane.failed.connect(self.failed)

    @property
    def counts(self) -> Counts | None:
        return self.project.counts if self.project else None

    @property
    def recordings(self) -> list[Recording]:
        """The project's songs, whole."""
        return as_corrected(self.songs.recordings(self.project.songs), self.project) if self.project else []

    @property
    def card(self) -> Card | None:
        return self.project.card(self.project.current) if self.project else None

    @property
    def score(self) -> Score | None:
        """The current take's, unless that is the paper's agent."""
        return self.card.take.score if self.card else None

    @property
    def dancer(self) -> int | None:
        """The one who is chosen, if it is just one."""
        return self.dancers[0] if len(self.dancers) == 1 else None

    @property
    def eight_in_hand(self) -> Span:
        """The selection or, without one, the eight under the playhead."""
        assert self.counts
        eight = self.counts.eight_at(self.player.time + 0.01)
        return self.selection or (eight.start, eight.end)

    @property
    def section_in_hand(self) -> Span:
        """The selection or, without one, the section under the playhead."""
        assert self.counts
        return self.selection or self.counts.section_spans[self.counts.section_at(self.player.time + 0.02)]

    @property
    def events(self) -> tuple[Event, ...]:
        return self.analysis.events if self.analysis else ()

    @property
    def take(self) -> Take | None:
        """What the current pane shows."""
        source = self.draft or self.card
        return source.take if source else None

    @property
    def shown(self) -> list[Card]:
        """The takes on stage: those being compared, or else the current one."""
        if not self.project or not self.card:
            return []
        compared = [card for key in self._compared if (card := self.project.card(key))]
        return compared if self.card.id in self._compared else [self.card]

    def scene(self, *, drafts: bool = True) -> Scene | None:
        viewing, shown, draft = self.viewing, self.shown, self.draft if drafts else None
        if not self.project or not (shown or draft):
            return None
        look = Look(view=viewing.view, mirror=viewing.mirror, names=viewing.names, inset=viewing.inset)
        panes = []
        if draft and draft.visual:
            panes.append(Pane(draft.take, replace(look, visual=draft.visual)))
        for card in [] if panes else shown:
            current = card is self.card
            styled = replace(look, visual=card.visual, highlight=self.dancer if current else None)
            panes.append(
                Pane(draft.take if draft and current else card.take, styled, card.name if shown[1:] else "")
            )
        return Scene(tuple(panes), self.project.counts, show_counts=viewing.counts)

    def load_song(self, heard: tasks.Heard | None) -> None:
        """Forget the project, and start over with this song or with none."""
        self.song, self.waveform = (heard.song, heard.waveform) if heard else (None, None)
        self.project = self.analysis = self.music_picture = self.draft = self.selection = None
        self.dancers, self._compared, self.songs = (), [], Songs()
        self.undo_stack.clear()
        self.player.load(self.song)
        for signal in (self.song_changed, self.take_changed, self.changed, self.selection_changed):
            signal.emit()

    def load_project(self, opened: tasks.Opened) -> None:
        assert self.song and self.waveform is not None
        first = tasks.Added(opened.project.song, Recording(self.song, opened.analysis), self.waveform)
        for song in (first, *opened.mixed_with):
            self.songs.add(song)
        self.analysis, self.music_picture = opened.analysis, opened.music_picture
        self.show(opened.project)
        self.song_changed.emit()

    def show(self, project: Project) -> None:
        """Go on with `project`, leaving no step of undo: for proposals, votes and the choice of take."""
        if project.cards and not project.card(project.current):
            earlier = [card.id for card in self.project.cards] if self.project else []
            place = earlier.index(project.current) if project.current in earlier else 0
            project = project.but(current=project.cards[min(place, len(project.cards) - 1)].id)
        is_recut = project.music != (self.project and self.project.music)
        is_other_take = project.current != (self.project and self.project.current)
        self.project = project
        if is_recut:
            self._sound(project)
        if self.analysis and self.analysis.counts is not project.counts:
            self.analysis = self.analysis.counted(project.counts)
        if self.analysis and project.events is not None and self.analysis.events != project.events:
            self.analysis = self.analysis.marked(project.events)
        self.dancers = tuple(one for one in self.dancers if self.score and one in self.score.names)
        self.player.set_counts(project.counts)
        if is_other_take:
            self.take_changed.emit()
        if is_recut:
            self.music_changed.emit()
            self.selection_changed.emit()
        self.changed.emit()

    def _sound(self, project: Project) -> None:
        self.listener.cancel(*self.listener.jobs)  # Its counts would be for the music as it was.
        music = self.songs.sounded(project.cut, project.songs)
        self.song, self.analysis, self.draft, self.selection = music.song, music.analysis, None, None
        self.waveform = self.songs.waveform(project.cut.music, project.songs)
        self.player.load(self.song, self.player.time)

        def drawn(picture: Samples) -> None:
            self.music_picture = picture
            self.changed.emit()

        draw = partial(tasks.music_picture, music.analysis)
        self.asked.submit(Job("", lambda: draw if self.song is music.song else None, drawn))

    def commit(self, title: str, project: Project) -> None:
        """Go on with `project`, as one step of undo."""
        assert self.project
        if forward := Change.between(self.project, project):
            self.undo_stack.push(_Step(self, title, forward, Change.between(project, self.project)))

    def change_card(self, title: str, **changes: Any) -> None:
        if self.project and self.card and any(getattr(self.card, key) != changes[key] for key in changes):
            self.commit(title, self.project.replacing(self.card.but(**changes)))

    def rename(self, card: Card, name: str) -> None:
        if self.project and (name := " ".join(name.split())) and name != card.name:
            self.commit("Rename", self.project.replacing(card.but(name=self.project.free_name(name))))

    def correct_counts(
        self, title: str, correction: Callable[..., Counts], *args: Any, **kwargs: Any
    ) -> None:
        try:
            if self.project:
                self.commit(title, self.project.but(counts=correction(self.project.counts, *args, **kwargs)))
        except EightcountError as error:
            self.failed.emit(error)

    def choose(self, current: str, compared: Sequence[str] | None = None) -> None:
        """Make a take the current one and, if given, put `compared` on stage with it."""
        self.flushing.emit()
        if compared is not None:
            others = [key for key in compared if key != current][: MAX_PANES - 1]
            self._compared = [key for key in compared if key == current or key in others]
            if len(compared) > MAX_PANES:
                self.told.emit(f"The stage holds {MAX_PANES} takes at a time.")
        if self.project:
            self.show(self.project.but(current=current))

    def compare_starred(self) -> None:
        starred = [card.id for card in self.project.cards if card.starred] if self.project else []
        if len(starred) < 2:
            self.told.emit("Star two or more takes first. Ctrl-click in the gallery compares any takes.")
        else:
            self.choose(starred[0], starred)

    def show_draft(self, draft: tasks.Draft | None) -> None:
        if draft is not self.draft:
            self.draft = draft
            self.changed.emit()

    def select(self, span: Span | None) -> None:
        if span != self.selection:
            self.selection = span
            if self.player.loop:
                self.player.set_loop(span or (0.0, self.player.duration))
            self.selection_changed.emit()

    def view(self, **changes: Any) -> None:
        self.viewing = replace(self.viewing, **changes)
        self.view_changed.emit()

    def choose_dancer(self, dancer: int | None) -> None:
        self.choose_dancers([] if dancer is None else [dancer])

    def choose_dancers(self, dancers: Sequence[int]) -> None:
        self.dancers = tuple(one for one in self.score.names if one in dancers) if self.score else ()
        self.view_changed.emit()

    def next_dancer(self) -> None:
        """Highlight each dancer in turn, and then nobody."""
        if self.score:
            turns = [None, *self.score.present]
            self.choose_dancer(turns[(turns.index(self.dancer) + 1) % len(turns)])

    def edit_take(self, title: str, function: Callable[..., Take], *args: Any, **kwargs: Any) -> Job | None:
        """Replace the current take by `function(take, analysis, *args, **kwargs)`, run in a child process."""
        if not self.card:
            return None
        card_id, started_from = self.card.id, list[Take]()

        def prepare() -> Callable[..., Take] | None:
            card = self.project.card(card_id) if self.project else None
            started_from[:] = [card.take] if card else []
            return partial(function, card.take, self.analysis, *args, **kwargs) if card else None

        def done(take: Take) -> None:
            card = self.project.card(card_id) if self.project else None
            # An undo or a deletion in the meantime has the last word.
            if self.project and card and card.take is started_from[0]:
                if take == card.take:
                    self.told.emit("That changes nothing here.")
                else:
                    self.commit(title, self.project.replacing(card.but(take=take, edited=True)))

        return self.asked.submit(Job(title, prepare, done, is_edit=True))

    @property
    def is_editing(self) -> bool:
        return any(job.is_edit for job in self.asked.jobs)

    def after_edits(self, then: Callable[[], object]) -> None:
        """Go on once what has been typed or edited is in the project."""
        self.flushing.emit()
        if self.is_editing:
            self.asked.submit(Job("", lambda: None, ended=lambda: QTimer.singleShot(0, self, then)))
        else:
            then()

    def write_after_edits(self, title: str, write: Callable[[], object]) -> None:
        """As `after_edits`, for what names ticks and dancers of the current take as they now are."""

        def numbering() -> object:
            return self.card and self.score and (self.card.id, self.score.beats, len(self.score.cast))

        meant, refusal = numbering(), f"The take changed before “{title}” was done. Try it again."
        self.after_edits(lambda: write() if numbering() == meant else self.told.emit(refusal))

    def edit_dance(self, title: str, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Job | None:
        """As `edit_take`, for `function(dance, *args, **kwargs)`. See `editing.apply`."""
        return self.edit_take(title, editing.apply, function, *args, **kwargs)

    def cancel_work(self) -> None:
        """Stop all that is being done for this project. Exports have their own copy of it."""
        for lane in self.lanes:
            if lane is not self.exports:
                lane.cancel(*lane.jobs)

    def _make_ready(self, arrival: object) -> None:
        make_ready(arrival, self.player.time)

    def close(self) -> None:
        self.player.close()
        for lane in self.lanes:
            lane.cancel(*lane.jobs)
        for lane in self.lanes:
            lane.close()


class _Step(QUndoCommand):
    def __init__(self, studio: Studio, title: str, forward: Change, backward: Change) -> None:
        super().__init__(title)
        self._studio, self._forward, self._backward = studio, forward, backward
        self._done_before = False

    def redo(self) -> None:
        self._apply(self._forward)
        self._done_before = True

    def undo(self) -> None:
        self._apply(self._backward)

    def _apply(self, change: Change) -> None:
        studio = self._studio
        assert studio.project
        project = change.applied_to(studio.project)
        touched = [key for key, placed in change.cards.items() if placed]
        # What undo and redo change should be in sight.
        if touched and project.current not in touched and self._done_before:
            project = project.but(current=touched[0])
        studio.show(project)
        studio.edited.emit()
