"""Selecting things, and changing their values."""

import enum
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.inspector.fields import angles_of, fields_of
from raygrip.picking import Disabled, Intangible, PointerEvent
from tests.support import record


class Gear(enum.Enum):
    LOW = 1
    HIGH = 2


@dataclass(frozen=True)
class Limits:
    top: float = 1.0

    def __post_init__(self):
        if self.top < 0:
            raise ValueError("The top must not be negative.")


@dataclass
class Motor:
    turns: int = 3
    on: bool = False
    label: str = "left"
    gear: Gear = Gear.LOW
    way: Literal["cw", "ccw"] = "cw"
    spare: float | None = None
    limits: Limits = field(default_factory=Limits)


class Broken:
    def __init__(self):
        self.twin = self

    def __repr__(self):
        raise RuntimeError("no repr")

    @property
    def reading(self):
        raise OSError("unplugged")


def test_pick_selects_without_pressing_and_goes_deeper_at_each_click(user, cube):
    cube.insert(rg.Grabbable(), Disabled())
    ghost = user.app.spawn(rg.Mesh.box(0.3), rg.Transform((-0.3, 1.5, -1.5)), Intangible())
    clicked = []
    button = ui.Button("Go", lambda: clicked.append(1))
    panel = user.app.spawn(ui.Panel(button), rg.Transform((-0.5, 1.9, -1.5)))
    events = record(cube, PointerEvent)
    user.look()
    picked = []
    for target in (cube, cube, cube, button.entity, button.entity):
        user.press_on(target)
        picked.append(user.inspector.selected)
    assert picked == [cube, ghost, cube, button.entity, panel] and not events and not clicked
    assert next(user.app.raycast((-0.3, 1.5, 0), (0, 0, -1))).entity is cube
    user.click("Pick")
    user.click(button)
    assert clicked == [1]


def test_each_kind_of_field_is_edited(user):
    entity = user.app.spawn(motor := Motor())
    user.look(entity)
    user.click("Motor.turns plus")
    user.click("Motor.on")
    user.enter("Motor.label", "right")
    user.enter("Motor.spare", "0.5")
    for menu, option in (("Motor.gear", "HIGH"), ("Motor.way", "ccw")):
        user.click(menu)
        user.click(option)
    user.click("limits")
    user.step(5)
    user.enter("Motor.limits.top", "2.5")
    assert motor == Motor(4, True, "right", Gear.HIGH, "ccw", 0.5, Limits(2.5)) and type(motor.turns) is int
    user.enter("Motor.limits.top", "-1")
    assert motor.limits.top == 2.5 and user.shows("top was not changed. The top must not be negative.")


def test_a_material_is_replaced_and_bad_values_change_nothing(user, cube):
    cube.insert(shared := rg.Material("tomato"))
    user.look(cube)
    user.enter("Material.color", "teal")
    assert cube[rg.Material].color == rg.Color.of("teal") and shared.color == rg.Color.of("tomato")
    before = cube[rg.Material]
    for name, text in (("color", "teel"), ("roughness", "7"), ("roughness", "abc"), ("roughness", "nan")):
        user.enter(f"Material.{name}", text)
        assert cube[rg.Material] is before and user.shows(f"{name} was not changed")
        user.step(10)
        assert user.find(f"Material.{name}")[ui.TextInput].value in ("#008080", "0.5")
    user.click("Material.color swatch")
    (picker,) = user.app.world.query(ui.ColorPicker)
    user.click(picker)
    assert cube[rg.Material].color == picker.value != before.color


def test_a_transform_is_typed_and_moved_by_gizmo(user, cube):
    user.look(cube)
    user.enter("Transform.rotation.yaw", "90")
    assert cube[rg.Transform].rotation == pytest.approx(rg.Quat.from_euler(yaw_deg=90))
    user.click("Gizmo")
    user.step(2)
    grip = user.app.world.find("gizmo")[rg.GlobalTransform].to_world((0, 0.88, 0))
    for rise, user.right.trigger in ((0, 0), (0, 1), (0.1, 1), (0.1, 0)):  # with Pick still on
        user.right.point_at(grip + rg.Vec3(0, rise, 0))
        user.step(20)
    assert float(user.find("Transform.position.y")[ui.TextInput].value) == pytest.approx(1.6, abs=0.02)
    assert user.inspector.selected is cube


def test_angles_give_the_rotation_back():
    for yaw, pitch, roll in [
        *np.random.default_rng(0).uniform(-180, 180, (50, 3)),
        (30, 90, 10),
        (0, -90, 0),
    ]:
        turn = rg.Quat.from_euler(yaw_deg=yaw, pitch_deg=pitch, roll_deg=roll)
        again = rg.Quat.from_euler(
            **dict(zip(("yaw_deg", "pitch_deg", "roll_deg"), angles_of(turn), strict=True))
        )
        assert abs(np.dot(turn, again)) == pytest.approx(1)


def test_styles_geometry_and_checked_components_are_written_their_own_way(app):
    def write(entity, component, *path, value):
        found = fields_of(entity, component, {(type(component), "style")})
        next(each for each in found if each.path[1:] == path).write(value)

    app.spawn(ui.Panel(label := ui.Label("a")))
    write(label.entity, label, "style", "width", value=300)
    write(label.entity, label, "text", value="b")
    assert (label.rect.width, label.text) == (300, "b")
    entity = app.spawn(cloud := rg.PointCloud([(0, 0, 0)]), ui.FollowHead())
    write(entity, cloud, "size", value=0.5)
    with pytest.raises(ValueError, match="distance"):
        write(entity, entity[ui.FollowHead], "distance", value=-1)
    assert (cloud.size, entity[ui.FollowHead].distance) == (0.5, 1.2)


def test_code_that_raises_and_despawning_do_no_harm(user):
    entity = user.app.spawn(Broken(), Motor(), name="robot")
    user.look(entity)
    assert user.shows("OSError: unplugged")
    user.click("Motor.turns")
    user.type("1")
    entity.despawn()
    user.step(15)
    assert user.inspector.selected is None and user.shows("robot was despawned.")


def test_every_entity_of_an_app_can_be_shown_and_its_own_cannot(user, cube):
    user.app.spawn(ui.Panel(ui.Slider(), ui.TextInput(), ui.Dropdown(["a"]), curve_radius=1))
    for entity in user.app.world.entities:
        user.inspector.open(entity)
        user.step(2)
        assert user.inspector.selected is entity
    user.inspector.open(user.find("Pick"))
    assert user.inspector.selected is entity
