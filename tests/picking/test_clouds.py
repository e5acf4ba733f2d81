"""Point clouds, and geometry that is replaced often, against brute force."""

import math
import subprocess
import sys
import threading
from collections import Counter

import numpy as np
import pytest

import raygrip as rg
from raygrip.ecs import WorldError
from raygrip.picking import Intangible, Ray, Sphere, Tip, points_within
from raygrip.picking.bvh import forest, prepare
from raygrip.scene import GlobalTransform, Lines, Material, Mesh, PointCloud, Transform
from raygrip.testing import Driver

from .oracle import Oracle, cast_at_cloud, world_points
from .rig import FORWARD, names, ray_at
from .test_random_scenes import SlowBuilder

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def sorter(monkeypatch):
    monkeypatch.setattr(forest.Forest, "_sorter", SlowBuilder())
    return forest.Forest._sorter


@pytest.fixture
def sorts(monkeypatch):
    """The number of items in each tree that was sorted."""
    sizes, build = [], forest.build_tree
    monkeypatch.setattr(
        forest, "build_tree", lambda items, leaf: (sizes.append(len(items)), build(items, leaf))[1]
    )
    return sizes


def scatter(random, count):
    points = random.uniform(-1, 1, (count, 3))
    holes = random.integers(count, size=count // 10)
    points[holes, random.integers(3, size=len(holes))] = random.choice([np.nan, np.inf, -np.inf], len(holes))
    return points


def askew(random):
    scale = random.uniform(0.3, 1.5, 3) * random.choice([-1, 1], 3)
    return Transform(random.uniform(-0.5, 0.5, 3), random.normal(size=4), scale)


def probes(random):
    start, end = random.uniform(-1, 1, (2, 3))
    yield Ray(start * 4, end / 2 - start * 4, random.choice([np.inf, 4]))
    yield Ray(start / 2, np.eye(3)[random.integers(3)] * random.choice([-1, 1]))
    yield Tip(start, end, random.choice([0.005, 0.1]))
    yield Sphere(start, random.choice([0.05, 0.5]))


def sheet(side, phase=0.0):
    x, y = np.meshgrid(*[np.linspace(-1, 1, side)] * 2)
    index = np.arange(side * side).reshape(side, side)
    a, b, c, d = (part.ravel() for part in (index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]))
    vertices = np.stack([x, y, 0.3 * np.sin(4 * x + phase) * np.cos(3 * y)], axis=-1).reshape(-1, 3)
    return vertices, np.concatenate([np.column_stack([a, b, c]), np.column_stack([a, c, d])])


@pytest.mark.parametrize("seed", range(2))
def test_changing_clouds_agree_with_brute_force(rig, sorter, seed):
    random, seen = np.random.default_rng(seed), Counter()
    parent = rig.world.spawn(askew(random))
    clouds = [
        PointCloud(scatter(random, count), size=size)
        for count, size in ((60, 0.2), (900, 1e-4), (4000, 0.01))
    ]
    things = [
        rig.world.spawn(cloud, askew(random), parent=above) for cloud in clouds for above in (None, parent)
    ]
    for turn in range(40):
        for probe in probes(random):
            hits = rig.cast(probe)
            expected = {thing: found for thing in things if (found := cast_at_cloud(thing, probe))}
            assert {hit.entity: hit.index for hit in hits} == {e: found[1] for e, found in expected.items()}
            assert [hit.distance for hit in hits] == pytest.approx(sorted(f[0] for f in expected.values()))
            seen.update((type(probe), found[2]) for found in expected.values())
        for thing in things:
            centre, radius = random.uniform(-1, 1, 3), random.choice([0.2, 0.7])
            inside = np.linalg.norm(world_points(thing) - centre, axis=1) <= radius
            assert np.array_equal(points_within(thing, centre, radius), np.flatnonzero(inside))
        things[turn % 6].insert(askew(random))
        if turn % 4 == 0:
            cloud = clouds[turn // 4 % 3]
            cloud.update(scatter(random, len(cloud.points) + turn % 8))
        if turn % 7 == 0:
            clouds[0].update(size=random.uniform(0.05, 0.3))
        if turn % 3 == 0:
            seen["sorted on the thread"] += sorter.finish()
    assert len(+seen) == 5, "rays must pass through and beside points, and a tree must be swapped"


def test_a_ray_takes_the_point_it_passes_through_or_else_the_one_it_misses_least(rig):
    def off(angle_deg, depth):
        return (math.tan(math.radians(angle_deg)) * depth, 0, -depth)

    points = np.array([(np.nan, 0, -1), off(0.35, 1), off(0.25, 2), off(0.02, 3), off(0, 4)])
    cloud = rig.world.spawn(PointCloud(points, size=1e-4))
    for index in (4, 3, 2):
        (hit,) = rig.cast(ray_at(0))
        assert hit.index == index
        assert hit.point == pytest.approx((0, 0, -index), abs=1e-4)
        assert hit.normal == pytest.approx((0, 0, 1))
        cloud[PointCloud].update(points[:index])
    assert rig.cast(ray_at(0)) == []


def test_clouds_take_their_place_among_meshes_which_get_no_tolerance_and_lines_are_not_picked(rig):
    rig.square("wall", depth=2)
    rig.square("missed", x=0.501, depth=2.5)
    for depth in (1, 3):
        rig.world.spawn(PointCloud([(0.004, 0, -depth)], size=1e-4), name=str(depth))
    rig.world.spawn(Lines([(-1, 0, -1), (0, 0, -1), (1, 0, -1)], width=0.1))
    assert names(rig.cast(ray_at(0))) == ["1", "wall", "3"]


@pytest.mark.parametrize("probe", [Sphere((0, 0, -0.5), 0.5), Tip((0, 0, 0), FORWARD, 0.2)], ids=repr)
def test_a_contact_is_on_the_ball_which_is_scaled_with_the_entity(rig, probe):
    rig.world.spawn(PointCloud([(0, 0, -0.5)], size=0.1), Transform(scale=2))
    (hit,) = rig.cast(probe)
    assert (*hit.point, *hit.normal) == pytest.approx((0, 0, -0.9, 0, 0, 1))


@pytest.mark.parametrize("count", [0, 3, 5000])
def test_a_cloud_without_a_finite_point_is_never_hit(rig, count):
    cloud = rig.world.spawn(PointCloud(np.full((count, 3), np.nan)))
    for _ in range(2):
        assert rig.cast(Ray((0, 0, 1), FORWARD)) == rig.cast(Sphere((0, 0, 0), 1e300)) == []
        assert len(points_within(cloud, (0, 0, 0), 1e300)) == 0
        prepare(cloud[PointCloud])


@pytest.mark.parametrize("extra", [(), (Intangible(),)])
@pytest.mark.parametrize("make", [PointCloud, Lines, lambda points: Mesh(points, [(0, 1, 2)])])
def test_points_within_takes_any_geometry_however_flat_or_hidden(rig, make, extra):
    points = [(0, 0, 5), (1, 0, 0), (0.25, 0, -9), (0.3, 0, 0)]
    thing = rig.world.spawn(make(points), Transform((1, 0, 0), scale=(2, 1, 0)), *extra)
    thing.visible = False
    assert points_within(thing, (1, 0, 0), 0.5).tolist() == [0, 2]


def test_bad_arguments_are_named(rig):
    cloud, root = rig.world.spawn(PointCloud([FORWARD])), rig.world.spawn(Transform())
    with pytest.raises(TypeError, match="the entity that has"):
        points_within(cloud[PointCloud], FORWARD, 1)
    with pytest.raises(ValueError, match="descendants"):
        points_within(root, FORWARD, 1)
    with pytest.raises(ValueError, match="radius"):
        points_within(cloud, FORWARD, -1)
    with pytest.raises(TypeError, match="Mesh, PointCloud or Lines"):
        prepare(cloud)
    cloud.despawn()
    with pytest.raises(WorldError, match="not alive"):
        points_within(cloud, FORWARD, 1)


def test_a_bending_mesh_agrees_with_brute_force_through_every_kind_of_tree(rig, sorter):
    random = np.random.default_rng(5)
    vertices, faces = sheet(30)
    faces = random.permutation(faces)
    mesh, adopted = Mesh(vertices, faces), 0
    rig.world.spawn(mesh, Material(double_sided=True), askew(random))
    for turn in range(16):
        mesh.update(sheet(30, turn)[0], faces)
        adopted += sorter.finish()
        oracle = Oracle(rig.world)
        for probe in [*probes(random), *probes(random)]:
            assert {hit.entity: hit.distance for hit in rig.cast(probe)} == pytest.approx(oracle.cast(probe))
    assert adopted == 1, "one sort serves for as long as the faces stay"


def test_a_cloud_that_is_replaced_each_frame_is_not_sorted_until_it_rests(rig, sorter, sorts):
    random = np.random.default_rng(6)
    cloud = rig.world.spawn(PointCloud(scatter(random, 5000)), Transform((0, 0, -2)))
    for frame in range(30):
        points = scatter(random, 5000)
        cloud[PointCloud].update(points) if frame % 10 else cloud.insert(PointCloud(points))
        before = [rig.cast(ray_at(x)) for x in (0, 0.1, 0.2)]
    assert (sorts, sorter.jobs) == ([], [])
    for _ in range(20):
        rig.cast(ray_at(0))
    assert sorter.finish() == 1
    assert [rig.cast(ray_at(x)) for x in (0, 0.1, 0.2)] == before
    assert not rig.shapes._forest.tend(0).makeshift


def test_a_prepared_tree_is_used_as_it_is_and_outlasts_new_colours_and_sizes(rig, sorts):
    mesh, cloud = Mesh(*sheet(40)), PointCloud(sheet(50)[0])
    for geometry in (mesh, cloud, cloud, Lines([FORWARD, FORWARD])):
        thread = threading.Thread(target=prepare, args=(geometry,))
        thread.start()
        thread.join()
    for geometry in (mesh, cloud):
        rig.world.spawn(geometry, Transform((0, 0, -2)))
    for size in (0.1, 0.2):
        cloud.update(colors="red", size=size)
        cloud.recolor([1], "blue")
        assert len(rig.cast(ray_at(0))) == 2
        for slot, geometry in enumerate((mesh, cloud)):
            assert rig.shapes._forest.tend(slot) is forest._sorted[geometry]
    assert sorts == [len(mesh.faces), len(cloud.points)]


def test_importing_prepare_loads_no_numba():
    source = "import sys; from raygrip.picking.bvh import prepare; assert 'numba' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", source], timeout=60).returncode == 0


@pytest.mark.parametrize("as_child", [False, True])
def test_a_user_grabs_and_moves_a_sparse_fine_cloud(as_child):
    app = rg.App()
    points = np.random.default_rng(7).uniform(-0.3, 0.3, (40, 3))
    points[::3] = np.nan
    root = app.spawn(Transform((0, 1.4, -1.5)), rg.Grabbable(), name="scan")
    part = app.spawn(parent=root) if as_child else root
    part.insert(PointCloud(points, size=1e-4))
    with Driver(app) as user:
        user.right.point_at(root)
        user.step(30)
        assert rg.picking.Hovered in root
        assert rg.scene.Highlight in part
        user.grab(root)
        user.right.position += (0, 0.2, 0)
        user.step(60)
        assert root[GlobalTransform].position.y == pytest.approx(1.6, abs=0.02)


def test_the_real_thread_sorts_a_resting_mesh_and_the_hits_stay(rig):
    vertices, faces = sheet(40)
    rig.world.spawn(Mesh(vertices, np.random.default_rng(8).permutation(faces)), Transform((0, 0, -2)))
    rays = [ray_at(x, x / 3) for x in np.linspace(-0.9, 0.9, 60)]
    before = [rig.cast(ray) for ray in rays]
    forest.Forest._sorter.submit(int).result(timeout=60)  # it runs after the sort
    assert [rig.cast(ray) for ray in rays] == before
    assert not rig.shapes._forest._plots[0].tree.makeshift
