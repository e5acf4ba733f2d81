"""What a workload is, and the motions that they share."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import raygrip as rg
from raygrip.testing import Driver

Act = Callable[[Driver, int], object]
"""What the app and its user do in the frame of that number. It returns True to end the run early."""
Build = Callable[[rg.App, int], Act]

AHEAD = (0, 1.5, -1.2)


@dataclass(frozen=True)
class Workload:
    title: str
    """With `{}` for the size."""
    build: Build
    sizes: tuple[int, ...]
    """The usual one first."""
    frames: int
    is_new: bool = False
    """Whether it uses what the first release lacked, so that only this code runs it."""


WORKLOADS: dict[str, Workload] = {}


def workload(
    title: str, size: int, *, frames: int = 60, steps: int = 2, is_new: bool = False
) -> Callable[[Build], Build]:
    """It is run at this size, and at ten times the size for each further step."""

    def register(build: Build) -> Build:
        WORKLOADS[build.__name__] = Workload(
            title, build, tuple(size * 10**n for n in range(steps)), frames, is_new
        )
        return build

    return register


def circle_rays(user: Driver, frame: int, distance: float = 1.2, spread: float = 0.15) -> None:
    for hand, angle in ((user.left, frame / 15), (user.right, frame / 15 + 2)):
        hand.point_at((spread * math.cos(angle), 1.5 + spread * math.sin(angle), -distance))


def look_around(user: Driver, frame: int, distance: float = 1.2, spread: float = 0.15) -> None:
    """The head sways, and both rays circle over what is ahead."""
    user.head.position = (0.02 * math.sin(frame / 20), 1.6, 0)
    circle_rays(user, frame, distance, spread)


def scan_the_wall(user: Driver, frame: int) -> None:
    look_around(user, frame, 2.5, 0.8)


def on_a_wall(count: int, z: float = -2.5) -> list[rg.Transform]:
    """Places in a grid that is 4 m wide and 2 m high."""
    side = math.ceil(math.sqrt(count))
    cells = (np.indices((side, side)).reshape(2, -1).T[:count] + 0.5) / side
    return [rg.Transform((4 * across - 2, 0.6 + 2 * up, z)) for up, across in cells.tolist()]


def readings(count: int) -> Callable[[], list[float]]:
    """Values that do not repeat, as a cache would make those that do nearly free."""
    random = np.random.default_rng(1)
    return lambda: random.normal(0, 30, count).tolist()
