"""Picking by brute force in world space, with no tree, and by other methods than the kernels use."""

import numpy as np

from raygrip.picking import BoxCollider, Intangible, Ray, Sphere, SphereCollider, Tip
from raygrip.scene import Material, Mesh, PointCloud, Transform

CUBE = Mesh.box(1.0)


def dot(a, b):
    return (a * b).sum(axis=-1)


def world_matrix(entity):
    matrix = np.eye(4)
    for transform in filter(None, (ancestor.get(Transform) for ancestor in entity.lineage())):
        x, y, z, w = transform.rotation
        skew = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)])
        local = np.eye(4)
        local[:3, :3] = (np.eye(3) + 2 * w * skew + 2 * skew @ skew) * transform.scale
        local[:3, 3] = transform.position
        matrix = local @ matrix
    return matrix


class Oracle:
    """A snapshot of a world. A box collider is twelve triangles here, and a sphere an ellipsoid."""

    def __init__(self, world):
        self.entities, self.ellipsoids, self.boxes = [], [], []
        corners, two_sided = [], []
        for entity in world.entities:
            shaped = any(kind in entity for kind in (Mesh, BoxCollider, SphereCollider))
            if not (shaped and Transform in entity and entity.visible) or Intangible in entity:
                continue
            matrix = world_matrix(entity)
            linear, centre = matrix[:3, :3], matrix[:3, 3]
            both = Material in entity and entity[Material].double_sided
            if SphereCollider in entity:
                self.ellipsoids.append((entity, linear * entity[SphereCollider].radius, centre, both))
                continue
            mesh = entity.get(Mesh)
            if BoxCollider in entity:
                mesh, linear = CUBE, linear * entity[BoxCollider].size
                self.boxes.append((entity, np.linalg.inv(linear), centre))
            faces = mesh.faces if np.linalg.det(linear) > 0 else mesh.faces[:, ::-1]
            self.entities.append(entity)
            corners.append((mesh.vertices @ linear.T + centre)[faces])
            two_sided.append(both)
        counts = [len(part) for part in corners]
        self.corners = np.concatenate(corners)
        self.owners = np.repeat(np.arange(len(counts)), counts)
        self.two_sided = np.repeat(two_sided, counts)
        self._middles = self.corners.mean(axis=1)
        self._sizes = np.linalg.norm(self.corners - self._middles[:, None], axis=2).max(axis=1)

    def cast(self, probe):
        """The distance of every entity that the probe hits."""
        radius = 0.0 if isinstance(probe, Ray) else probe.radius
        if isinstance(probe, Ray):
            origin, direction = np.array(probe.origin), np.array(probe.direction)
        elif isinstance(probe, Sphere):
            origin, direction = np.array(probe.center), np.zeros(3)
        else:
            origin, direction = np.array(probe.start), np.array(probe.end - probe.start) / probe.reach

        def close(middles, sizes):
            """Whether bounding spheres touch the probe's line. It only saves time."""
            away = middles - origin
            away = away - dot(away, direction)[..., None] * direction
            return np.sqrt(dot(away, away)) <= (sizes + radius) * 1.01

        chosen = close(self._middles, self._sizes)
        corners, two_sided = self.corners[chosen], self.two_sided[chosen]
        with np.errstate(all="ignore"):
            if isinstance(probe, Ray):
                distances = _ray_triangles(corners, two_sided, origin, direction)
            elif isinstance(probe, Sphere):
                distances = _gaps(corners, origin)
            else:
                distances = _sweep_triangles(corners, two_sided, origin, direction, radius)
        nearest = np.full(len(self.entities), np.inf)
        np.fmin.at(nearest, self.owners[chosen], distances)
        found = dict(zip(self.entities, nearest, strict=True))
        for entity, inverse, centre in () if isinstance(probe, Ray) else self.boxes:
            if np.abs(inverse @ (origin - centre)).max() <= 0.5:
                found[entity] = 0.0
        for entity, linear, centre, both in self.ellipsoids:
            if not close(centre, np.linalg.norm(linear)):
                continue
            if isinstance(probe, Ray):
                found[entity] = _ray_ellipsoid(linear, origin - centre, direction, both)
            elif isinstance(probe, Sphere):
                found[entity] = _ellipsoid_gaps(linear, (origin - centre)[None])[0]
            else:
                found[entity] = _sweep_ellipsoid(linear, origin - centre, direction, radius, probe.reach)
        return {e: float(d) for e, d in found.items() if d <= probe.reach and d < np.inf}


def _normals(corners):
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def _edges(corners):
    return [(corners[:, i], corners[:, (i + 1) % 3] - corners[:, i]) for i in range(3)]


def _above(corners, points):
    """Whether each point projects into its triangle."""
    normals = _normals(corners)
    return np.all([dot(np.cross(edge, points - start), normals) >= 0 for start, edge in _edges(corners)], 0)


def _ray_triangles(corners, two_sided, origin, direction):
    normals = _normals(corners)
    closing = -dot(normals, direction)
    distances = dot(normals, origin - corners[:, 0]) / closing
    inside = _above(corners, origin + distances[:, None] * direction)
    return np.where(inside & (distances >= 0) & ((closing > 0) | two_sided), distances, np.inf)


def _gaps(corners, point):
    gaps = np.where(_above(corners, point), np.abs(dot(_normals(corners), point - corners[:, 0])), np.inf)
    for start, edge in _edges(corners):
        along = np.clip(dot(point - start, edge) / dot(edge, edge), 0, 1)
        gaps = np.minimum(gaps, np.linalg.norm(start + along[:, None] * edge - point, axis=1))
    return gaps


def _first_root(offset, step, radius):
    """The least t at which offset + t * step is `radius` long."""
    a, b, c = dot(step, step), dot(offset, step), dot(offset, offset) - radius**2
    return (-b - np.sqrt(b * b - a * c)) / a


def _sweep_triangles(corners, two_sided, origin, direction, radius):
    """The first of a triangle's face, three cylinders and three spheres that the centre runs into."""
    normals = _normals(corners)
    height = dot(normals, origin - corners[:, 0])
    face = (np.abs(height) - radius) / -(dot(normals, direction) * np.sign(height))
    times = [np.where(_above(corners, origin + face[:, None] * direction), face, np.inf)]
    for start, edge in _edges(corners):
        axis = edge / np.linalg.norm(edge, axis=1, keepdims=True)
        side = _first_root(np.cross(origin - start, axis), np.cross(direction, axis), radius)
        along = dot(origin + side[:, None] * direction - start, edge) / dot(edge, edge)
        times.append(np.where((along >= 0) & (along <= 1), side, np.inf))
        times.append(_first_root(origin - start, direction, radius))
    first = np.where(np.array(times) >= 0, times, np.inf).min(axis=0)
    first[_gaps(corners, origin) <= radius] = 0
    return np.where((height >= 0) | two_sided, first, np.inf)


def _ray_ellipsoid(linear, offset, direction, two_sided):
    start, step = np.linalg.solve(linear, offset), np.linalg.solve(linear, direction)
    roots = np.roots([step @ step, 2 * start @ step, start @ start - 1])
    if np.iscomplexobj(roots):
        return np.inf
    return min((root for root in sorted(roots)[: 1 + two_sided] if root >= 0), default=np.inf)


def _ellipsoid_gaps(linear, offsets):
    axes, radii, _ = np.linalg.svd(linear)
    points = offsets @ axes
    multiplier = np.zeros((len(points), 1))
    for _ in range(40):  # Newton's method on the reciprocal of the length, which is nearly linear
        unit = radii * points / (radii**2 + multiplier)
        length = np.linalg.norm(unit, axis=1, keepdims=True)
        slope = (unit**2 / (radii**2 + multiplier)).sum(axis=1, keepdims=True)
        step = np.maximum(length - 1, 0) * length**2 / slope
        multiplier += step
        if step.max() < 1e-15:
            break
    return np.linalg.norm(points * multiplier / (radii**2 + multiplier), axis=1)


def _sweep_ellipsoid(linear, offset, direction, radius, reach):
    low, high, found = 0.0, reach, np.inf
    for _ in range(6):  # ever finer samples, around the first that touches, or else the closest
        times = np.linspace(low, high, 129)
        gaps = _ellipsoid_gaps(linear, offset + times[:, None] * direction)
        if (gaps <= radius).any():
            first = int(np.argmax(gaps <= radius))
            low, high = times[max(first - 1, 0)], times[first]
            found = high
        else:
            low, high = times[max(gaps.argmin() - 1, 0)], times[min(gaps.argmin() + 1, 128)]
    return found


def world_points(entity):
    matrix = world_matrix(entity)
    points = entity[PointCloud].points
    points = np.where(np.isfinite(points).all(axis=1, keepdims=True), points, np.nan)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def cast_at_cloud(entity, probe):
    """The distance and index of the point that is hit and whether it is touched, or None."""
    ball = entity[PointCloud].size / 2 * np.linalg.norm(world_matrix(entity)[:3, :3], axis=0).max()
    origin = probe.start if isinstance(probe, Tip) else probe.at(0)
    offsets = np.array(origin) - world_points(entity)
    gaps = np.linalg.norm(offsets, axis=1) - ball
    with np.errstate(invalid="ignore"):
        if isinstance(probe, Sphere):
            distances = np.maximum(gaps, 0)
        elif isinstance(probe, Tip):
            direction = np.array(probe.end - probe.start) / probe.reach
            distances = np.where(
                gaps <= probe.radius, 0, _first_root(offsets, direction, ball + probe.radius)
            )
        else:
            distances = _first_root(offsets, np.array(probe.direction), ball)
    distances = np.where((distances >= 0) & (distances <= probe.reach), distances, np.inf)
    if distances.min() < np.inf:
        return distances.min(), distances.argmin(), True
    if isinstance(probe, Ray):
        along = -offsets @ probe.direction
        slopes = (np.linalg.norm(np.cross(offsets, probe.direction), axis=1) - ball) / along
        slopes = np.where((along > 0) & (along <= probe.length) & (slopes > 0), slopes, np.inf)
        if slopes.min() <= np.tan(np.radians(0.3)):
            return along[slopes.argmin()], slopes.argmin(), False
    return None
