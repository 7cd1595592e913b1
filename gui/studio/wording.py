"""The current take's notes and lyrics: changing them, reading them in, and tapping them into place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from core.audio.lyrics import Lyric, Lyrics, parsed, read_lyrics
from core.base.errors import EightcountError
from core.base.limits import MAX_LYRICS_BYTES
from core.project.model import Card
from core.score.marks import added, lyrics_of, placed, with_lyrics
from core.score.model import Score
from core.score.parts import Mark
from gui import ask
from gui.controls import check, column, named, note
from gui.studio.documents import Documents
from gui.studio.studio import Studio
from gui.work.lane import Job


@dataclass
class Tapping:
    lines: list[str]
    """Those still to come."""
    tapped: list[Lyric] = field(default_factory=list)


class Wording(QObject):
    tapping_changed = Signal()

    def __init__(self, window: QWidget, studio: Studio, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._studio = window, studio
        self.tapping: Tapping | None = None
        self._untapped: list[str] = []
        """Offered again the next time."""
        documents.lyrics_opened.connect(self.read)
        documents.song_opened.connect(self._mention_tags)
        studio.flushing.connect(self.stop_tapping)
        studio.song_changed.connect(self._forget)

    def has_lyrics(self) -> bool:
        score = self._studio.score
        return bool(score and any(mark.kind == "lyric" for mark in score.marks))

    def replace(self, title: str, old: Mark | None, new: Mark | None) -> None:
        self._edit(title, lambda score: added(score, filter(None, [new]), filter(None, [old])))

    def remove_lyrics(self) -> None:
        self._edit("Remove the lyrics", lambda score: with_lyrics(score, []))

    def share_lyrics(self) -> None:
        if score := self._studio.score:
            lyrics = lyrics_of(score)
            self._edit(
                "Copy the lyrics to every take", lambda one: with_lyrics(one, lyrics, grid=1), every=True
            )
            self._studio.told.emit("Every take of named moves now has these lyrics.")

    def read_tags(self) -> None:
        if song := self._studio.song:
            self.read(song.path)

    def read(self, path: Path) -> None:
        """An .lrc or text file, or a song's tags."""

        def done(lyrics: Lyrics) -> None:
            if not self._studio.score:
                ask.tell(self._window, "Lyrics go on a take of named moves. Choose one first.")
            elif lyrics.timed:
                self._place(lyrics.timed)
            elif lyrics.plain:
                self.ask_for_lines("\n".join(lyrics.plain))
            else:
                ask.tell(self._window, f"{path.name} holds no lyrics. You can paste some and tap them in.")

        self._studio.asked.submit(Job("Reading the lyrics", lambda: partial(read_lyrics, path), done))

    def ask_for_lines(self, text: str = "") -> None:
        self.stop_tapping()
        lines = named(QPlainTextEdit(placeholderText="Paste the lyrics here", tabChangesFocus=True), "Lyrics")
        lines.setPlainText((text or "\n".join(self._untapped))[:MAX_LYRICS_BYTES])
        lines.setMinimumSize(420, 260)
        by_word = check("Tap each word, not each line")
        how = note("The song plays on from the playhead. Press Enter as each line is sung.")

        def start() -> None:
            try:
                lyrics = parsed(lines.toPlainText())
            except EightcountError as error:
                self._studio.failed.emit(error)
                return
            if lyrics.timed:
                self._place(lyrics.timed)
            elif lyrics.plain:
                self.tapping = Tapping(
                    " ".join(lyrics.plain).split() if by_word.isChecked() else lyrics.plain
                )
                self._studio.player.play()
                self.tapping_changed.emit()

        ask.with_form(self._window, "Tap in the lyrics", column(how, lines, by_word), "Start tapping", start)
        lines.setFocus()

    def tap(self) -> None:
        if tapping := self.tapping:
            tapping.tapped.append(Lyric(self._studio.player.time, tapping.lines.pop(0)))
            self.tapping_changed.emit()
            if not tapping.lines:
                self.stop_tapping()

    def untap(self) -> None:
        """Take the last tap back, and play again from a little before it."""
        if (tapping := self.tapping) and tapping.tapped:
            time, text = tapping.tapped.pop()
            tapping.lines.insert(0, text)
            self._studio.player.seek(max(time - 3, 0))
            self.tapping_changed.emit()

    def stop_tapping(self) -> None:
        """All the taps are one step of undo."""
        if tapping := self.tapping:
            self.tapping, self._untapped = None, tapping.lines
            self.tapping_changed.emit()
            self._edit("Tap in the lyrics", partial(with_taps, taps=tapping.tapped))

    def _forget(self) -> None:
        self.tapping, self._untapped = None, []
        self.tapping_changed.emit()

    def _place(self, lyrics: list[Lyric]) -> None:
        project, score = self._studio.project, self._studio.score
        sung = project.sung(lyrics) if project else []
        if score and (count := len(placed(score, sung))):
            self._edit("Place the lyrics", lambda one: with_lyrics(one, sung))
            self._studio.told.emit(f"Placed lyrics on {count} count{'s' * (count > 1)}.")
        else:
            ask.tell(self._window, "None of these lyrics is sung in this part of the song.")

    def _mention_tags(self) -> None:
        def done(lyrics: Lyrics) -> None:
            if lyrics.timed or lyrics.plain:
                self._studio.told.emit("This song has lyrics. The Words menu puts them on the counts.")

        if song := self._studio.song:
            # Nobody asked, so tags that cannot be read are no error.
            job = Job("", lambda: partial(read_lyrics, song.path), done, failed=lambda error: None)
            self._studio.asked.submit(job)

    def _edit(self, title: str, edit: Callable[[Score], Score], *, every: bool = False) -> None:
        """No composer is needed, so it is done here, as soon as earlier edits have landed."""
        studio, current = self._studio, self._studio.card

        def edited(card: Card) -> Card:
            score = card.take.score
            is_meant = every or (current and card.id == current.id)
            if not (score and is_meant) or (marks := edit(score).marks) == score.marks:
                return card
            # Words move nobody, so the copy keeps the floor plan and all that is cached by it.
            changed = score.model_copy(update={"marks": marks})
            return card.but(take=card.take.but(dance=changed), edited=card.edited or not every)

        def commit() -> None:
            try:
                if project := studio.project:
                    studio.commit(title, project.but(cards=tuple(map(edited, project.cards))))
            except EightcountError as error:
                studio.failed.emit(error)

        studio.write_after_edits(title, commit)


def with_taps(score: Score, taps: Sequence[Lyric]) -> Score:
    """They replace the lyrics from the first tap to the last."""
    new = placed(score, taps)
    between = range(new[0].tick, new[-1].tick + 1) if new else ()
    return added(score, new, (one for one in score.marks if one.kind == "lyric" and one.tick in between))
