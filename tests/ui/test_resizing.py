"""The grips of a resizable panel."""

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver, DriverError
from raygrip.ui.engine.panel_state import PanelState
from tests.interaction.moves import move
from tests.interaction.test_anywhere import TRAVELS, travel

from .conftest import Calls, show

CURVES = pytest.mark.parametrize("curve_radius", [None, 0.9])


def window(user, *children, **options):
    return show(user, *children, **{"width": 600, "height": 400, "resizable": True, **options})


def shape_of(panel):
    return panel.entity[PanelState].shape()


def beside(panel, grip, x, y):
    """The point so many pixels from a grip's middle."""
    shape = shape_of(panel)
    at = shape.to_pixels(panel.entity.world.find(f"{grip} grip")[rg.GlobalTransform].position)
    return shape.to_world(at[0] + x, at[1] + y)


def hold(user, panel, grip, x, y):
    end = beside(panel, grip, x, y)
    user.hover(f"{grip} grip")
    user.wait(0.4)
    user.right.trigger = 1
    user.step()
    user.right.point_at(end)
    user.wait(0.6)


@CURVES
@pytest.mark.parametrize("scale", [1, (-1, 1, 1), 0.7])
def test_each_grip_moves_its_edges_and_leaves_the_others(user, curve_radius, scale):
    panel = window(user, curve_radius=curve_radius)
    panel.entity.parent = user.app.spawn(
        rg.Transform(rotation=rg.Quat.from_euler(yaw_deg=9, pitch_deg=4, roll_deg=8), scale=(-1, 1, 1))
    )
    panel.entity[rg.Transform].scale = scale
    for grip in ("left", "right", "top", "bottom", "top left", "top right", "bottom left", "bottom right"):
        before, (_, _, width, height) = shape_of(panel), panel.rect
        user.drag(f"{grip} grip", beside(panel, grip, -70, 30), seconds=0.1)
        left, right = -70 * ("left" in grip), width - 70 * ("right" in grip)
        top, bottom = 30 * ("top" in grip), height + 30 * ("bottom" in grip)
        for corner, x, y in zip(
            shape_of(panel).corners, (left, left, right, right), (top, bottom) * 2, strict=True
        ):
            moved = x not in (0, width) or y not in (0, height)
            assert before.to_pixels(corner) == pytest.approx((x, y), abs=3 if moved else 1e-6), grip
            assert before.height_of(corner) == pytest.approx(0, abs=1e-9)


@CURVES
@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("grip", ["top left", "bottom right"])
def test_a_fingertip_drags_a_grip(user, curve_radius, bare, grip):
    panel, hand = window(user, curve_radius=curve_radius, place=(0, 1.5, -0.5)), user.right
    sign, shape = 1 if "right" in grip else -1, shape_of(panel)
    path = [beside(panel, grip, sign * step * 2, sign * step) for step in range(51)]
    hand.bare, hand.pointing = bare, True
    for point, height in [
        *((path[0], h / 200) for h in range(8, -2, -1)),
        *((point, -0.005) for point in path),
    ]:
        hand.tip = point + shape.normal_at(point) * height
        user.step()
    user.step(20)
    move(user, hand, shape.normal_at(path[-1]) * 0.05)
    assert panel.rect[2:] == pytest.approx((700, 450), abs=3)
    assert shape_of(panel).corners[0 if sign > 0 else 3] == pytest.approx(shape.corners[0 if sign > 0 else 3])


@pytest.mark.parametrize(
    ("bare", "size", "rate_hz"), [(False, 10, 30), (True, 0.1, 144), (True, (-1, 1, 1), 90)]
)
@pytest.mark.parametrize("follows", [False, True])
def test_the_driver_resizes_a_window_on_a_ride(bare, size, rate_hz, follows):
    app = rg.App()
    cab = app.origin.entity.parent = app.spawn(
        rg.Transform(rotation=rg.Quat.from_euler(yaw_deg=30, pitch_deg=10, roll_deg=5), scale=size)
    )
    panel = ui.Panel(width=600, height=400, resizable=True, curve_radius=1.2)
    app.spawn(
        panel, ui.FollowHead() if follows else rg.Transform((0, 1.5, -1.2)), parent=None if follows else cab
    )

    def drive():
        cab[rg.Transform].position += (10 / rate_hz, 0, 0)

    app.add_systems(rg.Update, drive)
    with Driver(app, rate_hz=rate_hz) as user:
        user.right.bare, app.world.resource(rg.Time).paused = bare, True
        user.step(2)
        corner = cab[rg.GlobalTransform].to_local(shape_of(panel).corners[0])
        user.resize(panel, 800, 300)
        assert panel.rect[2:] == pytest.approx((800, 300), abs=4)
        assert cab[rg.GlobalTransform].to_local(shape_of(panel).corners[0]) == pytest.approx(corner, abs=1e-6)


@TRAVELS
def test_the_users_travel_changes_no_size(user, how):
    panel = window(user, curve_radius=1.2)
    hold(user, panel, "left", -100, 0)
    before, aim = shape_of(panel).corners, user.right.rotation
    travel(user, how)
    assert panel.rect.width == pytest.approx(700, abs=2)
    for now, then in zip(shape_of(panel).corners, before, strict=True):
        assert now == pytest.approx(then, abs=1e-3)
    if how != "recentre":
        user.right.rotation = rg.Quat.from_euler(yaw_deg=-3) * aim
        user.wait(0.6)
        assert panel.rect.width == pytest.approx(640, abs=8)


@CURVES
@pytest.mark.parametrize("faces", [False, True])
def test_a_cancel_puts_it_back_and_the_other_hand_has_to_wait(user, curve_radius, faces):
    panel = show(user, ui.Label("As large as its text"), resizable=True, curve_radius=curve_radius)
    panel.entity.insert([ui.FaceUser()] if faces else [])
    user.step()
    before = panel.style, panel.entity[rg.Transform].position
    hold(user, panel, "top left", -200, -100)
    grown = panel.rect
    user.drag("right grip", beside(panel, "right", 100, 0), "left")
    assert panel.rect == grown
    assert panel.style != before[0]
    user.right.tracked = False
    user.wait(1)
    assert (panel.style, panel.entity[rg.Transform].position) == before


def test_its_limits_hold(user):
    panel = window(user, min_width=500, max_width=700, min_height=350, max_height=450)
    for wanted, size in (((900, 600), (700, 450)), ((100, 100), (500, 350))):
        user.resize(panel, *wanted)
        assert (panel.style.width, panel.style.height) == panel.rect[2:] == size
    panel.restyle(max_width=None, width=1100)
    panel.curve_radius = 0.2
    user.right.position = 0, 1.6, -1
    user.head.position = 0, 1.6, -1.02
    user.resize(panel, 1230)
    assert panel.rect.width == pytest.approx(0.95 * 1256.6, abs=0.1)


def test_its_content_keeps_the_room_that_it_needs(user):
    buttons, text = ui.Row(ui.Button("One"), ui.Button("Two")), ui.Label("Some words that have to wrap " * 2)
    view = ui.ScrollView(*(ui.Label("A row") for _ in range(30)), flex_grow=1, flex_basis=0)
    panel = window(user, buttons, text, slider := ui.Slider(), view)
    natural = sum(button.rect.width for button in buttons.children) + 12
    user.resize(panel, 50, 50)
    assert (buttons.rect.width, slider.rect.height, view.rect.height) == pytest.approx((natural, 44, 80))
    assert view.rect.y + view.rect.height == pytest.approx(panel.rect.height - 29.5)


def test_a_panel_with_no_height_of_its_own_grows_down_as_it_gets_narrow(user):
    panel = window(user, ui.Label("Some words that have to wrap " * 2), height=None)
    before = shape_of(panel)
    user.resize(panel, 250)
    assert (panel.style.height, panel.rect.height > before.rect.height) == (None, True)
    assert shape_of(panel).corners[0] == pytest.approx(before.corners[0])


def test_grips_are_no_children_and_come_and_go(user):
    first, second, third = (ui.Label(text) for text in "abc")
    clicks = Calls()
    panel = window(user, first, padding=0, justify_content="center")
    panel.add(third)
    panel.add(second, index=-1)
    assert panel.children == (first, second, third)
    panel.replace(second, button := ui.Button("Edge", clicks))
    assert (panel.children, user.audit()) == ((first, button, third), [])
    assert panel.entity[PanelState].nodes_at(4, button.rect.center[1])[0].widget is button
    panel.clear()
    hold(user, panel, "right", 100, 0)
    panel.resizable, user.right.trigger = False, 0
    user.step()
    assert panel.stack() == [panel.entity]
    with pytest.raises(DriverError, match=r"no grips.*resizable=True"):
        user.resize(panel, 300)
    panel.resizable = True
    user.resize(panel, height=300)
    assert panel.rect[2:] == pytest.approx((700, 300), abs=3)
