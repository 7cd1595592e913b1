import numpy as np
import pytest

from core.base.errors import Cancelled
from core.base.progress import Progress
from core.metrics import measures
from core.metrics.beat_align import beat_alignment, joint_speed, scored_counts
from core.metrics.feet import foot_skating
from core.metrics.measures import Measures, measure
from core.metrics.table import METRICS
from core.motion.skeleton import TOES
from core.score.line import LineDance
from core.score.model import Absence
from tests.bvh_samples import library_take


def test_windows_give_what_the_whole_dance_gives(monkeypatch):
    take, counts = library_take()
    joints = take.dance.poses(np.arange(int(counts.duration * 30) + 1) / 30).positions[:, 0]
    on_beat = beat_alignment(joint_speed(joints), scored_counts(counts))
    monkeypatch.setattr(measures, "_POSES_AT_ONCE", 37)
    expected = Measures(0.25, *on_beat, foot_skating(joints[:, TOES]), 0)
    assert measure(take, counts) == pytest.approx(expected, abs=1e-4)


def test_dancers_on_one_spot_collide_and_the_absent_do_not():
    take, counts = library_take(dancers=2)
    together = take.dance.formations[0].but(spots=[(0, 0)] * 2)
    assert measure(take, counts).collisions == 0
    for absence, share in ((None, 1), (Absence(dancers=[1]), 0)):
        twins = take.dance.but(formations=[together], absence=absence)
        assert measure(take.but(dance=twins), counts).collisions == share


def test_the_papers_agent_is_on_the_beat_when_it_steps_on_it():
    take, counts = library_take()
    times = take.dance.beats
    stepping = LineDance(times=times, states=tuple(range(20, 19 + len(times))), state_count=40)
    found = measure(take.but(dance=stepping), counts)
    assert found.beat_alignment > 1.5 * found.beat_chance > 0
    assert found.foot_skating is found.collisions is None
    still = stepping.but(states=(20,) * len(stepping.states))
    assert measure(take.but(dance=still), counts) == Measures(0.25, 0, 0)


@pytest.mark.parametrize("keys", [("step-touch",), ("step-touch",) * 9])
def test_a_take_made_on_other_counts_is_still_measured(keys):
    assert 0 < measure(library_take()[0], library_take(keys)[1]).beat_chance < 1


def test_measuring_can_be_cancelled():
    def stop(fraction, message):
        raise Cancelled

    with pytest.raises(Cancelled):
        measure(*library_take(), progress=Progress(stop))


def test_the_table_words_every_metric():
    assert set(Measures._fields) <= METRICS.keys()
    assert [METRICS["foot_skating"].text(value) for value in (0.0123, None)] == ["1.2%", "–"]
