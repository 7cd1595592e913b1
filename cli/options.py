"""The options that commands share, each declared once. None stands for one that was not given."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from glob import glob
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from core.base.errors import EightcountError
from renderers.visuals.table import VISUALS

_FLAGS = {"own_moves": "moves", "banned": "ban", "required": "require", "names": "name"}


def expanded(path: Path) -> list[Path]:
    """The files that `*` and `?` stand for, which Windows's shells leave to us. Brackets stay brackets."""
    matches = [] if path.exists() else glob(str(path).replace("[", "[[]"))  # noqa: PTH207
    return sorted(map(Path, matches)) or [path]


def one_file(path: Path | None) -> Path | None:
    if path is None:
        return None
    first, *others = expanded(path)
    if others:
        raise EightcountError(f"{path} matches {len(others) + 1} files. Name one.")
    return first


SongFile = Annotated[Path, Argument(metavar="SONG", help="Any audio or video file.", callback=one_file)]
Force = Annotated[bool, Option("--force", help="Replace outputs that exist.")]


@dataclass(frozen=True)
class Listening:
    """Which part of a song is heard, and how."""

    start: Annotated[float, Option(metavar="SECONDS", help="Where the excerpt starts.")] = 0.0
    duration: Annotated[float | None, Option(metavar="SECONDS", help="How long the excerpt is.")] = None
    beats: Annotated[
        Literal["builtin", "madmom", "librosa"] | None, Option(help="The beat tracker; madmom if installed.")
    ] = None


@dataclass(frozen=True)
class Wishes:
    """Fields of `Settings`, as they are typed."""

    search: Annotated[
        Literal["best", "greedy"] | None, Option(help="best by default; greedy is the paper's search.")
    ] = None
    seed: Annotated[int | None, Option(help="Another seed gives another take; 0 by default.")] = None
    steps: Annotated[int | None, Option(help="This many evenly spaced steps, as in the paper.")] = None
    per_count: Annotated[int | None, Option(help="Steps on each count: 1 (the default), 2 or 4.")] = None
    states: Annotated[int | None, Option(help="States of the paper's agent; 20 by default.")] = None
    max_hold: Annotated[
        float | None, Option(metavar="COUNTS", help="The longest standstill; 0 is no limit.")
    ] = None
    style: Annotated[str | None, Option(help="Such as jazz or waltz; `eightcount moves` shows them all.")] = (
        None
    )
    difficulty: Annotated[int | None, Option(help="The hardest moves: 1, 2 (the default) or 3.")] = None
    energy: Annotated[float | None, Option(help="From 0, calm, to 1, full out.")] = None
    banned: Annotated[list[str] | None, Option("--ban", metavar="MOVE", help="Never use this move.")] = None
    required: Annotated[list[str] | None, Option("--require", metavar="MOVE", help="Use this move.")] = None
    max_repeats: Annotated[int | None, Option(help="How often a move may run in a row; 2 by default.")] = None
    own_moves: Annotated[
        Path | None, Option("--moves", help="Your own moves: BVH, video or TOML; a file or a folder.")
    ] = None
    moves_tempo: Annotated[
        float | None, Option(metavar="BPM", help="The tempo that the captures of --moves were danced at.")
    ] = None
    with_library: Annotated[bool | None, Option("--with-library", help="Mix --moves with the library.")] = (
        None
    )
    dancers: Annotated[int | None, Option(help="From 1 to 40.")] = None
    stage: Annotated[str | None, Option(metavar="10x8", help="Width by depth, in metres.")] = None
    together: Annotated[float | None, Option(help="From 0, individual, to 1, in unison.")] = None
    entrances: Annotated[bool | None, Option("--entrances", help="Dancers may enter and leave.")] = None


@dataclass(frozen=True)
class Sources:
    """What the user has written."""

    dance: Annotated[
        Path | None,
        Option("--from", metavar="SHEET.csv | VIDEO", help="Dance what it says or shows; compose the rest."),
    ] = None
    lyrics: Annotated[
        Path | None,
        Option(metavar="FILE", help="Timed lyrics: an .lrc file, or a song that has them in its tags."),
    ] = None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.dance, self.lyrics) if path]


@dataclass(frozen=True)
class Cutting:
    """How the music is cut. The dance follows, and no song's file is changed."""

    mix: Annotated[
        list[Path] | None, Option(metavar="SONG", help="Go on with this song, as loud; repeat it for each.")
    ] = None
    cut: Annotated[
        list[str] | None,
        Option(metavar="SECTION|1:05-1:30", help="Take this out, on the nearest bar lines; repeatable."),
    ] = None
    fit: Annotated[
        str | None, Option(metavar="2:00", help="Shorten to this limit, by the least heard cuts.")
    ] = None
    fade_in: Annotated[float | None, Option(metavar="SECONDS", help="Fade the start.")] = None
    fade_out: Annotated[float | None, Option(metavar="SECONDS", help="Fade the end.")] = None
    beep: Annotated[bool, Option("--beep", help="Start with a beep, two seconds before the music.")] = False

    def __bool__(self) -> bool:
        return self != Cutting()


@dataclass(frozen=True)
class Outputs:
    """The files to write, and how."""

    paths: Annotated[
        list[Path],
        Option(
            "-o",
            "--output",
            help=".mp4 .webm .gif .wav .mp3 .m4a .pdf .csv .bvh .glb .eightcount; "
            ".zip for the dancers' packs; .eightcount.zip for the project with its songs",
        ),
    ]
    visual: Annotated[str | None, Option(help=f"{', '.join(VISUALS)}, or a folder of numbered pictures.")] = (
        None
    )
    size: Annotated[str | None, Option(metavar="1920x1080", help="The video's width and height.")] = None
    fps: Annotated[int | None, Option(help="Frames a second; 30 by default.")] = None
    view: Annotated[
        Literal["front", "back", "side", "top", "orbit"] | None, Option(help="Where the camera stands.")
    ] = None
    mirror: Annotated[bool, Option("--mirror", help="Flip the picture, to learn from.")] = False
    inset: Annotated[bool, Option("--inset", help="Add a small top view.")] = False
    highlight: Annotated[
        str | None, Option(metavar="DANCER", help="Pick out one dancer, by name or number.")
    ] = None
    counts: Annotated[bool, Option("--counts", help="Show the count, notes and lyrics in the video.")] = False
    title: Annotated[str | None, Option(help="A title for the video, the hand-outs and the project.")] = None
    section: Annotated[str | None, Option(help="Film only this section, by name or number.")] = None
    speed: Annotated[
        int | None, Option(metavar="PERCENT", min=50, max=125, help="Speed, at the same pitch.")
    ] = None
    count_in: Annotated[bool, Option("--count-in", help='Start with "5, 6, 7, 8".')] = False
    click: Annotated[bool, Option("--click", help="Add a click on every count.")] = False
    sheet: Annotated[bool, Option("--sheet", help="A CSV holds the count sheet.")] = False
    paper: Annotated[Literal["a4", "letter"] | None, Option(help="The PDF's paper; a4 by default.")] = None
    pages: Annotated[
        list[str] | None,
        Option(
            metavar="PART", help="In the PDF: counts, figures, formations, moves, dancers or all; repeatable."
        ),
    ] = None
    only: Annotated[
        list[str] | None, Option(metavar="DANCER", help="Only this dancer's pages or pack; repeatable.")
    ] = None
    folder: Annotated[bool, Option("--folder", help="Put the packs in a folder, named as the .zip.")] = False
    force: Force = False


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """`command` as Typer needs it, with a parameter for each field of the dataclasses that it takes."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in parameters.items() if is_dataclass(each.annotation)
    }

    def call(**options: Any) -> None:
        for name, group in groups.items():
            options[name] = group(**{field.name: options.pop(field.name) for field in fields(group)})
        command(**options)

    flat = [
        part.replace(kind=part.KEYWORD_ONLY)
        for name, each in parameters.items()
        for part in (inspect.signature(groups[name]).parameters.values() if name in groups else [each])
    ]
    vars(call)["__signature__"], call.__doc__ = inspect.Signature(flat), command.__doc__
    return call


def by_name(wanted: str, names: list[str], what: str) -> int:
    """By name, or by number from 1."""
    for keys in ([name.casefold() for name in names], [str(number + 1) for number in range(len(names))]):
        if keys.count(wanted.casefold()) > 1 and what == "dancer":
            numbers = [str(number) for number, key in enumerate(keys, 1) if key == wanted.casefold()]
            raise EightcountError(f"Dancers {' and '.join(numbers)} are called {wanted!r}. Give the number.")
        if wanted.casefold() in keys:
            return keys.index(wanted.casefold())
    raise EightcountError(f"There is no {what} {wanted!r}. Choose from {', '.join(map(repr, names))}.")


def flag(name: str) -> str:
    return "--" + _FLAGS.get(name, name).replace("_", "-")


def pair(text: str, name: str, example: str) -> tuple[float, float]:
    """The two numbers of `10x8`."""
    found = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*[x×]\s*(\d+(?:\.\d+)?)\s*m?\s*", text, re.IGNORECASE)
    if not found:
        raise EightcountError(f"{flag(name)} takes two numbers, as in {example}, not {text!r}.")
    return float(found[1]), float(found[2])
