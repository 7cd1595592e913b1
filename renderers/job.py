"""One export's settings: a copy, so that work in the window can go on."""

from dataclasses import dataclass, field, replace
from typing import Literal

from core.analysis.events import Event
from core.audio.song import Song
from core.base.model import Span
from core.counts.model import Counts
from core.counts.practice import Practice
from core.counts.soundtrack import Soundtrack
from core.project.model import Project
from renderers.scene import Pane, Scene

PARTS = {
    "counts": "Count sheet",
    "figures": "Count sheet with figures",
    "formations": "Formations",
    "moves": "Moves, with their cues",
    "dancers": "Each dancer’s pages",
}
"""Of the hand-outs, in the order in which they are printed."""
USUAL_PARTS = ("counts", "formations")
Paper = Literal["a4", "letter"]


@dataclass(frozen=True)
class Handout:
    """What a PDF holds. It has no sound in it, so it is quick to send to a worker."""

    pane: Pane
    counts: Counts
    events: tuple[Event, ...]
    title: str
    song_title: str
    paper: Paper
    parts: tuple[str, ...]
    dancers: tuple[int, ...]
    """Whose pages and moves; none is everybody's."""

    def own(self, dancer: int) -> "Handout":
        """As it is in a dancer's pack."""
        return replace(self, parts=("dancers",), dancers=(dancer,))


@dataclass(frozen=True)
class ExportJob:
    """Formats that hold one dance use the scene's first pane."""

    song: Song
    scene: Scene
    span: Span | None = None
    """The part of the song in a video; None is all of it."""
    practice: Practice = field(default_factory=Practice)
    size: tuple[int, int] | None = None
    """None is the format's own default."""
    fps: int | None = None
    sheet: bool = False
    """A CSV holds the count sheet instead of the list of moves."""
    for_excel: bool = False
    """A CSV starts with a byte order mark."""
    paper: Paper = "a4"
    parts: tuple[str, ...] = ()
    """Keys of `PARTS`. None are the usual ones or, with `dancers`, their own pages."""
    dancers: tuple[int, ...] = ()
    """Whose hand-outs or packs; none is everybody's."""
    unzipped: bool = False
    """Packs go in a folder, named as their ZIP would be."""
    project: Project | None = None
    """Needed only to write a project file."""

    @property
    def title(self) -> str:
        return self.scene.title or (self.project or self.song).title

    @property
    def soundtrack(self) -> Soundtrack:
        return Soundtrack(self.song, self.scene.counts, self.span, self.practice)

    @property
    def handout(self) -> Handout:
        scene, parts = self.scene, self.parts or (("dancers",) if self.dancers else USUAL_PARTS)
        titles = self.title, self.song.title
        return Handout(scene.panes[0], scene.counts, scene.events, *titles, self.paper, parts, self.dancers)
