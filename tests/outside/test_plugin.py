"""A bridge to a robot, which must stop it however the app ends, and whose states replay."""

from dataclasses import dataclass

import numpy as np
import pytest

import raygrip as rg
from raygrip.ecs import PreUpdate, group
from raygrip.recording import Channels
from raygrip.testing import Driver


@dataclass(frozen=True)
class ArmState:
    angles: np.ndarray


class Bridge:
    def __init__(self):
        self.calls, self.seen = [], []

    def build(self, world):
        self.states = world.resource(Channels).add("arm", ArmState)
        world.add_systems(rg.Open, self.connect)
        world.add_systems(PreUpdate, group(self.steer).after(rg.Stage.CARRYING))
        world.add_systems(rg.Close, self.stop)

    def connect(self, running: rg.Res[rg.Running]):
        self.calls.append("replay" if running.replaying else "connect")

    def steer(self, time: rg.Res[rg.Time]):
        self.seen += [(time.frame, state.angles.tolist()) for state in self.states.arrived]

    def stop(self):
        self.calls.append("stop")


def fail():
    raise ZeroDivisionError


def bridged():
    app, bridge = rg.App(mode="headless"), Bridge()
    app.world.add_plugin(bridge)
    return app, bridge


def test_it_connects_and_stops_once_for_each_run():
    app, bridge = bridged()
    app.add_systems(rg.Update, app.quit)
    with app:
        app.run()
        app.run()
    app.close()
    assert bridge.calls == ["connect", "stop"] * 2


@pytest.mark.parametrize("label", [rg.Open, rg.Startup, rg.Update])
def test_it_stops_after_an_exception(label):
    app, bridge = bridged()
    app.add_systems(label, fail)
    with pytest.raises(ZeroDivisionError):
        app.run()
    assert bridge.calls == ["connect", "stop"]


def test_a_later_plugin_that_cannot_open_closes_the_app():
    app, bridge = bridged()
    app.add_systems(rg.Open, fail)
    with pytest.raises(ZeroDivisionError):
        app.step()
    assert (bridge.calls, app.world.get_resource(rg.Running)) == (["connect", "stop"], None)


def test_it_stops_though_another_plugin_fails_to():
    app, bridge = rg.App(mode="headless"), Bridge()
    app.add_systems(rg.Close, fail)
    app.world.add_plugin(bridge)
    app.step()
    with pytest.raises(ZeroDivisionError):
        app.close()
    assert (bridge.calls, app.world.get_resource(rg.Running)) == (["connect", "stop"], None)


def test_it_stops_in_an_app_that_never_opened():
    app, bridge = bridged()
    app.close()
    assert bridge.calls == ["stop"]


def test_it_can_stop_before_or_after_the_hands_let_go():
    app, order = rg.App(), []
    cube = app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.5, -1)), rg.Grabbable())
    cube.observe(lambda on: order.append("drop"), rg.Drop)
    app.add_systems(rg.Close, group(lambda: order.append("before")).before(rg.Stage.INPUT))
    app.add_systems(rg.Close, lambda: order.append("after"))
    with Driver(app) as user:
        user.grab(cube)
    assert order == ["before", "drop", "after"]


def test_it_knows_that_nobody_is_watching_a_test():
    app = rg.App()
    with Driver(app):
        assert app.world.resource(rg.Running) == rg.Running(live=False, replaying=False)
    assert app.world.get_resource(rg.Running) is None


def test_what_came_from_the_robot_replays_in_the_same_frames(tmp_path):
    app, live = bridged()
    app.record(tmp_path / "arm.mcap")
    with Driver(app) as user:
        for count in (1, 0, 3, 1):
            for _ in range(count):
                live.states.put(ArmState(np.random.default_rng(len(live.seen)).random(7)))
            user.step()
    app, replayed = bridged()
    replayed.states.put(ArmState(np.zeros(7)))
    app.run(replay=tmp_path / "arm.mcap")
    assert (replayed.seen, replayed.calls) == (live.seen, ["replay", "stop"])
    assert [frame for frame, _ in live.seen] == [2, 4, 4, 4, 5]


def test_one_that_comes_too_late_for_open_is_told():
    with rg.App(mode="headless") as app:
        app.step()
        with pytest.warns(UserWarning, match="open already"):
            app.world.add_plugin(Bridge())
