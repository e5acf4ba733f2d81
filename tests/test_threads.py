"""What other threads may do to a scene, with the switch between threads forced at one call after another."""

import itertools
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ecs import Changed, WorldError
from raygrip.picking import (
    Backends,
    Intangible,
    PickingPlugin,
    PointerQuery,
    Ray,
    SphereCollider,
    Traversal,
    points_within,
)
from raygrip.testing import Driver
from tests.support import python

AHEAD = (0, 1.4, 0), (0, 0, -1)
PATIENCE = 0.005
"""After this long, the other thread is taken to wait for a lock. No result depends on it."""


def elsewhere(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def interleave(act, other, where, *, reset=lambda: None, check=lambda: None):
    """Repeat `act`, and give `other` its turn at the next of the calls that files named like `where` make."""
    with ThreadPoolExecutor(1) as pool:
        for turn in itertools.count():
            reset()
            turns = act_with_switch(act, lambda: pool.submit(other), where, turn)
            if not turns:
                assert turn, "nothing was called there"
                return
            turns[0].result()
            check()


def act_with_switch(act, start, where, turn):
    calls, turns = itertools.count(), []

    def switch(frame, event, _):
        caller = frame if event == "c_return" else frame.f_back if event == "call" else None
        name = caller.f_code.co_filename.replace("\\", "/") if caller else ""
        if "/raygrip/" in name and any(part in name for part in where) and next(calls) == turn:
            done = threading.Event()
            turns.append(start())
            turns[0].add_done_callback(lambda _: done.set())
            done.wait(PATIENCE)

    sys.setprofile(switch)
    try:
        act()
    finally:
        sys.setprofile(None)
    return turns


def isolated(test):
    """Run it in a process of its own, as its failure may be a crash."""

    def run():
        call = f"from tests.test_threads import {test.__name__} as test; test.body()"
        done = python("-X", "faulthandler", "-c", call)
        assert done.returncode == 0, done.stderr

    run.body = test
    return run


def sheet(padding=0):
    """A square ahead of the user. Its faces would reach far beyond the vertices of one with less padding."""
    corners = [(-1, 0, -2), (1, 0, -2), (1, 3, -2), (-1, 3, -2)]
    vertices = np.vstack([np.tile(corners[0], (padding, 1)), corners])
    return vertices, np.array([(0, 1, 2), (0, 2, 3)]) + padding


SMALL, LARGE = sheet(), sheet(20_000)


def distances(app):
    return [round(hit.distance, 6) for hit in app.raycast(*AHEAD)]


@isolated
def test_a_mesh_may_be_updated_at_any_point_of_a_cast():
    app, mesh = rg.App(), rg.Mesh(*SMALL)
    app.spawn(mesh)

    def cast():
        assert distances(app) == [2]

    for before, after in (SMALL, LARGE), (LARGE, SMALL):
        interleave(
            cast,
            lambda after=after: mesh.update(*after, normals=np.ones_like(after[0])),
            ("/picking/", "/scene/"),
            reset=lambda before=before: mesh.update(*before),
            check=cast,
        )


@isolated
def test_two_worlds_may_cast_at_any_point_of_an_update_of_the_mesh_that_they_share():
    apps, mesh = [rg.App(), rg.App()], rg.Mesh(*SMALL)
    for app in apps:
        app.spawn(mesh)

    def cast():
        assert [distances(app) for app in apps] == [[2], [2]]

    interleave(lambda: mesh.update(*SMALL), cast, ("/scene/",), reset=lambda: mesh.update(*LARGE), check=cast)


def test_two_updates_at_once_neither_mix_nor_undo_each_other():
    mesh = rg.Mesh(*SMALL)

    def check():
        assert len(mesh.vertices) == len(LARGE[0]) and mesh.faces.max() == len(LARGE[0]) - 1
        assert mesh.colors is None or len(mesh.colors) == len(mesh.vertices)

    for paint in (lambda: mesh.update(colors="red"), lambda: mesh.recolor([0], "red")):
        interleave(
            paint, lambda: mesh.update(*LARGE), ("/scene/",), reset=lambda: mesh.update(*SMALL), check=check
        )


def test_faces_that_change_while_they_are_read_are_never_kept_out_of_range():
    mesh, faces = rg.Mesh(*SMALL), SMALL[1].copy()

    def update():
        try:
            mesh.update(faces=faces)
        except ValueError as error:
            assert "faces" in str(error)
        assert mesh.faces.max() < 4

    interleave(update, lambda: faces.fill(10**9), ("/arrays.py",), reset=lambda: np.copyto(faces, SMALL[1]))


@isolated
def test_a_cloud_may_grow_at_any_point_of_a_search_for_points():
    app, cloud = rg.App(), rg.PointCloud(np.zeros((3, 3)))
    entities = app.spawn(cloud), app.spawn(cloud, Intangible())

    def search():
        for entity in entities:
            assert len(points_within(entity, (0, 0, 0), 1)) in (3, 20_000)

    interleave(
        search,
        lambda: cloud.update(np.zeros((20_000, 3))),
        ("/points.py", "/picking/shapes.py"),
        reset=lambda: cloud.update(np.zeros((3, 3))),
    )


@isolated
def test_a_scene_that_no_thread_owns_may_grow_at_any_point_of_a_cast():
    world = wall = None

    def build():
        nonlocal world, wall
        world = rg.World()
        world.add_plugin(PickingPlugin())
        wall = world.spawn(rg.Mesh(*SMALL))

    def grow():
        world.spawn_batch((SphereCollider(0.1), rg.Transform((5, 0, 0))) for _ in range(70))
        wall.insert(rg.Mesh(*SMALL))
        assert wall[rg.GlobalTransform].position == (0, 0, 0)

    def cast():
        assert [hit.entity for hit in world.resource(Backends).cast(Ray(*AHEAD))] == [wall]

    interleave(cast, grow, ("/picking/shapes.py",), reset=build, check=cast)


def test_threads_take_turns_to_change_a_scene_that_none_owns():
    world = rg.World()

    def spawn():
        assert world.spawn(rg.Transform((1, 2, 3)))[rg.GlobalTransform].position == (1, 2, 3)

    interleave(spawn, spawn, ("/structure.py", "/table.py"))


@isolated
def test_places_may_be_read_at_any_point_of_a_change_to_the_hierarchy():
    app, made = rg.App(), []
    root = app.spawn(rg.Transform((1, 0, 0)))
    watched = app.spawn(rg.Transform((1, 0, 0)), parent=root)

    def change():
        made.append(app.spawn(rg.Transform((0, 1, 0)), parent=root))
        watched.parent = made[-1]
        watched.parent = root

    def read():
        root[rg.Transform].position = (1, 0, 0)
        assert watched[rg.GlobalTransform].position.x == 2

    def check():
        assert made[-1][rg.GlobalTransform].position == (1, 1, 0)

    with Driver(app):
        interleave(change, read, ("/scene/",), check=check)


def test_a_position_that_is_set_while_the_table_grows_is_kept():
    world = transform = None

    def fill():
        nonlocal world, transform
        world, transform = rg.World(), rg.Transform()
        world.spawn_batch([transform, *(rg.Transform() for _ in range(63))])

    def move():
        transform.position = (1, 2, 3)

    def check():
        assert transform.position == (1, 2, 3)

    interleave(lambda: world.spawn(rg.Transform()), move, ("/table.py",), reset=fill, check=check)


def test_what_another_thread_moves_ends_neither_a_cast_nor_a_frame():
    app, mesh = rg.App(), rg.Mesh.box(0.2)
    near, *_ = (app.spawn(mesh, rg.Transform((0, 1.4, -z))) for z in (1, 2, 3))
    seen = []

    def sensor():
        near[rg.Transform].position = (0, 1.4, -1)
        rg.Transforms([near]).scales = 1
        mesh.update(mesh.vertices)

    def query(pointer, hit, world, commands):
        seen.append(hit)
        elsewhere(sensor)
        return Traversal.CONTINUE

    with Driver(app) as user:
        assert len([elsewhere(sensor) for _ in app.raycast(*AHEAD)]) == 3
        user.right.point_at((0, 1.4, -1))
        app.world.resource(PointerQuery).add(query)
        user.step(3)
        assert seen
        hits = app.raycast(*AHEAD)
        next(hits)
        sensor()
        with pytest.raises(WorldError, match="scene moved"):
            next(hits)


def test_only_the_thread_of_an_open_app_reads_hits():
    app = rg.App()
    for z in (1, 2, 3):
        app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.4, -z)))
    hits = app.raycast(*AHEAD)
    assert [elsewhere(next, hits).distance, next(hits).distance] == pytest.approx([0.9, 1.9])
    with Driver(app):
        hits = app.raycast(*AHEAD)
        next(hits)
        for read in (lambda: next(hits), lambda: distances(app)):
            with pytest.raises(WorldError, match="call_soon"):
                elsewhere(read)
        assert next(hits).distance == pytest.approx(1.9)


def test_another_thread_finds_the_points_within_a_sphere():
    app = rg.App()
    cloud = app.spawn(rg.PointCloud([(0, 0, 0), (5, 0, 0), (0.5, 0, 0)]))
    with Driver(app):
        assert elsewhere(points_within, cloud, (0, 0, 0), 1).tolist() == [0, 2]


def test_changed_filters_see_what_another_thread_set_in_the_next_frame():
    @dataclass
    class Late:
        pass

    app, seen = rg.App(), []
    entities = [app.spawn(rg.Transform(), Late()) for _ in range(3)]

    def watch(moved: Annotated[rg.Query[rg.Entity, Late], Changed[rg.Transform]]):
        seen.extend(entity for entity, _ in moved)

    def move_own():
        seen.clear()
        entities[0][rg.Transform].position = (1, 0, 0)

    def move():
        entities[1][rg.Transform].position = (1, 0, 0)
        rg.Transforms(entities[2:]).positions = (1, 0, 0)

    def check():
        user.step()
        assert set(seen) == set(entities)

    app.add_systems(rg.Update, watch)
    with Driver(app) as user:
        interleave(user.step, move, ("/store.py",), reset=move_own, check=check)


def test_reading_from_another_thread_leaves_layout_to_the_app():
    threads = set()

    class Measured(ui.Widget):
        def content_size(self):
            threads.add(threading.current_thread())
            return 50, 50

    app, widget = rg.App(), Measured()
    panel = ui.Panel(widget)
    entity = app.spawn(panel)
    with Driver(app):
        before = widget.rect
        widget.restyle(min_height=80)
        read = elsewhere(lambda: (widget.rect, panel.stack(), entity[rg.GlobalTransform].position))
        assert read[:2] == (before, [entity, widget.entity])
        assert widget.rect.height == 80 and threads == {threading.current_thread()}


def test_a_refused_dialog_or_focus_is_left_as_it_was():
    app, dialog, button = rg.App(), ui.Dialog("Sure?"), ui.Button("Go")
    entity, _ = app.spawn(dialog), app.spawn(ui.Panel(button))
    with Driver(app):
        for call in (dialog.close, button.focus):
            with pytest.raises(WorldError, match="call_soon"):
                elsewhere(call)
        dialog.close()
        assert not entity.alive


@pytest.mark.gl
@isolated
def test_each_picture_shows_one_update_of_a_mesh_whole():
    app, mesh = rg.App(), rg.Mesh(*SMALL)
    app.spawn(mesh, rg.Material(unlit=True))

    def look():
        assert tuple(app.screenshot(size=(16, 16))[7, 8, :3]) in ((255, 0, 0), (0, 0, 255))

    def check():
        assert tuple(app.screenshot(size=(16, 16))[7, 8, :3]) == (0, 0, 255)

    with Driver(app):
        interleave(
            look,
            lambda: mesh.update(*SMALL, colors="#0000ff"),
            ("/drawables.py", "/packing.py", "/geometries.py"),
            reset=lambda: mesh.update(*LARGE, colors="#ff0000"),
            check=check,
        )


@pytest.mark.skipif(not find_spec("rapier3d"), reason="the physics extra is not installed")
@isolated
def test_a_body_may_be_reshaped_read_and_moved_at_any_point_of_physics():
    app, mesh, ball = rg.App(), rg.Mesh(*SMALL), rg.RigidBody()
    wall = app.spawn(mesh, rg.RigidBody("fixed"))
    app.spawn(rg.Mesh.sphere(0.1, subdivisions=0), ball, rg.Transform((9, 1e4, 0)))
    places = itertools.count()

    def check():
        user.step(2)
        body = wall[rg.RigidBody]._body
        assert body._reach == pytest.approx(np.linalg.norm(mesh.vertices, axis=1).max())
        assert body._shown.position == wall[rg.Transform].position

    def move():
        wall[rg.Transform].position = (next(places), 0, 0)
        assert ball.velocity.y < 0

    with Driver(app) as user:
        user.step(5)
        interleave(
            user.step,
            lambda: mesh.update(SMALL[0] * 2, SMALL[1]),
            ("/physics/parts.py", "/physics/shapes.py"),
            reset=lambda: mesh.update(*LARGE),
            check=check,
        )
        interleave(user.step, move, ("/physics/simulation.py",), check=check)
