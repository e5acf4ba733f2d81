"""The inspector, against a real OpenXR runtime."""

import pytest

import raygrip as rg
from raygrip.inspector import Inspector

pytestmark = pytest.mark.monado


def test_both_sticks_open_it_and_the_trigger_picks(rig):
    app, left, right = rig.app, rig.remote.left, rig.remote.right
    app.world.add_plugin(inspector := Inspector())
    cube = app.spawn(rg.Mesh.box(0.2), rg.Transform((-0.4, 1.5, -1.5)))
    rig.point("right", rg.Vec3(0.1, 1.3, -0.1), cube[rg.Transform].position)
    left.thumbstick_click = True
    rig.until(lambda: app.input.left.stick_click.held)
    assert not inspector.is_open
    right.thumbstick_click = True
    rig.until(lambda: inspector.is_open)
    left.thumbstick_click = right.thumbstick_click = False
    rig.step(5)
    right.trigger = 1
    rig.until(lambda: inspector.selected is cube)
    left.thumbstick_click = right.thumbstick_click = True
    rig.until(lambda: not inspector.is_open)
