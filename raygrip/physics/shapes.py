"""The engine's shape for a collider or mesh. It has no scale, so that goes into the shape."""

from __future__ import annotations

import contextlib
import itertools
import math
import weakref
from typing import Literal, NamedTuple

import numpy as np
import rapier3d as rapier

from raygrip.picking import BoxCollider, SphereCollider
from raygrip.scene import Mesh, Quat

from .flat_bottoms import pyramids_in
from .parts import Part, Triangles, is_same_solid
from .poses import Floats, Rows

THINNEST = 0.001
"""Half of what a flat thing is thickened to, since it would have no mass."""
CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
UNIT_SPHERE = Mesh.sphere(1.0, subdivisions=2).vertices


class Solid(NamedTuple):
    shape: rapier.SharedShape
    place: rapier.Isometry3
    reach: float
    """How far it extends from the body's origin, at most."""
    supports: tuple[rapier.SharedShape, ...] = ()
    """Weightless shapes inside it, in the body's space."""

    @property
    def middle(self) -> rapier.Point3:
        return self.shape.compute_bounding_sphere(self.place).center


class Outline(NamedTuple):
    """A part in its own space."""

    form: Literal["box", "ball", "convex", "concave"]
    center: Floats
    half_size: Floats
    hull: Floats
    pyramids: tuple[Floats, ...] = ()


_outlines: weakref.WeakKeyDictionary[Mesh, tuple[Triangles, Outline]] = weakref.WeakKeyDictionary()


def solid_of(part: Part, keep_hollows: bool) -> Solid:
    """Two hollow shapes do not collide reliably, so only bodies that physics does not move have them."""
    outline, linear, offset = _outline_of(part), part.affine[:, :3], part.affine[:, 3]
    points = outline.hull @ linear.T + offset
    reach = float(np.linalg.norm(points, axis=1).max())
    scale = np.linalg.norm(linear, axis=0)
    if outline.form in ("box", "ball") and _is_square(linear, scale):
        half = np.maximum(outline.half_size * scale, THINNEST)
        turn = Quat.looking(-linear[:, 2], linear[:, 1])
        place = rapier.Isometry3(tuple(linear @ outline.center + offset), turn)
        if outline.form == "box":
            return Solid(rapier.SharedShape.cuboid(*half), place, reach)
        if np.ptp(half) < 1e-3 * half[0]:
            return Solid(rapier.SharedShape.ball(half[0]), place, reach)
    if keep_hollows and outline.form == "concave" and part.triangles is not None and scale.min() > 1e-9:
        vertices = (part.triangles.vertices @ linear.T + offset).astype(np.float32)
        flags = (
            rapier.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED | rapier.TriMeshFlags.MERGE_DUPLICATE_VERTICES
        )
        shape = rapier.SharedShape.trimesh(vertices, part.triangles.faces.astype(np.uint32), flags)
        return Solid(shape, rapier.Isometry3(), reach)
    supports = tuple(_solid_hull(pyramid @ linear.T + offset) for pyramid in outline.pyramids)
    return Solid(_solid_hull(points), rapier.Isometry3(), reach, supports)


def _is_square(linear: Floats, scale: Floats) -> bool:
    """Whether its axes are still at right angles."""
    if scale.min() < 1e-9:
        return False
    axes = linear / scale
    return bool(np.abs(axes.T @ axes - np.eye(3)).max() < 1e-5)


def _is_flat(points: Floats, thickness: float) -> bool:
    centred = points - points.mean(axis=0)
    thinnest_way = np.linalg.eigh(centred.T @ centred)[1][:, 0]
    return bool(np.ptp(centred @ thinnest_way) <= thickness)


def _solid_hull(points: Floats) -> rapier.SharedShape:
    """A hull that has a volume, however flat or needle-like the points are in the engine's floats."""
    margin = max(THINNEST, 1e-5 * float(np.abs(points).max()))
    attempts = [] if _is_flat(points, margin) else [0.0]
    for padding in attempts + [margin * 4**power for power in range(10)]:
        padded = (points[:, None] + CORNERS * padding).reshape(-1, 3) if padding else points
        with contextlib.suppress(rapier.MeshConversionError):
            if (shape := _hull(padded)).mass_properties(1.0).mass > 0:
                return shape
    return rapier.SharedShape.ball(margin)


def _hull(points: Floats) -> rapier.SharedShape:
    return rapier.SharedShape.convex_hull(np.ascontiguousarray(points, np.float32))


def _outline_of(part: Part) -> Outline:
    source, origin = part.source, np.zeros(3)
    if isinstance(source, BoxCollider):
        half = np.array(source.size) / 2
        return Outline("box", origin, half, CORNERS * half)
    if isinstance(source, SphereCollider):
        return Outline("ball", origin, np.full(3, source.radius), UNIT_SPHERE * source.radius)
    triangles, known = part.triangles, _outlines.get(source)
    assert triangles is not None
    if known is None or not is_same_solid(known[0], triangles):
        known = _outlines[source] = triangles, _recognise(triangles.vertices, triangles.faces)
    return known[1]


def _recognise(vertices: Floats, faces: Rows) -> Outline:
    """Exact boxes stack more steadily than hulls do, and only exact balls roll smoothly."""
    points = vertices[np.unique(faces)]
    low, high = points.min(axis=0), points.max(axis=0)
    center, half = (low + high) / 2, (high - low) / 2
    size = float(half.max())
    if _is_flat(points, 1e-5 * size):
        return Outline("concave", center, half, points)
    # At unit size, so that the engine's floats serve a model in any unit and at any offset.
    unit = (points - center) / size
    shape = _solid_hull(unit)
    polyhedron = shape.as_convex_polyhedron()
    assert polyhedron is not None
    hull = np.asarray(polyhedron.points, float) * size + center
    pyramids = tuple(pyramids_in(hull, np.asarray(polyhedron.indices, np.int32)))
    volume = shape.mass_properties(1.0).mass * size**3
    a, b, c = (vertices[faces] - center).transpose(1, 0, 2)
    enclosed = abs(float(np.einsum("ij,ij", a, np.cross(b, c)))) / 6
    if not math.isclose(enclosed, volume, rel_tol=1e-3):
        return Outline("concave", center, half, hull, pyramids)
    if math.isclose(volume, 8 * half.prod(), rel_tol=1e-3):
        return Outline("box", center, half, hull)
    radii = np.linalg.norm(points - center, axis=1)
    if np.ptp(radii) < 0.01 * size and volume > 0.95 * 4 / 3 * math.pi * radii.max() ** 3:
        return Outline("ball", center, np.full(3, radii.max()), hull)
    return Outline("convex", center, half, hull, pyramids)
