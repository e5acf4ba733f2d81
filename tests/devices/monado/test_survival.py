"""Faults that a real runtime can be made to have."""

import contextlib
import ctypes
import gc
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import raygrip as rg
from raygrip.app.loop import Loop
from raygrip.interaction import Held
from raygrip.picking import Hovered
from raygrip.render.plugin import Rendering
from raygrip.xr import ConnectionChanged
from tests.support import ROOT, mask_of, names, python, record, x_screen

from .conftest import Rig, hello

pytestmark = pytest.mark.monado

RIGHT = (0.2, 1.3, -0.2)


def grab(rig):
    cube = rig.app.world.find("cube")
    rig.point("right", RIGHT, cube)
    rig.until(lambda: Hovered in cube)
    rig.remote.right.squeeze_force = 1.0
    rig.until(lambda: Held in cube)
    return cube


@contextlib.contextmanager
def client(program):
    """Another process, for as long as the block lasts."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = {**os.environ, "RAYGRIP_VALIDATE": "0"}
    with subprocess.Popen(
        [sys.executable, "-uc", program], cwd=ROOT, env=environment, text=True, **pipes
    ) as child:
        try:
            yield child
        finally:
            child.kill()


def test_the_scene_outlives_a_runtime_that_is_killed_in_mid_grab(capfd, caplog):
    with hello() as app:
        rig, connections = Rig(app), []
        app.observe(lambda on: connections.append(on.event.connected), ConnectionChanged)
        cube = grab(rig)
        drops = record(cube, rg.Drop)
        os.kill(int(os.environ["XR_RIG_SERVICE_PID"]), signal.SIGKILL)
        rig.remote.send = lambda: None
        rig.until(lambda: not app.input.connected)
        assert [drop.cancelled for drop in drops] == [True]
        capfd.readouterr()
        for _ in range(3):
            app.world.resource(Loop).device._retry_at = 0
            rig.step(3)
        assert capfd.readouterr().err == ""
        subprocess.run([os.environ["XR_RIG_RESTART"]], check=True, stdout=subprocess.DEVNULL)
        rig.connect()
        grab(rig)
    assert connections == [False, True]
    assert len(caplog.records) == 1


SECOND_CLIENT = """
import raygrip as rg
from raygrip.xr import HeadsetOptions
from raygrip.devices.openxr import open_headset
headset = open_headset("second", HeadsetOptions(render_scale=0.05, mirror=False))
while True:
    headset.poll(rg.Feel())
    headset.draw(lambda views: None)
"""


def test_a_second_client_takes_focus_in_mid_grab_and_gives_it_back(validated):
    with hello() as app:
        rig = Rig(app)
        events = record(grab(rig), rg.Grab, rg.Drop, rg.Click)
        with client(SECOND_CLIENT):
            rig.until(lambda: not app.input.focused)
            assert not app.input.right.grip.valid
            rig.remote.right.trigger = 1.0
            rig.step()
        rig.until(lambda: app.input.focused)
        hand = rig.step(2).input.right
        assert (hand.trigger.value, hand.trigger.held, hand.squeeze.held) == (1, False, False)
    assert names(events) == ["Drop"]
    assert (events[0].cancelled, events[0].velocity) == (True, (0, 0, 0))


STOPPED_RUNTIME = """
import os, signal, threading, raygrip as rg
from raygrip.devices.openxr import connection, watchdog
from tests.devices.monado.conftest import hello

connection.EXIT_SECONDS, connection.STALL_SECONDS, watchdog.HANG_SECONDS = 0.3, 0.5, 1.5
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN

def hang(interrupt=True):
    os.kill(int(os.environ["XR_RIG_SERVICE_PID"]), signal.SIGSTOP)
    if interrupt:
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()

try:
    with hello() as app:
        while not app.step().input.focused:
            pass
        {}
        app.run()
finally:
    print("finally")
"""


@pytest.mark.parametrize(
    ("fault", "status", "said"),
    [
        ("hang()", -signal.SIGINT, "KeyboardInterrupt"),
        ("app.add_systems(rg.Update, lambda: (hang(False), 1 / 0))", 1, "ZeroDivisionError"),
        ("app.add_systems(rg.Update, lambda: hang())", -signal.SIGINT, "KeyboardInterrupt"),
    ],
    ids=["ctrl-c", "exception", "ctrl-c in a graphics call"],
)
def test_the_app_ends_although_the_runtime_is_stopped(fault, status, said):
    done = python("-c", STOPPED_RUNTIME.format(fault))
    assert (done.returncode, "finally" in done.stdout) == (status, True), done.stderr
    assert said in done.stderr
    assert "hangs" in done.stderr


@pytest.mark.parametrize("way", ["headless", "empty frames"])
def test_tracking_draws_nothing(validated, monkeypatch, caplog, way):
    if way == "headless":
        monkeypatch.delenv("DISPLAY")
    else:
        monkeypatch.setattr("raygrip.devices.openxr.instance.HEADLESS", "XR_absent")
    with hello("tracking", tracking_hz=500) as app:
        rig = Rig(app)
        grab(rig)
        assert app.input.right.grip.position == pytest.approx(RIGHT)
        assert (app.world.resource(Loop).device._mirror is None, app.world.resource(Rendering).renderer) == (
            way == "headless",
            None,
        )
        assert (rig.step(200).input.focused, caplog.messages) == (True, [])


@pytest.mark.parametrize("window", [True, False], ids=["window", "no display"])
def test_an_egl_context_reaches_the_compositor(validated, monkeypatch, window):
    if window:  # as on Wayland
        import glfw

        reset = glfw.default_window_hints
        hint = glfw.CONTEXT_CREATION_API, glfw.EGL_CONTEXT_API
        monkeypatch.setattr(glfw, "default_window_hints", lambda: (reset(), glfw.window_hint(*hint)))
    else:
        monkeypatch.delenv("DISPLAY")
    with hello(mirror=False) as app:
        app.spawn(rg.Mesh.box(0.5), rg.Material("purple", unlit=True), rg.Transform((0, 1.6, -0.6)))
        Rig(app).until(lambda: mask_of(x_screen(os.environ["XR_RIG_SCREEN"]), (128, 0, 128)).mean() > 0.1)
        kinds = []
        app.spawn(rg.DrawHook(lambda eye: kinds.append(ctypes.CDLL("libEGL.so.1").eglGetCurrentContext())))
        app.step()
        assert kinds != [] and all(kinds)
        assert app.world.resource(Loop).device.connection.stereo.depth_format


def footprint():
    """Resident megabytes, Python's blocks, and open files."""
    gc.collect()
    sys._clear_type_cache()  # it keeps attribute names alive, whichever were looked up last
    ctypes.CDLL(None).malloc_trim(0)
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return resident / 2**20, sys.getallocatedblocks(), len(list(Path("/proc/self/fd").iterdir()))


def footprint_after_holding(rig, frames):
    cube = grab(rig)
    for _ in range(frames // 100):
        gc.collect()  # the runtime holds addresses that Python must not free
        assert rig.step(100).input.right.grip.valid
    # A held object remembers a span of time for its throw, which is more frames on a faster machine.
    rig.remote.right.squeeze_force = 0.0
    rig.until(lambda: Held not in cube)
    rig.step(10)  # as that outlasts the frame of the drop
    return footprint()


def test_ten_thousand_frames_and_reopening_do_not_grow_memory():
    """Monado paces drawn frames at 60 Hz, so most are tracked only. RAYGRIP_SOAK=N draws N instead."""
    drawn = int(os.environ.get("RAYGRIP_SOAK", "100"))
    for mode, frames in (("headset", drawn), ("tracking", 10_000 - min(drawn, 9_900))):
        with hello(mode, tracking_hz=10_000, render_scale=0.05, mirror=False) as app:
            rig = Rig(app)
            rig.remote.left.hand_tracked = mode == "headset"
            before, after = footprint_after_holding(rig, 100), footprint_after_holding(rig, frames)
            megabytes, blocks, files = (last - first for first, last in zip(before, after, strict=True))
            print(mode, frames, megabytes, blocks, files)
            assert megabytes < 2 and blocks < 270 + frames / 50 and files == 0
            rig.remote.close()
    sizes = []
    with hello(mirror=False) as app:
        for _ in range(4):
            while not app.step().input.focused:
                pass
            app.close()
            sizes.append(footprint())
    print(sizes)
    assert sizes[-1][0] - sizes[1][0] < 10
    assert sizes[-1][2] <= sizes[1][2] + 1  # the watchdog closes its own socket, a moment later


def test_the_doctor_finds_everything():
    done = python("-m", "raygrip", "doctor", "--json")
    report = json.loads(done.stdout)
    found = {finding["topic"]: finding for finding in report["findings"]}
    assert (done.returncode, report["usable"], done.stderr) == (0, True, "")
    assert "Monado" in found["runtime"]["summary"]
    assert found["frames"]["details"]["shown"] > 0
    assert "llvmpipe" in found["frames"]["summary"]
    assert "XR_MND_headless" in found["extensions"]["details"]["offered"]
    assert [found[f"{side} hand"]["summary"] for side in ("left", "right")] == ["valve/index_controller"] * 2
