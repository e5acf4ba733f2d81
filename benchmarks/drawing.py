"""Draw calls, uploads, and the time of OpenGL calls.

It runs in a process of its own on Mesa's no-op driver, which checks each call and rasterises nothing. With
another driver, the time is that of the calls on the frame's thread.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import raygrip as rg
from raygrip.testing import DrawStats, Driver

from .frames import BusyFrame, spawn_panel
from .harness import Row, agree, medians
from .scene import Layout

CAMERA_BYTES = 288


def still_frame(spheres: float, panels: int = 0, nodes: int = 100) -> DrawStats:
    app = rg.App()
    Layout(spheres / 10_000).spawn(app)
    for number in range(panels):
        spawn_panel(app, 0.7 * (number - 1), nodes)
    with Driver(app, drawing="opengl") as user:
        app.feel.ray_length = 0.1  # so that no scene has a reticle more than another
        user.wait(0.2)
        return user.draw_stats


def measure(scale: int) -> Iterator[Row]:
    many, few = still_frame(10_000 * scale), still_frame(100 * scale)
    yield Row("Draw calls for 10,000 instances", many.draw_calls, "For 100", few.draw_calls, 1, "")
    with_panels = still_frame(100 * scale, 3, 100 * scale)
    each = (with_panels.draw_calls - few.draw_calls) / 3 / 2
    yield Row("Draw calls for a panel and an eye", each, "Allowed", 3, 1, "")
    sent = max(many.uploaded_bytes, with_panels.uploaded_bytes)
    yield Row("Uploaded in a still frame", sent, "The two cameras alone", 2 * CAMERA_BYTES, 1, "bytes")

    drawn, planned = (BusyFrame(Layout(scale), scale, drawing) for drawing in ("opengl", "lists"))
    whole, without = medians(drawn.step, planned.step, rounds=40 // scale, repeat=10)
    agree("instances in view", drawn.user.draw_stats.instances, planned.user.draw_stats.instances)
    yield Row("The OpenGL calls of the whole frame, without rasterising", whole - without)
    for frame in (planned, drawn):
        frame.user.close()


def rows(scale: int) -> Iterator[Row]:
    command = [sys.executable, "-m", __name__, str(scale)]
    environment = {
        **os.environ,
        "GALLIUM_NOOP": "1",
        "GALLIUM_THREAD": "0",
    }  # or a thread would hide the time
    printed = subprocess.check_output(command, env=environment, cwd=Path(__file__).parent.parent)
    return (Row(**row) for row in json.loads(printed))


if __name__ == "__main__":
    print(json.dumps([asdict(row) for row in measure(int(sys.argv[1]))]))
