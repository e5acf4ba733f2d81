"""Apps that are mostly geometry."""

import math
import tempfile
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver

from .registry import AHEAD, Act, circle_rays, look_around, on_a_wall, scan_the_wall, workload


def spawn_parts(app: rg.App, count: int, *, textured: bool = False, z: float = -2.5) -> rg.Entity:
    """Each has a mesh and a material of its own. Returns their parent."""
    random, root = np.random.default_rng(0), app.spawn(rg.Transform())
    for place in on_a_wall(count, z):
        ball = rg.Mesh.sphere(random.uniform(0.01, 0.03))
        texture = rg.Texture(random.integers(0, 256, (64, 64, 3), np.uint8)) if textured else None
        material = rg.Material(tuple(random.random(3)), roughness=random.random(), texture=texture)
        app.spawn(rg.Mesh(ball.vertices, ball.faces, ball.normals), material, place, parent=root)
    return root


def box_places(count: int) -> np.ndarray:
    return np.random.default_rng(0).uniform((-2, 0.5, -8), (2, 2.5, -4), (count, 3))


@workload("An empty scene", 1, frames=200, steps=1)
def empty(app: rg.App, _: int) -> Act:
    return circle_rays


@workload("{} different boxes, without shadows", 1000, frames=40)
def boxes(app: rg.App, count: int) -> Act:
    app.world.insert_resource(rg.Environment(shadows=False))
    for index, place in enumerate(box_places(count)):
        app.spawn(
            rg.Mesh.box(0.05 + index / 1e5), rg.Material((index % 7 / 7, 0.5, 0.5)), rg.Transform(place)
        )

    def act(user: Driver, frame: int) -> None:
        user.head.rotation = user.right.rotation = rg.Quat.from_euler(yaw_deg=frame % 5)

    return act


@workload("A model of {} different parts", 200, frames=30)
def parts(app: rg.App, count: int) -> Act:
    spawn_parts(app, count)
    return scan_the_wall


@workload("Carrying {} different parts", 200, frames=30)
def carried_parts(app: rg.App, count: int) -> Act:
    place = spawn_parts(app, count)[rg.Transform]

    def act(user: Driver, frame: int) -> None:
        scan_the_wall(user, frame)
        place.rotation = rg.Quat.from_euler(yaw_deg=5 * math.sin(frame / 9))

    return act


@workload("{} parts with a texture each", 200, frames=30)
def textured_parts(app: rg.App, count: int) -> Act:
    spawn_parts(app, count, textured=True)
    return scan_the_wall


@workload("Turning to face {} textured parts", 200, frames=30)
def turning(app: rg.App, count: int) -> Act:
    spawn_parts(app, count, textured=True, z=8)
    return lambda user, frame: setattr(user.head, "rotation", rg.Quat.from_euler(yaw_deg=6 * frame))


@workload("Hovering the end of a chain of {} links", 100)
def chain(app: rg.App, count: int) -> Act:
    mesh = rg.Mesh.box(0.05)
    link = app.spawn(root := rg.Transform((0, 1.5, -3)))
    for _ in range(count):
        link = app.spawn(mesh, rg.Transform((0, 0, 1.5 / count)), parent=link)

    def act(user: Driver, frame: int) -> None:
        root.rotation = rg.Quat.from_euler(roll_deg=frame)
        user.right.position = 0, 1.5, -0.3
        user.right.point_at((float(frame % 20 == 0), 1.5, -1.5))

    return act


@workload("{} falling bodies", 50, frames=90)
def bodies(app: rg.App, count: int) -> Act:
    mesh, random = rg.Mesh.box(0.05), np.random.default_rng(0)
    for cell in np.indices((20, 7, 7)).reshape(3, -1).T[:count, (1, 0, 2)]:
        place = cell * 0.075 + (-0.2, 0.1, -1.5) + random.normal(0, 0.003, 3)
        app.spawn(mesh, rg.Transform(place), rg.RigidBody(), rg.Grabbable())
    return look_around


@workload("A live cloud of {} points", 30_000, frames=30)
def cloud(app: rg.App, count: int) -> Act:
    random, side = np.random.default_rng(0), math.isqrt(count) + 1
    x, y = np.indices((side, side)).reshape(2, -1)[:, :count] * 2 / side
    sheet = np.column_stack([x - 1, y + 0.5, 0.2 * np.sin(5 * x) - 2])
    shots = (sheet + random.normal(0, 0.002, (2, count, 3))).astype(np.float32)
    colors = random.integers(0, 256, (count, 3), np.uint8)
    app.spawn(points := rg.PointCloud(shots[0], colors, size=0.004))

    def act(user: Driver, frame: int) -> None:
        look_around(user, frame)
        points.update(shots[frame % 2], colors=colors)

    return act


@workload("A live image of {} kilopixels", 900, frames=30)
def image(app: rg.App, kilopixels: int) -> Act:
    height = math.isqrt(kilopixels * 1000 * 9 // 16)
    shots = np.random.default_rng(0).integers(0, 256, (2, height, height * 16 // 9, 3), np.uint8)
    app.spawn(ui.Panel(ui.Image(texture := rg.Texture(shots[0]), width=800)), rg.Transform(AHEAD))
    return lambda user, frame: texture.update(shots[frame % 2, :, :, ::-1])


@workload("{} translucent parts", 100, frames=30)
def translucent(app: rg.App, count: int) -> Act:
    mesh, glass = rg.Mesh.box((0.3, 0.2, 0.02)), rg.Material((0.5, 0.7, 1, 0.3))
    for place in box_places(count):
        app.spawn(mesh, glass, rg.Transform(place))
    return look_around


def short_lived(app: rg.App, count: int, make_mesh: Callable[[], rg.Mesh]) -> Act:
    random, waves = np.random.default_rng(0), deque[list[rg.Entity]]()

    def act(user: Driver, frame: int) -> None:
        look_around(user, frame)
        waves.append([app.spawn(make_mesh(), rg.Transform(p)) for p in random.normal(AHEAD, 0.2, (count, 3))])
        for entity in waves.popleft() if frame >= 20 else ():
            entity.despawn()

    return act


@workload("Markers that come and go: {} a frame", 10)
def markers(app: rg.App, count: int) -> Act:
    mesh = rg.Mesh.sphere(0.01)
    return short_lived(app, count, lambda: mesh)


@workload("The same with a new mesh each: {} a frame", 1)
def new_meshes(app: rg.App, count: int) -> Act:
    random = np.random.default_rng(1)
    return short_lived(app, count, lambda: rg.Mesh.sphere(random.uniform(0.01, 0.03)))


@workload("Giving {} markers a new Material each", 100, frames=30)
def recolouring(app: rg.App, count: int) -> Act:
    mesh, random = rg.Mesh.sphere(0.01), np.random.default_rng(0)
    entities = [app.spawn(mesh, rg.Material("red"), place) for place in on_a_wall(count)]

    def act(user: Driver, frame: int) -> None:
        for entity, color in zip(entities, random.random((count, 3)).tolist(), strict=True):
            entity.insert(rg.Material(color))

    return act


@workload("A scene that grows to {} things after the start", 2000, frames=400)
def growing(app: rg.App, count: int) -> Act:
    mesh, random, history = rg.Mesh.sphere(0.01), np.random.default_rng(0), []

    def act(user: Driver, frame: int) -> None:
        for place in random.normal((0, 1.5, -5), 1, (50 if frame * 50 < count else 0, 3)):
            app.spawn(mesh, rg.Transform(place))
        history.extend({"input": app.input, "sample": [frame, number]} for number in range(20))

    return act


def loading(app: rg.App, name: str, content: bytes) -> Act:
    folder, jobs, frames_after = tempfile.TemporaryDirectory(), [], iter(range(10))
    Path(folder.name, name).write_bytes(content)

    def act(user: Driver, frame: int) -> bool:
        look_around(user, frame)
        if frame == 0:
            jobs.append(app.load_async(Path(folder.name, name), 1, parent=app.spawn(rg.Transform(AHEAD))))
        time.sleep(0.01)  # as in the wait for a headset's next frame
        return jobs[0].done and jobs[0].result().alive and next(frames_after, None) is None

    return act


@workload("Loading a mesh of {} triangles in the background", 100_000, frames=9999)
def load_mesh(app: rg.App, count: int) -> Act:
    side = math.isqrt(count // 2)
    corners = np.indices((side, side)).reshape(2, -1).T[:, None] + [
        (0, 0),
        (1, 0),
        (0, 1),
        (1, 0),
        (1, 1),
        (0, 1),
    ]
    triangles = np.zeros(2 * side**2, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    triangles["corners"] = np.dstack([corners, np.sin(corners[..., 0] / 9)]).reshape(-1, 3, 3)
    return loading(app, "sheet.stl", bytes(80) + len(triangles).to_bytes(4, "little") + triangles.tobytes())


@workload("Loading a model of {} parts in the background", 200, frames=9999)
def load_parts(app: rg.App, count: int) -> Act:
    box, lines = rg.Mesh.box(0.02), []
    for number, place in enumerate(on_a_wall(count)):
        lines += [
            f"o part{number}",
            *(f"v {x} {y} {z}" for x, y, z in (box.vertices + place.position).tolist()),
        ]
        lines += [f"f {a} {b} {c}" for a, b, c in (box.faces.astype(int) - len(box.vertices)).tolist()]
    return loading(app, "assembly.obj", "\n".join([*lines, ""]).encode())
