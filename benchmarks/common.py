"""What the benchmarks share: the songs, their analyses, and a table to print."""

from collections.abc import Sequence
from pathlib import Path

from core.analysis.cache import cached_analysis
from core.analysis.model import Analysis
from core.audio.decode import load_song

SHARED = Path(__file__).parents[2] / "shared"


def songs() -> list[Path]:
    return sorted(path for path in (SHARED / "music").iterdir() if path.suffix in (".ogg", ".mp3", ".wav"))


def analysed(path: Path, *, start: float = 0.0, duration: float | None = None) -> Analysis:
    return cached_analysis(load_song(path, start=start, duration=duration))


def table(rows: Sequence[Sequence[object]]) -> None:
    """Print Markdown, ready for docs/figures.md. The first row is the header."""
    cells = [[f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    for row in [cells[0], ["---"] * len(cells[0]), *cells[1:]]:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
