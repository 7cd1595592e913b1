"""Every benchmark, each in a process of its own. It needs a display: see docs/figures.md."""

import subprocess
import sys
from pathlib import Path

_NOT_BENCHMARKS = ("common", "inputs", "piece", "strips", "midi_music", "bars", "hour")
"""Helpers, those that need files to be named, and the one that takes an hour."""

for module in sorted(Path(__file__).parent.glob("[a-z]*.py")):
    if module.stem not in _NOT_BENCHMARKS:
        print(f"## {module.stem}\n", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{module.stem}"], check=True)
