"""Solid things are solid for a teleport, by whatever means."""

from dataclasses import replace

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.ecs import Last
from raygrip.interaction import Access, Held, Socketed
from raygrip.picking import BoxCollider
from raygrip.testing import DriverError
from raygrip.xr import ButtonState, Mouse, Pose

from .grounds import block, feet_of, moving_of, ride, traveller
from .moves import grab_at, place_of


@pytest.fixture
def user():
    with traveller() as user:
        yield user


def throw(user, pitch_deg=-10, start=(0.2, 1.2, -0.2)):
    user.right.position, user.right.rotation = start, rg.Quat.from_euler(pitch_deg=pitch_deg)
    for user.right.stick in ((0, 0), (0, 1), (0, 0)):
        user.step()
    user.wait(0.25)


def choose(user, means, point):
    """With a straight ray."""
    if means == "gaze":
        user.app.world.resource(Access).gaze, user.app.feel.dwell = True, 0.1
        user.head.point_at(point)
        user.wait(0.15)
        user.head.rotation = rg.Quat.from_euler(pitch_deg=80)
    elif means == "pinch":
        user.right.bare = True
        user.right.point_at(point)
        user.wait(0.6)
        for user.right.trigger in (1, 0):
            user.step(2)
    else:
        poll = user._loop._poll
        aim = Pose(user.head.position, rg.Quat.looking(point - place_of(user.app.origin.head)), True, True)
        for left in (ButtonState(), ButtonState(1, True, True), ButtonState(released=True)):
            user._loop._poll = lambda feel, left=left: replace(poll(feel), mouse=Mouse(aim, left))
            user.step()
        user._loop._poll = poll
    user.wait(0.25)


@pytest.mark.parametrize("between", ["nothing", "wall", "panel"])
@pytest.mark.parametrize("means", ["stick", "pinch"])
def test_a_hand_that_is_through_a_wall_goes_nowhere(user, means, between):
    if between == "wall":
        block(user.app, (-9, 0, -0.2), (9, 5, -0.15))
    elif between == "panel":
        user.app.spawn(ui.Panel(width=900, height=900), rg.Transform((0, 1.4, -0.1)))
    throw(user, start=(0.2, 1.2, -0.5)) if means == "stick" else choose(user, means, (0, 0, -3))
    assert (feet_of(user).z < -2) == (between != "wall")


@pytest.mark.parametrize("above", ["nothing", "overhang", "sheet", "beside", "panel", "own part"])
@pytest.mark.parametrize("means", ["stick", "pinch", "mouse", "gaze"])
def test_a_place_needs_head_room(user, means, above):
    pad = block(user.app, (-1, 0, -4), (1, 0.02, -2), rg.Teleportable(snap=True))
    flat = rg.Quat.from_euler(pitch_deg=-90)
    if above == "overhang":
        block(user.app, (-1, 1.3, -4), (1, 2.3, -2.5))
    elif above == "sheet":
        user.app.spawn(rg.Mesh.plane(1, 1), rg.Transform((0, 1.2, -3), flat))
    elif above == "beside":
        block(user.app, (0.03, 1.5, -4), (1, 1.7, -2.5))
    elif above == "panel":
        user.app.spawn(ui.Panel(width=300, height=300), rg.Transform((0, 1.6, -3), flat))
    elif above == "own part":
        block(user.app, (-0.2, 1.4, -0.2), (0.2, 1.8, 0.2), parent=pad)
    throw(user) if means == "stick" else choose(user, means, (0, 0.02, -2.4))
    assert feet_of(user).z == pytest.approx(-3 if above in ("nothing", "panel", "own part") else 0)


def test_a_user_who_ducks_fits_under_what_they_did_not(user):
    block(user.app, (-2, 1.4, -5), (2, 2, -2), name="beam")
    with pytest.raises(DriverError, match=r"'beam'.* leaves no head room"):
        user.teleport((0, 0, -3))
    user.head.position = (0, 1.2, 0)
    user.teleport((0, 0, -3))
    assert feet_of(user) == pytest.approx((0, 0, -3), abs=0.01)


@pytest.mark.parametrize(("height", "passes"), [(3, True), (4.7, True), (4.9, False)])
def test_an_arc_climbs_and_descends_the_same(user, height, passes):
    block(user.app, (-9, 0, -9), (9, height, -1), rg.Teleportable())
    for start, yaw_deg, pitches in (
        ((0, 0, 0), 0, range(84, 60, -2)),
        ((0, height, -1.2), 180, (-30, 0, 30)),
    ):
        levels = set()
        for pitch_deg in pitches:
            moving_of(user).stand_at(start, yaw_deg=yaw_deg)
            throw(user, pitch_deg)
            levels.add(round(feet_of(user).y, 3))
        assert (height - start[1] in levels) == passes


@pytest.mark.parametrize("means", ["pinch", "mouse"])
def test_a_straight_ray_goes_down_a_pit_and_back_up_by_its_edge(user, means):
    block(user.app, (-9, 0, -0.3), (9, 3, 9), rg.Teleportable())
    moving_of(user).stand_at((0, 3, 0))
    choose(user, means, (0, 0, -4))
    assert feet_of(user) == pytest.approx((0, 0, -4), abs=0.05)
    for height, arrival in ((1.5, (0, 0, -4)), (2.8, (0, 3, 0))):
        choose(user, means, (0, height, -0.3))
        assert feet_of(user) == pytest.approx(arrival, abs=0.1)


def test_a_click_on_a_wall_does_not_climb_to_the_floor_behind_it(user):
    block(user.app, (-9, 0, -2.05), (9, 5, -2))
    block(user.app, (-9, 0, -9), (9, 2, -2.05), rg.Teleportable())
    choose(user, "mouse", (0, 1.8, -2))
    assert feet_of(user) == (0, 0, 0)


@pytest.mark.parametrize("size", [0.5, 20])
@pytest.mark.parametrize("double_sided", [False, True])
def test_a_head_inside_a_collider_can_leave(user, size, double_sided):
    user.app.spawn(BoxCollider(size), rg.Material(double_sided=double_sided), rg.Transform((0, 1.6, 0)))
    user.teleport((0, 0, -3))
    assert feet_of(user).z == pytest.approx(-3, abs=0.01)


@pytest.mark.parametrize("what", ["worn", "belt", "held", "follower", "door", "vehicle"])
def test_only_what_stays_behind_blocks_the_arc(user, what):
    app = user.app
    shield = block(app, (-2, 0.1, -1.05), (2, 3, -1))
    if what == "worn":
        shield.parent = app.origin.entity
    elif what == "follower":
        shield.insert(ui.FollowHead(1))
    elif what == "vehicle":
        shield.parent = ride(app, (0, 0, 0))
    elif what == "door":
        shield.insert(rg.Hinge())
        grab_at(user, user.left, (-0.5, 1.2, -0.98))
        assert Held in shield
    else:
        holder = block(app, (-0.55, 1, -0.05), (-0.45, 1.1, 0.05), rg.Grabbable())
        pouch = app.spawn(rg.Transform(), Socketed(app.spawn(rg.Socket(), parent=holder)))
        shield.insert(Socketed(app.spawn(rg.Socket(), rg.Transform((0.5, 0, -1)), parent=pouch)))
        if what == "belt":
            holder.parent = app.origin.entity
        else:
            grab_at(user, user.left, (-0.5, 1.05, 0))
    throw(user)
    assert (feet_of(user).z < -2) == (what not in ("door", "vehicle"))


@pytest.mark.parametrize("worn", [False, True])
def test_a_turn_cancels_the_grab_of_a_handle_unless_it_comes_along(user, worn):
    parent = user.app.origin.entity if worn else ride(user.app, (0, 0, 0))
    knob = block(user.app, (-0.55, 1, -0.05), (-0.45, 1.1, 0.05), rg.Slide(), parent=parent)
    grab_at(user, user.left, (-0.5, 1.05, 0))
    user.turn(45)
    assert (Held in knob, knob[rg.Slide].value) == (worn, pytest.approx(0))


@pytest.mark.parametrize("in_cab", [False, True])
@pytest.mark.parametrize("bare", [False, True])
def test_a_rider_lands_where_the_marker_was_on_the_floor_that_was_hit(user, in_cab, bare):
    cab, user.right.bare, arrivals = ride(user.app, (10 if in_cab or not bare else 1, 0, 0)), bare, []
    deck = block(user.app, (-4, 0, -5), (4, 0.2, -2), rg.Teleportable(), parent=cab if in_cab else None)
    on_deck = deck[rg.GlobalTransform].to_local
    user.app.observe(lambda on: arrivals.append(on_deck(feet_of(user))), rg.interaction.Teleported)
    marker, markers = user.app.world.find("teleport marker"), []
    user.app.add_systems(Last, lambda: marker.visible and markers.append(on_deck(place_of(marker))))
    user.teleport((1, 0.2, -3))
    assert arrivals == [pytest.approx((1, 0.1, 0.5), abs=0.05)]
    assert markers[-1] == pytest.approx(arrivals[0], abs=0.02)


@pytest.mark.parametrize("gets_off", [False, True])
def test_a_point_from_code_rides_along_during_the_fade(user, gets_off):
    cab = ride(user.app, (10, 0, 0))
    moving_of(user).teleport_to((1, 0, -2))
    user.app.origin.entity.parent = None if gets_off else cab
    user.wait(0.3)
    assert user.app.origin.entity[rg.Transform].position == pytest.approx((1, 0, -2))


def test_a_floor_that_goes_during_the_fade_leaves_its_place(user):
    user.right.rotation = rg.Quat()
    for user.right.stick in ((0, 1), (0, 0)):
        user.step()
    user.find("floor").despawn()
    user.wait(0.3)
    assert feet_of(user) == pytest.approx((0.22, 0, -3.9), abs=0.02)


@pytest.mark.parametrize("bare", [False, True])
def test_the_driver_reaches_a_stage_and_a_deck_and_says_what_it_cannot(user, bare):
    user.right.bare = bare
    stage = block(user.app, (2, 0, -1), (4, 0.4, 1), rg.Teleportable())
    block(user.app, (-9, 0, -6), (9, 3, -3), rg.Teleportable())
    block(user.app, (-9, 0, 2), (9, 5, 2.1), name="wall")
    user.teleport(stage)
    assert feet_of(user) == pytest.approx((3, 0.4, 0), abs=0.05)
    with pytest.raises(DriverError, match=r"hits .*'wall'.*no place to stand"):
        user.teleport((3, 0, 5))
    user.teleport((3, 3, -3.3))
    assert feet_of(user) == pytest.approx((3, 3, -3.3), abs=0.05)
