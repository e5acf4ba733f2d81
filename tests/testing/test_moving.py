"""Buttons, timed moves, and classes and points as targets."""

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import DriverError


def test_a_button_is_held_during_the_block_and_a_move_keeps_the_rotation(drive):
    user = drive(rg.App())
    rotation = user.right.rotation
    with user.hold_button("primary"):
        start = user.app.input.time
        user.move("right", (0.4, 1.2, -0.3), seconds=0.2)
        assert user.app.input.time - start == pytest.approx(0.2)
        assert user.app.input.right.primary.held
    assert user.app.input.right.primary.released
    assert user.app.input.right.aim.position == pytest.approx((0.4, 1.2, -0.3))
    assert user.right.rotation == pytest.approx(rotation)
    with pytest.raises(ValueError, match="primary"):
        user.press_button("A")


def test_a_class_is_a_target(drive):
    user, sliders = drive(rg.App()), [ui.Slider(step=0.25) for _ in range(2)]
    user.app.spawn(ui.Panel(ui.Row(sliders[0], name="top"), sliders[1]), rg.Transform((0, 1.5, -1)))
    user.drag(ui.Slider, 0.75, nth=-1)
    user.within("top").drag(ui.Slider, 0.25)
    assert [slider.value for slider in sliders] == [0.25, 0.75]
    with pytest.raises(DriverError, match="Slider is ambiguous"):
        user.click(ui.Slider)


def test_a_point_is_a_target(drive):
    user, dropped = drive(rg.App()), []
    user.app.spawn(rg.Mesh.box(0.2), rg.Transform((0.5, 1.5, -1))).observe(
        lambda on: None, rg.picking.DragStart
    )
    tray = user.app.spawn(rg.Mesh.box(0.2), rg.Transform((-0.5, 1.5, -1)), name="tray")
    tray.observe(dropped.append, rg.picking.DragDrop)
    user.drag((0.5, 1.5, -1), "tray")
    assert len(dropped) == 1
    with pytest.raises(TypeError, match="not to the value"):
        user.drag((0.5, 1.5, -1), 0.5)
    with pytest.raises(TypeError, match="target"):
        user.click(42)
