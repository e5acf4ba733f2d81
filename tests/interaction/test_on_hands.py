"""Palm menus and the hints at a controller's buttons."""

from dataclasses import replace

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.devices.scripted import ScriptedDevice
from raygrip.xr import Pose

from .moves import hover_tip, move, place_of


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_palm_menu_shows_only_while_that_palm_faces_the_user(alone, hand, side):
    clicks, own, other = [], getattr(alone, side), "left" if side == "right" else "right"
    menu = alone.app.spawn(
        ui.Panel(ui.Button("Save", lambda: clicks.append(1)), pixel_size=0.0005), ui.OnPalm(side)
    )
    alone.step()
    assert not menu.visible
    alone.show_palm(side)
    assert menu.visible
    assert menu[rg.GlobalTransform].rotation.forward.angle_deg(place_of(menu) - alone.head.position) < 1
    alone.poke("Save", other), alone.click("Save", other)
    assert clicks == [1, 1]
    facing = own.rotation
    for roll_deg, shown in ((55, True), (75, False), (55, False), (35, True), (180, False), (0, True)):
        own.rotation = facing * rg.Quat.from_euler(roll_deg=roll_deg)
        alone.step()
        assert menu.visible == shown, roll_deg
    own.tracked = False
    alone.step()
    assert not menu.visible


def test_it_stays_while_it_is_pressed_and_the_program_can_still_hide_it(alone):
    menu = alone.app.spawn(ui.Panel(ui.Slider(width=300), pixel_size=0.0005), ui.OnPalm())
    alone.show_palm(), alone.hover(menu.children[0])
    alone.right.trigger = 1
    alone.step()
    alone.left.rotation = rg.Quat()
    alone.step()
    assert menu.visible
    alone.right.trigger, menu.visible = 0, False
    alone.show_palm(), alone.step()
    assert not menu.visible


@pytest.mark.parametrize("component", [ui.OnPalm(), rg.ButtonHints(trigger="Go")], ids=["palm", "hints"])
def test_nothing_is_left_over_after_inserting_again_removing_or_despawning(alone, component):
    count = len(alone.app.world.entities)
    entity = alone.app.spawn(component)
    alone.step()
    with_it = len(alone.app.world.entities)
    for again in (component, replace(component)):
        entity.insert(again), alone.step()
        assert len(alone.app.world.entities) == with_it
    entity.remove(type(component)), alone.step()
    assert len(alone.app.world.entities) == count + 1
    entity.insert(component), alone.step(), entity.despawn(), alone.step()
    assert len(alone.app.world.entities) == count


def test_a_bare_hand_that_has_only_joints_wears_what_a_controller_would():
    class JointsOnly(ScriptedDevice):
        def poll(self, feel):
            given = super().poll(feel)
            return replace(given, left=replace(given.left, aim=Pose(), grip=Pose()))

    device = JointsOnly()
    device.hands["left"].bare = True
    with rg.App(device=device) as app:
        watch = app.spawn(ui.Panel(), ui.OnWrist("left"))
        app.step()
        assert watch.visible
        assert place_of(app.origin.left) == pytest.approx(device.hands["left"].position)


@pytest.mark.parametrize("side", ["left", "right"])
def test_hints_can_be_read_light_up_and_go_with_the_controller(alone, side):
    own = getattr(alone, side)
    hints = alone.app.spawn(rg.ButtonHints(side, trigger="Select", squeeze="Hold to steer", stick="Walk"))
    own.position, own.trigger = (0, 1.3, -0.3), 1
    alone.step()
    assert set(alone.texts()) > {"Select", "Hold to steer", "Walk"}
    assert alone.audit() == []
    lit = [text for text in ("Select", "Walk") if alone.find(text)[ui.Label].panel.style.background]
    assert lit == ["Select"]
    hover_tip(alone, alone.left if side == "right" else alone.right, "Walk")
    move(alone, own, (0.2, 0, 0))
    assert place_of(alone.find("Walk")).distance(own.position) < 0.15
    hints.insert(rg.ButtonHints(side, primary="Record")), alone.step()
    assert alone.texts() == ["Record"]
    for name in ("bare", "tracked"):
        setattr(own, name, not getattr(own, name)), alone.step()
        assert alone.texts() == []


def test_a_wrong_side_or_text_is_named():
    with pytest.raises(ValueError, match="side"):
        ui.OnPalm("up")
    with pytest.raises(TypeError, match="hint for trigger must be a text"):
        rg.ButtonHints(trigger=print)
