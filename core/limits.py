"""What Eightcount refuses. Each limit is listed in docs/formats.md."""

MIN_SECONDS = 1.0
MAX_SECONDS = 70 * 60
SILENCE_DBFS = -60
MAX_STEPS = 40_000
MAX_STATES = 200
MAX_DANCERS = 40
MAX_PANES = 9
MAX_CACHE_BYTES = 1 << 30
MAX_PROJECT_BYTES = 64 << 20
MAX_TAKES = 2000
