import numpy as np
import pytest

from core.base.errors import EightcountError
from core.capture.capture import load_capture
from core.metrics import autoencoder
from core.metrics.clips import described
from core.metrics.distances import fid
from core.metrics.reference import features_of, load_reference, piece_of
from core.motion.geometry import about
from core.motion.skeleton import Poses
from core.score.line import LineDance
from tests.bvh_samples import JAZZ, danced, library_take, reference_folder, saved


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return reference_folder(tmp_path_factory.mktemp("reference"))


@pytest.fixture(scope="module")
def reference(folder):
    return load_reference(folder)


def fid_of(reference, take):
    return fid(features_of(take), reference.real)


def test_clips_say_nothing_of_place_or_heading():
    turn = about(1, np.array(2.5))
    moved = Poses(danced().positions @ turn.T + (3, 0, -2), turn @ danced().rotations)
    assert described(moved) == pytest.approx(described(danced()), abs=1e-4)


def test_the_floor_is_under_the_ceilings(reference):
    assert 0 < 3 * reference.floor < min(reference.frozen, reference.shuffled)


def test_the_same_dancing_is_nearer_than_other_dancing(reference):
    same, other = (
        fid_of(reference, library_take(keys * 4)[0]) for keys in (JAZZ, ("pirouette", "running-man"))
    )
    assert 3 * same < other


def test_a_take_with_no_clip_has_no_fid(reference):
    take = library_take(("step-touch",))[0]
    assert fid_of(reference, take) is None
    assert fid_of(reference, take.but(dance=LineDance(times=(0, 9), states=(0,), state_count=2))) is None


def test_without_a_folder_the_reference_is_the_dancers_that_ship():
    usual = load_reference()
    assert usual.explained > 0.6
    assert 0 < 5 * usual.floor < min(usual.frozen, usual.shuffled)
    assert usual.floor < fid_of(usual, library_take(JAZZ * 4)[0])


def test_real_dancers_are_near_the_reference_that_ships(shared):
    pieces = [piece_of(load_capture(path)) for path in sorted((shared / "street").glob("*.bvh"))[::8]]
    usual = load_reference()
    assert fid(autoencoder.features(autoencoder.trained(), pieces), usual.real) < usual.frozen / 10


def test_too_little_reference_is_said(tmp_path):
    saved(tmp_path)
    with pytest.raises(EightcountError, match=r"Too little reference .*: \d s .* at least 60 s"):
        load_reference(tmp_path)
