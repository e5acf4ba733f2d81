"""For formats that place their parts by matrices, and may use one part many times."""

from __future__ import annotations

import numpy as np

from raygrip.scene import Mesh, Quat, Transform

from ..model_file import AGAIN, check_limits
from ..model_node import ModelNode
from .make_geometry import Array

MAX_PARTS = 200_000
SHEAR_TOLERANCE = 1e-4


def placed(name: str | None, children: list[ModelNode], matrix: Array) -> ModelNode:
    """A node at a 4x4 matrix."""
    if not np.isfinite(matrix).all():
        raise ValueError(f"It is damaged: the matrix of {name or 'a part'} is not finite. {AGAIN}")
    outer, *inner = split_matrix(matrix)
    return ModelNode(
        name, [ModelNode(None, children, transform=inner[0])] if inner else children, transform=outer
    )


def split_matrix(matrix: Array) -> list[Transform]:
    """A finite 4x4 matrix as one transform or two. No `Transform` can shear, but one inside another can."""
    linear, position = np.asarray(matrix[:3, :3], np.float64), matrix[:3, 3]
    scale = np.linalg.norm(linear, axis=0)
    if scale.all() and abs((axes := linear / scale).T @ axes - np.eye(3)).max() < SHEAR_TOLERANCE:
        if np.linalg.det(axes) < 0:
            scale[axes.diagonal().argmin()] *= -1
        return [Transform(position, _rotation(linear / scale), scale)]
    outer, scale, inner = np.linalg.svd(linear)
    for axes in (outer.T, inner):
        if np.linalg.det(axes) < 0:
            axes[2], scale[2] = -axes[2], -scale[2]
    return [Transform(position, _rotation(outer), scale), Transform(rotation=_rotation(inner))]


def _rotation(axes: Array) -> Quat:
    return Quat.looking(-axes[:, 2], axes[:, 1])


def check_parts(count: int) -> None:
    if count > MAX_PARTS:
        raise ValueError(f"It has {count:,} parts or more, and the limit is {MAX_PARTS:,}. Join some.")


def check_copies(nodes: list[ModelNode]) -> list[ModelNode]:
    """Refuse nodes that are shared so often that spawning them is too much. A few lines can make billions."""
    totals: dict[ModelNode, tuple[int, int]] = {}
    top = ModelNode(None, nodes)
    pending = [top]
    while pending:
        node = pending.pop()
        if node in totals:
            continue
        if waiting := [child for child in node.children if child not in totals]:
            pending += [node, *waiting]
            continue
        parts = 1 + sum(totals[child][0] for child in node.children)
        triangles = sum(totals[child][1] for child in node.children)
        triangles += len(node.geometry.faces) if isinstance(node.geometry, Mesh) else 0
        check_parts(parts)
        check_limits(triangles=triangles)
        totals[node] = parts, triangles
    return nodes
