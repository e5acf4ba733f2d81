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
    """A path through an (n, 3) array of points, or with (m, 2) `segments`, lines between those pairs.

    `width` is scaled with the entity. `colors` is as for a `Mesh`. A point that is not finite leaves a gap.
    Lines are not picked: give their entity a collider if they should be.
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
        """Read-only, in the entity's space."""
        return self._now.form.vertices

    @property
    def segments(self) -> Rows:
        """The pairs of points that are joined."""
        return segments_of(self._now.form)

    @property
    def width(self) -> float:
        """The thickness of each line."""
        return 2 * self._now.form.margin

    def update(
        self,
        points: ArrayLike | None = None,
        segments: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        *,
        width: float | None = None,
    ) -> None:
        """Change them for every entity that has them, as `Mesh.update` does."""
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
