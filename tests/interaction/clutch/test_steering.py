"""How a clutch follows a hand, and what makes it let go."""

import pytest

import raygrip as rg
from raygrip import ui
from raygrip.picking import Disabled
from tests.support import record

from .conftest import START, move, place, squeeze


def test_it_follows_to_scale_only_while_held_and_goes_on_from_where_it_is(user, target):
    move(user, (0.2, 0, 0))
    squeeze(user)
    assert target[rg.Clutch].engaged
    assert place(target) == START
    move(user, (0, 0.2, 0))
    squeeze(user, 0)
    move(user, (0, -0.2, 0))
    squeeze(user)
    target[rg.Clutch].scale = 2
    move(user, (0, 0.1, 0))
    assert place(target) == pytest.approx(START + rg.Vec3(0, 0.3, 0))


@pytest.mark.parametrize("turn_scale", [0, 0.5, 1])
def test_it_turns_about_its_own_place(user, target, turn_scale):
    target[rg.Clutch].turn_scale = turn_scale
    squeeze(user)
    grip = user.app.input.right.grip.position
    for _ in range(8):
        user.right.rotation = rg.Quat.from_euler(yaw_deg=5) * user.right.rotation
        user.step()
    assert target[rg.Transform].rotation == pytest.approx(rg.Quat.from_euler(yaw_deg=40 * turn_scale))
    assert place(target) == pytest.approx(START + (user.app.input.right.grip.position - grip) / 2)


def for_a_frame(owner, name, value):
    def fault(user, target):
        thing = owner(user)
        before = getattr(thing, name)
        setattr(thing, name, value)
        user.step()
        assert not target[rg.Clutch].engaged
        setattr(thing, name, before)

    return fault


def disable_briefly(user, target):
    target.insert(Disabled())
    user.step()
    target.remove(Disabled)


FAULTS = {
    "tracking": for_a_frame(lambda user: user.right, "tracked", False),
    "estimate": for_a_frame(lambda user: user.right, "estimated", True),
    "focus": for_a_frame(lambda user: user, "focused", False),
    "presence": for_a_frame(lambda user: user, "present", False),
    "enabled": for_a_frame(lambda user: user.find("target")[rg.Clutch], "enabled", lambda: False),
    "recenter": lambda user, _: user.recenter(),
    "stall": lambda user, _: user.stall(0.5),
    "jump": lambda user, _: move(user, (0.3, 0, 0), frames=1),
    "disabled": disable_briefly,
    "program": lambda _, target: target[rg.Clutch].release(),
}
REASONS = {"estimate": "tracking", "enabled": "disabled"}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_lets_go_at_once_and_needs_a_fresh_press(user, target, fault):
    clutch, events = target[rg.Clutch], record(user.app, rg.ClutchReleased)
    squeeze(user)
    FAULTS[fault](user, target)
    assert not (clutch.engaged or clutch.command.live)
    user.right.trigger = 1
    move(user, (0, 0.2, 0))
    assert (place(target), clutch.command.gripper) == (START, 0)
    assert [event.reason for event in events] == [REASONS.get(fault, fault)]
    assert [pulse.side for pulse in user.pulses] == ([] if fault == "focus" else ["right"])
    squeeze(user, 0)
    squeeze(user)
    move(user, (0, 0.2, 0))
    assert place(target) == pytest.approx(START + rg.Vec3(0, 0.1, 0))


def test_moving_the_user_moves_nothing_and_motion_is_as_they_see_it(user, target):
    base = user.app.spawn(rg.Transform(START, rg.Quat.from_euler(pitch_deg=-90), 2))
    target.parent, target[rg.Transform].position = base, (0, 0, 0)
    squeeze(user)
    user.app.origin.entity.insert(rg.Transform((3, 0, 0), rg.Quat.from_euler(yaw_deg=90)))
    user.step()
    assert place(target) == pytest.approx(START)
    move(user, (0, 0.2, -0.2))
    assert place(target) == pytest.approx(START + rg.Vec3(-0.1, 0.1, 0))


def test_a_squeeze_that_grabs_does_not_steer(user, target):
    user.grab(user.app.spawn(rg.Mesh.box(0.2), rg.Transform((0.3, 1.3, -1)), rg.Grabbable()))
    assert not target[rg.Clutch].engaged


def test_a_hand_that_steers_presses_no_panel(user, target):
    clicks = []
    user.app.spawn(ui.Panel(ui.Button("Stop", lambda: clicks.append(1))), rg.Transform((0, 1.5, -1)))
    user.hover("Stop")
    squeeze(user)
    for user.right.trigger in (0, 1, 0):
        assert not user.app.step().taken("right", "trigger")
    assert not clicks
    squeeze(user, 0)
    user.click("Stop")
    assert clicks


def test_a_panel_has_the_whole_of_a_pull_that_began_on_it_and_none_of_one_that_passes_over(user):
    user.app.spawn(ui.Panel(ui.Button("Stop")), rg.Transform((0, 1.5, -1)))
    user.hover("Stop")
    pull = (0.2, 0.5, 1.0, 0.3, 0.1, 0.0)
    assert [user.app.step().taken("right", "trigger") for user.right.trigger in pull] == [True] * 5 + [False]
    user.right.point_at((0, 0, 0))
    user.step(30)
    user.right.trigger = 1.0
    user.step()
    user.right.point_at(user.find("Stop"))
    assert not any(user.app.step().taken("right", "trigger") for _ in range(30))


def test_no_random_user_makes_it_jump(user, target):
    steps, last = [], [START]

    def watch(time: rg.Res[rg.Time]):
        steps.append(place(target).distance(last[0]) / time.real_delta)
        last[0] = place(target)

    user.app.add_systems(rg.Update, watch)
    user.wander(1500, seed=3)
    assert 0 < max(steps) <= 5.0


def test_letting_go_of_the_button_is_no_event_and_no_buzz(user, target):
    events = record(user.app, rg.ClutchReleased)
    squeeze(user)
    squeeze(user, 0)
    assert (events, user.pulses, target[rg.Clutch].command.live) == ([], [], False)
