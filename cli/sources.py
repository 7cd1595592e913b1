"""The count sheet or video, and the lyrics, that a command is given. They are read before any long work."""

from pathlib import Path
from typing import NamedTuple

from cli.capture import ready_to_watch
from cli.options import Sources
from core.audio.lyrics import Lyric, read_lyrics
from core.base.errors import EightcountError
from core.base.progress import Progress
from core.base.text import readable
from core.capture.files import is_video
from core.compose.methods import METHODS
from core.compose.settings import Settings
from core.compose.take import Take
from core.cutting.recordings import Recording
from core.project.model import Card, Project
from core.score.marks import with_lyrics
from core.score.model import Score
from core.score.sheet_file import SheetFile, read_sheet


class Authored(NamedTuple):
    sheet: SheetFile | None
    lyrics: list[Lyric]
    video: Path | None = None

    @property
    def title(self) -> str | None:
        """Of the sheet or the video, if there is one."""
        return self.sheet.title if self.sheet else readable(self.video.stem) if self.video else None

    def take(self, music: Recording, settings: Settings, like: Score | None, progress: Progress) -> Take:
        from core.compose.from_sheet import take_from_sheet

        if self.sheet:
            return take_from_sheet(music.analysis, settings, self.sheet, like, progress=progress)
        from core.compose.from_film import placing_for, take_from_film

        assert self.video
        placing = placing_for(self.video, music.song, music.analysis, progress.part(0, 0.9))
        return take_from_film(music.analysis, settings, placing, like, progress=progress.part(0.9, 1))

    def sung(self, take: Take, project: Project) -> Take:
        if not (self.lyrics and take.score):
            return take
        return take.but(dance=with_lyrics(take.score, project.sung(self.lyrics)))

    def added_to(
        self, project: Project, card: Card, music: Recording | None, progress: Progress
    ) -> tuple[Project, Card]:
        """A sheet or a video, which need `music`, make a new current take for the card's cast."""
        if self.title and music:
            take = self.take(music, card.take.settings, card.take.score, progress)
            project = project.adding(take, visual=card.visual, name=self.title)
            card = project.cards[-1].but(edited=True)
            project = project.but(current=card.id)
        card = card.but(take=self.sung(card.take, project))
        return project.replacing(card), card


def read_sources(sources: Sources, settings: Settings) -> Authored:
    if sources.paths and METHODS[settings.method].kind != "score":
        given = "--from" if sources.dance else "--lyrics"
        raise EightcountError(f"{given} is for named moves, not for the paper's agent ({settings.method}).")
    lyrics = read_lyrics(sources.lyrics).timed if sources.lyrics else []
    if sources.lyrics and not lyrics:
        raise EightcountError(
            f"{sources.lyrics.name} has no lyrics with times. Plain ones are tapped into place in the window."
        )
    if sources.dance and is_video(sources.dance):
        ready_to_watch(sources.dance)
        return Authored(None, lyrics, sources.dance)
    return Authored(read_sheet(sources.dance) if sources.dance else None, lyrics)
