"""How far the playhead is from the sound that SDL records to disk, through three minutes of unbroken play."""

import os

import numpy as np
from PySide6.QtCore import QCoreApplication

from benchmarks.common import table
from benchmarks.inputs import empty_home
from gui.playback.player import Player
from tests.driving import wait
from tests.sounds import last_heard, telltale_song


def main() -> None:
    app = QCoreApplication([])
    with empty_home() as home:
        os.environ |= {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(home / "heard.raw")}
        player, leads = Player(app), list[float]()
        player.load(telltale_song(240))
        player.moved.connect(lambda time: leads.append(1000 * (time - last_heard(home / "heard.raw"))))
        player.play()
        rows: list[list[object]] = [["picture ahead of sound", "median ms", "worst ms"]]
        for name, seconds, seek in (
            ("first minute", 60, None),
            ("to 3:05", 125, None),
            ("after a seek", 5, 31.7),
        ):
            if seek:
                player.seek(seek)
            wait(0.1)
            leads.clear()
            wait(seconds)
            rows.append([name, round(np.median(leads)), round(max(leads, key=abs))])
        player.close()
    table(rows)


if __name__ == "__main__":
    main()
