"""Writes a scene as MP4, WebM or GIF."""

from renderers.video.gif import write_gif
from renderers.video.movie import write_mp4, write_webm

__all__ = ["write_gif", "write_mp4", "write_webm"]
