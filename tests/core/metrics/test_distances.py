import numpy as np
import pytest
from scipy.linalg import sqrtm

from core.metrics.distances import diversity, fid

CLOUD = np.random.default_rng(0).normal(size=(200, 6))


def test_a_set_is_no_distance_from_itself():
    assert fid(CLOUD, CLOUD) == pytest.approx(0, abs=1e-9)
    assert fid(CLOUD[:3], CLOUD[:3]) == pytest.approx(0, abs=1e-5)
    assert diversity([CLOUD, CLOUD[::-1]]) == pytest.approx(0, abs=1e-9)


def test_stored_cases():
    assert fid(np.array([[0.0], [2]]), np.array([[1.0], [7]])) == pytest.approx(9 + 8)
    assert diversity([np.array([[0.0, 0]]), np.array([[3.0, 0]]), np.array([[0.0, 3], [0, 5]])]) == 4


def test_fid_is_the_textbook_formula():
    other = CLOUD[:90] @ np.random.default_rng(1).normal(size=(6, 6)) + 1
    a, b = np.cov(CLOUD.T), np.cov(other.T)
    expected = np.square(CLOUD.mean(0) - other.mean(0)).sum() + np.trace(a + b - 2 * sqrtm(a @ b).real)
    assert fid(CLOUD, other) == pytest.approx(expected)


def test_too_little_gives_no_figure():
    assert fid(CLOUD[:0], CLOUD) is fid(CLOUD, CLOUD[:1]) is None
    assert diversity([]) is diversity([CLOUD, CLOUD[:0]]) is None


@pytest.mark.parametrize("bad", [CLOUD[:, :2], CLOUD[0], CLOUD * np.nan])
def test_invalid_features_are_refused(bad):
    with pytest.raises(ValueError, match="features must be"):
        fid(CLOUD, bad)
    with pytest.raises(ValueError, match="features must be"):
        diversity([CLOUD, bad])
