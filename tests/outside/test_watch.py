"""A copy of the scene that is kept by its feed of changes alone, as a stranger's engine or viewer would."""

import gc
import random
import threading
import weakref

import numpy as np
import pytest

import raygrip as rg
from raygrip.ecs import WorldError
from raygrip.picking import BoxCollider
from raygrip.scene import watch
from raygrip.testing import Driver


class Solid:
    pass


def shape_of(entity):
    return entity.get(BoxCollider), entity[rg.Mesh].vertices.tolist() if rg.Mesh in entity else None


class Copy:
    def __init__(self, world):
        self.watch, self.shapes, self.places = watch(world, Solid, BoxCollider), {}, {}

    def update(self):
        changes = self.watch.take()
        for entity in changes.removed:
            del self.shapes[entity], self.places[entity]
        assert self.shapes.keys().isdisjoint(changes.added) and self.shapes.keys() >= set(changes.reshaped)
        for entity in changes.added + changes.reshaped:
            self.shapes[entity] = shape_of(entity)
        for entity, matrix, visible in zip(changes.moved, changes.matrices, changes.visible, strict=True):
            self.places[entity] = matrix.tolist(), visible


def meddle(world, meshes, chance):
    """Make one random change."""
    entities = list(world.query(rg.Entity))
    parts = [Solid(), BoxCollider(1 + chance.random()), chance.choice(meshes), rg.Transform((0, 1, 0))]
    part = chance.choice(parts)
    if len(entities) < 10:
        world.spawn(*chance.sample(parts, 2), parent=chance.choice([None, *entities]))
        return
    entity, other = chance.sample(entities, 2)
    moves = [
        lambda: entity.insert(part),
        lambda: entity.remove(type(part)),
        lambda: rg.Transform in entity and setattr(entity[rg.Transform], "position", (chance.random(), 0, 0)),
        lambda: rg.Transform in entity and setattr(rg.Transforms([entity]), "scales", [1 + chance.random()]),
        lambda: setattr(entity, "parent", None if entity in other.lineage() else other),
        lambda: setattr(entity, "visible", chance.random() < 0.7),
        lambda: chance.choice(meshes).update(meshes[0].vertices + chance.random()),
        lambda: rg.GlobalTransform in entity and entity[rg.GlobalTransform].position,
        entity.despawn,
    ]
    chance.choice(moves)()


@pytest.mark.parametrize("seed", range(8))
def test_each_readers_copy_agrees_with_the_scene_however_seldom_it_looks(seed):
    world, chance, meshes = rg.World(), random.Random(seed), [rg.Mesh.plane(), rg.Mesh.plane()]
    copies = {}
    for turn in range(600):
        meddle(world, meshes, chance)
        for period in (period for period in (1, 7, 90) if turn % period == period - 1):
            copy = copies[period] = copies.get(period) or Copy(world)
            copy.update()
            watched = [e for e, _ in world.query(rg.Entity, rg.Transform) if Solid in e or BoxCollider in e]
            assert copy.shapes == {e: shape_of(e) for e in watched}
            assert copy.places == {e: (e[rg.GlobalTransform].matrix.tolist(), e.visible) for e in watched}
            assert not copy.watch.take()


def test_only_what_changed_is_reported():
    world, mesh = rg.World(), rg.Mesh.box()
    arm = world.spawn(rg.Transform())
    tool, wall = world.spawn(mesh, Solid(), parent=arm), world.spawn(rg.Mesh.box(), Solid())
    solids = watch(world, Solid)
    assert solids.take().added == (tool, wall)

    world.spawn(mesh), world.spawn(mesh, Solid()).despawn(), mesh.update(colors="red")
    assert not solids.take()

    arm[rg.Transform].position = (1, 2, 3)
    changes = solids.take()
    assert (changes.moved, changes.added, changes.removed, changes.reshaped) == ((tool,), (), (), ())
    assert changes.matrices[:, :, 3].tolist() == [[1, 2, 3, 1]]

    mesh.update(mesh.vertices * 2)
    wall.despawn()
    changes = solids.take()
    assert (changes.reshaped, changes.removed) == ((tool,), (wall,))


def test_a_carried_thing_is_reported_where_it_is_drawn_and_any_thread_may_change_it():
    app = rg.App()
    cube = app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.5, -1)), rg.Grabbable(), Solid())
    copy = Copy(app.world)
    app.add_systems(rg.ecs.Last, copy.update)

    def elsewhere():
        cube[rg.Mesh].update(cube[rg.Mesh].vertices / 2)
        with pytest.raises(WorldError, match="thread"):
            copy.watch.take()

    with Driver(app) as user:
        user.grab(cube)
        user.right.position += (0.3, 0, 0)
        thread = threading.Thread(target=elsewhere)
        thread.start(), thread.join()
        user.step(10)
        assert copy.places[cube][0] == cube[rg.GlobalTransform].matrix.tolist()
        assert copy.places[cube][0][0][3] > 0.2 and np.max(copy.shapes[cube][1]) == pytest.approx(0.05)


def test_a_watch_keeps_nothing_alive_that_came_and_went_unread_or_after_it_closed():
    world = rg.World()
    solids = watch(world, Solid)
    for close in (False, True):
        mesh = rg.Mesh.box()
        entity, gone = world.spawn(mesh, Solid()), weakref.ref(mesh)
        if close:
            solids.take(), solids.close(), solids.close()
        world.spawn(rg.Transform())[rg.GlobalTransform].position  # noqa: B018 - brings the scene up to date
        entity.despawn()
        world.spawn(rg.Transform())[rg.GlobalTransform].position  # noqa: B018
        del mesh
        gc.collect()
        assert gone() is None
    with pytest.raises(WorldError, match="closed"):
        solids.take()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: watch(rg.App(), Solid), "app.world"),
        (lambda: watch(rg.World()), "component classes"),
        (lambda: watch(rg.World(), Solid()), "Write Solid"),
    ],
)
def test_a_mistake_names_the_cure(mistake, words):
    with pytest.raises(TypeError, match=words):
        mistake()
