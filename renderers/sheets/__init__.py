"""The hand-outs for a rehearsal, as a PDF."""

from renderers.sheets.handouts import write_pdf

__all__ = ["write_pdf"]
