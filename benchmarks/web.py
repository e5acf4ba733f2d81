"""What the web's painter sends and what it costs Python. No browser takes part."""

import itertools
import math
import time
from collections.abc import Callable, Iterator

import raygrip as rg
from raygrip.demo.scene import build as build_demo
from raygrip.testing import Driver
from raygrip.web.painting import WebPainter

from .frames import BusyFrame
from .harness import Row, medians
from .scene import Layout


class Page:
    """Stands for one that takes a message in every frame, and has the whole scene to begin with."""

    def __init__(self, user: Driver, step: Callable[[], None]) -> None:
        self._painter, self._step = WebPainter(user.app.world), step
        self._stream = self._painter.stream()
        for _ in range(10):
            self.step()
        while self._stream.is_behind:
            if self._stream.take() is None:
                time.sleep(0.001)

    def step(self) -> int:
        """Returns the bytes that the frame sent."""
        self._step()
        self._painter.update()
        return len(self._stream.take() or b"")

    def mean_bytes(self, frames: int = 180) -> float:
        return sum(self.step() for _ in range(frames)) / frames


def swaying(user: Driver, *, bare: bool = False) -> Callable[[], None]:
    """A step in which the head turns, and both hands sweep over what is before it."""
    user.left.bare = user.right.bare = bare
    user.tremble()
    sway = (math.sin(math.tau * frame / 180) for frame in range(180))
    turns = itertools.cycle([rg.Quat.from_euler(yaw_deg=30 * s, pitch_deg=5 * s) for s in sway])

    def step() -> None:
        user.head.rotation = user.left.rotation = user.right.rotation = next(turns)
        user.step()

    return step


def traffic(app: rg.App, *, bare: bool = False) -> float:
    with Driver(app) as user:
        return Page(user, swaying(user, bare=bare)).mean_bytes()


def still_scene(count: int) -> rg.App:
    Layout(count / 10_000).spawn(app := rg.App())
    return app


def rows(scale: int) -> Iterator[Row]:
    for hands, bare in (("controllers", False), ("bare hands", True)):
        sent = traffic(build_demo(), bare=bare)
        yield Row(f"The demo's traffic to a page in a frame, with {hands}", sent, "The budget", 4000, 1, "B")
    many, few = traffic(still_scene(10_000 * scale)), traffic(still_scene(1000 * scale))
    yield Row("That of 10,000 still things", many, "With 1,000", few, 1.05, "B")

    with Driver(build_demo()) as web, Driver(build_demo(), drawing="opengl") as opengl:
        ours, theirs = medians(Page(web, swaying(web)).step, swaying(opengl), rounds=30, repeat=18)
    yield Row("A frame of the demo for a page", ours, "On OpenGL", theirs, 1)
    busy, drawn = BusyFrame(Layout(scale), scale, opengl=False), BusyFrame(Layout(scale), scale)
    with busy.user, drawn.user:
        ours, theirs = medians(Page(busy.user, busy.step).step, drawn.step, rounds=30 // scale, repeat=18)
    yield Row("A whole frame for a page", ours, "On OpenGL", theirs, 1)
