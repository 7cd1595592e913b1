import gc
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pygame
import pytest
from PySide6.QtCore import QObject

from core.counts.practice import Practice
from core.counts.soundtrack import RATE
from gui.playback.player import Player
from gui.studio.collector import Collector
from tests.driving import click_take, until, wait
from tests.sounds import last_heard, places_heard, telltale_song

SECONDS = 200


@pytest.fixture(scope="module")
def telltale():
    return telltale_song(SECONDS)


@pytest.fixture
def recording(tmp_path, monkeypatch):
    """What the device is given. It runs some 5% off the system's clock, far more than a real one."""
    if sys.platform == "win32":
        pytest.skip("SDL lets nothing else read its recording on Windows")
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "heard.raw"))
    return tmp_path / "heard.raw"


@pytest.fixture
def player(qapp):
    owner = QObject()
    yield (player := Player(owner))
    player.close()


def picture_leads(player, recording, seconds):
    leads = []
    until(lambda: last_heard(recording))
    wait(0.4)
    player.moved.connect(note := lambda time: leads.append(time - last_heard(recording)))
    wait(seconds)
    player.moved.disconnect(note)
    return float(np.median(leads))


def test_the_picture_follows_the_recorded_sound(recording, player, telltale):
    player.load(telltale)
    player.play()
    assert abs(picture_leads(player, recording, 2.5)) < 0.04
    for place in (61.37, 181.5, 3.21):
        player.seek(place)
        assert abs(picture_leads(player, recording, 0.5)) < 0.04


def test_the_delay_holds_the_picture_back(recording, player, telltale):
    player.load(telltale)
    player.delay = 0.2
    player.play()
    assert picture_leads(player, recording, 0.5) == pytest.approx(-0.2, abs=0.04)


def test_a_loop_is_heard_without_a_gap_while_the_window_is_busy(recording, player, telltale):
    player.load(telltale)
    player.set_loop((10.0, 10.25))
    player.play()
    wait(0.5)
    sum(range(30_000_000))  # Holds the GIL throughout.
    until(lambda: np.count_nonzero(places_heard(recording)) > 1.5 * RATE)
    heard = np.trim_zeros(places_heard(recording))
    assert np.array_equal(heard, 10 * RATE + 1 + np.arange(len(heard)) % (RATE // 4))
    assert 10 <= player.time <= 10.25


def test_playing_stops_at_the_end_and_starts_over(player, telltale):
    player.load(telltale)
    player.set_practice(Practice(speed=1.25))
    player.seek(SECONDS - 0.3)
    player.play()
    until(lambda: not player.playing)
    assert player.time == SECONDS
    player.play()
    assert (player.playing, player.time) == (True, 0)


@pytest.mark.parametrize("has_another", [True, False])
def test_a_lost_device_is_reopened_or_reported(recording, player, telltale, monkeypatch, has_another):
    os.mkfifo(cable := recording.with_name("cable"))
    plug = os.open(cable, os.O_RDONLY | os.O_NONBLOCK)
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(cable))
    player.load(telltale)
    player.seek(30)
    player.play()
    assert not player.is_silent
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(recording if has_another else recording / "none"))
    os.close(plug)
    if not has_another:
        until(lambda: player.is_silent and player.time > 30.3)
        monkeypatch.setenv("SDL_DISKAUDIOFILE", str(recording))
        player.reconnect()
    until(recording.exists)
    assert abs(picture_leads(player, recording, 0.5)) < 0.04
    assert (player.is_silent, player.time > 30) == (False, True)


def test_the_device_is_open_only_around_playing(request, telltale, monkeypatch):
    monkeypatch.setattr("gui.playback.player._IDLE_MS", 50)
    player = request.getfixturevalue("player")
    player.load(telltale)
    for place in (0.3, 0.6):
        until(lambda: not pygame.mixer.get_init())
        player.play()
        until(lambda place=place: player.time > place)
        assert (pygame.mixer.get_busy(), player.is_silent) == (True, False)
        player.pause()


SLEEPER = """
import os, signal, sys
from pathlib import Path
from PySide6.QtCore import QCoreApplication
from gui.playback.player import Player
from tests.driving import wait
from tests.sounds import last_heard, telltale_song

player = Player(app := QCoreApplication([]))
player.load(telltale_song(20))
player.seek(10)
player.set_loop((10, 10.7) if sys.argv[1] == "loop" else None)
player.play()
wait(0.3)
print(flush=True)
os.kill(os.getpid(), signal.SIGSTOP)
wait(0.7)
player.moved.connect(lambda time: print(time, last_heard(Path(os.environ["SDL_DISKAUDIOFILE"]))))
wait(0.7)
"""


@pytest.mark.parametrize(("how", "seconds"), [("loop", 2), ("loop", 4), ("on", 4)])
def test_the_picture_is_with_the_music_after_a_sleep(recording, how, seconds):
    command = [sys.executable, "-c", SLEEPER, how]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE) as sleeper:
        sleeper.stdout.readline()
        time.sleep(seconds)
        sleeper.send_signal(signal.SIGCONT)
        seen, heard = np.loadtxt(sleeper.stdout).T
    assert np.median(abs(seen - heard)) < 0.04
    assert 10 <= heard.min() < heard.max() < 13


def test_with_no_device_the_window_says_so_and_plays(open_window, project_file, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    window = open_window()
    window.documents.open(project_file)
    until(lambda: window.studio.project)
    window.studio.player.play()
    until(lambda: window.studio.player.time > 0.2)
    assert window.transport.silent.isVisible()


def test_garbage_is_collected_in_a_pause_and_not_while_the_song_plays(window, monkeypatch):
    playing, player = [], window.studio.player
    monkeypatch.setattr(
        "gui.studio.collector.gc",
        Mock(get_threshold=gc.get_threshold, collect=lambda: playing.append(player.playing)),
    )
    collector = Collector(window.studio)
    collector.setInterval(1)
    collector.timeout.connect(player.pause)
    player.play()
    click_take(window, 2)
    until(lambda: playing)
    assert playing == [False]
