"""What a scanner measured at each point, beside its place."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

DARKEST = 40
"""Of 255, so that the weakest points still show their shading."""
SAMPLES = 50_000


@dataclass(frozen=True, slots=True, eq=False)
class Intensity:
    """A component with the intensity that a scanner measured at each point.

    `app.load` adds it to the entity of a `PointCloud` if the file has intensities.
    """

    values: NDArray[Any]
    """The intensity of each point, as it is stored in the file."""

    @property
    def colors(self) -> NDArray[np.uint8]:
        """An (n, 3) array of greys, from dark at the 1st percentile to white at the 99th."""
        sample = self.values[:: len(self.values) // SAMPLES + 1].astype(np.float64)
        sample = sample[np.isfinite(sample)]
        low, high = np.percentile(sample, (1, 99)) if len(sample) else (0, 0)
        with np.errstate(all="ignore"):
            shares = np.nan_to_num((self.values - low) / (high - low), nan=0.5).clip(0, 1)
        greys = np.asarray(np.rint(DARKEST + shares * (255 - DARKEST)), np.uint8)
        return greys[:, None].repeat(3, axis=1)
