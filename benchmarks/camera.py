"""How large the performance camera shows dancers, and how often it hides them: python -m benchmarks.camera"""

import numpy as np
from PySide6.QtCore import QRectF

from benchmarks.common import SHARED, analysed, table
from core.compose.generate import make_take
from core.compose.settings import Settings
from core.compose.take import Take
from core.motion.skeleton import JOINT
from renderers.body.framing import shot_at
from renderers.scene import Look

SONGS = ("pop-northern-star.ogg", "reggae-miedo.mp3", "spanish-fantasma.mp3")
CASES = ((7, 16 / 9), (24, 16 / 9), (9, 9 / 16), (24, 9 / 16))
_STANDING, _HALF_WIDTH = 1.7, 0.18


def seen(take: Take, look: Look, aspect: float, t: float) -> tuple[float, float, float]:
    """The nearest dancer's standing height in the picture, the share in it, and the share of those hidden.

    Hidden is with the chest behind another's trunk or head.
    """
    camera = shot_at(take, t, look, aspect).camera(QRectF(0, 0, aspect, 1))
    joints = take.dance.pose_at(t).positions
    spots = joints[:, 0] * (1, 0, 1)
    heights = camera.project(spots)[:, 1] - camera.project(spots + np.array([0, _STANDING, 0]))[:, 1]
    hips, chests, heads = (camera.project(joints[:, JOINT[name]]) for name in ("Hips", "Spine2", "Head"))
    scales, depths = camera.scale(spots), camera.depth(spots)
    is_in = (chests[:, 0] > 0) & (chests[:, 0] < aspect)
    abreast = np.abs(chests[:, :1] - chests[:, 0]) < _HALF_WIDTH * scales
    level = (chests[:, 1:] > heads[:, 1] - 0.2 * scales) & (chests[:, 1:] < hips[:, 1])
    is_hidden = (abreast & level & (depths[:, None] > depths)).any(1)
    return heights[is_in].max(), is_in.mean(), is_hidden[is_in].mean()


def main() -> None:
    rows: list[list[object]] = [
        ["Dancers", "Picture", "Height, median %", "10th percentile", "Time on everybody, %", "Hidden, %"]
    ]
    analyses = [analysed(SHARED / "music" / name) for name in SONGS]
    for dancers, aspect in CASES:
        frames = []
        for analysis in analyses:
            take = make_take(analysis, Settings(dancers=dancers))
            look = Look(clean=True, sections=analysis.counts.sections)
            frames += [seen(take, look, aspect, t) for t in np.arange(0, analysis.duration, 1.3).tolist()]
        heights, shown, hidden = 100 * np.array(frames).T
        sizes = np.percentile(heights, [50, 10])
        shape = "16:9" if aspect > 1 else "9:16"
        rows.append([dancers, shape, *sizes, 100 * np.mean(shown == 100), hidden.mean()])
    table(rows)


if __name__ == "__main__":
    main()
