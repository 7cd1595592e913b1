"""Making takes: the first gallery, the ones asked for, and variations."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.base.errors import EightcountError
from core.base.text import readable
from core.compose import editing
from core.compose.describe import method_in_words
from core.compose.generate import make_take
from core.compose.methods import PAPER_METHODS
from core.compose.proposals import first_proposals, surprise
from core.compose.settings import Settings
from core.compose.take import Take
from core.counts.model import Counts
from core.project.model import Card, counts_mark
from core.score.marks import with_lyrics_of
from gui.controls import is_writing
from gui.studio import tasks
from gui.studio.studio import Studio
from gui.work.lane import Call, Job, Lane

_VARIATIONS = 3


@dataclass(frozen=True)
class _Order:
    title: str
    maker: Callable[..., Take]
    """Takes the analysis, after the take that it is `like` if there is one."""
    visual: str | None
    beside: list[str] = field(default_factory=list)
    """The takes that it joins on stage; shared by the orders of one comparison."""
    name: str | None = None
    like: str | None = None
    """A card's id. Its take is read when the work begins, since a cut may come first."""
    watched: bool = False
    """Its search is shown on stage."""
    unasked: bool = False
    """It is no step of undo, and does not take the stage."""
    written: bool = False
    """It holds the user's own work."""
    followers: Sequence["_Order"] = ()


def new_seed() -> int:
    return random.randrange(1, 100_000)


class Proposer(QObject):
    settings_changed = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._studio = studio
        self._start_afresh()
        studio.changed.connect(self._follow_cast)
        studio.song_changed.connect(lambda: None if studio.project else self._start_afresh())

    def _start_afresh(self) -> None:
        """Nothing chosen for one piece carries over to the next."""
        self.settings = Settings()
        """For the next take. Its seed is used only if `fixed_seed`."""
        self.fixed_seed = False
        self.visual: str | None = None
        self._last_cast: tuple[str, dict[str, Any]] | None = None
        self.settings_changed.emit()

    def adjust(self, **changes: Any) -> None:
        self.settings = self.settings.but(**changes)
        self.settings_changed.emit()

    def adopt_settings(self) -> None:
        """Make the next take with the current take's settings."""
        if card := self._studio.card:
            self.settings, self.visual = card.take.settings, card.visual
            self.settings_changed.emit()

    def adopt_cast(self) -> None:
        """Make the next take for the current take's dancers and stage."""
        if self._last_cast:
            self.adjust(**self._last_cast[1])

    def _follow_cast(self) -> None:
        """Naming the dancers or resizing the stage of one take holds for the takes made after it."""
        card, before = self._studio.card, self._last_cast
        self._last_cast = None
        if card and card.take.score:
            cast = card.take.settings.model_dump(include={"dancers", "names", "stage"})
            self._last_cast = (card.id, cast)
            if before and before[0] == card.id and before[1] != cast:
                self.adopt_cast()

    def fill_gallery(self) -> None:
        """The first take has the machine to itself; the others follow it."""
        studio = self._studio
        assert studio.counts
        first, *rest = [
            _Order("Proposing dances", partial(make_take, settings=settings), visual, unasked=True)
            for settings, visual in first_proposals(studio.counts)
        ]
        self._submit(studio.asked, replace(first, watched=True, followers=rest))

    def make(self) -> None:
        settings = self.settings if self.fixed_seed else self.settings.but(seed=new_seed())
        order = _Order("Making a take", partial(make_take, settings=settings), self.visual, watched=True)
        self._submit(self._studio.asked, order)

    def dance_sheet(self, path: Path) -> None:
        """A new take for the current one's cast, or for the next take's if that is larger."""
        card = self._studio.card
        like = card.take.score if card else None
        settings = self.settings.but(method="moves")
        if card and like and card.take.settings.dancers >= settings.dancers:
            settings = card.take.settings
        maker = partial(tasks.from_sheet, path=path, settings=settings, like=like)
        self._submit(
            self._studio.asked,
            _Order(f"Reading {path.name}", maker, None, name=readable(path.stem), written=True),
        )

    def surprise(self) -> None:
        if counts := self._studio.counts:
            maker = partial(make_take, settings=surprise(counts, self.settings, new_seed()))
            self._submit(self._studio.asked, _Order("Making a surprise", maker, None, watched=True))

    def more_like_this(self) -> None:
        if card := self._studio.card:
            lane, beside, jobs = self._studio.asked, [card.id], list[Job]()

            def give_up(error: EightcountError) -> None:
                lane.cancel(*jobs)
                self._studio.failed.emit(error)

            for _ in range(_VARIATIONS):
                maker = partial(editing.vary, seed=new_seed())
                jobs.append(
                    self._submit(lane, _Order("Making variations", maker, card.visual, beside, like=card.id))
                )
                jobs[-1].failed = give_up

    def compare_methods(self, methods: Sequence[str] = PAPER_METHODS) -> None:
        """Put one take of each method on stage, making those that the project lacks."""
        studio, beside = self._studio, list[str]()
        assert studio.project
        stale = {card.id for card in studio.project.on_earlier_counts()}
        usable = [card for card in studio.project.cards if not card.edited and card.id not in stale]
        for method in methods:
            settings = self.settings.but(method=method)
            if found := next((card for card in usable if card.take.settings == settings), None):
                beside.append(found.id)
                studio.choose(beside[0], beside)
            else:
                maker, name = partial(make_take, settings=settings), method_in_words(method)
                self._submit(studio.asked, _Order("Making the methods", maker, self.visual, beside, name))

    @property
    def can_keep_draft(self) -> bool:
        """Whether a search's best so far is a whole dance. A score's is only a sketch."""
        draft, counts = self._studio.draft, self._studio.counts
        if not (draft and counts and draft.visual):
            return False
        return not draft.take.score and draft.take.dance.duration >= counts.duration - 0.1

    def stop_and_keep(self) -> None:
        job, draft = self._studio.asked.running, self._studio.draft
        if job and job.done and not job.cancelled and draft and self.can_keep_draft:
            self._studio.asked.cancel(job)
            job.done(draft.take)

    def fit_to_counts(self, *, unasked: bool = False) -> None:
        """Bring takes onto the corrected counts. One that the user has worked on stays, beside its copy."""
        studio = self._studio
        started: list[tuple[list[Card], Counts]] = []

        def prepare() -> Call | None:
            if not studio.project or not studio.analysis or not (stale := studio.project.on_earlier_counts()):
                return None
            started.append((stale, studio.project.counts))
            return partial(tasks.refit_takes, [card.take for card in stale], studio.analysis)

        def done(takes: list[Take]) -> None:
            (stale, counts), project = started[0], studio.project
            if project and project.counts is counts:
                project = project.refitted(zip(stale, takes, strict=True))
                if unasked and not studio.undo_stack.count():
                    studio.show(project)
                else:
                    studio.commit("Fit the takes to the counts", project)

        (studio.ideas if unasked else studio.asked).submit(
            Job("Fitting the takes to the counts", prepare, done)
        )

    def _submit(self, lane: Lane, order: _Order) -> Job:
        studio, made_on, made_to = self._studio, list[int | None](), list[object]()

        def prepare() -> Call | None:
            made_on[:] = [counts_mark(studio.counts)] if studio.counts else []
            made_to[:] = [studio.song]
            maker = partial(tasks.watched, order.maker, order.visual) if order.watched else order.maker
            if order.like:
                if not (like := studio.project and studio.project.card(order.like)):
                    return None
                maker, made_on[:] = partial(maker, like.take), [like.made_on]
            return partial(maker, studio.analysis) if studio.analysis else None

        def done(take: Take) -> None:
            assert studio.project
            if studio.song is not made_to[0]:
                if not order.like:
                    self._submit(lane, order)  # The music was cut meanwhile.
                return
            take = take.but(dance=with_lyrics_of(take.score, studio.score)) if take.score else take
            project = studio.project.adding(take, visual=order.visual, name=order.name)
            card = project.cards[-1].but(made_on=made_on[0], edited=order.written)
            if order.watched:
                studio.draft = None
            for follower in order.followers:
                self._submit(studio.ideas, follower)
            if order.unasked:
                studio.show(project.replacing(card))
                return
            studio.commit("New take", project.replacing(card))
            order.beside.append(card.id)
            if is_writing():
                studio.told.emit(f"{card.name} is in the gallery.")
            else:
                studio.choose(order.beside[0], order.beside)

        job = Job(order.title, prepare, done)
        if order.watched:
            job.preview = studio.show_draft
            job.ended = lambda: studio.show_draft(None) if lane.running is None else None
        return lane.submit(job)
