"""Which entities make up a body, and how it is to be moved."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from raygrip.ecs import Entity, Hidden
from raygrip.interaction import GizmoHeld, Guided, Held, Socketed
from raygrip.picking import BoxCollider, Intangible, SphereCollider
from raygrip.scene import GlobalTransform, Mesh

from .poses import BodyPose, Floats, Rows
from .rigid_body import RigidBody

CARRIERS = (Held, Socketed, GizmoHeld)
"""While an entity has one of these, something other than physics says where it is."""
SHAPES = (BoxCollider, SphereCollider, Mesh)


class Triangles(NamedTuple):
    vertices: Floats
    faces: Rows
    bounds: Floats

    @classmethod
    def of(cls, mesh: Mesh) -> Triangles:
        """Arrays that belong together, though another thread may update the mesh between any two reads."""
        while True:
            triangles = cls(mesh.vertices, mesh.faces, mesh.bounds)
            if mesh.vertices is triangles.vertices:
                return triangles


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    entity: Entity
    source: BoxCollider | SphereCollider | Mesh
    triangles: Triangles | None
    """Those of a mesh when it was read. The mesh itself may have been updated since."""
    affine: Floats
    """3x4, from the part's space to the body's, which has no scale."""

    @property
    def extent(self) -> float:
        """Roughly how far it reaches from the body's origin."""
        source = self.source
        if isinstance(source, Mesh):
            assert self.triangles is not None
            size = float(np.abs(self.triangles.bounds).max())
        else:
            size = source.radius if isinstance(source, SphereCollider) else max(source.size)
        return float(np.abs(self.affine[:, :3]).max()) * size + float(np.abs(self.affine[:, 3]).max())

    def matches(self, other: Part) -> bool:
        return (
            self.entity is other.entity
            and self.source == other.source
            and is_same_solid(self.triangles, other.triangles)
            and bool(np.abs(self.affine - other.affine).max() < 1e-6)
        )


def is_same_solid(one: Triangles | None, other: Triangles | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.vertices is other.vertices and one.faces is other.faces


def is_carried(entity: Entity) -> bool:
    return any(kind in ancestor for ancestor in entity.lineage() for kind in CARRIERS)


def is_held(entity: Entity) -> bool:
    return any(Held in ancestor for ancestor in entity.lineage())


def movers_of(entity: Entity) -> list[Entity]:
    """Its lineage, but with the pointer or socket that carries a thing in place of that thing's parent."""
    movers: list[Entity] = []
    mover: Entity | None = entity
    while mover is not None and mover not in movers:
        movers.append(mover)
        if Held in mover and Guided not in mover:
            mover = mover[Held].pointer
        else:
            mover = mover[Socketed].socket if Socketed in mover else mover.parent
    return movers


def is_dynamic(entity: Entity) -> bool:
    return RigidBody in entity and entity[RigidBody].kind == "dynamic"


def is_welded(entity: Entity) -> bool:
    """A body that cannot move by itself is a part of a dynamic one above it, which it would else push."""
    return not is_dynamic(entity) and any(map(is_dynamic, entity.lineage()))


def rides_in_socket(entity: Entity) -> bool:
    """Whether it sits in a socket on a dynamic body. If it were solid, the two would chase each other."""
    socketed = entity.get(Socketed)
    return socketed is not None and any(map(is_dynamic, socketed.socket.lineage()))


def parts_of(entity: Entity, pose: BodyPose) -> list[Part]:
    to_body = np.array([pose.rotation * axis for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))])
    parts = []
    for member in _members(entity):
        source = member.get(BoxCollider) or member.get(SphereCollider) or member.get(Mesh)
        if source is None or GlobalTransform not in member:
            continue
        triangles = Triangles.of(source) if isinstance(source, Mesh) else None
        if triangles is not None and not len(triangles.faces):
            continue
        affine = member[GlobalTransform].matrix[:3]
        affine[:, 3] -= pose.position
        parts.append(Part(member, source, triangles, to_body @ affine))
    return parts


def _members(entity: Entity) -> Iterator[Entity]:
    yield entity
    below = list(entity.children)
    for member in below:
        if Hidden not in member and (RigidBody not in member or is_welded(member)):
            below += member.children
            if Intangible not in member:
                yield member
