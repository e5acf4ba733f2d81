"""A gizmo beside the rest of an app, and under the Driver."""

import math

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import GizmoChange, GizmoCommit, GizmoHeld, Held, Socketed
from raygrip.interaction.teleport import throw_arc
from raygrip.interaction.travel.rig import Rig
from raygrip.interaction.travel.surroundings import Surroundings
from raygrip.interaction.visuals import HandVisual
from raygrip.picking import Backends, Hovered, Sphere
from raygrip.scene.material import Overlay
from raygrip.testing import DriverError
from tests.support import mask_of, record

from .gizmos import AT, SHOULDER, X, Y, Z, numbers, on_gizmo, radius_of, shown, spawn, take
from .moves import move, place_of


@pytest.mark.parametrize("size", [0.1, 1, 10])
def test_it_looks_the_same_size_and_never_lags(alone, size):
    alone.app.origin.entity[rg.Transform].scale = size
    part = spawn(alone, at=AT * size, size_deg=20)
    alone.app.add_systems(rg.Update, lambda: part.insert(rg.Transform(place_of(part) - Z * size)))
    for _ in range(3):
        alone.head.position += (0.1, 0, 0)
        alone.step()
        distance = place_of(part).distance(place_of(alone.app.origin.head))
        assert place_of(alone.find("gizmo")) == place_of(part)
        assert math.degrees(math.atan(radius_of(alone) / distance)) == pytest.approx(10)


def test_it_is_no_part_of_the_thing_or_of_the_scene(alone):
    part, world = spawn(alone), alone.app.world
    spot = on_gizmo(alone, X * 0.88)
    alone.right.position = SHOULDER
    alone.right.point_at(spot)
    alone.step(2)
    assert Hovered in alone.find("gizmo move x") and Hovered not in part
    assert part.children == () and np.ptp(part[rg.GlobalTransform].bounds, axis=0) == pytest.approx(0.05)
    assert list(alone.app.raycast(SHOULDER, spot - SHOULDER)) == []
    assert list(world.resource(Backends).cast(Sphere(spot, 0.02))) == []
    assert throw_arc(Surroundings(Rig(world)), SHOULDER, (spot - SHOULDER).normalized())[1].entity is None


def test_it_is_picked_through_a_wall_and_from_a_little_beside(alone):
    part = spawn(alone)
    alone.app.spawn(rg.Mesh.box((3, 3, 0.01)), rg.Transform((0, 1.5, -0.25)))
    take(alone, X * 0.88 + Y * 0.11)
    assert GizmoHeld in part and shown(alone) == {"move x"}


def test_a_hand_beside_a_grabbable_keeps_its_ray_for_a_handle(alone):
    part = spawn(alone)
    alone.app.spawn(rg.Mesh.sphere(0.02), rg.Transform(SHOULDER + X * 0.07), rg.Grabbable())
    take(alone)
    assert GizmoHeld in part


def test_the_thing_itself_is_still_grabbed_which_puts_the_gizmo_away(alone):
    part, gizmo = spawn(alone, rg.Grabbable()), alone.find("gizmo")
    alone.right.position = AT - 0.025
    alone.step()
    for alone.right.squeeze in (1, 0):
        alone.step()
        assert (Held in part) == bool(alone.right.squeeze) != gizmo.visible


def test_a_second_hand_cannot_disturb_the_first(alone):
    part = spawn(alone)
    commits = record(part, GizmoCommit)
    take(alone)
    alone.left.point_at(on_gizmo(alone, X * 0.88))
    for alone.left.trigger in (0, 1, 1, 0):
        move(alone, alone.right, (0.01, 0, 0))
    assert commits == [] and part[rg.Transform].position == pytest.approx(AT + X * 0.04)


def test_a_body_hangs_while_it_is_adjusted_and_falls_afterwards(alone):
    pytest.importorskip("rapier3d")
    alone.app.spawn(rg.Mesh.box((1, 0.1, 1)), rg.Transform(AT - Y * 0.075), rg.RigidBody("fixed"))
    part = spawn(alone, rg.RigidBody())
    alone.wait(0.3)
    take(alone, Y * 0.88)
    move(alone, alone.right, (0, 0.2, 0))
    alone.wait(0.5)
    assert place_of(part) == pytest.approx(AT + Y * 0.2, abs=0.003)
    alone.right.trigger = 0
    alone.wait(1)
    assert place_of(part) == pytest.approx(AT, abs=0.01)


def test_it_takes_a_thing_out_of_its_socket_and_a_cancel_puts_it_in_again(alone):
    socket = alone.app.spawn(rg.Socket(), rg.Transform(AT))
    part = spawn(alone, Socketed(socket))
    take(alone)
    move(alone, alone.right, (0.05, 0, 0))
    assert socket[rg.Socket].item is None and place_of(part) == pytest.approx(AT + X * 0.05)
    alone.focused = False
    alone.step()
    assert socket[rg.Socket].item is part


def test_moving_it_to_another_entity_builds_nothing_and_without_one_nothing_is_left_running(alone):
    world, backends = alone.app.world, alone.app.world.resource(Backends)
    other, asleep = alone.app.spawn(rg.Transform(AT + X * 0.4)), backends._awake()
    part = spawn(alone)
    entities = set(world.entities)
    assert all(Overlay in entity for entity, _ in world.query(rg.Entity, HandVisual))
    other.insert(part[rg.Gizmo])
    part.remove(rg.Gizmo)
    alone.step()
    assert set(world.entities) == entities and place_of(alone.find("gizmo")) == place_of(other)
    other.despawn()
    alone.step()
    assert not alone.find("gizmo").visible and backends._awake() == asleep
    assert not any(Overlay in entity for entity, _ in world.query(rg.Entity, HandVisual))


def test_the_random_user_leaves_nothing_held_or_infinite(alone):
    part = spawn(alone, rg.Grabbable(), size_deg=70)
    changes = record(part, GizmoChange)
    alone.wander(1500, seed=1)
    assert changes and GizmoHeld not in part and np.isfinite(numbers(part[rg.Transform])).all()


@pytest.mark.gl
def test_it_is_drawn_through_a_wall_and_a_hovered_handle_lights_up(alone):
    spawn(alone, move="x", turn=False, scale=False)
    alone.app.spawn(rg.Mesh.box((3, 3, 0.01)), rg.Transform((0, 1.5, -0.25)))
    alone.head.point_at(AT)

    def count(rgb):
        alone.step(2)
        return mask_of(alone.screenshot(size=(480, 480)), rgb, 35).sum()

    assert count((210, 56, 56)) > 40
    alone.right.point_at(on_gizmo(alone, X * 0.88))
    alone.wait(0.3)
    assert count((210, 56, 56)) == 0 and count((235, 210, 75)) > 30


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"move": "xw"}, "some axes"),
        ({"turn": "even"}, "some axes"),
        ({"scale": 2}, '"even"'),
        ({"axes": "world"}, "parent"),
        ({"snap": 0}, "unless it is None"),
        ({"snap_deg": math.nan}, "snap_deg"),
        ({"size_deg": 180}, "size_deg"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        rg.Gizmo(**options)


def test_a_handle_cannot_have_a_gizmo(alone):
    spawn(alone)
    with pytest.raises(ValueError, match="Observe clicks on your own things"):
        alone.find("gizmo move x").insert(rg.Gizmo())


def test_the_driver_fails_where_a_user_would(alone):
    part = spawn(alone, turn="y")
    commits = record(part, GizmoCommit)

    def fails(words, *edit, **options):
        with pytest.raises(DriverError, match=words):
            alone.adjust(part, *(edit or ("move", "x", 0.1)), **options)

    fails("no handle to turn x", "turn", "x", 10)
    fails("stopped at", "move", "x", 50)
    assert part[rg.Transform].position == AT
    cover = alone.app.spawn(ui.Panel(width=3000, height=3000, on_top=True), rg.Transform((0, 1.4, -0.3)))
    fails("is covered by")
    cover.despawn()
    part[rg.Transform].position = (0, 1, -3)
    fails("further than an arm", near=True)
    part[rg.Transform].position = (0, 1, -30)
    fails("out of reach")
    dialog = alone.app.spawn(ui.Dialog("Sure?"))
    fails("blocked by an open dialog")
    dialog.despawn()
    part.insert(rg.Transform(AT))
    part.observe(lambda on: part.remove(rg.Gizmo), GizmoChange)
    fails("lost on the way")
    fails("has no gizmo")
    assert commits == []


@pytest.mark.parametrize("toggles", [False, True])
@pytest.mark.parametrize("near", [False, True], ids=["ray", "near"])
def test_the_driver_reaches_an_amount_without_steps_while_riding(alone, hand, near, toggles):
    cab = alone.app.spawn(rg.Transform(scale=(-10, 10, 10)))
    alone.app.origin.entity.parent = cab
    alone.app.world.resource(rg.Access).grab_toggles = toggles
    alone.app.add_systems(
        rg.Update, lambda: setattr(cab[rg.Transform], "position", Z * alone.app.input.time * 10)
    )
    part = spawn(alone, parent=cab)
    commits = record(part, GizmoCommit)
    for amount in (0.123, 0.001):
        alone.adjust(part, "move", "y", amount, near=near)
    assert len(commits) == 2 and part[rg.Transform].position == pytest.approx(AT + Y * 0.124, abs=4e-4)


def test_the_driver_takes_a_thing_between_the_handles_of_its_gizmo(alone):
    part = alone.app.spawn(rg.Mesh.box(0.5), rg.Transform((0, 1.4, -1.2)), rg.Grabbable(), rg.Gizmo())
    alone.right.position = 0, 1.4, 0
    alone.grab(part)
    assert rg.interaction.Held in part
