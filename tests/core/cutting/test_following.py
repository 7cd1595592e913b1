import numpy as np
import pytest

from core.audio.music import Music
from core.compose.choreographer import blank
from core.compose.generate import make_take, measured_take
from core.compose.recutting import recut
from core.compose.settings import Settings
from core.compose.take import Take
from core.counts.corrections import shift_half
from core.cutting import edits
from core.cutting.passages import Cut
from core.cutting.recordings import sounded
from core.motion.moves.library import library
from core.score import cast_edits, entry_edits, marks
from core.score.mask import covered
from core.score.problems import problems

VERSE_2, CHORUS_2 = (21.43, 30.0), (30.0, 38.57)
EIGHT = 96


def after(demo, take, edit, *args, counts=None):
    before = Cut(Music.whole(45), counts or demo.analysis.counts, demo.analysis.events)
    cut = edit(before, *args)
    return recut(take, before, cut, sounded(cut, [demo]).analysis)


def between(score, first, last, shift=0):
    return [one._replace(start=one.start + shift) for one in score.entries if first <= one.start < last]


def roles(score):
    return [score.moves[entry.move].role for entry in score.rows["steps"][0]]


@pytest.fixture(scope="module")
def take(demo):
    """Five dancers, with the user's move, note, lock and formation in the second chorus."""
    made = make_take(demo.analysis, Settings(dancers=5, seed=2))
    score = entry_edits.place(made.score, library()["jazz-square"], 7 * EIGHT + 6, None)
    score = marks.added(score, [marks.mark_of(7 * EIGHT + 24, "note", "eyes front")])
    index = score.formation_on(8 * EIGHT)
    formations = list(score.formations)
    formations[index] = formations[index].but(author="user", name="Mine")
    return made.but(dance=score.but(formations=formations, locks=[(8 * EIGHT, 9 * EIGHT)]))


def test_moves_locks_formations_and_marks_follow_their_music(demo, take):
    old, new = take.score, after(demo, take, edits.deleted, VERSE_2).score
    assert new.locks == ((6 * EIGHT, 7 * EIGHT),)
    assert between(new, 6 * EIGHT, 7 * EIGHT) == between(old, 8 * EIGHT, 9 * EIGHT, -2 * EIGHT)
    assert [(one.move, one.start) for one in new.entries if one.author == "user"] == [
        ("jazz-square", 5 * EIGHT + 6)
    ]
    assert [(mark.tick, mark.text) for mark in new.marks] == [(5 * EIGHT + 24, "eyes front")]
    assert (
        new.formations[new.formation_on(6 * EIGHT)].spots == old.formations[old.formation_on(8 * EIGHT)].spots
    )
    assert between(new, 0, 3 * EIGHT) == between(old, 0, 3 * EIGHT)
    assert not [one for one in problems(new) if one.kind == "collision"]


def cut_and_put_back(demo, take, spans, meanwhile=lambda score: score):
    """The take is saved and read again in between."""
    cut = Cut(Music.whole(45), demo.analysis.counts, demo.analysis.events)
    for span in spans:
        before, cut = cut, edits.deleted(cut, span)
        take = recut(take, before, cut, sounded(cut, [demo]).analysis)
    assert not [one for one in take.score.entries if one.author == "user"]
    take = Take.model_validate_json(take.but(dance=meanwhile(take.score)).model_dump_json())
    whole = edits.uncut(cut, [demo])
    return recut(take, cut, whole, sounded(whole, [demo]).analysis).score


@pytest.mark.parametrize("spans", [[CHORUS_2], [(34.29, 45), (21.43, 34.29)], [(0, 38.57)]])
def test_the_users_work_comes_back_with_its_music(demo, take, spans):
    old, new = take.score, cut_and_put_back(demo, take, spans)
    assert (new.locks, new.marks, new.offcuts) == (old.locks, old.marks, ())
    assert [one for one in new.entries if one.author == "user"] == [
        one for one in old.entries if one.author == "user"
    ]
    assert between(new, 8 * EIGHT, 9 * EIGHT) == between(old, 8 * EIGHT, 9 * EIGHT)
    assert [one for one in new.formations if one.is_kept] == [one for one in old.formations if one.is_kept]
    assert roles(new).count("opening") == roles(new).count("ending") == 1
    assert not [one for one in problems(new) if one.kind == "collision"]


def test_it_comes_back_for_the_cast_and_the_stage_of_the_day(demo, take):
    noted = take.but(dance=marks.added(take.score, [marks.mark_of(7 * EIGHT, "note", "smile", (3,))]))

    def recast(score):
        score = cast_edits.remove_dancer(cast_edits.set_stage(score, (12, 9)), 1)
        return cast_edits.set_absent(cast_edits.add_dancer(cast_edits.add_dancer(score)), 0, True)

    new = cut_and_put_back(demo, noted, [CHORUS_2], recast)
    assert [(one.move, one.who) for one in new.entries if one.author == "user"] == [
        ("jazz-square", new.everybody)
    ]
    assert [(mark.text, mark.who) for mark in new.marks] == [("smile", (2,)), ("eyes front", ())]
    assert "Mine" in [one.name for one in cast_edits.original(new).formations]


def test_nothing_is_kept_of_what_was_all_the_composers(demo, take):
    assert not after(demo, take, edits.deleted, (4.29, 12.86)).score.offcuts


def test_a_repeat_is_danced_twice(demo, take):
    new = after(demo, take, edits.repeated, CHORUS_2).score
    assert [one.start for one in new.entries if one.author == "user"] == [7 * EIGHT + 6, 9 * EIGHT + 6]
    assert between(new, 10 * EIGHT, 11 * EIGHT) == between(take.score, 8 * EIGHT, 9 * EIGHT, 2 * EIGHT)
    assert len(new.marks) == len(new.locks) == 2


def test_the_poses_go_to_the_new_ends(demo):
    take = make_take(demo.analysis, Settings(seed=1))
    for edit, args in ((edits.moved, [(38.6, 45), 12.9]), (edits.moved, [(0, 4.3), 21.4])):
        new = after(demo, take, edit, *args).score
        assert (roles(new)[0], roles(new)[-1]) == ("opening", "ending")
        assert roles(new).count("opening") == 1
        assert covered(new, new.entries)[0].mean() > 0.98


def test_open_counts_stay_open_and_no_move_runs_across_a_join(demo):
    settings, move = Settings(dancers=2), library()["jazz-square"]
    score = blank(demo.analysis.counts, settings)
    for tick in (5 * EIGHT - 24, 7 * EIGHT):
        score = entry_edits.place(score, move, tick, None)
    new = after(demo, measured_take(score, demo.analysis, settings), edits.deleted, VERSE_2).score
    assert [(one.start, one.length) for one in new.entries] == [(5 * EIGHT - 24, 24), (5 * EIGHT, 48)]


def test_a_beep_moves_everything_and_changes_nothing(demo, take):
    new = after(demo, take, edits.with_lead, True, 1.5).score
    assert (new.entries, new.formations) == (take.score.entries, take.score.formations)
    times = np.array([0.5, 14.0, 33.3])
    assert new.poses(times + 2).positions == pytest.approx(take.score.poses(times).positions, abs=0.003)


def test_a_take_on_earlier_counts_keeps_its_own_timing(demo, take):
    counts = shift_half(demo.analysis.counts)
    new = after(demo, take, edits.with_lead, False, 2.0, counts=counts).score
    assert np.array(new.beats) == pytest.approx(np.array(take.score.beats) + 2)


@pytest.mark.parametrize(
    "settings", [Settings(method="ac"), Settings(method="ur"), Settings(method="ac", steps=50)]
)
def test_the_papers_agent_follows_too(demo, settings):
    take = make_take(demo.analysis, settings)
    take = take.but(dance=take.dance.locking((34.3, 38.5)))
    new, gone = after(demo, take, edits.deleted, VERSE_2).line, 8.57
    assert new.locks[0] == pytest.approx((34.3 - gone, 38.5 - gone), abs=0.01)
    assert new.duration == pytest.approx(45 - gone, abs=0.01)
    for time in (3.1, 10.2, 35.2, 37.3):
        assert new.states[new.step_at(time - gone * (time > 30))] == pytest.approx(
            take.line.states[take.line.step_at(time)], abs=settings.method != "ac" or bool(settings.steps)
        )
