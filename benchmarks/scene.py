"""The scene that the benchmarks share, in raygrip and in rapier3d."""

import itertools
import math
from collections.abc import Iterable

import numpy as np
import rapier3d as rapier

import raygrip as rg
from raygrip.ecs import World

COUNT, SIDE, RADIUS = 10_000, 40.0, 0.5
STEP = 0.02
"""How far a thing that moves goes in a frame, along each axis: 3 m/s at 90 Hz."""


class Layout:
    """Spheres placed and turned at random. At a larger `scale` there are more, as densely."""

    def __init__(self, scale: float = 1) -> None:
        self.random = random = np.random.default_rng(0)
        self.count, half = round(COUNT * scale), SIDE / 2 * scale ** (1 / 3)
        self.mesh = rg.Mesh.sphere(RADIUS, subdivisions=3)
        self.positions = random.uniform(-half, half, (self.count, 3))
        self.rotations = unit(random.normal(size=(self.count, 4)))
        origins = unit(random.normal(size=(400, 3))) * 5 * random.random((400, 1)) ** (1 / 3)
        rays = zip(origins, unit(random.normal(size=(400, 3))), strict=True)
        # From inside a sphere the contenders differ by design, as raygrip does not hit backs.
        outside = (
            ray for ray in rays if np.linalg.norm(self.positions - ray[0], axis=1).min() > RADIUS + 0.1
        )
        self.rays = [(tuple(o.tolist()), tuple(d.tolist())) for o, d in itertools.islice(outside, 200)]

    def spawn(self, app: rg.App | World) -> list[rg.Entity]:
        poses = zip(self.positions.tolist(), self.rotations.tolist(), strict=True)
        return [app.spawn(self.mesh, rg.Transform(*pose)) for pose in poses]

    def paths(self, count: int, steps: int = 2) -> list[np.ndarray]:
        """Where the first `count` spheres are in each frame of a trip of `steps` out and as many back."""
        heading = self.random.choice([-STEP, STEP], (count, 3))
        out = [self.positions[:count] + heading * frame for frame in range(steps + 1)]
        return out + out[-2:0:-1]


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def first_distance(app: rg.App, origin: rg.VecLike, direction: rg.VecLike) -> float:
    hit = next(app.raycast(origin, direction), None)
    return hit.distance if hit else math.inf


class RapierColliders:
    """Colliders that have no bodies, so that no contacts are looked for."""

    def __init__(self, colliders: Iterable[rapier.ColliderBuilder]) -> None:
        self.world = rapier.PhysicsWorld()
        self.world.set_num_threads(1)
        handles = [self.world.add_collider(collider) for collider in colliders]
        self.colliders = [self.world.colliders[handle] for handle in handles]
        self.world.update_query_pipeline()
        self.cast_ray = self.world.query_pipeline.cast_ray

    def first_distance(self, origin: rg.VecLike, direction: rg.VecLike) -> float:
        hit = self.cast_ray(rapier.Ray(origin, direction), 1e9, True)
        return hit[1] if hit else math.inf

    def move(self, positions: list[tuple[float, ...]]) -> None:
        for collider, position in zip(self.colliders, positions, strict=False):
            collider.translation = position
        self.world.step()  # which refits only what moved, while update_query_pipeline() refits everything


class RapierScene(RapierColliders):
    """The layout's spheres, which share one shape."""

    def __init__(self, layout: Layout) -> None:
        shape = trimesh_of(layout.mesh)
        poses = zip(layout.positions.tolist(), layout.rotations.tolist(), strict=True)
        super().__init__(rapier.Collider.new(shape).position(pose) for pose in poses)


def trimesh_of(mesh: rg.Mesh) -> rapier.SharedShape:
    return rapier.SharedShape.trimesh(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32))


def as_tuples(positions: np.ndarray) -> list[tuple[float, ...]]:
    return list(map(tuple, positions.tolist()))
