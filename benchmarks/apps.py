"""Whole drawn stereo frames of ordinary apps, beside a release and beside peers."""

import contextlib
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import raygrip as rg
from raygrip.testing import Driver

from .harness import CLOCK, Row, agree
from .release import ROOT, call_in_turns, give_way
from .workloads import WORKLOADS

RUNS = 2
FRAMES_IN_A_TURN = 10
WORST_IN_EMPTY_FRAMES = 12
MAY_BE_LATE = "open_panel"
"""It builds a hundred widgets in one callback."""

PEERS = {"dashboard": ("Dear ImGui", "peers.dear_imgui", 7), "boxes": ("Panda3D", "peers.panda3d", 0.2)}
OF_THE_RELEASE = {
    ("empty", 1): 1,
    ("live_panels", 50): 0.3,
    ("world_labels", 200): 0.15,
    ("parts", 2000): 0.1,
    ("carried_parts", 2000): 0.1,
    ("textured_parts", 2000): 0.3,
    ("scrolling", 1000): 0.15,
    ("scrolling", 10_000): 0.03,
    (MAY_BE_LATE, 1000): 0.3,
}
OF_ANOTHER = {
    "long_table": ("short_table", 1.5),
    "bound_labels": ("set_labels", 1.3),
    "animals": ("empty", 2),
    "mujoco_geoms": ("empty", 2),
}
"""The most that a workload's median frame may be of another's."""
NEVER_LATE = ("sort_numbers", "sort_texts")


class Frames(NamedTuple):
    median: float
    worst: float


@dataclass(frozen=True)
class Timing:
    workload: str
    size: int
    ours: Frames
    release: Frames | None
    peer: float | None = None
    empty: float | None = None
    """The release's empty frame, which took turns with this at its usual size."""

    @property
    def title(self) -> str:
        return WORKLOADS[self.workload].title.format(f"{self.size:,}")


def measure(name: str, size: int) -> Frames:
    """Call it in a new process, as the first use of anything is what makes the worst frame."""
    app, times = rg.App(), []
    act = WORKLOADS[name].build(app, size)
    with Driver(app, drawing="opengl") as user:
        user.step(3)
        for frame in range(WORKLOADS[name].frames):
            if not frame % FRAMES_IN_A_TURN:
                give_way()
            start = CLOCK()
            ended = act(user, frame) is True
            app.step()  # the Driver's own step would wait for background jobs
            times.append(CLOCK() - start)
            if ended:
                break
        agree("it was drawn", user.draw_stats.draw_calls > 0, True)
    return Frames(statistics.median(times), max(times))


def median_of(name: str, size: int) -> float:
    return measure(name, size).median


def prepare() -> None:
    """Compile every kernel, so that none is compiled beside a measurement."""
    measure("load_parts", 1)
    with contextlib.suppress(ImportError):  # the release compiles them all at its start
        from raygrip._base.kernels import await_all

        await_all()


def timings(release: Path, names: list[str], growth: bool) -> Iterator[Timing]:
    for name in names:
        sizes = WORKLOADS[name].sizes
        for size in sizes if growth else sizes[:1]:
            judged = size == sizes[0] or (name, size) in OF_THE_RELEASE
            trees = (ROOT,) if WORKLOADS[name].is_new else (ROOT, release)
            calls = [(tree, "apps.measure", (name, size)) for tree in trees]
            if name in PEERS and size == sizes[0]:
                calls.append((ROOT, PEERS[name][1], (size,)))
            elif name in OF_ANOTHER and size == sizes[0]:
                other = OF_ANOTHER[name][0]
                calls.append((ROOT, "apps.median_of", (other, WORKLOADS[other].sizes[0])))
            if size == sizes[0]:
                calls.append((release, "apps.median_of", ("empty", 1)))
            sides = list(zip(*(call_in_turns(calls) for _ in range(RUNS if judged else 1)), strict=True))
            empty = min(sides.pop()) if size == sizes[0] else None
            ours, *theirs = (Frames(*map(min, zip(*side, strict=True))) for side in sides[: len(trees)])
            peer = min(sides[-1]) if len(sides) > len(trees) else None
            yield Timing(name, size, ours, theirs[0] if theirs else None, peer, empty)


def targets(found: list[Timing]) -> Iterator[Row]:
    for each in found:
        if each.peer is not None and each.workload in PEERS:
            against, _, target = PEERS[each.workload]
            yield Row(each.title, each.ours.median, against, each.peer, target)
        if each.release and (most := OF_THE_RELEASE.get((each.workload, each.size))):
            side = each.workload == MAY_BE_LATE  # where only the worst frame does anything
            yield Row(each.title, each.ours[side], "The release", each.release[side], most)
    usual = [each for each in found if each.size == WORKLOADS[each.workload].sizes[0]]
    for each in usual:
        if each.workload in OF_ANOTHER:
            other, most = WORKLOADS[OF_ANOTHER[each.workload][0]], OF_ANOTHER[each.workload][1]
            yield Row(
                each.title, each.ours.median, other.title.format(f"{other.sizes[0]:,}"), each.peer, most
            )
        if each.workload in NEVER_LATE:
            yield Row(f"{each.title}: the worst frame", each.ours.worst, "A frame at 90 Hz", 1 / 90, 1)
    if on_time := [each for each in usual if each.workload not in (MAY_BE_LATE, *NEVER_LATE)]:
        worst = max(on_time, key=lambda each: each.ours.worst / each.empty)
        work = f"The worst frame at the usual sizes ({worst.title[0].lower()}{worst.title[1:]})"
        yield Row(work, worst.ours.worst, "An empty frame of the release", worst.empty, WORST_IN_EMPTY_FRAMES)
