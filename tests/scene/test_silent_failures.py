"""What is accepted and might then do nothing must either work or say so."""

import threading
from typing import Annotated

import numpy as np
import pytest

import raygrip as rg
from raygrip import ecs, picking, ui
from raygrip.ecs import Changed, Executor
from raygrip.interaction import Held, Socketed
from raygrip.testing import Driver

POINTS = np.eye(3)


@pytest.fixture
def logged(caplog):
    return lambda: [message for message in caplog.messages if "kernels" not in message]


def changes_of(world, kind):
    """A list that is given the entities which `Changed[kind]` finds in each frame."""
    seen = []

    def note(rows: Annotated[rg.Query[rg.Entity], Changed[kind]]):
        seen.extend(rows)

    world.add_systems(ecs.Last, note)
    return seen


@pytest.mark.parametrize(
    ("base", "arguments"),
    [
        (rg.Mesh, (POINTS, [(0, 1, 2)])),
        (rg.Lines, (POINTS,)),
        (rg.PointCloud, (POINTS,)),
        (rg.DrawHook, (print,)),
        (ui.Tooltip, ("Hello",)),
        *((kind, ()) for kind in (rg.Material, rg.Grabbable, rg.Pickable, picking.BoxCollider, ui.FaceUser)),
    ],
)
def test_a_subclass_that_has_no_effect_warns_once(logged, base, arguments):
    world, kind = rg.World(), type("Mine", (type("Between", (base,), {}),), {})
    world.spawn(base(*arguments))
    assert logged() == []
    assert all(kind in world.spawn(kind(*arguments)) for _ in range(2))
    (message,) = logged()
    assert "Mine does not count" in message and f"a plain {base.__name__}" in message


def test_a_subclass_that_works_is_left_in_peace(logged):
    app = rg.App()
    for base in (rg.Hinge, rg.Vec3, ui.Panel, ecs.Component):
        app.spawn(type("Mine", (base,), {})())
    assert logged() == []


@pytest.mark.parametrize(("kind", "cure"), [(rg.GlobalTransform, "scene.watch"), (picking.Pointer, "filter")])
def test_a_filter_that_cannot_fire_runs_and_warns_once(logged, kind, cure):
    world = rg.World()
    entity = world.spawn(rg.Transform(), picking.Pointer())
    first, second = changes_of(world, kind), changes_of(world, kind)
    world.step(), world.step()
    (message,) = logged()
    assert first == second == [entity] and cure in message


@pytest.mark.parametrize("executor", Executor)
@pytest.mark.parametrize("make", [rg.Mesh.box, lambda: rg.Lines(POINTS), lambda: rg.PointCloud(POINTS)])
def test_an_update_changes_the_geometry_of_all_who_have_it_now(logged, make, executor):
    world, shared = rg.World(), make()
    early, replaced, gone = (world.spawn(shared) for _ in range(3))
    seen = changes_of(world, type(shared))
    world.schedule(ecs.Last).executor = executor
    world.step()
    late = world.spawn(shared)
    replaced.insert(make())
    gone.despawn()
    world.step()
    for change in (lambda: shared.update(colors="red"), lambda: shared.recolor([0], "blue")):
        seen.clear()
        change()
        world.step(), world.step()
        assert seen == [early, late]
    assert logged() == []


def test_a_system_does_not_see_its_own_update_of_a_mesh():
    world, runs = rg.World(), []
    world.spawn(rg.Mesh.box())

    def paint(meshes: Annotated[rg.Query[rg.Mesh], Changed[rg.Mesh]]):
        runs.extend(mesh.update(colors="red") for mesh in meshes)

    world.add_systems(rg.Update, paint)
    world.step(), world.step()
    assert len(runs) == 1


def test_an_update_from_another_thread_is_seen_in_the_next_frame():
    app = rg.App()
    cloud = app.spawn(rg.PointCloud(POINTS))
    seen = changes_of(app.world, rg.PointCloud)
    with Driver(app) as user:
        user.step()
        seen.clear()
        thread = threading.Thread(target=cloud[rg.PointCloud].update, args=(2 * POINTS,))
        thread.start(), thread.join()
        user.step(2)
    assert seen == [cloud]


def join_with_the_other_hand(user, thing):
    user.left.position, user.left.squeeze = thing[rg.GlobalTransform].position, 1


@pytest.mark.parametrize(
    ("component", "kind", "act"),
    [
        (rg.Slide, rg.Slide, lambda user, thing: setattr(thing[rg.Slide], "value", 0.1)),
        (rg.PushButton, rg.PushButton, lambda user, thing: user.click(thing)),
        (rg.Socket, rg.Socket, lambda user, thing: user.app.spawn(Socketed(thing))),
        (rg.Clutch, rg.Clutch, lambda user, thing: setattr(user.right, "squeeze", 1)),
        (lambda: rg.Grabbable(two_handed=True), Held, join_with_the_other_hand),
    ],
)
def test_what_hands_change_in_place_marks_itself(component, kind, act):
    app = rg.App()
    thing = app.spawn(rg.Mesh.box(0.1), rg.Transform((0, 1.3, -0.5)), component())
    seen = changes_of(app.world, kind)
    with Driver(app) as user:
        if kind is Held:
            user.grab(thing)
        user.step(2)
        seen.clear()
        user.step(2)
        assert seen == []
        act(user, thing)
        user.step(3)
        assert set(seen) == {thing}


def test_one_colour_outlasts_a_new_number_of_points_until_some_are_recoloured():
    trail = rg.Lines([], colors="red")
    for count in (2, 0, 4):
        trail.update(np.zeros((count, 3)))
        assert trail.colors.tolist() == [[255, 0, 0, 255]] * count
    trail.recolor([0], "blue")
    trail.update(np.zeros((5, 3)))
    assert trail.colors is None
