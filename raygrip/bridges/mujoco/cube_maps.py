"""Cube textures, which colour a point by its direction from the middle, as flat pictures and uvs.

The six sides lie in two rows of three. Each has a margin that continues it over its neighbours, so a
triangle may cross an edge of the cube and still be mapped by one side.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .surfaces import DIRECTION, Floats

_X, _Y, _Z = np.eye(3)
SIDES = np.array(
    [(-_Z, -_Y, _X), (_Z, -_Y, -_X), (_X, _Z, _Y), (_X, -_Z, -_Y), (_X, -_Y, _Z), (-_X, -_Y, -_Z)]
)
"""The right, down and outward direction of each, in OpenGL's order."""
REACH = 1.25
"""Of a side with its margin, where the side itself reaches 1."""
MOST_BEND, MOST_SPLITS = 0.02, 5
QUARTERS = [(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)]


def unfold(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """From six squares in a column, or from one that is on every side."""
    width = pixels.shape[1]
    squares = pixels.reshape(-1, width, width, pixels.shape[2])
    count = 2 * round(REACH * np.clip(width, 64, 512) / 2)
    right, down = np.meshgrid(*[((np.arange(count) + 0.5) / count * 2 - 1) * REACH] * 2)
    grid, cells = np.dstack([right, down, np.ones_like(right)]).reshape(-1, 1, 3), []
    for axes in SIDES:
        directions = grid @ axes
        sides = _side_of(directions)
        column, row = ((_project(directions, sides)[:, 0] + 1) / 2 * width).clip(0, width - 1).astype(int).T
        cells.append(squares[sides % len(squares), row, column].reshape(count, count, -1))
    return np.vstack([np.hstack(cells[:3]), np.hstack(cells[3:])])


def wrap(surface: Floats, scale: Floats) -> tuple[Floats, Floats]:
    """The surface and its uvs. The map is not linear, so triangles are split where it bends too much."""
    done, uvs = [], []
    for splits_left in range(MOST_SPLITS, -1, -1):
        six = np.hstack([surface, (surface + np.roll(surface, -1, axis=1)) / 2])
        directions = six[..., DIRECTION] * scale
        sides = _side_of(directions)
        corners, middles = np.split(_project(directions, sides), 2, axis=1)
        bend = np.abs((corners + np.roll(corners, -1, axis=1)) / 2 - middles).max(axis=(1, 2))
        fine = ((bend < MOST_BEND) & (np.abs(corners).max(axis=(1, 2)) < REACH)) | (not splits_left)
        cell = np.column_stack([sides % 3, sides // 3])[:, None]
        done.append(surface[fine])
        uvs.append(((cell + (corners / REACH).clip(-1, 1) / 2 + 0.5) / (3, 2))[fine])
        surface = six[~fine][:, QUARTERS].reshape(-1, *surface.shape[1:])
    return np.vstack(done), np.vstack(uvs)


def _side_of(directions: Floats) -> NDArray[np.intp]:
    """The side that each row of directions faces on the whole."""
    return np.asarray((directions.sum(axis=1) @ SIDES[:, 2].T).argmax(axis=1))


def _project(directions: Floats, sides: NDArray[np.intp]) -> Floats:
    seen = directions @ SIDES[sides].swapaxes(1, 2)
    return np.asarray(seen[..., :2] / seen[..., 2:].clip(1e-12))
