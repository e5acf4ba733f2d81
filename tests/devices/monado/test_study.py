"""Stimuli and the experimenter's panel on a real runtime, with a real mouse."""

import os
import subprocess
import time

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.app.loop import Loop
from raygrip.devices.openxr.session import Session
from raygrip.xr import HeadsetOptions
from raygrip.xr.window import half_extents
from tests.support import mask_of, x_screen

from .conftest import Rig

pytestmark = pytest.mark.monado
MAGENTA = 255, 0, 255


@pytest.fixture
def app(validated):
    with rg.App("Study", headset=HeadsetOptions(render_scale=0.1)) as app:
        app.world.insert_resource(rg.Environment(shadows=False))
        yield app


def test_a_late_frame_is_missed_and_the_times_are_the_displays(app):
    rig, dot = Rig(app), app.spawn(rg.Mesh.sphere(0.1), rg.Transform((0, 1.6, -1)))
    rig.until(lambda: app.input.focused)
    rig.step(10)
    period, times = 1e9 / app.input.display_hz, []
    script = app.start(app.present(dot, frames=40))
    while not script.done:
        times.append(rig.step().input.host_time_ns)
        if len(times) == 1:
            time.sleep(6 * period / 1e9)
    shown = script.result()
    frames = round((shown.offset_ns - shown.onset_ns) / period)
    assert (shown.onset_ns, shown.offset_ns) == (times[0], times[-1])
    assert round((times[-2] - times[0]) / period) < 40 <= frames
    assert shown.missed_frames >= 4
    assert shown.missed_frames == pytest.approx(frames - (len(times) - 1), abs=1)
    rig.remote.close()


def test_the_mirrors_mouse_and_keys_work_a_panel_that_the_headset_lacks(app, monkeypatch):
    log, note, gain = [], ui.TextInput(), ui.Slider(0, min=0, max=4, step=1)
    skip = ui.Button("Skip", lambda: log.append("skip"))
    rows = ui.ScrollView(*(ui.Label(f"row {row}") for row in range(30)), height=150)
    app.spawn(ui.Panel(skip, note, gain, rows, width=400, background="#ff00ff"), ui.OnDesktop())
    answer = ui.Button("Yes", lambda: log.append("yes"))
    app.spawn(ui.Panel(answer, background="#00ff00", padding=250), rg.Transform((0, 1.6, -1)))
    rig = Rig(app)
    rig.until(lambda: app.input.focused)
    window = subprocess.check_output(["xdotool", "search", "--name", "^Study$"], text=True).strip()

    def xdotool(*words):
        subprocess.run(["xdotool", *map(str, words)], check=True)
        rig.step(3)

    def point_at(widget, shift=0):
        x, y, z = app.origin.head[rg.GlobalTransform].to_local(widget.entity[rg.GlobalTransform].position)
        pixels = 180 / half_extents(640 / 360)[1] / -z
        xdotool("mousemove", "--window", window, round(320 + x * pixels + shift), round(180 - y * pixels))

    def shows(rgb):
        app.world.resource(Loop).device._mirror._due = 0  # software swaps slowly, which would rest it
        return mask_of(x_screen(os.environ["XR_RIG_SCREEN"]), rgb, 9).sum() > 20

    xdotool("windowsize", window, 640, 360, "windowmove", window, 0, 0)
    xdotool("windowraise", window, "windowfocus", window)
    rig.until(lambda: shows(MAGENTA))
    point_at(answer)
    xdotool("click", 1)
    point_at(skip)
    xdotool("mousedown", 1)
    rig.remote.head.pose.set((0.1, 1.6, 0), rg.Quat.from_euler(yaw_deg=15))
    rig.step(3)
    xdotool("mouseup", 1)
    point_at(note)
    xdotool("click", 1)
    xdotool("type", "Hi 5")
    point_at(gain)
    xdotool("mousedown", 1)
    point_at(gain, 90)
    xdotool("mouseup", 1)
    point_at(rows)
    top = rows.children[0].entity[rg.GlobalTransform].position.y
    xdotool("click", 5)
    rig.until(lambda: rows.children[0].entity[rg.GlobalTransform].position.y > top + 0.01)
    assert (log, note.value, gain.value) == (["skip"], "Hi 5", 4)
    assert not any(entity.name == "keyboard" for entity in app.world.entities)

    xdotool("windowmove", window, 5000, 0)  # which leaves the compositor's picture
    rig.until(lambda: shows((0, 255, 0)) and not shows(MAGENTA))

    xdotool("windowmove", window, 0, 0)
    monkeypatch.setattr(Session, "should_render", property(lambda _: False, lambda *_: None), raising=False)
    skip.restyle(background="#00ffff")
    rig.until(lambda: shows((0, 255, 255)) and not app.input.displayed)
    rig.remote.close()
