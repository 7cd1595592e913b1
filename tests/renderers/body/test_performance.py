"""Videos without counts: their look, their camera and their costumes."""

from dataclasses import replace
from itertools import combinations
from typing import get_args

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from core.counts.model import Section
from core.score.appearance import Build, Costume, Hair
from core.score.cast_edits import set_appearance
from core.score.wing_edits import enter
from renderers.body.framing import shot_at
from renderers.palette import GOLD
from renderers.scene import Look
from tests.scenes import COUNTS, near, picture, scene_of, score_take
from tests.written_dances import written_take

LOOK = Look(clean=True, sections=COUNTS.sections)
LANDSCAPE, PORTRAIT = (1920, 1080), (1080, 1920)


def in_eights(take):
    return take.but(dance=take.dance.but(eights=(0, 96, 192, 288)))


def joints_seen(take, t, size, look=LOOK):
    camera = shot_at(take, t, look, size[0] / size[1]).camera(QRectF(0, 0, *size))
    return camera.project(take.dance.pose_at(t).positions) / size


def test_only_practice_has_tape_on_the_floor():
    scene = scene_of(score_take(2), inset=False)
    changes = ({}, {"show_counts": True}, {"rehearsal": True})
    gold = [near(picture(replace(scene, **each), size=(960, 540))[300:], GOLD, 50).sum() for each in changes]
    assert gold[0] < 50 < 500 < min(gold[1:])


@pytest.mark.parametrize("dancers", [2, 9, 24])
def test_each_section_opens_on_everybody(dancers):
    for size in (LANDSCAPE, PORTRAIT):
        for t in (0, 2.3, 8, 10.6):
            seen = joints_seen(in_eights(score_take(dancers)), t, size)
            assert 0 < seen.min() < seen.max() < 1


def test_the_camera_holds_within_a_section_and_the_light_comes_back_with_the_music():
    sections = (*COUNTS.sections, Section(start=12, label="A", name="Verse 2"))
    shots = [shot_at(score_take(7), t, replace(LOOK, sections=sections), 16 / 9) for t in (0, 7.9, 8, 12)]
    assert shots[0] == shots[1]
    assert abs(shots[2].turn - shots[1].turn) >= 14
    assert shots[0].lights.gel == shots[3].lights.gel != shots[2].lights.gel


@pytest.mark.parametrize("dancer", [0, 5])
def test_an_upright_picture_closes_in_on_the_highlighted_dancer(dancer):
    seen = joints_seen(in_eights(score_take(9)), 6, PORTRAIT, replace(LOOK, highlight=dancer))[dancer]
    assert np.ptp(seen[:, 1]) > 0.22
    assert 0 < seen.min() < seen.max() < 1


def test_an_upright_picture_goes_close_and_ends_on_everybody():
    take, look = in_eights(score_take(9)), replace(LOOK, sections=COUNTS.sections[:1])
    seen = [joints_seen(take, t, PORTRAIT, look) for t in np.arange(0, take.dance.duration, 0.25)]
    whole = [(joints.min((1, 2)) > 0) & (joints.max((1, 2)) < 1) for joints in seen]
    tallest = [
        np.ptp(joints[is_whole, :, 1], axis=1).max() for joints, is_whole in zip(seen, whole, strict=True)
    ]
    assert np.percentile(tallest, 70) > 0.25
    assert whole[-1].all()


def test_dancers_in_the_wings_do_not_widen_the_shot():
    take = written_take()
    late = take.but(dance=enter(take.dance, 28 * 12, [0, 2]))
    assert shot_at(late, 1, LOOK, 9 / 16).zoom > 1.5 * shot_at(take, 1, LOOK, 9 / 16).zoom


def test_a_solo_is_not_widened_by_those_who_enter_as_it_ends():
    take = written_take()
    solo = take.but(dance=enter(take.dance, 16 * 12, [0, 2]))
    assert shot_at(solo, 7, LOOK, 1).zoom > 1.5 * shot_at(solo, 12, LOOK, 1).zoom


def test_an_empty_stage_is_still_filmed():
    take = written_take()
    shot = shot_at(take.but(dance=enter(take.dance, 28 * 12, [0, 1, 2])), 1, LOOK, 9 / 16)
    assert 0.03 < shot.zoom < 0.5


@pytest.mark.parametrize(("trait", "kind"), [("build", Build), ("hair", Hair), ("costume", Costume)])
def test_every_choice_looks_different(trait, kind):
    take = score_take()
    dressed = (take.but(dance=set_appearance(take.dance, [0], **{trait: one})) for one in get_args(kind))
    pictures = [picture(scene_of(one, view="side"), size=(400, 500)) for one in dressed]
    assert all((np.abs(one - other).max(-1) > 30).sum() > 40 for one, other in combinations(pictures, 2))
