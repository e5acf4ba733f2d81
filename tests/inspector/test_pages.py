"""What the pages other than Entity say."""

import time
from dataclasses import dataclass

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.inspector.times_page import TimeLog
from raygrip.picking import Intangible, Pointer, Ray


def test_the_tree_folds_built_in_entities_and_leaves_itself_out(user, cube):
    bolt = user.app.spawn(name="bolt", parent=cube)
    user.look(page="Tree")
    assert user.shows("cube") and not user.shows("origin") and not user.shows("bolt")
    user.click("Built-in")
    user.step(3)
    assert user.shows("origin")
    user.click(next(iter(user.app.world.query(ui.TextInput))))
    user.type("inspector")
    user.step(5)
    assert not [text for text in user.texts() if text.startswith("inspector ")]
    user.press_key("select_all")
    user.type("BOL\n")
    user.step(5)
    user.click(next(label for label in user.app.world.query(ui.Label) if label.text == "bolt"))
    assert user.inspector.selected is bolt


@pytest.mark.parametrize("curve_radius", [None, 0.5])
def test_layout_boxes_lie_on_the_widget(user, curve_radius):
    box = ui.Box(width=300, height=100, padding=(10, 20), margin=7, background="red")
    user.app.spawn(ui.Panel(box, curve_radius=curve_radius), rg.Transform((-0.5, 1.6, -1)))
    user.look(box.entity, "Layout")
    assert user.shows("300 x 100 pixels") and user.shows("260 x 80") and user.texts().count("7") == 4
    points = user.app.world.find("inspector selection")[rg.Lines].points
    assert np.ptp(points[:, 1]) == pytest.approx(0.114)
    assert points[:, 2].max() + 1 == pytest.approx(0.001 + (0.0244 if curve_radius else 0), abs=1e-3)


def test_each_hit_has_its_reason(user):
    def wall(name, z, *components):
        return user.app.spawn(rg.Mesh.box(0.1), rg.Transform((-2, 1, z)), *components, name=name)

    wall("veil", -1).visible = False
    wall("ghost", -2, Intangible())
    wall("glass", -3, rg.Pickable(blocks=False, hoverable=False))
    wall("door", -4)
    wall("yard", -5)
    laser = user.app.spawn(Pointer(Ray((-2, 1, 0), (0, 0, -1))), name="laser")
    user.look(page="Pointers")

    def why(name):
        user.step(21)
        return user.texts()[user.texts().index(name) + 1]

    assert why("door") == "It wins, as those before it are passed over."
    assert why("glass") == "It is not hoverable, and lets the pointer through."
    assert (why("yard"), why("veil")) == ("It is behind door.", "It is hidden.")
    assert why("ghost") == "It is Intangible, so nothing hits it."
    sign = wall("sign", -6, rg.Material(on_top=True))
    assert why("sign") == "It wins, as it is on top of what is nearer."
    assert why("door") == "It is nearer, but sign is on top."
    laser[Pointer].press()
    laser[Pointer].accepts = lambda entity: entity is sign
    assert (why("Laser"), why("door")) == (
        "Captured by sign until the release",
        "The pointer is captured by sign.",
    )


@dataclass(frozen=True)
class Alarm(rg.ecs.Event):
    level: int


def test_events_are_listed_once_without_its_own(user, cube):
    cube.parent = user.app.spawn(rg.Transform())
    user.look(page="Events")
    user.click(cube)
    for level in (1, 2):
        user.app.world.trigger(Alarm(level))
    user.step(10)
    titles = [text for text in user.texts() if " on " in text or text.startswith("Alarm")]
    assert titles == ["Alarm, 2 times", "Release on cube", "Click on cube", "Press on cube"]
    assert user.shows("level: 2")


def test_the_graph_names_the_apps_systems_and_not_its_own(user):
    def plan_path():
        time.sleep(0.001)

    user.app.add_systems(rg.Update, plan_path)
    user.look(page="Times")
    assert "plan_path" in user.texts() and not user.shows("_update")


def test_time_inside_another_call_counts_once():
    log = TimeLog()
    for what, start, seconds in (("before", 0, 1), ("inner", 2, 3), ("outer", 1, 5)):
        log.note(what, start, seconds)
    log.end_frame()
    assert list(log.frames) == [{"before": 1, "inner": 3, "outer": 2}]
