"""The 33 points that the pose model marks on a body. Each pair is left, then right."""

import numpy as np

COUNT = 33
NOSE, EARS = 0, [7, 8]
SHOULDERS, ELBOWS, WRISTS, LITTLE_FINGERS, INDEX_FINGERS = ([left, left + 1] for left in range(11, 21, 2))
HIPS, KNEES, ANKLES, HEELS, TOES = ([left, left + 1] for left in range(23, 33, 2))
LEGS = list(range(25, 33))
OTHER_SIDE = np.array(
    [0, 4, 5, 6, 1, 2, 3, *(point + 1 if point % 2 else point - 1 for point in range(7, COUNT))]
)
