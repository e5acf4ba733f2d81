"""Lets a hull stand still on a face with many corners, such as the bottom of a can.

The engine takes only four neighbouring corners of a face for its contacts, and rocks on them for ever.
A weightless pyramid inside the hull, whose base spans that face, gives it four that are far apart.
"""

import numpy as np

from .poses import Floats, Rows

MOST_FACES = 8
SMALLEST_SHARE = 0.02
"""Of the hull's area. Nothing stands for long on less."""


def pyramids_in(points: Floats, triangles: Rows) -> list[Floats]:
    """Five points for each large face of the hull that has more than four corners."""
    a, b, c = points[triangles].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    areas = np.linalg.norm(normals, axis=1)
    normals /= np.maximum(areas, 1e-300)[:, None]
    _, face_of = np.unique(np.round(normals * 997).astype(int), axis=0, return_inverse=True)
    face_of = face_of.ravel()
    shares = np.bincount(face_of, areas) / areas.sum()
    pyramids = []
    for face in np.argsort(-shares)[:MOST_FACES]:
        corners = points[np.unique(triangles[face_of == face])]
        if shares[face] >= SMALLEST_SHARE and len(corners) > 4:
            normal = areas[face_of == face] @ normals[face_of == face]
            pyramids.append(np.vstack([_widest_four(corners, normal), points.mean(axis=0)]))
    return pyramids


def _widest_four(corners: Floats, normal: Floats) -> Floats:
    """The ends of a long diagonal, and the corner furthest from it on each side."""
    first = np.linalg.norm(corners - corners.mean(axis=0), axis=1).argmax()
    second = np.linalg.norm(corners - corners[first], axis=1).argmax()
    across = corners @ np.cross(corners[second] - corners[first], normal)
    return corners[[first, across.argmax(), second, across.argmin()]]
