import math
import random
from dataclasses import replace

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.interaction import GizmoChange, GizmoCommit, GizmoHeld, Held, Pointers, Socketed
from raygrip.interaction.feedback import PULSES
from raygrip.interaction.rig import Rig
from raygrip.interaction.surroundings import Surroundings
from raygrip.interaction.teleport import throw_arc
from raygrip.interaction.visuals import HandVisual
from raygrip.picking import Backends, Disabled, Hovered, Pointer, PointerButton, Sphere
from raygrip.scene.material import Overlay
from raygrip.testing import Driver, DriverError
from raygrip.xr import ButtonState, Mouse, Pose
from tests.support import mask_of, names, record

from .moves import move, place_of

AT = rg.Vec3(-0.2, 1.3, -0.55)
X, Y, Z = rg.Vec3(1, 0, 0), rg.Vec3(0, 1, 0), rg.Vec3(0, 0, 1)
SHOULDER = rg.Vec3(0.2, 1.4, -0.05)


def spawn(user, *more, at=AT, parent=None, **options):
    part = user.app.spawn(
        rg.Mesh.box(0.05), rg.Transform(at), rg.Gizmo(**options), *more, name="part", parent=parent
    )
    user.step()
    return part


def radius_of(user):
    return user.find("gizmo")[rg.GlobalTransform].scale.x


def on_gizmo(user, offset):
    return place_of(user.find("gizmo")) + offset * radius_of(user)


def take(user, offset=X * 0.88, button="trigger", start=SHOULDER):
    """By default, the head of the X arrow."""
    user.right.position = start
    user.right.point_at(on_gizmo(user, offset))
    user.wait(0.1)
    setattr(user.right, button, 1)
    user.step()


def numbers(transform):
    return [*transform.position, *(transform.rotation * X), *(transform.rotation * Y), *transform.scale]


def shown(user):
    handles = user.find("gizmo").children
    return {each.name[6:] for each in handles if each.name and each.children[0].visible}


@pytest.mark.parametrize("near", [False, True], ids=["ray", "near"])
def test_every_handle_is_worked_by_every_kind_of_hand(alone, hand, near):
    part = spawn(alone, rg.Grabbable(), snap=0.01, snap_deg=15, snap_scale=0.25)
    events = record(part, GizmoCommit, rg.Grab, rg.Press)
    wanted = {("scale", "even", 1.5): rg.Transform(AT, scale=1.5)}
    for axis, unit in zip("xyz", (X, Y, Z), strict=True):
        wanted["move", axis, -0.07] = rg.Transform(AT - unit * 0.07)
        wanted["turn", axis, 45] = rg.Transform(AT, rg.Quat.from_axis_angle(unit, 45))
        wanted["scale", axis, 1.75] = rg.Transform(AT, scale=unit * 0.75 + 1)
    for edit, outcome in wanted.items():
        alone.adjust(part, *edit, near=near, seconds=0.1)
        assert numbers(part[rg.Transform]) == pytest.approx(numbers(outcome), abs=1e-9), edit
        assert numbers(events[-1].new) == numbers(part[rg.Transform])
        part.insert(events[-1].old)
        assert numbers(part[rg.Transform]) == numbers(rg.Transform(AT))
    assert names(events) == ["GizmoCommit"] * 10


@pytest.mark.parametrize("button", ["trigger", "squeeze"])
@pytest.mark.parametrize("near", [False, True], ids=["ray", "near"])
def test_either_button_works_it_and_a_fist_too(alone, hand, button, near):
    part = spawn(alone, rg.Grabbable(), turn=False, scale=False)
    if hand.bare and button == "trigger":
        hand.trigger = 0.7
    if not near:
        take(alone, button=button)
    else:
        setattr(hand, "tip" if hand.trigger else "position", on_gizmo(alone, X * 0.88))
        alone.step(2)
        setattr(hand, button, 1)
        alone.step()
    assert part[GizmoHeld].pointer is alone.app.world.resource(Pointers).right and Held not in part
    move(alone, hand, (0.05, 0.02, 0))
    x, y, z = part[rg.Transform].position - AT
    assert (y, z) == (0, 0) and (x == pytest.approx(0.05) if near else x > 0.03)


def test_a_squeeze_takes_over_from_the_trigger(alone):
    part = spawn(alone)
    commits = record(part, GizmoCommit)
    take(alone)
    move(alone, alone.right, (0.05, 0, 0))
    alone.right.squeeze = 1
    move(alone, alone.right, (0.05, 0, 0))
    alone.right.trigger = alone.right.squeeze = 0
    alone.step()
    assert [commit.new.position.x - AT.x for commit in commits] == pytest.approx([0.1])


@pytest.mark.parametrize("button", ["left", "right"])
def test_the_mouse_keeps_an_arrow_under_the_cursor(alone, monkeypatch, button):
    part, poll, eye = spawn(alone), alone._loop._poll, alone.head.position
    commits, spot = record(part, GizmoCommit), on_gizmo(alone, X * 0.88)

    def point(at, *state):
        aim = Pose(eye, rg.Quat.looking(at - eye), True, True)
        mouse = Mouse(aim, **{button: ButtonState(*state)})
        monkeypatch.setattr(alone._loop, "_poll", lambda feel: replace(poll(feel), mouse=mouse))
        alone.step()

    point(spot)
    point(spot, 1, True, True)
    point(spot + X * 0.2, 1, True)
    point(spot + X * 0.5, 0, False, False, True)
    assert [commit.new.position for commit in commits] == [pytest.approx(AT + X * 0.5, abs=0.01)]


def test_the_gaze_works_it_with_a_trigger_while_time_is_paused(alone):
    part = spawn(alone, snap=0.01)
    commits, spot = record(part, GizmoCommit), on_gizmo(alone, X * 0.88)
    alone.app.world.resource(rg.Access).gaze = alone.app.world.resource(rg.Time).paused = True
    for shift, alone.right.trigger in ((0, 0), (0, 1), (0.1, 1), (0.1, 0)):
        alone.head.point_at(spot + X * shift)
        alone.step(2)
    assert [commit.new.position for commit in commits] == [pytest.approx(AT + X * 0.1)]


def test_a_pointer_of_ones_own_works_it(alone):
    part, pointer = spawn(alone), Pointer()
    alone.app.spawn(pointer)
    pointer.probe = Sphere(on_gizmo(alone, Y * 0.9), 0.01)
    pointer.press(PointerButton.SQUEEZE)
    alone.step()
    pointer.probe = Sphere(pointer.probe.center + rg.Vec3(0.3, 0.2, 0), 0.01)
    pointer.release(PointerButton.SQUEEZE)
    alone.step()
    assert part[rg.Transform].position == pytest.approx(AT + Y * 0.2) and GizmoHeld not in part


def test_the_options_choose_the_handles_and_their_axes(alone):
    part = spawn(alone, move="xz", turn="y", scale="even")
    assert shown(alone) == {"move x", "move z", "turn y", "scale even"}
    part.insert(rg.Gizmo(move=False, turn=False, scale=False))
    alone.right.point_at(AT)
    alone.step(2)
    assert shown(alone) == set()
    tilt = rg.Quat.from_euler(roll_deg=30)
    for axes, turn in (("own", tilt), ("parent", rg.Quat())):
        part.insert(rg.Transform(AT, tilt), rg.Gizmo(axes=axes, snap=0.05, snap_deg=10))
        alone.adjust(part, "move", "x", 0.1)
        alone.adjust(part, "turn", "y", 40)
        wanted = rg.Transform(AT + turn * X * 0.1, rg.Quat.from_axis_angle(turn * Y, 40) * tilt)
        assert numbers(part[rg.Transform]) == pytest.approx(numbers(wanted))


def test_each_step_ticks_once_under_a_trembling_hand(alone):
    part = spawn(alone, snap=0.02)
    changes = record(part, GizmoChange)
    take(alone, button="squeeze")
    alone.tremble(0.15)
    alone.pulses.clear()
    move(alone, alone.right, (0.07, 0, 0), seconds=1)  # which ends half way between two steps
    alone.wait(1)
    assert [change.amount for change in changes] in ([0.02, 0.04, 0.06], [0.02, 0.04, 0.06, 0.08])
    assert [pulse.amplitude for pulse in alone.pulses] == [PULSES["detent"][0]] * len(changes)


def test_a_mere_press_or_a_way_there_and_back_commits_nothing(alone):
    part = spawn(alone)
    events = record(part, GizmoChange, GizmoCommit)
    take(alone)
    move(alone, alone.right, (0.001, 0, 0))
    alone.right.trigger = 0
    alone.step()
    assert events == []
    part.insert(rg.Gizmo(snap=0.05))
    take(alone)
    for way in (0.05, -0.05):
        move(alone, alone.right, (way, 0, 0))
    alone.right.trigger = 0
    alone.step()
    assert [event.amount for event in events] == [0.05, 0]


def test_a_ring_counts_whole_turns_and_a_scale_never_reaches_zero(alone):
    part = spawn(alone, snap_deg=5)
    changes = record(part, GizmoChange)
    alone.adjust(part, "turn", "z", -720)
    assert changes[-1].amount == -720
    take(alone, X * 0.42)
    move(alone, alone.right, (-0.5, 0, 0))
    assert part[rg.Transform].scale == pytest.approx((0.01, 1, 1))


def test_an_observer_may_limit_it(alone):
    part = spawn(alone)
    commits = record(part, GizmoCommit)

    def limit(on):
        part[rg.Transform].position = np.minimum(part[rg.Transform].position, AT + 0.03)

    part.observe(limit, GizmoChange)
    alone.adjust(part, "move", "x", 0.2)
    assert commits[0].new.position == AT + X * 0.03


@pytest.mark.parametrize("off_deg", [0, 0.01, 2, 10, 19, 21, 40])
@pytest.mark.parametrize("action", ["move", "turn"])
def test_a_ray_along_an_arrow_or_edge_on_to_a_ring_does_not_race(alone, action, off_deg):
    alone.app.feel.aim_help = False
    options = {"move": "z", "turn": False} if action == "move" else {"move": False, "turn": "y"}
    part = spawn(alone, at=(0, 1.6, -1), scale=False, **options)
    changes, spot = record(part, GizmoChange), on_gizmo(alone, Z * (0.9 if action == "move" else 0.66))
    start = spot + rg.Vec3.from_angles(azimuth_deg=180, elevation_deg=off_deg) * 0.7
    take(alone, Z * (0.9 if action == "move" else 0.66), start=start)
    aim = alone.right.rotation
    for step in range(1, 160):
        alone.right.rotation = aim * rg.Quat.from_euler(yaw_deg=step / 5, pitch_deg=step / 5)
        alone.step()
    strides = np.diff([change.amount for change in changes])
    swept = 0.7 * math.radians(0.283)  # by the ray's end in a frame
    most = 3 * swept if action == "move" else 4 * math.degrees(swept / (0.66 * radius_of(alone)))
    assert len(strides) > 100 and np.abs(strides).max() < most
    assert action == "turn" or len(set(np.sign(strides))) == 1


def test_an_arrow_that_points_at_the_hand_is_pushed_and_pulled(alone):
    part = spawn(alone, at=(0, 1.6, -1))
    take(alone, Z * 0.9, start=(0, 1.6, -0.3))
    move(alone, alone.right, (0, 0, -0.2))
    assert part[rg.Transform].position == pytest.approx((0, 1.6, -1.2))


ENDINGS = {
    "focus": lambda user, part: setattr(user, "focused", False),
    "tracking": lambda user, part: setattr(user.right, "tracked", False),
    "hidden": lambda user, part: setattr(part.parent, "visible", False),
    "disabled": lambda user, part: part.parent.insert(Disabled()),
    "removed": lambda user, part: part.remove(rg.Gizmo),
    "replaced": lambda user, part: part.insert(rg.Gizmo(snap=1)),
    "released": lambda user, part: part.remove(GizmoHeld),
    "despawned": lambda user, part: part.parent.despawn(),
    "reparented": lambda user, part: setattr(part, "parent", None),
    "flattened": lambda user, part: setattr(part.parent[rg.Transform], "scale", (1, 0, 1)),
    "dialog": lambda user, part: user.app.spawn(ui.Dialog("Sure?")),
    "handle gone": lambda user, part: user.find("gizmo move x").despawn(),
    "closed": lambda user, part: user.close(),
}


@pytest.mark.parametrize("button", ["trigger", "squeeze"])
@pytest.mark.parametrize("ending", ENDINGS)
def test_a_cancel_puts_it_back(alone, ending, button):
    part = spawn(alone, parent=alone.app.spawn(rg.Transform()))
    events, transform = record(alone.app, GizmoChange, GizmoCommit), part[rg.Transform]
    take(alone, button=button)
    move(alone, alone.right, (0.1, 0, 0))
    assert transform.position == pytest.approx(AT + X * 0.1)
    ENDINGS[ending](alone, part)
    if ending != "closed":
        setattr(alone.right, button, ending == "tracking")
        alone.wait(0.3)
    assert transform.position == AT and events[-1].amount == 0
    assert "GizmoCommit" not in names(events)
    assert not [*alone.app.world.query(GizmoHeld), *alone.app.world.query(Held)]


def test_cancelling_every_grab_cancels_a_squeezed_handle(alone):
    part = spawn(alone)
    take(alone, button="squeeze")
    move(alone, alone.right, (0.1, 0, 0))
    for entity, _ in list(alone.app.world.query(rg.Entity, Held)):
        entity.remove(Held)
    assert part[rg.Transform].position == AT and GizmoHeld not in part


def turn_user(user):
    user.app.origin.entity[rg.Transform].rotation = rg.Quat.from_euler(yaw_deg=45)


def locomotion_of(user):
    user.app.world.add_plugin(moving := rg.Locomotion())
    return moving


JUMPS = {
    "snap turn": lambda user: locomotion_of(user).turn(45),
    "teleport": lambda user: locomotion_of(user).teleport_to((2, 0, 1)),
    "turn": turn_user,
    "move": lambda user: setattr(user.app.origin.entity[rg.Transform], "position", (5, 1, -3)),
    "grow": lambda user: setattr(user.app.origin.entity[rg.Transform], "scale", 10),
    "recentre": lambda user: user.recenter(),
}


@pytest.mark.parametrize("button", ["trigger", "squeeze"])
@pytest.mark.parametrize("jump", JUMPS)
def test_a_jump_of_the_user_changes_nothing(alone, jump, button):
    alone.head.position, alone.head.rotation = (0.1, 1.6, 0.1), rg.Quat.from_euler(yaw_deg=30)
    part = spawn(alone)
    take(alone, button=button)
    move(alone, alone.right, (0.1, 0, 0))
    events, way = record(part, GizmoChange, GizmoCommit), alone.right.rotation.inverse() * X
    JUMPS[jump](alone)
    alone.wait(0.2)
    assert events == [] and GizmoHeld in part
    move(alone, alone.right, alone.right.rotation * way * 0.05)
    assert part[rg.Transform].position == pytest.approx(AT + X * 0.15)


def test_a_gizmo_on_what_carries_the_user_does_not_run_away(alone):
    cab = spawn(alone, snap=0.01)
    alone.app.origin.entity.parent, alone.app.origin.entity[rg.Transform].position = cab, -AT
    alone.adjust(cab, "move", "x", 0.2)
    assert cab[rg.Transform].position == pytest.approx(AT + X * 0.2)


def random_turn(rng):
    return rg.Quat.from_axis_angle([rng.gauss(0, 1) for _ in range(3)], rng.uniform(0, 180))


@pytest.mark.parametrize("seed", range(4))
def test_under_an_uneven_or_mirrored_parent_the_thing_goes_with_the_hand(alone, seed):
    rng = random.Random(seed)
    scale = [rng.uniform(0.4, 2.5) * sign for sign in ((-1) ** seed, 1, (-1) ** (seed // 2))]
    parent = alone.app.spawn(rg.Transform(AT, random_turn(rng), scale))
    part = spawn(alone, at=(0, 0, 0), parent=parent, move=False, scale=False, turn="z")
    part[rg.Transform].rotation = random_turn(rng)
    alone.step()

    def way(axis):
        return (part[rg.GlobalTransform].to_world(axis) - place_of(part)).normalized()

    def drag(*offsets):
        middle, radius = place_of(part), radius_of(alone)
        for number, offset in enumerate(offsets):
            alone.right.position = middle + offset * radius
            alone.step()
            alone.right.squeeze = number + 1 < len(offsets)
            alone.step()

    x, y, start = way(X), way(Y), part[rg.Transform].rotation
    drag(x * 0.66, y * 0.66)
    turned = (start.inverse() * part[rg.Transform].rotation).to_rotation_vector()
    assert turned == pytest.approx(Z * math.radians(x.angle_deg(y)), abs=0.04)
    part.insert(rg.Gizmo(turn=False, scale=False))
    alone.step()
    y, radius = way(Y), radius_of(alone)
    drag(y * 0.9, y * 1.9)
    assert place_of(part) == pytest.approx(AT + y * radius)


def play(seed, cab_at=None):
    """The outcome of some strokes, of which nothing but the scene's place depends on `cab_at`."""
    rng, app = random.Random(seed), rg.App()
    cab = app.spawn(cab_at(0) if cab_at else rg.Transform())
    app.origin.entity.parent = cab
    if cab_at:
        app.add_systems(rg.Update, lambda: cab.insert(cab_at(app.input.time)))
    with Driver(app, rate_hz=30) as user:
        shelf = app.spawn(rg.Transform(AT, random_turn(rng), (1.5, -0.8, 1)), parent=cab)
        part = spawn(user, at=(0, 0, 0), parent=shelf, axes=rng.choice(["own", "parent"]))
        events, hand, outcomes = record(part, GizmoCommit), user.right, []
        for stroke in range(12):
            hand.bare, near = rng.random() < 0.4, rng.random() < 0.4
            spot = AT + random_turn(rng) * X * 0.11
            hand.position = spot if near else SHOULDER
            if not near:
                hand.point_at(app.origin.entity[rg.GlobalTransform].to_world(spot))
            user.step(3)
            setattr(hand, ("trigger", "squeeze")[stroke % 2], 1)
            for _ in range(4):
                user.step()
                hand.position += random_turn(rng) * X * 0.01
                hand.rotation *= rg.Quat.from_euler(yaw_deg=rng.uniform(-2, 2))
            hand.trigger = hand.squeeze = 0
            user.step()
            outcomes += numbers(part[rg.Transform])
        return len(events), outcomes


@pytest.mark.parametrize("seed", range(6))
def test_the_same_strokes_do_the_same_wherever_the_whole_scene_goes(seed):
    rng = random.Random(-seed)
    turn, velocity, size = random_turn(rng), random_turn(rng) * X * 10, (10, 0.1, 1)[seed % 3]

    def cab_at(time):
        spin = rg.Quat.from_euler(yaw_deg=40 * time)
        return rg.Transform(velocity * time, spin * turn, (size * (-1) ** seed, size, size))

    (commits, at_rest), (as_many, riding) = play(seed), play(seed, cab_at)
    assert commits == as_many >= 4
    assert riding == pytest.approx(at_rest, abs=1e-6)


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
