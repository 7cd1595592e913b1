"""Cutting the music. Each cut is one step of undo, with every take brought along."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.audio.mixing import mixed
from core.audio.music import Clip, Music
from core.base.errors import EightcountError
from core.base.limits import MAX_SONGS
from core.base.model import Span
from core.base.text import clock
from core.compose.describe import span_in_words
from core.compose.recutting import recut_takes
from core.compose.take import Take
from core.cutting import edits
from core.cutting.fitting import Offer, offers
from core.cutting.passages import Cut
from core.project.model import Project
from core.project.song_link import SongLink
from gui.studio import tasks
from gui.studio.studio import Studio
from gui.work.lane import Call, Job

_AROUND_A_JOIN = 8
"""Counts that are played on each side."""


class Cutter(QObject):
    offered = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._studio = studio
        self.offers: list[Offer] = []
        """Ways to fit the music as it now is to a limit."""
        for signal in (studio.song_changed, studio.music_changed):
            signal.connect(partial(self._offer, []))

    @property
    def music(self) -> Music:
        assert self._studio.project
        return self._studio.project.cut.music

    def delete(self) -> None:
        self._on_span("Cut out", edits.deleted)

    def repeat(self) -> None:
        self._on_span("Repeat", edits.repeated)

    def keep(self) -> None:
        self._on_span("Keep only", edits.kept)

    def move(self, span: Span, to: float) -> None:
        self._cut(
            f"Move {span_in_words(self._studio.counts, span)}", partial(edits.moved, span=span, to=to), span
        )

    def shift(self, direction: int) -> None:
        """Past the section before or after it."""
        counts, span = self._studio.counts, self._studio.section_in_hand
        assert counts
        beside = counts.section_spans[counts.section_at(span[0] - 0.02 if direction < 0 else span[1] + 0.02)]
        self.move(span, beside[direction > 0])

    def trim(self, *, start: bool) -> None:
        """At the bar line nearest the playhead."""
        now, duration = self._studio.player.time, self.music.duration
        span = (now, duration) if start else (0.0, now)
        self._cut("Trim the start" if start else "Trim the end", partial(edits.kept, span=span))

    def add_silence(self, counts: int) -> None:
        self._cut("Add silence", partial(edits.with_silence, time=self._studio.player.time, counts=counts))

    def set_lead(self, beep: bool, wait: float) -> None:
        self._cut("Change the start", partial(edits.with_lead, beep=beep, wait=wait), timed=False)

    def restore(self, index: int) -> None:
        self._cut("Put the music back", lambda cut: edits.restored(cut, self._studio.recordings, index))

    def uncut(self) -> None:
        self._cut(
            "Put the whole song back", lambda cut: edits.uncut(cut, self._studio.recordings), timed=False
        )

    def gap_before(self, index: int) -> Clip | None:
        return edits.gap_before(self.music, index, [each.song for each in self._studio.recordings])

    def set_fades(self, **fades: float) -> None:
        self._remix("Fade the music", lambda music: music.but(**fades))

    def nudge(self, index: int, **changes: Any) -> None:
        """Change a clip or its join, and play the join."""
        joined = {name: changes.pop(name) for name in ("seam", "crossfade") if name in changes}
        self._remix(
            "Nudge a join",
            lambda music: music.changing(index, join=music.clips[index].join.but(**joined), **changes),
            partial(self.audition, index),
        )

    def add_song(self, path: Path) -> None:
        studio = self._studio
        if len(studio.recordings) == MAX_SONGS:
            raise EightcountError(f"A mix has at most {MAX_SONGS} songs.")

        def prepare() -> Call | None:
            return partial(tasks.added_song, path, studio.song) if studio.song else None

        def done(added: tasks.Added) -> None:
            studio.songs.add(added)
            self._cut(
                f"Add {added.link.name}",
                lambda cut: edits.with_song(cut, [*studio.recordings, added.recording], added.gains),
                added=[added.link],
                timed=False,
            )

        studio.asked.submit(
            Job(
                f"Opening {path.name}",
                prepare,
                done,
                is_edit=True,
            )
        )

    def find_offers(self, limit: float) -> None:
        studio, music = self._studio, self._studio.song

        def done(found: list[Offer]) -> None:
            self._offer(found if studio.song is music else [])

        assert studio.analysis
        call = partial(offers, studio.analysis, limit)
        studio.asked.submit(Job(f"Fitting the music to {clock(limit)}", lambda: call, done), first=True)

    def accept(self, offer: Offer) -> None:
        self._cut(f"Fit to {clock(offer.duration)}", lambda cut: edits.deleted(cut, *offer.spans))

    def audition(self, index: int) -> None:
        """The music around the start of a clip."""
        if index < len(self.music.clips):
            edge = self.music.edges[index]
            self._studio.player.play_spans([(max(edge - self._reach, 0), edge + self._reach)])

    def audition_offer(self, offer: Offer) -> None:
        """Each of its joins as it would sound."""
        studio, reach, songs = self._studio, self._reach, [each.song for each in self._studio.recordings]
        trials = []
        for start, end in offer.jumps:
            sides = (max(start - reach, 0), start), (end, min(end + reach, self.music.duration))
            trial = Music(clips=[clip for side in sides for clip in self.music.within(side)])
            trials.append((mixed(trial, songs), sides))
        studio.player.play_trials(trials)

    def nearest_join(self) -> int | None:
        now = self._studio.player.time
        return min(
            range(1, len(self.music.clips)), key=lambda at: abs(self.music.edges[at] - now), default=None
        )

    @property
    def _reach(self) -> float:
        assert self._studio.counts
        return min(_AROUND_A_JOIN * 60 / self._studio.counts.tempo, 4.0)

    def _offer(self, found: list[Offer]) -> None:
        self.offers = found
        self.offered.emit()

    def _on_span(self, verb: str, edit: Callable[[Cut, Span], Cut]) -> None:
        span = self._studio.section_in_hand
        self._cut(f"{verb} {span_in_words(self._studio.counts, span)}", lambda cut: edit(cut, span))

    def _remix(
        self, title: str, change: Callable[[Music], Music], then: Callable[[], object] | None = None
    ) -> None:
        """No count moves, so the takes stay as they are."""
        studio, clips = self._studio, len(self.music.clips)

        def prepare() -> None:
            if (project := studio.project) and len(self.music.clips) == clips:
                cut = edits.remixed(project.cut, change(self.music))
                studio.commit(title, project.recut(cut, [card.take for card in project.cards]))
                if then:
                    then()

        studio.asked.submit(Job("", prepare, is_edit=True))

    def _cut(
        self,
        title: str,
        edit: Callable[[Cut], Cut],
        selected: Span | None = None,
        *,
        added: Sequence[SongLink] = (),
        timed: bool = True,
    ) -> None:
        """A `timed` edit names places in the music, which another cut in the meantime would move."""
        studio, edges = self._studio, self.music.edges
        started: list[tuple[Project, Cut]] = []

        def prepare() -> Call | None:
            if not (project := studio.project):
                return None
            try:
                if timed and self.music.edges != edges:
                    raise EightcountError(f"The music changed before “{title}” was done. Try it again.")
                cut = edit(project.cut)
            except EightcountError as error:
                studio.failed.emit(error)
                return None
            if cut.music == self.music:
                studio.told.emit("That changes nothing here.")
                return None
            started[:] = [(project, cut)]
            analysis = studio.songs.sounded(cut, (*project.songs, *added)).analysis
            takes = [card.take for card in project.cards]
            return partial(recut_takes, takes, project.cut, cut, analysis)

        def done(takes: list[Take]) -> None:
            (before, cut), project = started[0], studio.project
            if not project:
                return
            known = {id(card.take): take for card, take in zip(before.cards, takes, strict=True)}
            if project.cut != before.cut or any(id(card.take) not in known for card in project.cards):
                submit()  # Something was written meanwhile, and must come along too.
                return
            now = cut.time_of(studio.player.time)
            studio.commit(title, project.recut(cut, [known[id(card.take)] for card in project.cards], added))
            if selected:
                now = cut.time_of(selected[0] + 0.02) - 0.02
                studio.select(edits.snapped(cut, (now, now + selected[1] - selected[0])))
            studio.player.seek(now)
            studio.told.emit(f"{title}: the music is now {clock(cut.music.duration)} long.")

        def submit() -> None:
            studio.asked.submit(Job(title, prepare, done, is_edit=True), first=bool(started))

        studio.flushing.emit()
        submit()
