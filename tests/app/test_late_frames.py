"""What is said of late frames, on a clock that only `spend` moves."""

import itertools
import logging
import sys
from types import SimpleNamespace

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ui.engine.panel_state import PanelState
from raygrip.xr import ButtonTracker, Device, Hand, Pose


class Clicker(Device):
    def __init__(self, live=True):
        self.live, self.frames, self.trigger = live, itertools.count(), ButtonTracker()

    def poll(self, feel):
        frame, pose = next(self.frames), Pose(rg.Vec3(0, 1.5, 0), rg.Quat(), True, True)
        hand = Hand(pose, pose, self.trigger.update(frame // 5 % 2, feel))
        return rg.Input(frame * 10**7, True, right=hand, display_hz=100)


@pytest.fixture
def spend(monkeypatch):
    now = [0.0]
    for name, module in list(sys.modules.items()):
        if name.startswith(("raygrip.ecs", "raygrip.scripts")) and hasattr(module, "perf_counter"):
            monkeypatch.setattr(module, "perf_counter", lambda: now[0])
    clock = SimpleNamespace(perf_counter=lambda: now[0], perf_counter_ns=lambda: 1)
    monkeypatch.setattr("raygrip.app.loop.time", clock)
    monkeypatch.setattr(logging.getLogger("raygrip.frames"), "disabled", False)
    return lambda seconds: now.__setitem__(0, now[0] + seconds)


def run(app, frames=60, body=lambda: None):
    with app:
        for _ in itertools.islice(app.frames(), frames):
            body()


@pytest.mark.parametrize("kind", ["system", "observer", "callback", "script", "function"])
def test_the_function_that_took_the_time_is_named_once(spend, caplog, kind):
    def culprit(*_):
        spend(0.015)

    async def script():
        while True:
            await app.wait()
            culprit()

    app = rg.App(device=Clicker())
    button = ui.Button("Go", on_click=culprit if kind == "callback" else lambda: None)
    app.spawn(ui.Panel(button), rg.Transform((0, 1.5, -1)))
    app.add_systems(rg.Update, lambda: spend(0.003))
    if kind == "system":
        app.add_systems(rg.Update, culprit)
    elif kind == "observer":
        button.entity.observe(lambda on: culprit(), rg.Click)
    elif kind == "script":
        app.start(script())
    run(app, body=lambda: kind == "function" and app.call_soon(culprit))
    name = {"observer": "<lambda> (", "script": "script"}.get(kind, f"culprit ({__file__}:")
    [message] = caplog.messages
    assert f"the {kind} {name}" in message and "for 15 ms, and 100 Hz allows 10.0 ms" in message


@pytest.mark.parametrize("slow", ["read", "tick", "paint"])
def test_what_a_panel_calls_is_named(spend, caplog, slow):
    class Gauge(ui.Widget):
        def read(self):
            spend(0.015 * (slow == "read"))
            return "1"

        def tick(self, seconds):
            spend(0.015 * (slow == "tick"))
            self.repaint()

        def paint(self, painter):
            spend(0.015 * (slow == "paint"))

    app, gauge = rg.App(device=Clicker()), Gauge(height=20)
    panel = app.spawn(ui.Panel(gauge, ui.Label(gauge.read)), rg.Transform((0, 1.5, -1)))
    run(app, frames=10, body=panel[PanelState].paint)
    [message] = caplog.messages
    assert f"{slow} ({__file__}:" in message and "for 15 ms" in message


def test_a_stage_is_named_where_no_one_function_is_to_blame(spend, caplog):
    app = rg.App(device=Clicker())
    for _ in range(12):
        app.add_systems(rg.Update, lambda: spend(0.001))
    run(app)
    assert ["the systems of Update held up a frame for 12 ms" in text for text in caplog.messages] == [True]


def test_a_slow_loop_is_named(spend, caplog):
    run(rg.App(device=Clicker()), body=lambda: spend(0.02))
    assert ["own code between frames" in text for text in caplog.messages] == [True]


@pytest.mark.parametrize(
    ("live", "delays", "said"),
    [
        (True, [0] * 10 + [0.5], 1),
        (True, [0] * 10 + [0.012], 0),
        (True, [0.5], 0),
        (True, [0.009] * 60, 0),
        (False, [0.5] * 60, 0),
    ],
)
def test_the_start_a_slight_hitch_and_an_unwatched_run_pass_in_silence(spend, caplog, live, delays, said):
    app, delays = rg.App(device=Clicker(live)), iter(delays)
    app.add_systems(rg.Update, lambda: spend(next(delays, 0)))
    run(app)
    assert len(caplog.messages) == said
