"""Whole frames of a large scene, drawn for two eyes."""

import itertools
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Held
from raygrip.picking import PointerQuery, Traversal
from raygrip.testing import Driver

from .harness import Row, agree, medians
from .scene import Layout, as_tuples


class BusyFrame:
    """A tenth of the scene moves, a label changes, one hand carries a sphere and the other sweeps a panel."""

    def __init__(self, layout: Layout, scale: int = 1, *, opengl: bool = True) -> None:
        app = rg.App()
        moving = layout.spawn(app)[: layout.count // 10]
        self.paths = layout.paths(len(moving), steps=16)
        self.as_array, self.one_by_one = rg.Transforms(moving), [entity[rg.Transform] for entity in moving]
        self.tuples = [as_tuples(path) for path in self.paths]
        self.labels = [spawn_panel(app, x, 100 * scale) for x in (-0.7, 0.0, 0.7)]
        self.ball = app.spawn(rg.Mesh.sphere(0.05), rg.Transform((0.3, 1.25, -0.5)), rg.Grabbable())
        self.visits = self.frames = 0
        for _ in range(4):
            app.world.resource(PointerQuery).add(self.visit)
        self.user = user = Driver(app, drawing="opengl") if opengl else Driver(app)
        user.left.position, user.right.position = (-0.1, 1.5, -0.2), (0.2, 1.35, -0.2)
        user.grab(self.ball)
        sway = [math.sin(math.tau * frame / 180) for frame in range(180)]
        self.turns = [rg.Quat.from_euler(yaw_deg=10 * s, pitch_deg=5 * s) for s in sway]

    def visit(self, pointer: rg.Entity, hit: rg.Hit, world: object, commands: rg.Commands) -> Traversal:
        self.visits += 1
        return Traversal.HALT

    def step(self) -> None:
        self.as_array.positions = self.paths[self.frames % len(self.paths)]
        self._finish()

    def step_one_by_one(self) -> None:
        for transform, position in zip(
            self.one_by_one, self.tuples[self.frames % len(self.paths)], strict=True
        ):
            transform.position = position
        self._finish()

    def _finish(self) -> None:
        user = self.user
        self.frames += 1
        self.labels[1].text = f"{self.frames}"
        user.head.rotation = user.left.rotation = user.right.rotation = self.turns[self.frames % 180]
        user.step()

    def check(self) -> None:
        """That it did all that it claims."""
        visits, before = self.visits, self.ball[rg.Transform].position
        self.step()
        agree("queries that two rays answered", self.visits - visits, 8)
        agree("the ball is carried", Held in self.ball and self.ball[rg.Transform].position != before, True)
        agree("instances are in view", self.user.draw_stats.instances > len(self.one_by_one), True)


def spawn_panel(app: rg.App, x: float, nodes: int) -> ui.Label:
    """A panel, a heading, and rows of seven nodes each. Returns the label of a value."""
    values = [ui.Label("0", flex_grow=1) for _ in range((nodes - 2) // 7)]
    rows = (
        ui.Row(ui.Label(f"Joint {number}"), value, ui.Button("Less"), ui.Button("More"))
        for number, value in enumerate(values)
    )
    panel = ui.Panel(ui.Label("Joints"), *rows, width=600)
    agree(
        "a panel's nodes",
        1 + len(list(app.spawn(panel, rg.Transform((x, 1.5, -0.9))).descendants())),
        nodes,
        6,
    )
    return values[len(values) // 2]


@contextmanager
def busy_thread() -> Iterator[None]:
    running = [True]

    def spin() -> None:
        while running:
            sum(number * number for number in range(100))

    thread = threading.Thread(target=spin)
    thread.start()
    try:
        yield
    finally:
        running.clear()
        thread.join()


def busy_rows(scale: int) -> Iterator[Row]:
    frame = BusyFrame(Layout(scale), scale)
    with frame.user:
        ours, singly = medians(frame.step, frame.step_one_by_one, rounds=30 // scale, repeat=32)
        frame.check()
        yield Row("**A whole frame**", ours)
        yield Row("That frame, with the 1,000 set one by one", singly)

        alone, beside = [], []
        for _ in range(10):
            alone += medians(frame.step, rounds=30 // scale, clock=time.perf_counter)
            with busy_thread():
                beside += medians(frame.step, rounds=30 // scale, clock=time.perf_counter)
        yield Row(
            "That frame beside a busy thread", float(np.median(beside)), "Alone", float(np.median(alone)), 4
        )


def idle_row(scale: int) -> Row:
    """The head and hands still tremble, as real ones always do."""
    users = []
    for count in (100_000 * scale, 1000 * scale):
        app = rg.App()
        Layout(count / 10_000).spawn(app)
        users.append(Driver(app, drawing="lists"))
        users[-1].tremble()
    sway = itertools.cycle([rg.Quat.from_euler(yaw_deg=0.3 * math.sin(frame / 9)) for frame in range(57)])

    def step(user: Driver) -> None:
        user.head.rotation = next(sway)
        user.step()

    many, few = medians(lambda: step(users[0]), lambda: step(users[1]), rounds=30, repeat=20)
    for user in reversed(users):
        user.close()
    return Row("An idle frame with 100,000 entities", many, "With 1,000", few, 1.5)


def depth_row() -> Row:
    """Each frame brings a new picture, of which the card gets 5.5 MB. The update itself is counted too."""
    random, apps = np.random.default_rng(0), (rg.App(), rg.App())
    depth, image = (
        random.integers(500, 3000, (720, 1280), np.uint16),
        random.integers(0, 256, (1080, 1280, 3), np.uint8),
    )
    cloud, texture = rg.DepthCloud((900, 900, 640, 360), (1280, 720)), rg.Texture(image)
    apps[0].spawn(cloud, rg.Transform((0, 1.6, 0)))
    apps[1].spawn(rg.Mesh.plane(), rg.Material(texture=texture, unlit=True), rg.Transform((0, 1.6, -2)))
    with Driver(apps[0], drawing="opengl") as first, Driver(apps[1], drawing="opengl") as second:
        ours, theirs = medians(
            lambda: (cloud.update(depth, image[:720]), first.step()),
            lambda: (texture.update(image), second.step()),
            rounds=10,
            repeat=4,
        )
        agree("the bytes sent", first.draw_stats.uploaded_bytes, second.draw_stats.uploaded_bytes, 10_000)
    return Row("A frame with new 720p depth and colour", ours, "A texture of as many bytes", theirs, 1.5)


def rows(scale: int) -> Iterator[Row]:
    yield from busy_rows(scale)
    yield idle_row(scale)
    if scale == 1 and hasattr(rg, "DepthCloud"):  # which the release lacks
        yield depth_row()
