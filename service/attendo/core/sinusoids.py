"""The table of positions, which the installer has to write without torch."""

import numpy as np

from attendo.core.arrays import Array


def sinusoids(positions: range, width: int, *, endpoint: bool) -> Array:
    """[positions, width]: all the sines, then all the cosines."""
    half = width // 2
    frequencies = 10_000 ** (-np.arange(half) / (half - endpoint))
    angles = np.array(positions)[:, None] * frequencies  # [positions, half]
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1, dtype=np.float32)
