"""A motion-capture system as a device, with no OpenGL."""

import itertools

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.xr import ButtonTracker, Device, Hand, Pose


class Wand(Device):
    live = False

    def __init__(self):
        self.position, self.button, self.seen = np.array([0, 1.5, 0]), 0.0, True
        self.calls, self.outputs = [], []

    def open(self, world):
        self.calls.append("open")
        self.frames, self.trigger, self.finished = 0, ButtonTracker(), False

    def poll(self, feel):
        self.frames += 1
        pose = Pose(rg.Vec3(*self.position), rg.Quat(), self.seen, self.seen)
        trigger = self.trigger.update(self.button if self.seen else None, feel)
        return rg.Input(self.frames * 10_000_000, focused=True, right=Hand(pose, pose, trigger))

    def send(self, output):
        self.outputs.append(output)

    def close(self):
        self.calls.append("close")


def pull(app, wand, *values):
    for wand.button in values:
        for _ in range(3):
            app.step()


@pytest.fixture
def wand():
    return Wand()


def test_it_clicks_a_button_and_feels_that(wand):
    clicks = []
    with rg.App(device=wand) as app:
        app.spawn(ui.Panel(ui.Button("Go", on_click=lambda: clicks.append(1))), rg.Transform((0, 1.5, -1)))
        pull(app, wand, 0, 1, 0)
    assert (clicks, wand.calls) == ([1], ["open", "close"])
    assert {pulse.side for output in wand.outputs for pulse in output.pulses} == {"right"}


def test_a_button_that_cannot_be_read_cancels_and_does_not_click(wand):
    heard = []
    with rg.App(device=wand) as app:
        cube = app.spawn(rg.Mesh.box(0.3), rg.Transform((0, 1.5, -1)))
        for kind in (rg.Press, rg.Click, rg.Cancel):
            cube.observe(lambda on: heard.append(type(on.event)), kind)
        pull(app, wand, 0, 1)
        wand.seen = False
        pull(app, wand, 0)
    assert heard == [rg.Press, rg.Cancel]


def test_it_is_told_when_keys_are_wanted_as_text(wand):
    with rg.App(device=wand) as app:
        app.spawn(ui.Panel(ui.TextInput("name")), rg.Transform((0, 1.5, -1)))
        pull(app, wand, 0, 1, 0)
    assert (wand.outputs[0].wants_text, wand.outputs[-1].wants_text) == (False, True)


def test_it_ends_a_run_and_is_opened_again_for_the_next(wand):
    app = rg.App(device=wand)
    app.add_systems(rg.Update, lambda: setattr(wand, "finished", wand.frames == 2))
    app.run()
    app.run()
    assert (wand.calls, len(wand.outputs)) == (["open", "close"] * 2, 6)


def test_what_it_gave_replays_without_it(wand, tmp_path):
    with rg.App(device=wand) as app:
        app.record(tmp_path / "wand.mcap")
        pull(app, wand, 0, 1)
    wand.calls.clear()
    with rg.App(device=wand) as app:
        held = [frame.input.right.trigger.held for frame in app.frames(replay=tmp_path / "wand.mcap")]
    assert (held, wand.calls) == ([False] * 3 + [True] * 3, [])


def test_the_environment_does_not_replace_it(wand, monkeypatch):
    monkeypatch.setenv("RAYGRIP_MODE", "headless")
    with rg.App(device=wand) as app:
        assert app.step().input.time_ns == 10_000_000


@pytest.mark.gl
def test_a_screenshot_needs_nothing_of_it(wand):
    with rg.App(device=wand) as app:
        app.spawn(rg.Mesh.box(1), rg.Material("red", unlit=True), rg.Transform((0, 1.6, -1)))
        assert app.screenshot(size=(8, 8))[4, 4].tolist() == [255, 0, 0, 255]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (None, "It must be of the type Input"),
        (rg.Input(time_ns=0.5), "nanoseconds"),
        (rg.Input(left=None), "as its Input.left"),
        (rg.Input(left=Hand(primary=True)), "ButtonTracker"),
        (rg.Input(head=Pose(rg.Vec3(np.nan, 0, 0), rg.Quat(), True)), "finite position"),
        (rg.Input(head=Pose(rg.Vec3(), rg.Quat(0, 0, 0, 0), True)), "unit length"),
        (rg.Input(head=Pose(np.zeros(3), rg.Quat(), True)), r"Input.head.position. Write Vec3"),
        (rg.Input(left=Hand(grip=Pose(rg.Vec3(), (0, 0, 0, 1), True))), "Write Quat"),
        (rg.Input(right=Hand(trigger=0.5)), "ButtonTracker"),
        (rg.Input(5), "went back"),
    ],
)
def test_a_slip_in_its_input_is_named(wand, given, message):
    with rg.App(device=wand) as app:
        app.step()
        wand.poll = lambda feel: given
        with pytest.raises((TypeError, ValueError, rg.DeviceError), match=message):
            app.step()


def test_what_is_no_device_or_is_one_too_many_is_refused(wand):
    with pytest.raises(TypeError, match="instance of a subclass"):
        rg.App(device=Wand)
    with pytest.raises(ValueError, match="not both"):
        rg.App(mode="headless", device=wand)


@pytest.mark.parametrize("fault", [None, "focused", "valid", "time_ns"])
def test_input_that_can_do_nothing_is_pointed_out_once(wand, caplog, fault):
    times = itertools.count()
    wand.poll = lambda feel: rg.Input(
        0 if fault == "time_ns" else next(times), fault != "focused", Pose(valid=fault != "valid")
    )
    with rg.App(device=wand) as app:
        for _ in range(250):
            app.step()
    assert [f"`{fault}`" in message for message in caplog.messages] == ([True] if fault else [])
