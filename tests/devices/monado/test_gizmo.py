"""A gizmo, against a real OpenXR runtime."""

import pytest

import raygrip as rg
from raygrip.interaction import GizmoCommit, GizmoHeld
from raygrip.picking import Hovered
from raygrip.xr.skeleton import INDEX_TIP, THUMB_TIP
from tests.support import record

pytestmark = pytest.mark.monado

AT = rg.Vec3(0, 1.3, -0.6)


def test_a_ray_moves_a_squeeze_turns_and_a_pinch_scales(rig):
    app, hand = rig.app, rig.remote.right
    part = app.spawn(rg.Mesh.box(0.05), rg.Transform(AT), rg.Gizmo(snap=0.01, snap_deg=15, snap_scale=0.5))
    commits, transform = record(part, GizmoCommit), part[rg.Transform]
    rig.step(2)

    def on_gizmo(*offset):
        return app.world.find("gizmo")[rg.GlobalTransform].to_world(offset)

    start, spot = rg.Vec3(0.2, 1.3, -0.1), on_gizmo(0.88, 0, 0)
    rig.point("right", start, spot)
    rig.until(lambda: Hovered in app.world.find("gizmo move x"))
    rig.step(20)
    for shift, hand.trigger in ((0, 1), (0.1, 1), (0.1, 0)):
        rig.point("right", start + rg.Vec3(shift, 0, 0), spot + rg.Vec3(shift, 0, 0))
        rig.step(2)
    assert transform.position == pytest.approx(AT + rg.Vec3(0.1, 0, 0))

    for x, hand.squeeze_force in ((0.47, 0), (0.47, 1), (-0.47, 1), (-0.47, 0)):
        hand.pose.set(on_gizmo(x, 0.47, 0))
        rig.step(2)
    assert transform.rotation == pytest.approx(rg.Quat.from_euler(roll_deg=90))

    hand.active, hand.hand_tracked, hand.curl[:] = False, True, (0, 0, 0, 1, 0.95)
    hand.pose.set(start)
    rig.until(lambda: app.input.right.joints is not None and not app.input.right.aim.valid)
    fingers = rg.Vec3(*app.input.right.joints[[INDEX_TIP, THUMB_TIP], :3].mean(axis=0)) - start
    for out, pinch in ((0.72, 0), (0.72, 1), (1.44, 1), (1.44, 0)):
        hand.curl[3:] = pinch, 0.95 * pinch
        hand.pose.set(corner(app, out) - fingers)
        rig.step(3)
        assert (GizmoHeld in part) == bool(pinch)
    assert transform.scale == pytest.approx((2, 2, 2)) and len(commits) == 3


def corner(app, out):
    gizmo, head = app.world.find("gizmo")[rg.GlobalTransform], app.origin.head[rg.GlobalTransform]
    return gizmo.to_world(rg.Quat.looking(gizmo.position - head.position) * (out, -out, 0))
