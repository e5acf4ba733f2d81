"""Point clouds."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from raygrip._base import checks

from . import arrays
from .columns import Floats
from .geometry import MAX_POINTS, Geometry


class PointCloud(Geometry):
    """A component that draws an (n, 3) array of points as small spheres, which can be picked by index.

    `size` is the diameter of the spheres, and scales with the entity. `colors` works as for a `Mesh`. A point
    that is not finite keeps its index, but is neither drawn nor picked.

    ```python
    points = np.random.default_rng(0).normal((0, 1.5, -1), 0.1, (1000, 3))
    app.spawn(rg.PointCloud(points, colors="teal", size=0.01))
    ```
    """

    def __init__(self, points: ArrayLike, colors: ArrayLike | None = None, *, size: float = 0.005) -> None:
        super().__init__()
        self.update(points, colors, size=size)

    @property
    def points(self) -> Floats:
        """The points in the entity's space, as a read-only (n, 3) array."""
        return self._now.form.vertices

    @property
    def size(self) -> float:
        """The diameter of each point."""
        return 2 * self._now.form.margin

    def update(
        self, points: ArrayLike | None = None, colors: ArrayLike | None = None, *, size: float | None = None
    ) -> None:
        """Change the point cloud for every entity that shares it. It works like `Mesh.update`."""
        with self._writing:
            form = self._now.form
            vertices, margin = form.vertices, form.margin
            if points is not None:
                vertices = arrays.floats(points, "A point cloud's points", finite=False, limit=MAX_POINTS)
            if size is not None:
                margin = checks.positive(size, "A point's size") / 2
            if points is not None or size is not None:
                form = form.changed(vertices, margin=margin)
            self._set(form, colors, "A point cloud's colors")

    def __repr__(self) -> str:
        return f"<PointCloud of {len(self._now.form.vertices):,} points>"

    def __reduce__(self) -> tuple[Any, ...]:
        form, colors, _ = self._now
        return _restore, (form.vertices, colors, 2 * form.margin)


def _restore(points: Floats, colors: ArrayLike | None, size: float) -> PointCloud:
    return PointCloud(points, colors, size=size)
