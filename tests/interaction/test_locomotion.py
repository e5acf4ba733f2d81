import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import Access, Held, Locomotion, Teleportable, Teleported
from raygrip.xr import Input, Pose

from .moves import grab_at, let_go, place_of


@pytest.fixture
def moving(alone):
    alone.app.spawn(rg.Mesh.box((40, 0.1, 40)), rg.Transform((0, -0.05, 0)), Teleportable(), name="floor")
    alone.app.world.add_plugin(Locomotion(smooth_move=True))
    alone.head.position = (1, 1.6, 0)
    alone.step()
    return alone.app.world.resource(Locomotion)


def head_of(user):
    return place_of(user.app.origin.head)


def flick(user, hand, stick):
    for hand.stick in (stick, (0, 0)):
        user.step(2)
    user.wait(0.25)


def test_sticks_move_nobody_unless_the_app_opts_in(alone):
    flick(alone, alone.right, (1, 0))
    assert alone.app.origin.entity[rg.Transform].rotation == rg.Quat()


def test_a_teleport_puts_the_head_above_the_marker_in_the_dark(alone, moving):
    arrivals, world = [], alone.app.world
    alone.app.observe(lambda on: arrivals.append((on.event.position, darkness())), Teleported)

    def darkness():
        return sum(entity[rg.Material].color.alpha for entity in world.entities if entity.name == "fade")

    alone.right.stick = (0, 1)
    alone.step()
    marker = place_of(world.find("teleport marker")) * (1, 0, 1)
    assert marker == pytest.approx((0.22, 0, -3.9), abs=0.02)
    assert world.find("teleport arc")[rg.Mesh].bounds[0, 2] == pytest.approx(marker.z, abs=0.03)
    flick(alone, alone.right, (0, 1))
    ((position, dark),) = arrivals
    assert position == pytest.approx(marker)
    assert (dark > 0.85, darkness(), world.find("teleport arc").visible) == (True, 0, False)
    assert head_of(alone) == pytest.approx(marker + rg.Vec3(0, 1.6, 0))
    assert alone.app.input.head.position == (1, 1.6, 0)


@pytest.mark.parametrize("why", ["unmarked", "steep", "tracking", "focus", "switched off"])
def test_no_teleport(alone, moving, why):
    if why in ("unmarked", "steep"):
        alone.app.spawn(
            rg.Mesh.box((4, 4, 0.1)), rg.Transform((0, 1, -2)), [Teleportable()] * (why == "steep")
        )
    alone.right.stick = (0, 1)
    alone.step(2)
    alone.right.tracked, alone.focused, moving.teleport = (
        why != "tracking",
        why != "focus",
        why != "switched off",
    )
    alone.step()
    alone.right.tracked = alone.focused = True
    flick(alone, alone.right, (0, 1))
    assert head_of(alone) == (1, 1.6, 0)
    assert not alone.app.world.find("teleport marker").visible


def test_a_pad_that_snaps_lands_the_user_on_its_origin(alone, moving):
    alone.app.spawn(rg.Mesh.box((3, 0.02, 3)), rg.Transform((1, 0.3, -4)), Teleportable(snap=True))
    flick(alone, alone.right, (0, 1))
    assert head_of(alone) == pytest.approx((1, 1.9, -4))


def test_a_bare_hand_teleports_by_a_pinch_at_the_floor_but_not_at_its_feet(alone, moving):
    hand = alone.right
    hand.bare = True
    for target, arrival in (((1.2, 0, -0.2), (1, 1.6, 0)), ((2, 0, -3), (2, 1.6, -3))):
        hand.point_at(target)
        alone.wait(1)
        hand.trigger = 1
        alone.step(2)
        assert alone.app.world.find("teleport arc").visible == (target[2] == -3)
        hand.trigger = 0
        alone.wait(0.3)
        assert head_of(alone) == pytest.approx(arrival, abs=0.02)


def test_a_snap_turn_pivots_on_the_head_once_until_the_stick_is_back(alone, moving):
    for x, turns in ((0.65, 0), (0.75, 1), (0.35, 1), (1, 1), (0.25, 1), (1, 2), (0, 2), (-1, 1)):
        alone.right.stick = (x, 0)
        alone.step(3)
        facing = alone.app.origin.head[rg.GlobalTransform].rotation.forward
        assert facing == pytest.approx(rg.Quat.from_euler(yaw_deg=-45 * turns).forward)
        assert head_of(alone) == pytest.approx((1, 1.6, 0))


def test_the_other_stick_walks_level_where_the_head_faces(alone, moving):
    alone.head.rotation = rg.Quat.from_euler(yaw_deg=90, pitch_deg=-40)
    for alone.left.stick in ((0.1, 0.1), (0, 1)):
        alone.wait(1)
    assert head_of(alone) == pytest.approx((-0.5, 1.6, 0))


@pytest.mark.parametrize("stick", [(0, 1), (1, 0)], ids=["teleport", "turn"])
def test_what_the_other_hand_holds_comes_along_and_is_not_thrown(alone, moving, stick):
    ball = alone.app.spawn(rg.Mesh.sphere(0.05), rg.Transform((-0.3, 1.2, -0.3)), rg.Grabbable())
    drops = []
    ball.observe(lambda on: drops.append(on.event), rg.Drop)
    grab_at(alone, alone.left, (-0.3, 1.2, -0.25))
    alone.app.feel.teleport_fade = 0
    for alone.right.stick in (stick, (0, 0)):
        alone.step()
    origin = alone.app.origin.entity[rg.GlobalTransform]
    assert Held in ball
    assert origin.position.length > 0.5
    assert origin.to_local(place_of(ball)) == pytest.approx((-0.3, 1.2, -0.3))
    let_go(alone, alone.left)
    assert drops[0].velocity.length < 1e-6


def test_a_stick_that_scrolls_or_pushes_moves_nobody(alone, moving):
    alone.app.spawn(ui.Panel(ui.Label("List")), rg.Transform((0, 1.5, -1)))
    ball = alone.app.spawn(rg.Mesh.sphere(0.1), rg.Transform((1, 1, -1)), rg.Grabbable())
    for target, squeeze in (("List", 0), (ball, 1)):
        alone.hover(target)
        alone.right.squeeze = squeeze
        alone.step()
        flick(alone, alone.right, (1, 0))
        flick(alone, alone.right, (0, 1))
    assert alone.app.origin.entity[rg.Transform].position == (0, 0, 0)


def test_a_seated_user_is_raised_through_teleports_and_recentring(alone, moving):
    alone.head.position, alone.head.rotation = (1, 1.1, 0.5), rg.Quat.from_euler(yaw_deg=70)
    alone.step()
    for _ in range(2):
        moving.set_eye_height(1.6)
    moving.teleport_to((3, 1, 3), fade=False)
    assert head_of(alone) == pytest.approx((3, 2.6, 3))
    moving.stand_at()
    assert head_of(alone) == pytest.approx((0, 1.6, 0))
    assert alone.app.origin.head[rg.GlobalTransform].rotation.forward == pytest.approx((0, 0, -1))
    moving.set_eye_height(None)
    assert head_of(alone).y == pytest.approx(1.1)


def test_an_eye_height_that_is_set_before_the_head_is_known_waits_for_it():
    app, moving = rg.App(), Locomotion()
    app.world.add_plugin(moving)
    moving.set_eye_height(1.7)
    app.world.insert_resource(Input())
    app.world.step(0.01)
    for height, expected in ((1.1, 1.7), (1.0, 1.6)):  # it is measured once, so they can still duck
        app.world.insert_resource(Input(head=Pose(rg.Vec3(0, height, 0), rg.Quat(), True, True)))
        app.world.step(0.01)
        assert place_of(app.origin.head).y == pytest.approx(expected)


def test_a_left_handed_user_turns_with_the_left_stick_and_walks_with_the_right(alone, moving):
    alone.app.world.resource(Access).main_hand = "left"
    flick(alone, alone.left, (1, 0))
    alone.right.stick = (0, 1)
    alone.wait(1)
    assert head_of(alone) == pytest.approx(rg.Quat.from_euler(yaw_deg=-45).forward * 1.5 + (1, 1.6, 0))


def test_a_one_handed_user_walks_with_the_main_stick_where_there_is_no_teleport(alone, moving):
    alone.app.world.resource(Access).one_handed, moving.teleport = True, False
    alone.left.stick, alone.right.stick = (1, 0), (0, 1)
    alone.wait(1)
    assert head_of(alone) == pytest.approx((1, 1.6, -1.5))


def test_locomotion_that_is_in_no_world_says_so():
    with pytest.raises(rg.ecs.WorldError, match="add_plugin"):
        Locomotion().stand_at()


@pytest.mark.gl
def test_the_fade_blacks_out_the_view(alone, moving):
    moving.teleport_to((0, 0, -1))
    brightest = []
    for _ in range(5):
        alone.step(5)
        brightest.append(alone.screenshot(size=(64, 36))[..., :3].max())
    assert min(brightest) < brightest[-1] / 2


@pytest.mark.parametrize(("old", "new"), [("right", "left"), ("left", "right")])
def test_changing_the_main_hand_in_mid_aim_leaves_neither_switched_off(alone, moving, old, new):
    access = alone.app.world.resource(Access)
    alone.left.stick = alone.right.stick = (0, 1)
    for access.main_hand in (old, new):
        alone.step(2)
    alone.left.stick = alone.right.stick = (0, 0)
    alone.wait(0.3)
    place = alone.app.origin.entity[rg.GlobalTransform].to_world((0, 1.2, -0.5))
    ball = alone.app.spawn(rg.Mesh.sphere(0.05), rg.Transform(place), rg.Grabbable(two_handed=True))
    for hand in (alone.left, alone.right):
        grab_at(alone, hand, (0, 1.2, -0.5))
    assert len(ball[Held].pointers) == 2


def test_a_second_locomotion_and_a_point_to_snap_to_are_explained(alone, moving):
    with pytest.warns(rg.ecs.ScheduleWarning):
        alone.app.world.add_plugin(second := Locomotion())
    with pytest.raises(rg.ecs.WorldError, match="only the first"):
        second.turn(45)
    with pytest.raises(TypeError, match="the entity's origin"):
        Teleportable(snap=(1, 0, 0))
