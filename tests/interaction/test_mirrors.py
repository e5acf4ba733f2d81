"""All that writes a world pose, under parents that are mirrored in any way."""

import itertools

import numpy as np
import pytest

import raygrip as rg
from raygrip import interaction as act
from raygrip import picking, ui
from raygrip.testing import Driver

from .moves import move, place_of

TURN = rg.Quat.from_euler(yaw_deg=40, pitch_deg=-25, roll_deg=10)


@pytest.fixture(params=[signs for signs in itertools.product((1, -1), repeat=3) if min(signs) < 0], ids=str)
def parent(request, alone):
    """A child of a mirror, so that the mirror is not the nearest parent."""
    mirror = alone.app.spawn(rg.Transform((0.2, 0.1, -0.3), TURN, 2 * rg.Vec3(*request.param)))
    return alone.app.spawn(rg.Transform(rotation=rg.Quat.from_euler(pitch_deg=70)), parent=mirror)


def axes(entity):
    """Where its Y and Z point, by its matrix alone."""
    columns = entity[rg.GlobalTransform].matrix[:3, 1:3].T
    return columns / np.linalg.norm(columns, axis=1, keepdims=True)


def turned(rotation):
    return pytest.approx(np.array([rotation * (0, 1, 0), rotation * (0, 0, 1)]), abs=1e-4)


def test_a_world_pose_is_set_and_read_as_it_is_seen(alone, parent):
    entity = alone.app.spawn(rg.Transform(), parent=parent)
    entity[rg.Transform].set_world_pose((1, 2, 3), TURN)
    assert (place_of(entity), axes(entity)) == (pytest.approx((1, 2, 3)), turned(TURN))
    assert axes(entity) == turned(entity[rg.GlobalTransform].rotation)
    assert axes(entity) == turned(rg.Quat(*rg.Transforms([entity]).world_rotations[0]))


@pytest.mark.parametrize("follower", [ui.FaceUser(), ui.FaceUser(upright=False), ui.FollowHead()], ids=repr)
def test_a_follower_faces_the_user(alone, parent, follower):
    entity = alone.app.spawn(rg.Transform((0.3, 0.2, 0.5)), follower, parent=parent)
    alone.step()
    away = place_of(entity) - alone.head.position
    assert axes(entity) == turned(rg.Quat.looking(away * (1, 0, 1) if follower == ui.FaceUser() else away))


def test_a_clutch_turns_its_entity_as_the_hand_turns(alone, parent):
    goal = alone.app.spawn(rg.Clutch(), parent=parent)
    goal[rg.Transform].set_world_pose((0, 1, -1), rg.Quat())
    alone.right.squeeze = 1
    alone.step()
    for share in np.linspace(0, 1, 10):
        alone.right.rotation = rg.Quat().slerp(TURN, share)
        move(alone, alone.right, (0.01, 0, 0), 1 / 90)
    assert (place_of(goal), axes(goal)) == (pytest.approx((0.1, 1, -1)), turned(TURN))


@pytest.mark.parametrize("mirrored", ["item", "socket"])
def test_an_item_lies_as_its_socket_does(alone, parent, mirrored):
    socket = alone.app.spawn(
        rg.Socket(), rg.Transform((0, 1, 0), TURN), parent=parent if mirrored == "socket" else None
    )
    item = alone.app.spawn(act.Socketed(socket), parent=parent if mirrored == "item" else None)
    alone.step()
    assert axes(item) == pytest.approx(axes(socket))


def test_a_dragged_window_still_faces_the_user(alone, parent):
    window = alone.app.spawn(ui.Panel(ui.TitleBar("Title"), pixel_size=0.0005), parent=parent)
    window[rg.Transform].set_world_pose((0, 1.6, -1), rg.Quat())
    alone.right.position = alone.head.position
    alone.drag("Title", (1, 1.6, 0))
    assert rg.Vec3(*axes(window)[1]).angle_deg(alone.head.position - place_of(window)) < 3


def test_a_sensor_looks_along_its_own_axis(alone, parent):
    sensor = alone.app.spawn(rg.Transform(), picking.Sensor(picking.Ray((0, 0, 0), (1, 1, 1))), parent=parent)
    way = sensor[rg.GlobalTransform].to_world((1, 1, 1)) - place_of(sensor)
    assert sensor[picking.Sensor]._in_world(sensor).direction == pytest.approx(way.normalized())


@pytest.mark.gl
def test_a_mirrored_giant_in_a_scene_like_them_sees_the_same_surfaces_and_shadows():
    def picture(scale):
        app = rg.App()
        app.world.insert_resource(rg.Environment(sun=(0, 1, 0.5), grid=False))
        root = app.origin.entity.parent = app.spawn(rg.Transform(scale=scale))
        ball = rg.Mesh.sphere(0.2)
        for x, mesh in ((-0.3, rg.Mesh.box(0.3)), (0.3, rg.Mesh(ball.vertices, ball.faces))):
            app.spawn(mesh, rg.Material("orange"), rg.Transform((x, 0.6, -2)), parent=root)
        with Driver(app) as user:
            user.head.point_at(root[rg.GlobalTransform].to_world((0, 0.3, -2))), user.step()
            return user.screenshot(size=(160, 120)).astype(int)

    assert (abs(picture(1) - picture((-10, 10, 10))).max(axis=2) > 16).mean() < 0.004
