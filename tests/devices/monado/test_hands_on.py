"""Hands-on interaction, against a real OpenXR runtime."""

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Held, Locomotion, PushButton, Teleportable
from raygrip.picking import Hovered
from raygrip.xr.skeleton import INDEX_TIP
from tests.support import names, record

pytestmark = pytest.mark.monado

MIDDLE = rg.Vec3(0, 1.2, -0.4)


def test_two_controllers_scale_a_bar_poke_a_button_and_teleport(rig):
    app, left, right = rig.app, rig.remote.left, rig.remote.right
    bar = app.spawn(rg.Mesh.box((0.3, 0.04, 0.04)), rg.Transform(MIDDLE), rg.Grabbable(scale_limits=(0.5, 4)))
    for half, rise, squeeze in ((0.1, 0, 0), (0.1, 0, 1), (0.2, 0.1, 1), (0.2, 0.1, 0)):
        left.pose.set(MIDDLE + rg.Vec3(-half, rise, 0))
        right.pose.set(MIDDLE + rg.Vec3(half, rise, 0))
        left.squeeze_force = right.squeeze_force = squeeze
        rig.step(2)
        assert len(bar[Held].pointers) == 2 if squeeze else Held not in bar
    assert bar[rg.Transform].scale == pytest.approx((2, 2, 2), abs=1e-4)
    assert bar[rg.Transform].position == pytest.approx(MIDDLE + rg.Vec3(0, 0.1, 0), abs=1e-4)
    bar.despawn()

    button = app.spawn(rg.Mesh.box((0.06, 0.06, 0.02)), rg.Transform(MIDDLE), PushButton())
    clicks, depths = record(button, rg.Click), []
    for gap in (0.13, 0.08, 0.13):
        right.pose.set(MIDDLE + rg.Vec3(0, 0, gap))
        rig.step(2)
        depths.append(button[PushButton].depth)
    assert (len(clicks), depths[:2]) == (1, [0, 0.01])
    button.despawn()

    app.world.add_plugin(Locomotion())
    app.spawn(rg.Mesh.box((3, 0.02, 3)), rg.Transform((1, 0, -4.5)), Teleportable(snap=True))
    rig.remote.head.pose.set((0.5, 1.6, 0.5))
    right.pose.set((1, 1, 0))
    for right.thumbstick[1] in (0, 1, 0):
        rig.step(2)
    rig.until(lambda: app.origin.entity[rg.Transform].position.length > 0)
    assert app.origin.head[rg.GlobalTransform].position == pytest.approx((1, 1.6, -4.5), abs=1e-4)


def test_a_tracked_hand_pinches_pokes_and_makes_a_fist(rig):
    app, hand = rig.app, rig.remote.right
    hand.active, hand.hand_tracked, hand.curl[:] = False, True, (0,) * 5
    hand.pose.set(MIDDLE)
    rig.until(lambda: app.input.right.joints is not None and not app.input.right.aim.valid)

    def curl(*fingers):
        hand.curl[:] = fingers
        rig.step(3)

    wall = app.spawn(rg.Mesh.sphere(1), rg.Transform((0, 0.6, -2.2), scale=(3, 3, 0.5)))
    app.world.find("cube").despawn()
    events = record(wall, rg.Click, rg.Cancel)
    rig.until(lambda: Hovered in wall)
    curl(0, 0, 0, 1, 0.95)
    curl(0, 0, 0, 0, 0)
    assert names(events) == ["Click"]

    palm = app.input.right.joints[0, :3]
    ball = app.spawn(rg.Mesh.sphere(0.05), rg.Transform(palm), rg.Grabbable())
    for closed in ((0, 0, 0, 1, 0.95), (1, 1, 1, 1, 0)):
        curl(*closed)
        assert Held in ball
        curl(0, 0, 0, 0, 0)
        assert Held not in ball
    ball.despawn()

    pokes, tip = [], rg.Vec3(*app.input.right.joints[INDEX_TIP, :3])
    app.spawn(ui.Panel(ui.Button("Poke", lambda: pokes.append(1))), rg.Transform(tip - (0, 0, 0.03)))
    for push in (0, 0.04, 0):
        hand.pose.set(MIDDLE - (0, 0, push))
        rig.step(2)
    assert pokes == [1]
