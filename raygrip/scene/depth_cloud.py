"""The points that a depth camera sees."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip._base import checks
from raygrip.ecs import Component
from raygrip.ecs.mistakes import explain

from .arrays import Bytes, frozen
from .columns import Floats
from .images import ImageLike, doubt_about, read_values, to_pixels
from .intrinsics import Pinhole, as_pinhole, as_resolution
from .transform import Transform

MOST_PIXELS = 4096
"""A side. Every graphics card takes as many."""
FAR = 100
"""Metres. A picture with nothing nearer is probably in millimetres."""

_log = logging.getLogger("raygrip")


class DepthShot(NamedTuple):
    depth: NDArray[Any]
    """uint16 millimetres or float32 metres, with 0 for a hole."""
    colors: Bytes | None


class DepthCloud(Component):
    """A component that draws the images of a depth camera as points, one for each pixel.

    `intrinsics` is the 3x3 camera matrix or (fx, fy, cx, cy), for images of the given `resolution`, which is
    (width, height). The entity stands for the camera, and looks along its -Z axis with +Y up. `size` is the
    diameter of the points. By default, each point is as large as its pixel.

    The points are computed on the GPU, so they cannot be picked, have no bounding box and cast no shadow.

    ```python
    cloud = rg.DepthCloud((525, 525, 319.5, 239.5), (640, 480))
    app.spawn(cloud, rg.Transform((0, 1.4, 0)))
    cloud.update(np.full((480, 640), 1500, np.uint16))
    ```
    """

    requires = (Transform,)

    def __init__(
        self, intrinsics: ArrayLike, resolution: Sequence[int], *, size: float | None = None
    ) -> None:
        self._pinhole, self._resolution = as_pinhole(intrinsics), as_resolution(resolution)
        checks.number(max(self._resolution), "A side of a depth camera's resolution", 1, MOST_PIXELS)
        self._size = None if size is None else checks.positive(size, "A point's size")
        self._shot: DepthShot | None = None
        self._warned = self._warned_of_unit = False

    def update(self, depth: ArrayLike, colors: ImageLike | None = None) -> None:
        """Show a new depth image. Any thread may call this. It copies the data and does not block.

        `depth` is a (height, width) array of distances along the camera's axis, as uint16 millimetres or as
        floats in metres. Pixels that are masked, or are not positive and finite, get no point. `colors` is a
        colour image that is aligned with the depth image, and may have a different resolution.
        """
        given, shape = np.ma.filled(np.asanyarray(depth), 0), self._resolution[::-1]
        if given.dtype.kind != "f" and (given.dtype.kind, given.itemsize) != ("u", 2):
            raise TypeError(
                f"Depth must be uint16 millimetres or floats in metres, not {given.dtype}. Use astype()."
            )
        if given.shape not in (shape, (*shape, 1)):
            raise ValueError(
                f"Depth must have the shape {shape}, which is (height, width), not {given.shape}."
            )
        with np.errstate(over="ignore"):
            copy = np.array(given.reshape(shape), np.float32 if given.dtype.kind == "f" else "<u2", order="C")
        if given.dtype.kind == "f":  # here, as drivers may optimise a test for NaN away
            np.copyto(copy, 0, where=~((copy > 0) & (copy < np.inf)))
            self._doubt_unit(copy[::16, ::16])
        pixels = None if colors is None else self._pixels(colors)
        self._shot = DepthShot(frozen(copy), pixels)  # one store, so no lock

    def _doubt_unit(self, sample: NDArray[Any]) -> None:
        if not self._warned_of_unit and len(found := sample[sample > 0]) and found.min() > FAR:
            self._warned_of_unit = True
            _log.warning(
                "raygrip: %s takes floats as metres, so its points are over %d m away. "
                "If they are millimetres, divide them by 1000.",
                self,
                FAR,
            )

    def _pixels(self, colors: ImageLike) -> Bytes:
        values = read_values(colors)
        if max(values.shape) > MOST_PIXELS:
            raise ValueError(
                f"A side of a depth cloud's colors can be {MOST_PIXELS} at most. Scale them down."
            )
        if not self._warned and (doubt := doubt_about(values)):
            self._warned = True
            _log.warning("raygrip: %s Pass that texture's pixels as the colors of %s.", doubt, self)
        return to_pixels(values)

    @property
    def resolution(self) -> tuple[int, int]:
        """The width and height of the depth images, in pixels."""
        return self._resolution

    @property
    def size(self) -> float | None:
        """The diameter of each point, or `None` if each is as large as its pixel."""
        return self._size

    def to_points(self) -> Floats:
        """Return the latest points as an (n, 3) array in the entity's space, for use in a `PointCloud`.

        The points are in row-major pixel order. Pixels without a depth give NaN.
        """
        (fx, fy, cx, cy), (width, height), shot = self._pinhole, self._resolution, self._shot
        depth = np.zeros((height, width)) if shot is None else shot.depth
        metres = np.where(depth > 0, depth / (1000.0 if depth.dtype.kind == "u" else 1.0), np.nan)
        down, across = np.indices((height, width))
        return np.stack([(across - cx) / fx * metres, (cy - down) / fy * metres, -metres], 2).reshape(-1, 3)

    def __repr__(self) -> str:
        return "<DepthCloud of {} x {}>".format(*self._resolution)


def shot_of(cloud: DepthCloud) -> DepthShot | None:
    """Its pictures as they are now. Each update makes a new object."""
    return cloud._shot


def pinhole_of(cloud: DepthCloud) -> Pinhole:
    return cloud._pinhole


explain(DepthCloud, exact=True)
