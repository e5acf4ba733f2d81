"""The same movements give the same results at any frame rate."""

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Access, FliesHome, Hinge, Locomotion, PushButton, Teleportable
from raygrip.testing import Driver
from tests.support import record

from .moves import glide, grab_at, hover_tip, move, place_of

SPOT = rg.Vec3(0, 1.2, -0.5)


def thing(user, *components, size=0.1):
    return user.app.spawn(rg.Mesh.box(size), rg.Transform(SPOT), *components)


def a_throw_that_speeds_up(user):
    drops = record(thing(user, rg.Grabbable()), rg.Drop)
    grab_at(user, user.right, SPOT)

    def swing(share):
        user.right.position, user.right.squeeze = SPOT + rg.Vec3(share**2, 0, 0), float(share < 1)
        user.right.rotation = rg.Quat.from_euler(yaw_deg=90 * share**2)

    glide(user, 0.5, swing=swing)
    return drops[0].velocity.x, drops[0].angular_velocity.y


def a_push_by_stick(user):
    box = thing(user, rg.Grabbable())
    user.hover(box)
    user.wait(1)
    user.right.squeeze = 1
    user.step()
    user.right.stick = (0, 0.7)
    user.wait(0.5)
    return place_of(box)


def two_hands_scaling(user):
    box = thing(user, rg.Grabbable(scale_limits=(0.1, 10)))
    grab_at(user, user.left, SPOT - (0.05, 0, 0))
    grab_at(user, user.right, SPOT + rg.Vec3(0.05, 0, 0))
    move(user, user.right, (0.1, 0.2, 0))
    return *place_of(box), *box[rg.Transform].rotation, box[rg.Transform].scale.x


def a_lever(user):
    thing(user, hinge := Hinge((0, 0, 1)), size=(0.6, 0.02, 0.02))
    grab_at(user, user.right, SPOT + rg.Vec3(0.3, 0, 0))
    move(user, user.right, (-0.4, 0.3, 0))
    return (hinge.value,)


def quick_pokes(user):
    clicks = record(thing(user, PushButton()), rg.Click)
    hover_tip(user, user.right, SPOT, gap=0.1)
    for direction in (-1, 1) * 3:
        move(user, user.right, (0, 0, 0.07 * direction), seconds=1 / 18)
    return (len(clicks),)


def a_scroll_by_fingertip(user):
    view = ui.ScrollView(*(ui.Button("Row") for _ in range(20)), height=300)
    user.app.spawn(ui.Panel(view), rg.Transform(SPOT))
    hover_tip(user, user.right, SPOT)
    move(user, user.right, (0, 0, -0.04))
    move(user, user.right, (0, 0.1, 0))
    return (view.offset,)


def a_flight_home(user):
    box = thing(user, FliesHome(seconds=1))
    grab_at(user, user.right, SPOT)
    move(user, user.right, (1, 0, 0))
    user.right.squeeze = 0
    user.wait(0.5)
    return place_of(box)


def a_walk_and_a_teleport(user):
    user.app.world.add_plugin(Locomotion(smooth_move=True))
    user.app.spawn(rg.Mesh.box((30, 0.01, 30)), Teleportable())
    user.step()
    user.right.rotation = rg.Quat()
    for user.left.stick, user.right.stick in (((1, 0), (0, 0)), ((0, 0), (0, 1)), ((0, 0), (0, 0))):
        user.wait(0.5)
    return place_of(user.app.origin.head)


def a_dwell(user):
    times, user.app.world.resource(Access).gaze = [], True
    thing(user).observe(lambda on: times.append(user.app.input.time), rg.Click)
    user.head.point_at(SPOT)
    user.app.feel.dwell = 3
    user.wait(3.5)
    return times


@pytest.mark.parametrize(
    ("scene", "tolerance"),
    [
        (a_throw_that_speeds_up, 0.001),
        (a_push_by_stick, 1e-4),
        (two_hands_scaling, 1e-6),
        (a_lever, 1e-6),
        (quick_pokes, 0),
        (a_scroll_by_fingertip, 1e-6),
        (a_flight_home, 1e-6),
        (a_walk_and_a_teleport, 1e-6),
        (a_dwell, 0.02),
    ],
)
def test_results_agree_at_72_90_and_144_hz(scene, tolerance):
    results = []
    for rate_hz in (72, 90, 144):
        with Driver(rg.App(), rate_hz=rate_hz) as user:
            results.append(tuple(scene(user)))
    assert any(results[1])
    assert results[0] == pytest.approx(results[1], rel=tolerance)
    assert results[2] == pytest.approx(results[1], rel=tolerance)
