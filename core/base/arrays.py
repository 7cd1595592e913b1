"""Names and small functions for arrays that every layer uses."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Indices = NDArray[np.integer]


def runs(mask: ArrayLike) -> list[tuple[int, int]]:
    """The first index of each run of True, and the index after its last."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def best_stretch(values: Floats) -> Indices:
    """The start and end of the stretch with the greatest sum."""
    sums = np.append(0, values.cumsum())
    end = (sums - np.minimum.accumulate(sums)).argmax()
    return np.array([sums[: end + 1].argmin(), end])


def smoothed(values: Floats, sigma: float) -> Floats:
    """A Gaussian filter along the first axis, as SciPy's `gaussian_filter1d` but with no slow import."""
    radius = gaussian_radius(sigma)
    kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    padded = np.pad(values, [(radius, radius)] + [(0, 0)] * (values.ndim - 1), mode="symmetric")
    return np.lib.stride_tricks.sliding_window_view(padded, len(kernel), axis=0) @ (kernel / kernel.sum())


def gaussian_radius(sigma: float) -> int:
    return int(4 * sigma + 0.5)
