"""The options that cut the music, carried out in the order in which a person would."""

import re
from collections.abc import Sequence
from warnings import warn

from cli.options import Cutting, by_name
from cli.terminal import print_rows
from core.audio.decode import load_song
from core.audio.music import LONGEST_FADE
from core.base.errors import EightcountError, Notice
from core.base.model import Span
from core.base.progress import Progress
from core.base.text import clock, seconds_in
from core.compose.recutting import recut_takes
from core.counts.model import Counts
from core.cutting import edits
from core.cutting.fitting import offers
from core.cutting.passages import Cut
from core.cutting.recordings import Recording, recording_of, sounded
from core.project.model import Project
from core.project.song_link import SongLink, link_to

_TIMES = re.compile(r"\s*([\d:.,]+)\s*[-–—]\s*([\d:.,]+)\s*")
_BEEP_WAIT = 1.5


def check_cutting(cutting: Cutting) -> None:
    if cutting.fit is not None:
        seconds_in(cutting.fit)
    if not all(0 <= (fade or 0) <= LONGEST_FADE for fade in (cutting.fade_in, cutting.fade_out)):
        raise EightcountError(f"A fade lasts from 0 to {LONGEST_FADE:g} seconds.")


def cut_project(
    project: Project, recordings: Sequence[Recording], cutting: Cutting, progress: Progress
) -> tuple[Project, Recording]:
    """With what it now sounds like. Every take follows."""
    recordings, added, cut = list(recordings), list[SongLink](), project.cut

    def heard() -> Recording:
        return sounded(cut, recordings)

    if not cutting:
        return project, heard()
    for path in cutting.mix or ():
        song = load_song(path, progress=progress)
        gains = edits.matching_gains(heard().song, song)
        recordings.append(recording_of(song, recordings[0].song.rate, progress=progress))
        added.append(link_to(song, whole=True))
        cut = edits.with_song(cut, recordings, gains).after(cut)
    if cutting.cut:
        cut = _without(cut, [_span(cut.counts, text) for text in cutting.cut])
    if cutting.beep:
        cut = edits.with_lead(cut, True, _BEEP_WAIT).after(cut)
    if cutting.fit and (limit := seconds_in(cutting.fit)) < cut.music.duration:
        cut = _without(cut, offers(heard().analysis, limit)[0].spans)
    elif cutting.fit:
        warn(f"The music is {clock(cut.music.duration)} long, so --fit cuts nothing.", Notice, stacklevel=1)
    fades = {name: value for name in ("fade_in", "fade_out") if (value := getattr(cutting, name)) is not None}
    cut = edits.remixed(cut, cut.music.but(**fades)).after(cut)
    music, takes = heard(), [card.take for card in project.cards]
    if cut.music.edges != project.cut.music.edges:
        takes = recut_takes(takes, project.cut, cut, music.analysis, progress)
    return project.recut(cut, takes, added), music


def _without(cut: Cut, spans: Sequence[Span]) -> Cut:
    shorter = edits.deleted(cut, *spans)
    print_rows(("cut", "-".join(clock(time, 2) for time in edits.snapped(cut, span))) for span in spans)
    return shorter.after(cut)


def _span(counts: Counts, text: str) -> Span:
    names = [section.name for section in counts.sections]
    if not (times := _TIMES.fullmatch(text)) or text in names:
        return counts.section_spans[by_name(text, names, "section")]
    start, end = map(seconds_in, times.groups())
    if not start < min(end, counts.duration):
        raise EightcountError(
            f"--cut {text} must end after it starts, and start within the music's {clock(counts.duration)}."
        )
    return start, end
