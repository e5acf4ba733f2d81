"""Translucent things that do not touch keep their order, wherever the head is."""

import itertools

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.devices.display import Fov, View
from raygrip.render.plan.draw_lists import Planner
from raygrip.xr import Pose

GLASS = rg.Material((1, 1, 1, 0.5), double_sided=True)


def order_from(app, eye, target=(0, 0, 0)):
    pose = Pose(rg.Vec3(*eye), rg.Quat.looking(rg.Vec3(*target) - eye), True)
    planner = Planner.of(app.world)
    rows = planner.plan([View(pose, Fov(-9, 9, 9, -9), (8, 8), 0, 0)]).blended_rows
    return [planner.drawables.table.entities[row] for row in rows]


def glass(app, mesh, *place):
    return app.spawn(mesh, GLASS, rg.Transform(*place))


@pytest.mark.parametrize("others", [0, 400])
def test_a_small_thing_stays_on_its_side_of_a_large_pane(user, others):
    app, bead = user.app, rg.Mesh.sphere(0.02)
    pane, before, behind = (
        glass(app, rg.Mesh.plane(4)),
        glass(app, bead, (1.5, 0, 0.1)),
        glass(app, bead, (-1.5, 0, -0.1)),
    )
    for place in np.random.default_rng(0).uniform(-1, 1, (others, 3)):
        glass(app, bead, place)
    for x in (-2, 0, 2):
        assert [e for e in order_from(app, (x, 0, 2)) if e in (pane, before, behind)] == [
            behind,
            pane,
            before,
        ]


@pytest.mark.parametrize("shape", [rg.Mesh.sphere, rg.Mesh.box, lambda size: rg.Mesh.cylinder(size, size)])
def test_nested_shells_go_from_the_inside_out_but_for_those_around_the_head(user, shape):
    shells = [
        glass(user.app, shape(size), (shift, 0, 0)) for size, shift in ((0.2, 0.05), (0.5, -0.03), (2, 0))
    ]
    for eye in ((3, 0, 0), (-3, 0, 1), (0, 1, 3)):
        assert order_from(user.app, eye) == shells
    assert order_from(user.app, (0, 0, 0.8)) == [shells[2], *shells[:2]]


def test_a_bead_beside_a_ball_is_not_taken_to_be_in_it(user):
    ball, bead = glass(user.app, rg.Mesh.sphere(1)), glass(user.app, rg.Mesh.sphere(0.05), (0.8, 0.8, 0.8))
    assert order_from(user.app, (3, 3, 3)) == [ball, bead]
    assert order_from(user.app, (-3, -3, -3)) == [bead, ball]
    ball.insert(rg.Mesh.box(2))
    assert order_from(user.app, (3, 3, 3)) == [bead, ball]


def test_translucent_panels_keep_their_side_of_a_pane_and_upset_no_other_order(user):
    app = user.app
    pane, bead = glass(app, rg.Mesh.plane(4)), glass(app, rg.Mesh.sphere(0.02), (-1.5, 0, 0.1))
    for yaw_deg, z in itertools.product((-60, 0, 60), (-0.3, 0.3)):
        sheet = ui.Panel(width=200, height=200, background="#ff000080")
        panel = app.spawn(sheet, rg.Transform((1, 0, z), rg.Quat.from_euler(yaw_deg=yaw_deg)))
        for x in (-2, 0, 2):
            assert order_from(app, (x, 0, 2)) == [pane, bead]
            view = View(Pose(rg.Vec3(x, 0, 2), rg.Quat(), True), Fov(-9, 9, 9, -9), (8, 8), 0, 0)
            assert isinstance(Planner.of(app.world).plan([view]).scene.blended[0], np.ndarray) == (z > 0)
        panel.despawn()


def test_slabs_of_any_size_blend_in_the_order_in_which_rays_meet_them(user):
    random, turn, pairs = np.random.default_rng(1), rg.Quat.from_euler(yaw_deg=30, pitch_deg=20), 0
    for layer in range(12):
        mesh = rg.Mesh.box((*random.uniform(0.2, 3, 2), 0.02))
        glass(user.app, mesh, turn * (*random.uniform(-1, 1, 2), 0.05 * layer), turn)
    for eye in random.normal(0, 3, (20, 3)):
        order = order_from(user.app, eye)
        for target in random.uniform(-1, 1, (10, 3)):
            met = [
                order.index(hit.entity) for hit in user.app.raycast(eye, target - eye) if hit.entity in order
            ]
            pairs += len(met[1:])
            assert all(near > far for near, far in itertools.pairwise(met))
    assert pairs > 200
