import pickle
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
from pydantic import ValidationError

from core.base.errors import EightcountError
from core.base.limits import MAX_MOVE_FILE_BYTES, MAX_MOVES_IN_FILE
from core.base.places import RESOURCES
from core.motion.engine.cell import Cell, Row
from core.motion.engine.performance import Performance
from core.motion.engine.route import stride
from core.motion.engine.traits import free_foot, traits
from core.motion.moves.channels import LAYERS, pack, unpack
from core.motion.moves.library import built_in, library, read_moves
from core.motion.moves.move import LATIN, STYLES, Move
from core.score.feet import natural_length, rhythm_at
from core.score.preview import preview_score

DANCED = [style for style in STYLES if style != "latin"]
POSES = ("opening", "freeze", "ending")
PLAIN = '[tap]\nname = "Tap 舞"\nstyles = ["jazz"]\ncues = ["Out", "In"]\n'
STEPS = 'feet = ["1 right 40 0 touch", "2 right 10 0"]\n'


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        path = tmp_path / "mine.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_moves(path)

    return read_text


def footwork(style):
    metre = 3 if style == "waltz" else 4
    return [
        move
        for move in library().values()
        if style in move.styles and move.metre == metre and move.lane == "steps"
    ]


def keys(move, layer):
    return unpack(move.tracks[layer], layer) if layer in move.tracks else np.zeros((1, 2))


@pytest.mark.parametrize("style", DANCED)
def test_each_style_can_dance_a_whole_song(style):
    moves = footwork(style)
    steps = [move for move in moves if move.role not in POSES and not move.plain]
    easy = [move for move in steps if move.difficulty == 1]
    for tempo in (60, 100, 140, 180):
        felt = [tempo * 12 * move.counts / natural_length(move, rhythm_at(move, tempo)) for move in easy]
        assert sum(move.tempo[0] <= own <= move.tempo[1] for move, own in zip(easy, felt, strict=True)) >= 12
    assert {move.role for move in steps if move.difficulty <= 2} >= {"step", "travel", "turn", "jump"}
    assert {free_foot(move) for move in easy} >= {"left", "right"}
    assert sum(move.heads for move in steps) >= 4
    assert sum(move.heads for move in easy) >= 2
    assert sum(not move.own_arms for move in easy) > len(easy) / 2
    assert all(sum(move.role == role for move in moves) >= 2 for role in POSES)


@pytest.mark.parametrize("style", DANCED)
def test_each_style_can_end_high_in_the_middle_and_low(style):
    levels = [keys(move, "level")[0, 1] for move in footwork(style) if move.role == "ending"]
    assert set(np.digitize(levels, [-0.35, -0.1])) == {0, 1, 2}


def test_endings_and_freezes_are_whole_on_count_one():
    for move in library().values():
        if move.role in ("ending", "freeze"):
            assert all(step.time <= 0 for step in move.steps), move.key
            assert all(len(keys(move, layer)) == 1 for layer in move.tracks), move.key


@pytest.mark.parametrize("style", ["jazz", "pom", "musical-theatre", "contemporary", "ballet"])
def test_advanced_dancers_have_double_turns_and_leaps_that_end_standing(style):
    advanced = [move for move in footwork(style) if move.difficulty == 3]
    assert sum(np.ptp(keys(move, "facing")[:, 1]) >= 4 * np.pi for move in advanced) >= 2
    assert any(move.role == "jump" for move in advanced)
    assert all(keys(move, "level")[-1, 1] > -0.15 for move in advanced)


@pytest.mark.parametrize(
    ("key", "counts"),
    [
        ("salsa-basic", [1, 2, 3, 5, 6, 7]),
        ("rumba-basic", [1, 2, 3, 5, 6, 7]),
        ("cha-cha", [1, 2, 3, 4, 4.5, 5, 6, 7, 8, 8.5]),
        ("samba-basic", [1, 1.75, 2, 3, 3.75, 4]),
        ("fallaway-rock", [1, 2, 3, 3.5, 4]),
        ("sur-place", [1, 2, 3, 4]),
    ],
)
def test_each_latin_dance_steps_in_its_own_rhythm(key, counts):
    move = library()[key]
    assert [step.time + 1 for step in move.steps] == counts
    assert len(set(move.styles) & set(LATIN)) == 1


def test_the_library_is_named_counted_and_cued():
    moves = library().values()
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in (RESOURCES / "moves").glob("*.toml")]
    written = sum(len(tables.keys() - {"shapes"}) for tables in files)
    assert len({move.name.casefold() for move in moves}) == len(moves) == written
    for move in moves:
        assert not re.search(r"[+;,(\[]| [RL]$", move.name) or move.key in ("opening-bowed", "opening-turned")
        assert len(move.cues) == move.counts
        assert set(move.styles) <= set(DANCED)
        if move.lane == "steps":
            assert move.counts in {3: (3, 6), 4: (2, 4, 8)}[move.metre]
            assert move.plain or not re.search(r"(?i)\b(walk|run|march|groove|sway)\b", move.name)


def test_the_library_is_read_again_only_when_a_file_changes(tmp_path, monkeypatch):
    monkeypatch.setattr("core.motion.moves.library._FOLDER", tmp_path)
    path, load = tmp_path / "mine.toml", built_in.__wrapped__
    path.write_text(PLAIN + STEPS, encoding="utf-8")
    first = load()
    path.write_text(PLAIN, encoding="utf-8")
    assert load() == read_moves(path) != first
    path.write_text(PLAIN + STEPS, encoding="utf-8")
    monkeypatch.delattr("core.motion.moves.library.read_moves")
    assert load() == first


def test_an_accent_in_an_older_file_changes_nothing(read):
    assert read(PLAIN + STEPS + "accent = 1") == read(PLAIN + STEPS)


def test_a_move_is_stored_whole():
    for move in library().values():
        assert Move.model_validate_json(move.model_dump_json()) == pickle.loads(pickle.dumps(move)) == move


def test_traits_follow_the_footwork_and_mirror():
    vine = library()["grapevine"]
    plain, other = traits(vine), traits(vine, True)
    assert (plain.first_foot, plain.free_foot, other.first_foot) == ("right", "left", "left")
    assert free_foot(vine, counts=2) == "right"
    assert vine.travel[0] == -1
    assert plain.first_pose[0, 0] == -other.first_pose[0, 0] < 0
    energies = [traits(library()[key]).energy for key in ("freeze", "groove", "grapevine", "grand-jete")]
    assert energies == sorted(energies)
    assert stride(library()["groove"]) == 0 < stride(vine) < stride(library()["walk"])


def test_half_time_is_the_same_move_at_half_the_speed():
    move = library()["arabesque"]
    assert (rhythm_at(move, 90), rhythm_at(move, 180)) == ((), (0, 24, 48, 72))
    plain, halved = (
        preview_score(move, tempo=tempo).poses(np.arange(4) * 60 / 90).positions for tempo in (90, 180)
    )
    assert np.abs(plain - halved).max() < 0.08


def test_the_example_in_the_manual_dances(read):
    manual = (Path(__file__).parents[4] / "docs" / "moves.md").read_text(encoding="utf-8")
    (move,) = read(re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)[0]).values()
    assert traits(move).energy > 0.15


def test_a_users_move_puts_the_foot_where_it_says(read):
    move = read(PLAIN + STEPS)["tap"]
    assert traits(move).first_pose[-1] == pytest.approx([-0.4, 0.02, 0], abs=1e-3)
    assert read(("\ufeff" + PLAIN + STEPS).replace("\n", "\r\n")) == {"tap": move}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAIN + 'feet = ["3 right 0 0"]', "move 'tap': feet: .*count from 1 to 2"),
        (PLAIN + 'feet = ["1 rihgt 0 0"]', "move 'tap': feet: .*not a foot; try left, right, both"),
        (PLAIN + 'feet = ["1 right 40"]', "feet: .*not a number"),
        (PLAIN + 'feet = ["1 right 1e9 0"]', "feet: .*not a number"),
        (PLAIN + 'feet = ["1 right jump"]', "feet: .*where the jump lands"),
        (PLAIN + 'feet = ["1 right kick", "2 right"]', "feet: .*say where it lands"),
        (PLAIN + 'arms = ["1 secnod"]', "arms: .*try second"),
        (PLAIN + 'torso = ["1 bow*99"]', "torso: .*not a number"),
        (PLAIN + 'level = ["1"]', "level: "),
        (PLAIN + 'stance = [""]', "stance: "),
        (PLAIN + "difficulty = 4", "move 'tap': difficulty"),
        (PLAIN + "tempo = [140, 90]", "move 'tap': tempo"),
        (PLAIN + "bounce = nan", "move 'tap': bounce"),
        (PLAIN + "colour = 1", "move 'tap': colour"),
        (PLAIN + "[shapes.arms.odd]\nhand = [0, 0, 0]", "shapes: arms.odd.hand"),
        ('name = "No heading"', "under a heading"),
        ("", "has 0 moves"),
        ("[tap", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (PLAIN.encode("utf-16"), "not UTF-8"),
        ("#" * (MAX_MOVE_FILE_BYTES + 1), "larger than"),
        ("".join(f"[m{index}]\n" for index in range(MAX_MOVES_IN_FILE + 1)), "a file holds"),
    ],
    ids=lambda value: repr(value)[-24:],
)
def test_a_mistake_names_the_file_the_move_and_the_field(read, text, cause):
    with pytest.raises(EightcountError, match=f"^mine.toml.*{cause}") as raised:
        read(text)
    assert "\n" not in str(raised.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(EightcountError, match=r"gone\.toml"):
        read_moves(tmp_path / "gone.toml")


@pytest.mark.parametrize(
    "change",
    [
        {"tracks": {"tail": pack(np.zeros((1, 2)))}},
        {"tracks": {"level": "not base 64"}},
        {"tracks": {"level": ""}},
        {"tracks": {"level": pack(np.zeros(3))}},
        {"tracks": {"level": pack(np.zeros((2, 2)))}},
        {"steps": [(1, 0, "step"), (0, 1, "step")]},
        {"counts": 1, "pace": 2},
    ],
)
def test_a_damaged_move_is_refused(change):
    with pytest.raises(ValidationError):
        library()["walk"].but(**change)


def test_whatever_passes_as_a_move_can_be_danced():
    rng = np.random.default_rng(0)

    def nonsense(key):
        steps = [
            (time, int(rng.integers(2)), str(rng.choice(["step", "jump", "shift", "lift"])), *rng.random(4))
            for time in np.sort(rng.integers(-4, 32, rng.integers(12)) / 4)
        ]
        tracks = {
            layer: pack(np.c_[np.arange(3), rng.normal(0, 10, (3, len(names)))])
            for layer, names in LAYERS.items()
        }
        attack = str(rng.choice(["sharp", "flowing", "flowing"]))
        return library()["walk"].but(
            key=key, steps=steps, tracks=tracks, attack=attack, heads=rng.random() < 0.3
        )

    moves = [nonsense(str(index)) for index in range(40)]
    starts = np.cumsum([0, *(move.counts for move in moves)]).tolist()
    row = Row(
        tuple(Cell(move.key, start, move.counts) for move, start in zip(moves, starts, strict=False)), ()
    )
    danced = Performance(np.arange(starts[-1] + 1.0).tolist(), {move.key: move for move in moves}, [row])
    assert np.isfinite(danced.poses(np.arange(0, starts[-1], 0.2)).positions).all()
    assert all(np.isfinite(traits(move).features).all() for move in moves)
