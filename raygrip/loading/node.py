"""A model as it is read from a file, before it is in any world."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from raygrip.scene import Material, Quat, Transform, arrays
from raygrip.scene.columns import Floats
from raygrip.scene.geometry import Geometry

PLAIN = Material((1, 1, 1), double_sided=True)
"""For formats that say nothing about sides: scans are open, and exporters disagree on winding."""


@dataclass(eq=False, slots=True)
class Node:
    """What will be one entity."""

    name: str | None = None
    children: list[Node] = field(default_factory=list)
    transform: Transform = field(default_factory=Transform)
    geometry: Geometry | None = None
    material: Material = PLAIN

    def geometries(self) -> list[Geometry]:
        """Each geometry in this subtree, once."""
        found, pending = {}, [self]
        while pending:
            node = pending.pop()
            pending += node.children
            if node.geometry is not None:
                found[id(node.geometry)] = node.geometry
        return list(found.values())

    def fit(self, size: float) -> None:
        """Move and scale the children, so that they are centred on this node and `size` long at most."""
        boxes = list(self._boxes())
        if not boxes:
            return
        low, high = arrays.box_around(np.concatenate(boxes))
        longest = float((high - low).max())
        scale = size / longest if longest else 1.0
        for child in self.children:
            child.transform.position = (np.array(child.transform.position) - (low + high) / 2) * scale
            child.transform.scale *= scale

    def _boxes(self) -> Iterator[Floats]:
        """Two opposite corners around each geometry, in this node's space."""
        pending = [(child, np.eye(3), np.zeros(3)) for child in self.children]
        while pending:
            node, linear, offset = pending.pop()
            offset = offset + linear @ node.transform.position
            linear = linear @ (rotation_matrix(node.transform.rotation) * node.transform.scale)
            pending += [(child, linear, offset) for child in node.children]
            if node.geometry is not None:
                aligned = (np.count_nonzero(linear, axis=1) <= 1).all()
                points = node.geometry.bounds if aligned else node.geometry._vertices
                yield arrays.box_around(points @ linear.T) + offset


def rotation_matrix(rotation: Quat) -> Floats:
    """The 3x3 matrix that turns column vectors in the same way."""
    return np.array([rotation * axis for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]).T


def named(name: str | None, parts: list[Node]) -> list[Node]:
    """The parts under a node of that name, or as they are if there is none."""
    return [Node(name, parts)] if name and parts else parts
