"""Rays: at a scene that stands, moves or was scrambled, at one large mesh, and with queries on them."""

import itertools
import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import rapier3d as rapier

import raygrip as rg
from raygrip.ecs import World
from raygrip.picking import PickingPlugin, Pointer, PointerQuery, Ray, Traversal

from .harness import Row, Work, agree, medians
from .panda_scene import PandaScene
from .scene import RADIUS, Layout, RapierColliders, RapierScene, as_tuples, first_distance, unit

Rays = Sequence[tuple[rg.VecLike, rg.VecLike]]
Cast = Callable[[rg.VecLike, rg.VecLike], float]

TOLERANCE = 1e-3
"""In metres. The peers work in single precision."""
FRAME = 1 / 120


def distances(cast: Cast, rays: Rays) -> list[float]:
    return [cast(origin, direction) for origin, direction in rays]


def casting(cast: Cast, rays: Rays) -> Work:
    """Many rays to a timing, as reading the clock takes a fair part of one."""
    return partial(distances, cast, rays)


def first_hit_rows(app: rg.App, layout: Layout, peer: RapierScene) -> Iterator[Row]:
    cast, rays = partial(first_distance, app), layout.rays
    agree("first hits", distances(cast, rays), distances(peer.first_distance, rays), TOLERANCE)
    ours, theirs = medians(casting(cast, rays), casting(peer.first_distance, rays), rounds=60, repeat=3)
    yield Row("The first hit of a ray", ours / len(rays), "rapier3d", theirs / len(rays), 1.25)

    rays, panda = rays[:10], PandaScene(layout)
    agree("first hits", distances(cast, rays), distances(panda.first_distance, rays), TOLERANCE)
    ours, theirs = medians(casting(cast, rays), casting(panda.first_distance, rays), rounds=3, repeat=3)
    yield Row("That ray", ours / len(rays), "Panda3D, in nested nodes", theirs / len(rays), 0.005)


def move_row(
    work: str, app: rg.App, movers: list[rg.Entity], layout: Layout, peer: RapierScene, target: float
) -> Row:
    """Each timing is of a whole trip, as a tree with slack in it is refitted in some frames only."""
    many, paths = rg.Transforms(movers), layout.paths(len(movers), steps=16)
    lists = [as_tuples(path) for path in paths[:17]]
    lists += lists[-2:0:-1]
    our_rays, their_rays = itertools.cycle(layout.rays), itertools.cycle(layout.rays)

    def move_ours() -> None:
        for positions in paths:
            many.positions = positions
            first_distance(app, *next(our_rays))

    def move_theirs() -> None:
        for positions in lists:
            peer.move(positions)
            peer.first_distance(*next(their_rays))

    ours, theirs = medians(move_ours, move_theirs, rounds=max(2, min(20, 80_000 // len(movers))))
    for place in (paths[0] + 2, paths[0]):  # so far that a tree which did not follow would miss them
        many.positions = place
        peer.move(as_tuples(place))
        rays = [ray for ray in layout.rays if np.linalg.norm(place - ray[0], axis=1).min() > RADIUS]
        found = distances(partial(first_distance, app), rays)
        agree("hits after moves", found, distances(peer.first_distance, rays), TOLERANCE)
    return Row(work, ours / len(paths), "rapier3d", theirs / len(paths), target)


def scramble_rows(still: rg.App, layout: Layout, peer: RapierScene) -> Iterator[Row]:
    """The spheres swap places, so the hits stay the same while the tree becomes useless."""
    apps = still, rg.App()
    many = rg.Transforms(layout.spawn(apps[1]))
    untouched, scrambled = (partial(first_distance, app) for app in apps)
    rays, stalls = itertools.cycle(layout.rays), []
    scrambled(*next(rays))
    for _ in range(5):
        order, longest = layout.random.permutation(layout.count), 0.0
        poses = layout.positions[order], layout.rotations[order]
        for frame in range(30 + layout.count // 2000):
            start = time.perf_counter()
            if frame == 0:
                many.positions, many.rotations = poses
            scrambled(*next(rays))
            scrambled(*next(rays))
            longest = max(longest, time.perf_counter() - start)
            time.sleep(FRAME)
        stalls.append(longest)
    found = distances(scrambled, layout.rays)
    agree("hits after a scramble", found, distances(peer.first_distance, layout.rays), TOLERANCE)
    times = medians(casting(scrambled, layout.rays), casting(untouched, layout.rays), rounds=30, repeat=3)
    after, before = (seconds / len(layout.rays) for seconds in times)
    yield Row("A ray, once every object has been scrambled", after, "Before", before, 1.2)
    stall = float(np.median(stalls))
    yield Row("The longest that the scramble and two rays hold a frame", stall, "A frame at 120 Hz", FRAME, 1)


def queries_row(layout: Layout) -> Row:
    """Frames of a world that does nothing but pick, with two pointers that turn a little in each."""
    asked = {8: 0, 1: 0}

    def picking_with(count: int) -> Work:
        def halt(pointer: rg.Entity, hit: rg.Hit, world: object, commands: rg.Commands) -> Traversal:
            asked[count] += 1
            return Traversal.HALT

        world = World()
        world.add_plugin(PickingPlugin())
        layout.spawn(world)
        for _ in range(count):
            world.resource(PointerQuery).add(halt)
        pointers = [world.spawn(Pointer())[Pointer] for _ in range(2)]
        turns = [rg.Quat.from_euler(yaw_deg=5 * math.sin(math.tau * frame / 180)) for frame in range(180)]
        aims = itertools.cycle([[Ray(o, turn * d) for o, d in layout.rays[:2]] for turn in turns])

        def step() -> None:
            pointers[0].probe, pointers[1].probe = next(aims)
            world.step(FRAME)

        return step

    eight, one = medians(picking_with(8), picking_with(1), rounds=60, repeat=12)
    agree("hits that the queries were given", [asked[8], asked[1] > 0], [8 * asked[1], True])
    return Row("Picking with eight queries that halt at the first hit", eight, "With one", one, 2)


def terrain(triangles: int) -> tuple[np.ndarray, np.ndarray]:
    """The vertices and faces of hills that are 10 m across."""
    side = math.isqrt(triangles // 2) + 2
    x, z = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-5, 5, side)] * 2))
    corners = (np.arange(side - 1)[:, None] * side + np.arange(side - 1)).reshape(-1, 1)
    faces = (corners + np.array([0, side, side + 1, 0, side + 1, 1])).reshape(-1, 3)
    vertices = np.column_stack([x, 0.3 * np.sin(2 * x) * np.cos(3 * z), z])
    return vertices.astype(np.float32), faces.astype(np.uint32)


def large_mesh_rows(scale: int) -> Iterator[Row]:
    """Each side is timed from the arrays to the first hit, with its full tree."""
    vertices, faces = terrain(1_000_000 * scale)
    random = np.random.default_rng(0)
    origins, targets = (random.uniform((-4, y, -4), (4, y, 4), (200, 3)) for y in (3, 0))
    rays = list(zip(as_tuples(origins), as_tuples(unit(targets - origins)), strict=True))
    casts: dict[str, Cast] = {}

    def build_ours() -> None:
        app, mesh = rg.App(), rg.Mesh(vertices, faces)
        app.spawn(app.prepare(mesh).result())
        casts["ours"] = partial(first_distance, app)
        casts["ours"](*rays[0])

    def build_theirs() -> None:
        collider = rapier.Collider.new(rapier.SharedShape.trimesh(vertices, faces))
        casts["theirs"] = RapierColliders([collider]).first_distance
        casts["theirs"](*rays[0])

    builds = []
    for build in (build_ours, build_theirs) * (3 if scale == 1 else 1):
        start = time.process_time()  # of all threads
        build()
        builds.append(time.process_time() - start)
    yield Row("Build a mesh of a million triangles", min(builds[::2]), "rapier3d", min(builds[1::2]), 2)
    agree("hits on a large mesh", distances(casts["ours"], rays), distances(casts["theirs"], rays), TOLERANCE)
    ours, theirs = medians(casting(casts["ours"], rays), casting(casts["theirs"], rays), rounds=40, repeat=3)
    yield Row("A ray at that mesh", ours / len(rays), "rapier3d", theirs / len(rays), 2)


def scene_rows(scale: int) -> Iterator[Row]:
    layout, app = Layout(scale), rg.App()
    spheres, peer = layout.spawn(app), RapierScene(layout)
    yield from first_hit_rows(app, layout, peer)
    yield from scramble_rows(app, layout, peer)
    yield move_row(
        "Move 1,000 as an array, then one ray", app, spheres[: layout.count // 10], layout, peer, 0.25
    )
    yield move_row("Move all 10,000, then one ray", app, spheres, layout, peer, 0.2)
    yield queries_row(layout)


def rows(scale: int) -> Iterator[Row]:
    yield from scene_rows(scale)
    yield from large_mesh_rows(scale)
