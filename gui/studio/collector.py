"""Full collections of garbage wait for a pause: with a large cast, one stops every thread for 0.1 s."""

import gc

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication

from gui.studio.studio import Studio

_PAUSE_MS = 2000
_MOST_PUT_OFF = 500
"""Young collections after which Python makes a full one, pause or no pause."""


class Collector(QTimer):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio, singleShot=True, interval=_PAUSE_MS)
        self._studio = studio
        # The modules and widgets last for good, and need not be walked.
        gc.freeze()
        gc.set_threshold(*gc.get_threshold()[:2], _MOST_PUT_OFF)
        studio.changed.connect(self.start)
        self.timeout.connect(self._collect)

    def _collect(self) -> None:
        if self._studio.player.playing or self._studio.asked.jobs or QGuiApplication.mouseButtons():
            self.start()
        else:
            gc.collect()
