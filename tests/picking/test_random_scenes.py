"""The BVH against brute force and against Embree, on scenes that keep changing."""

from array import array
from collections import Counter
from concurrent.futures import Future

import numpy as np
import pytest

from raygrip.picking import BoxCollider, Intangible, Ray, Sphere, SphereCollider, Tip, shapes
from raygrip.picking.bvh import trees
from raygrip.scene import Material, Mesh, Quat, Transform, Transforms

from .oracle import Oracle

SPREAD = 3.0


class RandomScene:
    def __init__(self, rig, seed, count, *, for_embree=False):
        self.world, self.random = rig.world, np.random.default_rng(seed)
        self.for_embree = for_embree  # which has no ellipsoids, and culls nothing
        self.soups = [Mesh(*self.soup(size)) for size in (1, 7, 40)]
        self.meshes = [*self.soups, Mesh.box((1, 0.5, 0.7)), Mesh.sphere(0.6, subdivisions=1)]
        self.big = Mesh(*self.soup(1500))
        self.world.spawn(self.big, self.material(), Transform(scale=2))
        self.things = []
        self.spawn(count)

    def soup(self, size):
        corners = self.random.uniform(-0.5, 0.5, (size, 1, 3))
        corners = corners + self.random.normal(0, 0.4 / size ** (1 / 3), (size, 3, 3))
        return corners.reshape(-1, 3), np.arange(3 * size).reshape(-1, 3)

    def material(self):
        return Material(double_sided=self.for_embree or self.random.random() < 0.3)

    def shape(self):
        chance = 1 if self.for_embree else self.random.random()
        if chance < 0.1:
            return SphereCollider(self.random.uniform(0.2, 0.6))
        if chance < 0.2:
            return BoxCollider(self.random.uniform(0.2, 1, 3))
        return self.meshes[self.random.integers(len(self.meshes))]

    def place(self, spread):
        scale = self.random.uniform(0.3, 1.4, 3) * self.random.choice([-1, 1, 1], 3)
        return Transform(self.random.uniform(-spread, spread, 3), self.random.normal(size=4), scale)

    def some(self, count):
        self.things = [thing for thing in self.things if thing.alive]
        for index in self.random.permutation(len(self.things))[:count]:
            if self.things[index].alive:
                yield self.things[index]

    def spawn(self, count):
        for _ in range(count):
            nested = self.things and self.random.random() < 0.3
            parent = self.things[self.random.integers(len(self.things))] if nested else None
            parent = parent if parent and parent.alive else None
            if self.random.random() < 0.05:  # a group without a Transform of its own
                parent = self.world.spawn(parent=parent)
                self.things.append(parent)
            place = self.place(1 if parent else SPREAD)
            self.things.append(self.world.spawn(self.shape(), self.material(), place, parent=parent))

    def change(self, amount):
        few = 1 + amount // 6
        for thing in self.some(amount):
            thing.insert(self.place(1 if thing.parent else SPREAD))
        for thing in self.some(few):
            if Transform in thing:
                thing[Transform].position += self.random.normal(0, 0.2, 3)
        for thing in self.some(amount // 3):
            thing.despawn()
        self.spawn(amount * 2 // 3 + 1)
        for thing in [thing for thing in self.things if thing.alive and not thing.visible][::2]:
            thing.visible = True
        for thing in self.some(few):
            thing.visible = False
        for thing in self.some(few):
            thing.remove(Mesh, SphereCollider, BoxCollider, Intangible)
            thing.insert(self.shape(), self.material())
        for thing in self.some(few):
            thing.insert(self.material())
        for thing, parent in zip(self.some(few), self.some(few), strict=False):
            thing.parent = None if thing in parent.lineage() else parent
        for thing in self.some(1):
            thing.insert(Intangible())
        for thing in self.some(1):
            thing.remove(Transform)
        for thing in self.some(2):
            thing.insert(Mesh(*self.soup(5)), self.material())
        self.soups[self.random.integers(3)].update(*self.soup(self.random.integers(1, 40)))
        self.big.update(*self.soup(1500))

    def ray(self):
        origin, target = self.random.uniform(-SPREAD, SPREAD, (2, 3))
        along_axis = np.eye(3)[self.random.integers(3)] * self.random.choice([-1, 1])
        direction = along_axis if self.random.random() < 0.2 else target - origin * 2
        return Ray(origin * 1.5, direction, self.random.choice([np.inf, 4.0]))

    def sphere(self):
        return Sphere(self.random.uniform(-SPREAD, SPREAD, 3), self.random.choice([0.1, 0.6, 2.0]))

    def tip(self):
        start = self.random.uniform(-SPREAD, SPREAD, 3)
        return Tip(start, start + self.random.normal(size=3), self.random.choice([0.005, 0.2]))


def check(rig, scene, rays, others):
    """Returns how many hits were compared, by the kinds of probe and shape."""
    oracle, compared = Oracle(rig.world), Counter()
    for make in [scene.ray] * rays + [scene.sphere, scene.tip] * others:
        probe = make()
        hits = rig.cast(probe)
        assert {hit.entity: hit.distance for hit in hits} == pytest.approx(oracle.cast(probe), abs=1e-7)
        assert [hit.distance for hit in hits] == sorted(hit.distance for hit in hits)
        assert len(hits) == len({hit.entity for hit in hits})
        for hit in hits:
            if isinstance(probe, Ray):
                assert hit.point == pytest.approx(probe.at(hit.distance))
            elif isinstance(probe, Sphere):
                assert hit.point.distance(probe.center) == pytest.approx(hit.distance, abs=1e-9)
            elif hit.distance:
                centre = probe.start.lerp(probe.end, hit.distance / probe.reach)
                assert hit.point.distance(centre) == pytest.approx(probe.radius)
            shape = next(kind for kind in (SphereCollider, BoxCollider, Mesh) if kind in hit.entity)
            compared[type(probe), shape] += 1
    return compared


class SlowBuilder:
    """Stands in for the thread, so that the scene is sure to change while a tree is being built."""

    def __init__(self):
        self.jobs = []

    def submit(self, function, *arguments):
        self.jobs.append((Future(), function, arguments))
        return self.jobs[-1][0]

    def finish(self):
        jobs, self.jobs = self.jobs, []
        for future, function, arguments in jobs:
            future.set_result(function(*arguments))
        return len(jobs)


@pytest.mark.parametrize("seed", range(3))
def test_a_small_changing_scene_agrees_with_brute_force(rig, seed):
    scene, compared = RandomScene(rig, seed, 120), Counter()
    for _ in range(6):
        compared += check(rig, scene, rays=15, others=8)
        scene.change(20)
    assert len(compared) == 9, "every kind of probe must meet every kind of shape"


def test_a_scene_that_creeps_within_and_out_of_its_slack_agrees_with_brute_force(rig):
    scene = RandomScene(rig, 4, 60)
    many = Transforms(thing for thing in scene.things if Transform in thing)
    heading = scene.random.normal(0, 0.03, (len(many), 3))
    for _ in range(12):
        many.positions, many.scales = many.positions + heading, many.scales * 0.97
        many.rotations = many.rotations + scene.random.normal(0, 0.02, (len(many), 4))
        check(rig, scene, rays=8, others=2)


def test_what_is_hidden_or_flattened_within_its_slack_is_not_hit(rig):
    ball, ray = rig.world.spawn(Mesh.sphere(), Transform((0, 0, -2))), Ray((0, 0, 0), (0, 0, -1))
    for depth in (2, 2.02, 2.04):
        ball[Transform].position = 0, 0, -depth
        assert rig.cast(ray)[0].distance == pytest.approx(depth - 0.5)
    ball.visible = False
    assert rig.cast(ray) == []
    ball.visible, ball[Transform].scale = True, 1
    assert len(rig.cast(ray)) == 1
    ball[Transform].scale = 1, 1, 0
    assert rig.cast(ray) == []


def test_a_turned_sphere_is_not_tested_by_a_ray_that_passes_its_corners(rig):
    rig.world.spawn(Mesh.sphere(), Transform((0, 0, -2), Quat.from_euler(roll_deg=45)))
    assert (rig.cast(Ray((0.55, 0, 0), (0, 0, -1))), rig.shapes.tests) == ([], 0)


def test_a_large_scene_agrees_with_brute_force_at_every_stage_of_upkeep(rig, monkeypatch):
    reached, builder = Counter(), SlowBuilder()

    class Queue(array):
        def __getitem__(self, everything):
            return Queue("d", super().__getitem__(everything))

        def __imul__(self, times):
            reached["queue growth"] += 1
            return super().__imul__(times)

    monkeypatch.setattr(trees.InstanceTree, "_builder", builder)
    monkeypatch.setattr(shapes, "EMPTY_QUEUE", Queue("d", shapes.EMPTY_QUEUE))
    scene = RandomScene(rig, 10, 800)
    for turn, amount in enumerate([3, 3, 150, 40, 3, 150, 150, 40, 3, 3]):
        check(rig, scene, rays=10, others=3)
        reached["loose instances"] += len(rig.shapes._tree.loose)
        reached["casts during a rebuild"] += len(builder.jobs)
        scene.change(amount)
        if turn % 2:
            reached["adopted rebuilds"] += builder.finish()
    assert len(+reached) == 4, reached


def test_a_tree_from_the_real_thread_gives_the_same_hits(rig):
    scene = RandomScene(rig, 11, 700)
    rig.shapes.update()
    scene.spawn(200)
    rig.shapes.update()
    tree, rays = rig.shapes._tree, [scene.ray() for _ in range(20)]
    old = tree.links
    tree.rebuild.result(timeout=60)
    assert len(tree.loose) > trees.MAX_LOOSE
    oracle = Oracle(rig.world)
    for ray in rays:
        assert {hit.entity: hit.distance for hit in rig.cast(ray)} == pytest.approx(oracle.cast(ray))
    assert tree.links is not old
    assert len(tree.loose) == 0


@pytest.mark.parametrize("seed", [20, 21])
def test_a_changing_scene_agrees_with_embree(rig, seed):
    pytest.importorskip("embreex", reason="embreex, the peer, has wheels for x86-64 only")
    from embreex import mesh_construction, rtcore_scene

    scene, hit_count = RandomScene(rig, seed, 650, for_embree=True), 0
    for amount in (3, 150, 150, 3):
        scene.change(amount)
        snapshot, rays = Oracle(rig.world), [scene.ray() for _ in range(200)]
        peer = rtcore_scene.EmbreeScene()
        mesh_construction.TriangleMesh(peer, snapshot.corners.astype(np.float32))
        origins, directions = np.float32([(ray.origin, ray.direction) for ray in rays]).transpose(1, 0, 2)
        found = peer.run(origins.copy(), directions.copy(), output=1)
        for ray, triangle, distance in zip(rays, found["primID"], found["tfar"], strict=True):
            hit = next(rig.backends.cast(ray), None)
            if triangle < 0 or distance > ray.length:
                assert hit is None
                continue
            owner = snapshot.owners[triangle]
            assert hit.entity is snapshot.entities[owner]
            assert hit.index == triangle - np.searchsorted(snapshot.owners, owner)
            assert hit.distance == pytest.approx(distance, abs=1e-4)
            hit_count += 1
    assert hit_count > 400
