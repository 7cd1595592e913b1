import random
from importlib.util import find_spec

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from core.audio.decode import load_song
from core.motion.moves.library import my_files
from core.motion.skeleton import Poses
from gui.filming.dialog import FilmDialog
from gui.posing.pose_editor import PoseEditor
from tests.bvh_samples import danced
from tests.driving import LEFT, answer, click, dialog, drag, drop, pick, settle, until
from tests.filmed import in_a_room, model_server, sighted, watched_video, without

pytestmark = pytest.mark.skipif(not find_spec("ai_edge_litert"), reason="the pose model's runtime is missing")
SIGHTING, _ = sighted(danced())


@pytest.fixture(autouse=True)
def asked(own_library, monkeypatch):
    """A home without the pose model, whose makers are a server on loopback."""
    with model_server(monkeypatch) as asked:
        yield asked


def idle(film):
    until(lambda: not film.session.lane.running)


def agreed(window, asked):
    film = dialog(window, FilmDialog)
    idle(film)
    assert film.session.needs_model and not asked
    click(film, "Download it")
    idle(film)
    assert "/landmarks" in asked and film.session.player.playing
    return film


def test_a_dropped_video_is_checked_trimmed_saved_and_danced(window, tmp_path, demo_path, asked):
    sound = in_a_room(load_song(demo_path).mono(8000)[9 * 8000 : 17 * 8000], 8000)
    other, _ = sighted(Poses(*(part[::-1] for part in danced())))
    drop(window, watched_video(tmp_path / "my_idea.mp4", without(other, 2, 3), SIGHTING, sound=sound))
    film, studio = agreed(window, asked), window.studio
    session, before = film.session, studio.score
    assert "The song is heard" in film.status.text() and "not in the picture" in film.warning.text()
    QTest.mouseClick(film.trimmer, LEFT, pos=QPoint(round(film.trimmer.x_of(2.5)), 30))
    until(lambda: abs(session.time - 2.5) < 0.07)
    assert session.unseen_now and not session.count_now and not film.grab().isNull()

    QTest.mouseClick(film.video, LEFT, pos=film.video.box_of(1).center().toPoint())
    idle(film)
    assert film.choices.person.value == 1 and not film.warning.isVisible()
    chance = random.Random(0)
    for _ in range(20):
        grip = film.trimmer.x_of(session.choices.trim[end := chance.randrange(2)]) + (4 if end else -4)
        drag(
            film.trimmer,
            QPoint(round(grip), 30),
            QPoint(chance.randrange(-99, film.trimmer.width() + 99), 30),
        )
        assert 0 <= session.choices.trim[0] < session.choices.trim[1] <= session.video.duration
        assert not film.grab().isNull()
    session.trim(0, session.video.duration)
    drag(film.trimmer, QPoint(film.trimmer.width() - 4, 30), QPoint(round(film.trimmer.x_of(5)), 30))
    assert session.choices.trim == pytest.approx((0, 5), abs=0.05)
    pick(film.choices.source, min(range(len(session.places)), key=lambda n: abs(session.places[n].start - 9)))
    click(film, "Save to my moves")
    idle(film)
    assert my_files()[0].moves[0].name.startswith("My idea") and "saved" in film.status.text()

    click(film, "Put it in the dance")
    settle(window, figures=False)
    mine = [one for one in studio.score.entries if one.author == "user"]
    assert [studio.score.time_of(tick) for tick in (mine[0].start, mine[-1].end)] == pytest.approx(
        [9, 14], abs=0.5
    )
    assert [one.move for one in mine] == [move.key for move in my_files()[0].moves]
    studio.undo_stack.undo()
    assert studio.score == before


def test_a_silent_video_is_counted_by_the_user_mirrored_and_posed(open_window, tmp_path, asked):
    drop(window := open_window(), watched_video(tmp_path / "quiet.mov", SIGHTING))
    film = agreed(window, asked)
    session = film.session
    session.player.pause()
    session.player.seek(1.0)
    until(lambda: abs(session.time - 1) < 0.01)
    click(film, "Count 1 is here")
    film.choices.tempo.setValue(120)
    assert film.choices.source.value == "marked" and session.counting.beats[:2] == pytest.approx([1, 1.5])
    assert session.count_now[0] == 1 and film.choices.placing.span[0] == 0
    hand = session.film.capture.poses.positions[40, 9, 0]
    click(film, "In a mirror")
    assert session.film.capture.poses.positions[40, 17, 0] == pytest.approx(-hand)
    film.choices.name.setText("Kick, turn")
    click(film, "Edit its poses")
    idle(film)
    assert "could not read this name" in film.warning.text()
    film.choices.name.setText("Kick turn")
    counts = session.phrases[-1][1]
    click(film, "Edit its poses")
    until(lambda: dialog(window, PoseEditor))
    editor = dialog(window, PoseEditor)
    assert (editor.name.text(), editor.poser.sketch.counts) == ("Kick turn", counts)


def test_with_no_song_yet_a_video_with_sound_is_the_song(open_window, tmp_path, demo_path, asked):
    path = watched_video(tmp_path / "clip.mp4", SIGHTING, sound=load_song(demo_path).mono(8000)[:64_000])
    drop(window := open_window(), path)
    answer(window, "Dance what is filmed")
    assert window.studio.song.path == path
    film = dialog(window, FilmDialog)
    click(film, "Cancel")
    assert not dialog(window, FilmDialog) and not asked
