"""A model as it is read from a file, before it is in any world."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

import numpy as np

from raygrip.ecs import Entity
from raygrip.scene import Material, Quat, Transform, arrays
from raygrip.scene.columns import Floats
from raygrip.scene.geometry import Geometry, form_of

PLAIN = Material((1, 1, 1), double_sided=True)
"""For formats that say nothing about sides: scans are open, and exporters disagree on winding."""
Z_UP = Quat.from_euler(pitch_deg=-90)
"""Stands up a model whose Z points up."""


@dataclass(eq=False, slots=True)
class ModelNode:
    """One part of a model, as a reader returns it. Each node becomes an entity."""

    name: str | None = None
    """The name of the entity, if it has one."""
    children: list[ModelNode] = field(default_factory=list)
    """The nodes that become the entity's children."""
    _: KW_ONLY
    transform: Transform = field(default_factory=Transform)
    """The pose relative to the parent node."""
    geometry: Geometry | None = None
    """The `Mesh`, `PointCloud` or `Lines` to draw, if any."""
    material: Material = PLAIN
    """The material of the geometry. The default is white and double-sided."""
    components: Sequence[object] = ()
    """Any other components for the entity, such as a `Hinge` or an instance of your own class."""

    def __post_init__(self) -> None:
        if not isinstance(self.name, str | None) or not all(isinstance(c, ModelNode) for c in self.children):
            raise TypeError("A ModelNode takes a name and a list of other nodes. Give a shape as geometry=.")
        fields = ("transform", Transform), ("geometry", Geometry | None), ("material", Material)
        for keyword, wanted in fields:
            if not isinstance(value := getattr(self, keyword), wanted):
                what = "Mesh, PointCloud or Lines" if keyword == "geometry" else keyword.title()
                raise TypeError(f"A ModelNode's {keyword} must be a {what}, not {type(value).__name__}.")
        for component in self.components:
            for kind, keyword in ((Transform, "transform"), (Geometry, "geometry"), (Material, "material")):
                if isinstance(component, kind):
                    raise TypeError(
                        f"A ModelNode takes its {type(component).__name__} as {keyword}=, not in components."
                    )


@dataclass(frozen=True, slots=True)
class Afterwards:
    """Stands among a node's components for those that can only be made once the whole model is spawned."""

    finish: Callable[[Entity, dict[ModelNode, Entity]], None]
    """It is given the node's entity, and that of every node."""


def moved(node: ModelNode, turn: Quat = Quat(), scale: float = 1.0) -> ModelNode:
    """A copy of a node, turned and scaled about its parent's origin."""
    old = node.transform
    return replace(
        node, transform=Transform(turn * old.position * scale, turn * old.rotation, old.scale * scale)
    )


def geometries_in(model: ModelNode) -> list[Geometry]:
    """Each geometry in a model, once."""
    found, pending = {}, [model]
    while pending:
        node = pending.pop()
        pending += node.children
        if node.geometry is not None:
            found[id(node.geometry)] = node.geometry
    return list(found.values())


def fit_to(model: ModelNode, size: float) -> None:
    """Move and scale the children, so that they are centred on the model's origin and `size` long at most."""
    boxes = list(_boxes(model))
    if not boxes:
        return
    low, high = arrays.box_around(np.concatenate(boxes))
    longest = float((high - low).max())
    scale = size / longest if longest else 1.0
    for child in model.children:
        old = child.transform  # which a reader may have given to several nodes
        position = (np.array(old.position) - (low + high) / 2) * scale
        child.transform = Transform(position, old.rotation, old.scale * scale)


def _boxes(model: ModelNode) -> Iterator[Floats]:
    """Two opposite corners around each geometry, in the model's space."""
    pending = [(child, np.eye(3), np.zeros(3)) for child in model.children]
    while pending:
        node, linear, offset = pending.pop()
        offset = offset + linear @ node.transform.position
        linear = linear @ (rotation_matrix(node.transform.rotation) * node.transform.scale)
        pending += [(child, linear, offset) for child in node.children]
        if node.geometry is not None:
            aligned = (np.count_nonzero(linear, axis=1) <= 1).all()
            points = node.geometry.bounds if aligned else form_of(node.geometry).vertices
            yield arrays.box_around(points @ linear.T) + offset


def rotation_matrix(rotation: Quat) -> Floats:
    """The 3x3 matrix that turns column vectors in the same way."""
    return np.array([rotation * axis for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]).T


def named(name: str | None, parts: list[ModelNode]) -> list[ModelNode]:
    """The parts under a node of that name, or as they are if there is none."""
    return [ModelNode(name, parts)] if name and parts else parts
