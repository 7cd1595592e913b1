import numpy as np
import pytest

from core.metrics.feet import foot_skating


def standing(frames=101):
    return np.tile([[0.1, 0.02, 0.0], [-0.1, 0.02, 0.0]], (frames, 1, 1))


def test_planted_feet_and_lifted_steps_do_not_skate():
    toes = standing()
    toes[40:52, 0, 1] += 0.05
    toes[:, 0, 2] = np.clip(np.arange(101) - 40, 0, 10) * 0.04
    assert foot_skating(toes) == 0


def test_a_stored_case_counts_only_slides_over_a_centimetre():
    toes = standing()
    toes[1:, 1, 0] -= np.cumsum([0.011] * 25 + [0.009] * 75)
    assert foot_skating(toes) == pytest.approx(0.25)


def test_frames_in_the_air_are_left_out():
    toes = standing()
    toes[51:, :, 1] += 0.2
    toes[:, :, 0] += np.arange(101)[:, None] * 0.02
    assert foot_skating(toes) == 1


def test_dancers_are_pooled():
    toes = np.stack([standing(), standing()], axis=1)
    toes[:, 1, :, 2] += np.arange(101)[:, None] * 0.02
    assert foot_skating(toes) == 0.5


@pytest.mark.parametrize("frames", [0, 1])
def test_no_frames_do_not_skate(frames):
    assert foot_skating(standing(frames)) == 0


@pytest.mark.parametrize("toes", [np.zeros((5, 22, 3)), np.zeros((2, 3)), np.full((5, 2, 3), np.nan)])
def test_invalid_toes_are_refused(toes):
    with pytest.raises(ValueError, match="toes must be"):
        foot_skating(toes)
