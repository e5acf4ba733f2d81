"""The scene that the benchmarks share, in Panda3D."""

import math
from collections.abc import Callable

import numpy as np
from panda3d import core

import raygrip as rg

from .scene import Layout


class PandaScene:
    """Instances of one mesh of collision polygons.

    Panda3D's only search tree is its scene graph. So the spheres and their triangles are
    sorted into nested nodes, which suits a scene that never moves.
    """

    def __init__(self, layout: Layout) -> None:
        corners = layout.mesh.vertices[layout.mesh.faces]

        def add_triangles(parent: core.NodePath, faces: np.ndarray) -> None:
            node = core.CollisionNode("triangles")
            for triangle in corners[faces].tolist():
                node.add_solid(core.CollisionPolygon(*(core.Point3(*corner) for corner in triangle)))
            parent.attach_new_node(node)

        def add_spheres(parent: core.NodePath, spheres: np.ndarray) -> None:
            for position, (x, y, z, w) in zip(
                layout.positions[spheres].tolist(), layout.rotations[spheres].tolist(), strict=True
            ):
                place = parent.attach_new_node("sphere")
                place.set_pos_quat(core.Point3(*position), core.Quat(w, x, y, z))
                mesh.instance_to(place)

        mesh, self.root = core.NodePath("mesh"), core.NodePath("scene")
        for root, centres, add in (
            (mesh, corners.mean(axis=1), add_triangles),
            (self.root, layout.positions, add_spheres),
        ):
            nest(root, centres, np.arange(len(centres)), 8, add)

        self.ray, self.hits = core.CollisionRay(), core.CollisionHandlerQueue()
        caster = core.CollisionNode("ray")
        caster.add_solid(self.ray)
        caster.set_into_collide_mask(0)
        self.traverser = core.CollisionTraverser()
        self.traverser.add_collider(self.root.attach_new_node(caster), self.hits)

    def first_distance(self, origin: rg.VecLike, direction: rg.VecLike) -> float:
        self.ray.set_origin(*origin)
        self.ray.set_direction(*direction)
        self.traverser.traverse(self.root)
        self.hits.sort_entries()
        if not self.hits.get_num_entries():
            return math.inf
        return math.dist(self.hits.get_entry(0).get_surface_point(self.root), origin)


def nest(
    parent: core.NodePath,
    centres: np.ndarray,
    members: np.ndarray,
    leaf_size: int,
    add: Callable[[core.NodePath, np.ndarray], None],
) -> None:
    if len(members) <= leaf_size:
        add(parent, members)
        return
    own = centres[members]
    for half in np.array_split(members[own[:, np.ptp(own, axis=0).argmax()].argsort()], 2):
        nest(parent.attach_new_node("half"), centres, half, leaf_size, add)
