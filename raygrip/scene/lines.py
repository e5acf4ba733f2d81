"""Lines: paths, trails and wireframes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from raygrip._base import checks

from . import arrays
from .columns import Floats, Rows
from .geometry import MAX_TRIANGLES, Geometry, GeometryForm


class Lines(Geometry):
    """A component that draws lines, such as a path, a trail or a wireframe.

    `points` is an (n, 3) array. The points are joined in order, unless `segments` gives an (m, 2) array of
    the index pairs to join. A point that is not finite leaves a gap. `colors` works as for a `Mesh`, and
    `width` scales with the entity. Lines cannot be picked unless their entity has a collider.

    ```python
    app.spawn(rg.Lines([(0, 1, -1), (0.5, 1.2, -1), (1, 1, -1)], colors="orange"))
    ```
    """

    def __init__(
        self,
        points: ArrayLike,
        segments: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        *,
        width: float = 0.003,
    ) -> None:
        super().__init__()
        self.update(points, segments, colors, width=width)

    @property
    def points(self) -> Floats:
        """The points in the entity's space, as a read-only (n, 3) array."""
        return self._now.form.vertices

    @property
    def segments(self) -> Rows:
        """The index pairs of the points that are joined, as an (m, 2) array."""
        return segments_of(self._now.form)

    @property
    def width(self) -> float:
        """The thickness of the lines."""
        return 2 * self._now.form.margin

    def update(
        self,
        points: ArrayLike | None = None,
        segments: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        *,
        width: float | None = None,
    ) -> None:
        """Change the lines for every entity that shares them. It works like `Mesh.update`."""
        with self._writing:
            form = self._now.form
            vertices, margin = form.vertices, form.margin
            if points is not None:
                vertices = arrays.floats(points, "The points of lines", finite=False, limit=MAX_TRIANGLES)
            pairs = form.segments if segments is None else segments
            if pairs is not None:
                pairs = arrays.indices(pairs, "The segments of lines", 2, len(vertices), limit=MAX_TRIANGLES)
            if width is not None:
                margin = checks.positive(width, "A line's width") / 2
            self._set(form.changed(vertices, margin=margin, segments=pairs), colors, "The colors of lines")

    def __repr__(self) -> str:
        return f"<Lines through {len(self._now.form.vertices):,} points>"

    def __reduce__(self) -> tuple[Any, ...]:
        form, colors, _ = self._now
        return _restore, (form.vertices, form.segments, colors, 2 * form.margin)


def segments_of(form: GeometryForm) -> Rows:
    if form.segments is not None:
        return form.segments
    starts = np.arange(len(form.vertices) - 1, dtype=np.int32)
    return arrays.frozen(np.column_stack([starts, starts + 1]))


def _restore(points: Floats, segments: Rows | None, colors: ArrayLike | None, width: float) -> Lines:
    return Lines(points, segments, colors, width=width)
