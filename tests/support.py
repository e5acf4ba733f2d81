"""What tests of several areas share."""

import contextlib
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np

import raygrip as rg
from raygrip.picking import PointerEvent
from raygrip.testing.targets import visible_texts

ROOT = Path(__file__).parent.parent


def sample(name):
    if str(ROOT / "samples") not in sys.path:  # as Python does for a script, so that one can import another
        sys.path.append(str(ROOT / "samples"))
    return runpy.run_path(str(ROOT / "samples" / f"{name}.py"))


def blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def record(observed, *kinds):
    """A list that gains each such event once, however far it bubbles."""
    events = []
    for kind in kinds:
        observed.observe(lambda on: events.append(on.event) if on.entity is on.original else None, kind)
    return events


def names(events):
    return [type(event).__name__ for event in events]


def without_display(**more):
    """An environment with no display, and no OpenXR runtime."""
    kept = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return {**kept, "XR_RUNTIME_JSON": os.devnull, **more}


def python(*arguments, cwd=ROOT, env=None):
    return subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=env, capture_output=True, text=True, timeout=240
    )


@contextlib.contextmanager
def serving(*command, **options):
    """Runs a raygrip command in the mode "web" on a free port, and gives the address that it prints."""
    command = [*command, "--mode", "web", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as program:
        try:
            said = ""
            while not (address := re.search(r"http://localhost:\d+", said)):
                line = program.stderr.readline()
                assert line, said
                said += line
            yield address[0]
        finally:
            program.kill()


def pixel_of(point, size, fov, eye=(0, 1.6, 0), rotation=rg.Quat()):
    """Where a world point falls in a picture, as (x, y) from its top left corner."""
    x, y, z = rotation.inverse() * (rg.Vec3(*point) - eye)
    left, right, up, down = fov
    return (x / -z - left) / (right - left) * size[0], (up - y / -z) / (up - down) * size[1]


def mask_of(pixels, rgb, tolerance=6):
    return (np.abs(pixels[..., :3].astype(int) - rgb) <= tolerance).all(axis=-1)


def extent_of(mask):
    """The left, top, right and bottom edges of what is set."""
    rows, columns = np.nonzero(mask)
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if len(rows) else (np.nan,) * 4


def x_screen(path):
    """The RGB rows of the XWD file in which Xvfb keeps its screen."""
    data = Path(path).read_bytes()
    header = np.frombuffer(data, ">u4", 25).tolist()
    width, height, start = header[4], header[5], header[0] + 12 * header[19]
    return np.frombuffer(data, np.uint8, width * height * 4, start).reshape(height, width, 4)[..., 2::-1]


def send_input(*words):
    """Has the Wine or Wayland rig run one xdotool command, and does not wait for it."""
    with Path(os.environ["XR_RIG_INPUT"]).open("wb") as pipe:
        pipe.write(" ".join(map(str, words)).encode() + b"\n")


def history(app):
    """A function that gives the events so far and the world as it is, to compare two runs by."""
    events = []

    def note(on):
        if on.entity is on.original:
            hit = getattr(on.event, "hit", None)
            what = type(on.event).__name__, on.entity.name, on.event.pointer.name
            events.append((app.input.time_ns, *what, hit and hit.point, getattr(on.event, "velocity", None)))

    for kind in (PointerEvent, rg.Grab, rg.Drop, rg.Use):
        app.observe(note, kind)

    def so_far():
        help_bar = {part for e in app.world.entities if e.name == "help" for part in (e, *e.descendants())}
        places = [
            (entity.name, transform.position, transform.rotation, transform.scale)
            for entity, transform in app.world.query(rg.Entity, rg.Transform)
            if entity not in help_bar
        ]
        return (
            list(events),
            places,
            [text for e, text in visible_texts(app.world).items() if e not in help_bar],
        )

    return so_far
