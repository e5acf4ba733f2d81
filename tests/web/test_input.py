"""What frames make of a page's messages, on a clock that the test sets."""

import json

import numpy as np
import pytest

import raygrip as rg
from raygrip.web.inbox import Inbox
from raygrip.web.server.clock import PageClock
from raygrip.web.server.messages import decode
from raygrip.xr.input import BUTTONS
from raygrip.xr.skeleton import posed_hand

from .client import controller, frame, pose


class Timeline:
    """An inbox, once its first input has come."""

    def __init__(self, first=None):
        self.inbox, self.now = Inbox(), 100.0
        self.send(first or controller())
        self.take()
        self.send(first or controller())
        assert self.take().focused

    def send(self, *hands, **changes):
        for hand in hands:
            self.now += 0.01
            self.inbox.add(decode(json.dumps(frame(hand, **changes))), self.now)

    def take(self):
        return self.inbox.take(self.now, rg.Feel())

    def hands(self, count):
        return [self.take().right for _ in range(count)]


def bare(pinch, x=0.0):
    joints = posed_hand("right", rg.Vec3(x, 1, 0), rg.Quat(), pinch, 0, False)
    return {"bare": True, "aim": pose(x), "buttons": [pinch], "joints": joints[1:].tolist()}


@pytest.mark.parametrize(
    ("profiles", "name"),
    [
        (["meta-quest-touch-plus", "oculus-touch-v3", "oculus-touch"], "meta/touch_controller_plus"),
        (["oculus-touch-v3", "oculus-touch"], "oculus/touch_controller"),
        (["pico-4", "generic-trigger-squeeze-thumbstick"], "bytedance/pico4_controller"),
        (["unheard-of-v1.5"], "khr/generic_controller"),
    ],
)
def test_a_controller_has_its_openxr_name_and_the_standard_layout(profiles, name):
    line = Timeline(controller(profiles=profiles))
    line.send(controller(profiles=profiles, buttons=[0.5, 0, 0, 1, 0, 1, 1], axes=[0, 0, 0.25, -1]))
    hand = line.take().right
    assert (hand.profile, hand.trigger.value, hand.stick) == (name, 0.5, (0.25, 1))
    assert hand.stick_click.pressed and hand.secondary.pressed and not hand.primary.held


def test_a_wands_trackpad_is_its_stick():
    line = Timeline(controller(profiles=["htc-vive"], buttons=[0, 0, 0], axes=[0, 0]))
    line.send(controller(profiles=["htc-vive"], buttons=[0, 0, 1], axes=[0.5, 0.5]))
    hand = line.take().right
    assert hand.stick == hand.trackpad == (0.5, -0.5) and hand.stick_click.pressed


@pytest.mark.parametrize("axes", range(5))
@pytest.mark.parametrize(("buttons", "held"), [(0, []), (1, ["trigger"]), (5, ["trigger", "primary"])])
def test_a_gamepad_may_end_early(axes, buttons, held):
    line = Timeline()
    line.send(controller(buttons=[1, 0, 0, 0, 1][:buttons], axes=[0] * axes))
    hand = line.take().right
    assert [name for name in BUTTONS if getattr(hand, name).held] == held and hand.stick == (0, 0)


def test_a_bare_hand_gets_the_palm_that_webxr_lacks():
    hand = Timeline(bare(0)).take().right
    assert np.allclose(hand.joints, posed_hand("right", rg.Vec3(0, 1, 0), rg.Quat(), 0, 0, False), atol=0.025)
    assert hand.grip.position.distance((0, 1, 0)) < 0.01 and not hand.joints.flags.writeable


def test_a_press_does_not_pass_to_another_controller():
    line = Timeline()
    line.send(controller(trigger=1), *[controller(trigger=1, profiles=["pico-4"])] * 2)
    down, swapped, after = line.hands(3)
    assert down.trigger.pressed and swapped.trigger.cancelled and not after.trigger.held


def test_a_burst_gives_its_newest_pose_and_every_click():
    line = Timeline()
    line.send(*(controller(x) for x in range(10)))
    assert line.take().right.grip.position.x == 9
    line.send(*(controller(x, trigger=int(x in (2, 6))) for x in range(10)))
    seen = [(hand.aim.position.x, hand.trigger.held) for hand in line.hands(5)]
    assert seen == [(2, True), (3, False), (6, True), (7, False), (9, False)]


def test_silence_cancels_within_a_quarter_second_and_needs_a_new_press():
    line = Timeline()
    line.send(controller(squeeze=1))
    line.now += 0.2
    assert line.take().right.squeeze.held
    line.now += 0.025
    lost = line.take()
    assert lost.right.squeeze.cancelled and not (lost.focused or lost.connected or lost.head.valid)
    line.send(controller(squeeze=1))
    assert [(hand.grip.valid, hand.squeeze.held) for hand in line.hands(2)] == [(False, False), (True, False)]


@pytest.mark.parametrize("fault", ["gap", "blur"])
def test_a_fault_between_two_slow_frames_still_cancels(fault):
    line = Timeline()
    line.send(controller(squeeze=1))
    line.take()
    if fault == "gap":
        line.now += 0.3
    else:
        line.send(None, focused=False)
    line.send(controller(squeeze=1))
    assert line.take().right.squeeze.cancelled


def test_a_click_that_was_held_up_arrives_but_cannot_steer():
    line = Timeline()
    line.send(*(controller(x, int(x == 5), int(3 <= x <= 8), axes=[0, 0, 1, 1]) for x in range(60)))
    *late, fresh = line.hands(3)
    assert [(hand.aim.position.x, hand.trigger.pressed, hand.trigger.released) for hand in late] == [
        (5, True, False),
        (6, False, True),
    ]
    for hand in late:
        assert not (hand.aim.tracked or hand.grip.valid or hand.squeeze.held or any(hand.stick))
    assert fresh.grip.tracked and fresh.grip.position.x == 59


def test_a_pinch_that_was_held_up_arrives_untracked():
    line = Timeline(bare(0))
    line.send(*(bare(int(x == 5), x) for x in range(60)))
    assert [(hand.aim.position.x, hand.grip.tracked) for hand in line.hands(3)] == [
        (5, False),
        (6, False),
        (59, True),
    ]


def test_a_click_from_long_ago_is_dropped():
    line = Timeline()
    line.send(*(controller(x, int(x == 5)) for x in range(200)))
    assert line.take().right.aim.position.x == 199


def test_a_recentre_is_told_once_with_its_offset():
    line = Timeline()
    line.send(controller(), controller(), space="b", before="a", offset=pose(x=2))
    moved, after = line.take(), line.take()
    assert moved.recentered and moved.recenter_offset.position.x == 2 and not after.recentered
    line.send(controller(), space="c", before="b", offset=pose(x=2))
    line.send(controller(), space="d", before="c", offset=pose(x=2))
    assert (twice := line.take()).recentered and not twice.recenter_offset.valid
    line.inbox.clear()  # another page takes over, whose offset is from a space of its own
    line.send(controller(), space="y", before="x", offset=pose(x=2))
    assert (other := line.take()).recentered and not other.recenter_offset.valid


def test_the_clock_keeps_its_best_round_trip_until_the_page_has_slept():
    clock = PageClock()
    assert clock.to_host(0, 100) is None
    clock.note(10.0, 5_010, 10.02)
    clock.note(11.0, 6_010, 11.9)
    assert clock.to_host(7_000, 100) == pytest.approx(12)
    clock.note(60.0, 7_020, 60.04)
    assert clock.to_host(8_000, 100) == pytest.approx(61) and clock.to_host(10**9, 100) == 100
