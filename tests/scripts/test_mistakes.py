from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ecs import Executor, WorldError


class Tag: ...


def elsewhere(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


def test_another_thread_cannot_change_an_open_app(user, app):
    label, plain = ui.Label("a"), app.spawn(Tag())
    plot, image = ui.Plot(), ui.Image([[0.5]])
    panel = ui.Panel(label, plot, image)
    app.spawn(panel)
    before = app.world.entities
    changes = [
        lambda: app.spawn(Tag()),
        lambda: app.spawn(rg.Mesh.box(0.1), name="box"),
        plain.despawn,
        lambda: plain.insert(rg.Transform()),
        lambda: plain.remove(Tag),
        lambda: setattr(plain, "visible", False),
        lambda: app.world.insert_resource(Tag()),
        lambda: app.add_systems(rg.Update, lambda: None),
        lambda: setattr(label, "text", "b"),
        lambda: label.restyle(color="red"),
        lambda: plot.append(1),
        lambda: plot.update([1, 2]),
        lambda: image.update([[1.0]]),
        lambda: panel.add(ui.Label("b")),
        lambda: panel.remove(label),
    ]
    for change in changes:
        with pytest.raises(WorldError, match=r"belongs to the thread that runs the app.*app\.call_soon"):
            elsewhere(change)
    with app.world.read_only("just now"), pytest.raises(WorldError, match="belongs to the thread"):
        elsewhere(plain.despawn)
    assert (app.world.entities, label.text, panel.children) == (before, "a", (label, plot, image))
    elsewhere(lambda: app.call_soon(plain.despawn))
    user.step()
    assert not plain.alive


def test_an_app_may_be_built_run_and_closed_on_different_threads():
    app = elsewhere(lambda: rg.App(mode="headless"))
    app.add_systems(rg.Update, lambda: app.spawn(Tag()))
    app.step()
    elsewhere(app.step)
    app.close()
    elsewhere(lambda: app.spawn(Tag()))
    assert len(app.world.query(Tag)) == 3


def test_the_multi_threaded_executor_keeps_its_own_rules_in_an_open_app(user, app):
    def queue(commands: rg.Commands):
        commands.spawn(Tag())

    app.world.schedule(rg.Update).executor = Executor.MULTI_THREADED
    app.add_systems(rg.Update, queue)
    user.step()
    assert len(app.world.query(Tag)) == 1
    app.add_systems(rg.Update, lambda: app.spawn(Tag()))
    with pytest.raises(WorldError, match="under the multi-threaded executor"):
        user.step()


def test_a_wait_that_an_observer_returns_is_started(user, app):
    cube = app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.5, -1)))
    cube.observe(lambda on: app.tween(cube, 0.05, scale=2), rg.Click)
    user.click(cube)
    user.wait(0.1)
    assert cube[rg.Transform].scale == (2, 2, 2)


def test_a_wait_that_nobody_awaits_is_named_as_it_was_called(app):
    calls = {
        "wait": lambda: app.wait(1),
        "wait_until": lambda: app.wait_until(lambda: True),
        "wait_for": lambda: app.wait_for(rg.Click),
        "tween": lambda: app.tween(rg.Transform(), 1, scale=2),
    }
    for name, call in calls.items():
        with pytest.warns(RuntimeWarning, match=f"'app.{name}' was never awaited"):
            call()


@pytest.mark.parametrize("event", [rg.Click, (rg.Click, rg.Press)])
def test_wait_for_says_that_the_event_comes_first(app, event):
    with pytest.raises(TypeError, match="The event comes first"):
        app.wait_for(app.spawn(), event)


def test_an_array_cannot_be_tweened_to_a_dict(drive):
    user = drive(rg.App())
    with pytest.raises(TypeError, match="whole array, not at a dict"):
        user.app.start(user.app.tween(SimpleNamespace(values=np.zeros(2)), 1, values={"elbow": 1}))
        user.step()
