"""Trains the network of core/capture/film/lifting.py, and writes resources/models/lifting.npz.

python -m training.lifting SHARED        (needs jax and optax)

SHARED holds `street/` (AIST++, CC BY 4.0), `mocap/` (CMU) and `music/`. It learns from those captures and
from Eightcount's own dances. No video is used: each clip is given another build, seen through a made-up
camera, and marked with errors like the pose model's.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from core.analysis.cache import cached_analysis
from core.audio.decode import load_song
from core.base import disk_cache
from core.base.arrays import Floats, smoothed
from core.base.weights import save_weights
from core.capture.capture import Capture, load_capture
from core.capture.film import lifting
from core.capture.film.lifting import BONES, JOINTS, REACHES, Lifted, View
from core.capture.floor import planted
from core.capture.geometry import at_rows, turned
from core.compose.generate import make_take
from core.compose.settings import Settings
from core.motion.engine.solver import BALL_HEIGHT
from core.motion.geometry import about, dot
from core.motion.moves.move import STYLES
from core.motion.skeleton import FPS, JOINT, NAMES, OFFSETS, PARENTS, TOES, Poses

KEPT_ASIDE = ("salsa-60_03", "indian-94_04", "modern-ballet-05_11", "house-fm", "lock-fm")
"""Captures whose names start so are left for measuring."""
SONGS = ("folk-lets-go-fishin.ogg", "raggacore-goin-under.ogg", "ragtime-pistachio.ogg")
FRAMES, WIDTH, BATCH, FRESH, POOL = 128, 160, 10, 4, 1500
"""A clip's frames; the network's width; the clips in a step, how many are new, and how many are kept."""
_MARKS = [
    *((f"{side}{part}", (0, 0, 0)) for part in ("UpLeg", "Leg", "Foot") for side in ("Left", "Right")),
    *((f"{side}Foot", (0, -0.045, -0.035)) for side in ("Left", "Right")),
    *((f"{side}ToeBase", (0, 0, 0.03)) for side in ("Left", "Right")),
    *((f"{side}{part}", (0, 0, 0)) for part in ("Arm", "ForeArm", "Hand") for side in ("Left", "Right")),
    *(("Head", place) for place in ((0.065, 0.08, 0), (-0.065, 0.08, 0), (0, 0.07, 0.1))),
]
"""Where each of `lifting.POINTS` is on the body."""
_ON, _AT = [JOINT[name] for name, _ in _MARKS], np.array([place for _, place in _MARKS])
_WANDER = np.array([*np.repeat([1.1, 1.1, 0.8, 1.1, 1.3, 1.2, 1.5, 1.6, 0.8], 2), 0.8]) / 100
"""Metres by which each mark strays in the picture, slowly. Measured on the videos that were tuned on."""
_VAGUE = np.repeat([0.07, 0.07, 0.06, 0.06, 0.05], 2)
"""Metres by which the depth of each of the `BONES` does."""
_PART = [name.removeprefix("Left").removeprefix("Right") for name in NAMES]
_ALONG = {"UpLeg": 1, "Leg": 1, "Arm": 0, "ForeArm": 0}
_MATTERS = np.array([[1.0 if _ALONG.get(_PART[j]) == axis else 0.15 for axis in range(3)] for j in JOINTS])
"""A limb's direction counts for more than any other axis."""


def dances(shared: Path) -> list[list[Capture]]:
    """Street captures, other captures and composed dances. A clip is drawn from any of the three."""
    captured = [
        [load_capture(path) for path in sorted(folder.glob("*.bvh")) if not path.name.startswith(KEPT_ASIDE)]
        for folder in (shared / "street", shared / "mocap")
    ]
    return [*captured, [_composed(shared, style, seed) for style in STYLES for seed in range(len(SONGS))]]


def _composed(shared: Path, style: str, seed: int) -> Capture:
    if (kept := disk_cache.fetch(key := f"lifting-{style}-{seed}")) is None:
        song = "waltz-sweet.ogg" if style == "waltz" else SONGS[seed]
        analysis = cached_analysis(load_song(shared / "music" / song, duration=70))
        dance = make_take(analysis, Settings(style=style, seed=seed, difficulty=3 - seed % 2)).dance
        poses = dance.poses(np.arange(0, dance.duration, 1 / FPS))
        disk_cache.store(
            key, kept := {name: part[:, 0].astype("f4") for name, part in poses._asdict().items()}
        )
    return Capture(Poses(**kept), planted(Poses(**kept), FPS), FPS)


def example(capture: Capture, rng: np.random.Generator) -> tuple[View, Lifted]:
    def wander(frames: float, *shape: int) -> Floats:
        """Smooth noise of unit size."""
        knots = rng.standard_normal((int(FRAMES / frames) + 3, *shape))
        return 1.2 * at_rows(knots, rng.random() + np.arange(FRAMES) / frames)

    # Faster or slower, and sometimes coming to a standstill.
    pace = np.exp(rng.normal(-0.1, 0.25)) * (np.clip(0.4 + wander(40), 0, 1) if rng.random() < 0.2 else 1)
    times = np.cumsum(pace * np.ones(FRAMES)) / FPS
    times += rng.uniform(-0.3, max(capture.duration - times[-1], 0) + 0.3)
    poses, contacts = capture.poses_at(times), capture.contacts_at(times)
    hips, rotations = poses.positions[:, 0], poses.rotations
    if rng.random() < 0.4:  # These dancers bend their knees more than most people do.
        rotations = _straighter(rotations, rng.uniform(0.15, 0.7))

    build = {part: np.exp(rng.normal(0, 0.05, 3)) for part in _PART}
    upper, feet = rng.uniform(0.95, 1.32), rng.uniform(0.7, 1.3)
    build["UpLeg"][0], build["Arm"][0] = rng.uniform(0.85, 1.4), rng.uniform(0.8, 1.15)
    joints = np.zeros((FRAMES, len(NAMES), 3))
    for joint, part in list(enumerate(_PART))[1:]:
        size = {"UpLeg": 1, "Leg": 1, "Foot": 1, "ToeBase": feet, "Hand": upper**0.5}.get(part, upper)
        offset = OFFSETS[joint] * build[part] * size
        joints[:, joint] = joints[:, PARENTS[joint]] + rotations[:, PARENTS[joint]] @ offset
    # The other build stands on the same feet.
    joints += (poses.positions[:, TOES] - joints[:, TOES]).mean(axis=1, keepdims=True)
    points = joints[:, _ON] + turned(rotations[:, _ON], _AT + rng.normal(0, 0.008, _AT.shape))

    ahead = rotations[:, 0, :, 2].mean(axis=0)
    turn = rng.normal(-np.arctan2(ahead[0], ahead[2]), 0.4) if rng.random() < 0.6 else rng.uniform(0, 7)
    angles = rng.normal(0, 0.03), np.clip(rng.normal(0.14, 0.16), -0.35, 0.6), turn
    camera = about(2, np.array(angles[0])) @ about(0, np.array(angles[1])) @ about(1, np.array(angles[2]))
    points = points @ camera.T
    middle = points[:, :2].mean(axis=1)
    points -= middle[:, None]
    plane = points[..., :2] / (1 - points[..., 2:] * rng.uniform(0.05, 0.36))

    care = np.exp(rng.normal(-0.15, 0.35))
    strays = 0.7 * wander(12, len(_ON), 2) + 0.5 * wander(4, len(_ON), 2) + 0.5 * wander(1.5, len(_ON), 2)
    blunders = np.maximum(wander(5, len(_ON), 1) - 2.1, 0) * wander(8, len(_ON), 2) * 14
    plane += care * _WANDER[:, None] * (strays + blunders)
    # Only two pictures in three are read.
    plane[1:-1:3] = (plane[:-2:3] + plane[2::3]) / 2
    drift = np.gradient(middle[:, :2] + plane[:, :2].mean(axis=1), axis=0)
    if rng.random() < 0.35:  # The camera is held in a hand, and may follow the dancer.
        drift += rng.uniform(0, 0.005) * wander(10, 2) - rng.random() * smoothed(drift, 15) * (1, 0)
    plane = (plane - plane[:, :2].mean(axis=1, keepdims=True)) * (1 + 0.015 * wander(40, 1, 1))

    # The pose model's depth: too deep or too flat, leaning, with knees bent, and astray bone by bone.
    true = points[..., 2] + turned(camera @ rotations[:, :1], rng.normal(0, 0.03, _AT.shape))[..., 2]
    true[:, 4:10] -= rng.uniform(-0.05, 0.25) * (camera @ rotations[:, :1])[..., 2, 2]
    true += rng.normal(0.05, 0.12) * points[..., 1]
    vague = rng.uniform(0.4, 1.3)
    errors = vague * _VAGUE * (0.8 * wander(20, 10) + 0.6 * wander(6, 10) + 0.2 * wander(1.5, 10))
    errors += (true[:, BONES[1]] - true[:, BONES[0]]) * (
        np.repeat(rng.normal(-0.25, 0.2, 5), 2) + 0.15 * wander(25, 10)
    )
    wrong = np.zeros_like(true)
    for bone in (8, 9, *range(8)):
        wrong[:, BONES[1, bone]] = wrong[:, BONES[0, bone]] + errors[:, bone]
    wrong[:, 10:12] = 0.7 * wrong[:, 10:12].mean(axis=1, keepdims=True) + 0.3 * wrong[:, 10:12]
    wrong[:, 6:10], wrong[:, 16:] = wrong[:, [4, 5, 4, 5]], wrong[:, 10:11] + 0.04 * wander(20, 1)
    depth = true + wrong + 0.02 * vague * wander(10, len(_ON))

    view = View(plane, depth - depth[:, :2].mean(axis=1, keepdims=True), drift)
    flight = 10 * np.maximum(poses.positions[:, TOES, 1].min(axis=1, keepdims=True) - BALL_HEIGHT, 0)
    velocity = np.gradient(hips, axis=0) @ camera.T * FPS
    truth = Lifted(
        camera @ rotations[:, JOINTS], np.tile(camera[:, 1], (FRAMES, 1)), velocity, flight, contacts
    )
    return (view.mirrored(), truth.mirrored()) if rng.random() < 0.5 else (view, truth)


def _straighter(rotations: Floats, radians: float) -> Floats:
    """Each knee opens by up to `radians`, half at the thigh and half at the shin."""
    rotations = rotations.copy()
    for thigh, shin in ([JOINT[side + part] for part in ("UpLeg", "Leg")] for side in ("Left", "Right")):
        bend = np.arccos(dot(rotations[:, thigh, :, 1], rotations[:, shin, :, 1]).clip(-1, 1))
        opening = np.minimum(0.9 * bend, radians * np.clip(2 - bend, 0, 1)) / 2
        rotations[:, thigh] = rotations[:, thigh] @ about(0, opening)
        rotations[:, shin] = rotations[:, shin] @ about(0, -opening)
    return rotations


def train(sets: list[list[Capture]], steps: int) -> dict[str, Any]:
    import jax
    import jax.numpy as jnp
    import optax

    rng = np.random.default_rng(0)
    lengths = [np.array([capture.duration for capture in each]) for each in sets]

    def drawn() -> tuple[Floats, Floats]:
        kind = rng.choice(3, p=[0.35, 0.22, 0.43])
        view, truth = example(
            sets[kind][rng.choice(len(sets[kind]), p=lengths[kind] / lengths[kind].sum())], rng
        )
        return lifting.features(view), np.hstack([part.reshape(FRAMES, -1) for part in truth]).astype("f4")

    def loss(weights: Any, inputs: Any, targets: Any) -> Any:
        found, true = lifting.parts(lifting.network(weights, inputs, jnp)), lifting.parts(targets)

        def apart(errors: Any, axis: int = -1) -> Any:
            return jnp.sqrt((errors**2).sum(axis=axis) + 1e-3)

        errors = found.axes - true.axes
        return (
            (_MATTERS * (apart(errors, -2) + apart(jnp.diff(errors, axis=1, prepend=errors[:, :1]), -2)))
            .sum((-1, -2))
            .mean()
            + 1.5 * apart(found.up - true.up).mean()
            + 0.7 * apart(found.velocity - true.velocity).mean()
            + 0.7 * ((found.flight - true.flight) ** 2).mean()
            + 3 * optax.sigmoid_binary_cross_entropy(found.planted, true.planted).mean()
        )

    pool = [drawn() for _ in range(10 * BATCH)]
    ins, outs = (part.shape[1] for part in pool[0])
    shapes = {"in": (ins, WIDTH), "out": (WIDTH, outs), "straight": (ins, outs)}
    for reach in REACHES:
        shapes |= {f"near{reach}": (3 * WIDTH, WIDTH), f"mix{reach}": (WIDTH, WIDTH)}
    gains = {"in": 1, "ne": 1.4, "mi": 0.4, "ou": 0.1, "st": 0}
    weights = {
        name: rng.normal(0, gains[name[:2]] / np.sqrt(shape[0]), shape) for name, shape in shapes.items()
    }
    weights |= {f"{name}_bias": np.zeros(shape[1]) for name, shape in shapes.items() if name[0] in "ino"}
    weights = jax.tree.map(jnp.float32, weights)
    schedule = optax.warmup_cosine_decay_schedule(0, 1, 100, steps, 0.005)
    optimiser = optax.chain(
        optax.clip_by_global_norm(5),
        optax.adamw(lambda step: 0.002 * schedule(step), b2=0.98, weight_decay=0.03),
    )

    @jax.jit
    def step(weights: Any, state: Any, inputs: Any, targets: Any) -> Any:
        value, slope = jax.value_and_grad(loss)(weights, inputs, targets)
        change, state = optimiser.update(slope, state, weights)
        return optax.apply_updates(weights, change), state, value

    state, values = optimiser.init(weights), []
    for done in range(1, steps + 1):
        pool = pool[-POOL:] + [drawn() for _ in range(FRESH)]
        batch = [pool[index] for index in rng.integers(len(pool), size=BATCH)]
        weights, state, value = step(weights, state, *map(np.array, zip(*batch, strict=True)))
        values.append(float(value))
        if done % 500 == 0:
            print(f"step {done}: loss {np.mean(values[-500:]):.3f}", flush=True)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--steps", type=int, default=9000)
    arguments = parser.parse_args()
    weights = train(dances(arguments.shared), arguments.steps)
    save_weights(weights, lifting.WEIGHTS)


if __name__ == "__main__":
    main()
