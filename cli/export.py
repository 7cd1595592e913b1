"""A saved project in, its takes out."""

from pathlib import Path
from typing import Annotated
from warnings import warn

from typer import Argument, Option

from cli.options import Cutting, Outputs, Sources, one_file
from cli.terminal import print_rows, progress_bar
from core.base.errors import EightcountError, Notice
from core.base.limits import MAX_PANES


def export(
    path: Annotated[Path, Argument(metavar="PROJECT", help="An .eightcount file.", callback=one_file)],
    *,
    takes: Annotated[
        list[str] | None, Option("--take", metavar="NAME", help="Several make a side-by-side video.")
    ] = None,
    songs: Annotated[
        list[Path] | None, Option("--song", help="The song, if the project cannot find it; each, for a mix.")
    ] = None,
    sources: Sources,
    cutting: Cutting,
    outputs: Outputs,
) -> None:
    """Write a project's current take, or the named ones, to each output."""
    from cli.cutting import check_cutting, cut_project
    from cli.outputs import check, write
    from cli.sources import read_sources
    from core.project.file import read_project
    from core.project.songs import find_songs
    from renderers.exports import inputs_of

    if takes and len(takes) > MAX_PANES:
        raise EightcountError(f"At most {MAX_PANES} takes go side by side, not {len(takes)}.")
    project = read_project(path)
    cards = [project.named(name) for name in takes or []] or [project.named(None)]
    dancers = cards[0].take.dance.present
    check(outputs, [path, *sources.paths], dancers, len(cards))
    check_cutting(cutting)
    authored = [read_sources(sources, card.take.settings) for card in cards]
    with progress_bar() as progress:
        found = find_songs(project, path, progress, [*filter(None, map(one_file, songs or ()))])
        if found.change:
            warn(found.change, Notice, stacklevel=1)
        project = found.project
        inputs = [*(song.path for song in found.songs), *(cutting.mix or ()), *inputs_of(project)]
        check(outputs, inputs, dancers, len(cards))
        music = None
        if cutting or sources.dance:
            recordings = found.recordings(progress)
            project, music = cut_project(project.heard(recordings[0].analysis), recordings, cutting, progress)
        for place, (card, each) in enumerate(zip(cards, authored, strict=True)):
            project, cards[place] = each.added_to(project, project.card(card.id) or card, music, progress)
        decoded = music.song if music else found.music
        print_rows(("wrote", file) for file in write(outputs, project, decoded, cards, progress))
