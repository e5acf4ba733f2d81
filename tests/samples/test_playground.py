import random
import sys
from collections import Counter

import numpy as np
import pytest

import raygrip as rg
from raygrip import interaction as act
from raygrip.interaction.hold import Grip
from raygrip.interaction.pointing.hand_pointer import HandPointer
from raygrip.picking import Pressed
from raygrip.testing import Driver
from tests.interaction.moves import grab_at, let_go, move, place_of
from tests.support import sample
from tools.pictures.scenes import pose_in_playground
from tools.soak import soak

COUNTED = (
    *(rg.Press, rg.Release, rg.Cancel, rg.Click, rg.DragStart, rg.DragEnd, rg.Grab, rg.Use, rg.Drop),
    *(act.SocketTake, act.SocketRelease, act.SocketReject, act.HandleChange, act.HandleCommit),
)


class Monkey:
    """Moves both hands at random, but mostly at things, or it would rarely touch one."""

    def __init__(self, user, seed):
        self.user, self.random = user, random.Random(seed)
        entities = user.app.world.entities
        self.things = [e for e in entities if any(k in e for k in (rg.Grabbable, act.PushButton))]
        self.sockets = [e for e in entities if act.Socket in e]
        self.widgets = list(user.find("settings").descendants())
        self.scripts = [self.hand(user.left), self.hand(user.right), self.fate()]

    def step(self):
        for script in self.scripts:
            next(script)
        self.user.step()

    def offset(self, size):
        return rg.Vec3(*(self.random.uniform(-size, size) for _ in range(3)))

    def near(self, entity, size):
        return self.user.app.origin.entity[rg.GlobalTransform].to_local(place_of(entity)) + self.offset(size)

    def travel(self, hand, what, goal):
        start, frames = getattr(hand, what), self.random.randint(1, 12)
        for frame in range(1, frames + 1):
            setattr(hand, what, start.lerp(goal, frame / frames))
            yield

    def hand(self, hand):
        chance, choose = self.random.random, self.random.choice
        while True:
            plan, thing = choose(["grab", "grab", "ray", "poke", "stick", "rest"]), choose(self.things)
            if chance() < 0.1:
                hand.bare, hand.pointing = chance() < 0.2, chance() < 0.3
            hand.rotation = rg.Quat.from_euler(yaw_deg=self.offset(60).x, pitch_deg=self.offset(60).x)
            if plan == "poke":
                goal = self.near(choose([thing, choose(self.widgets)]), 0.02)
                for lift in (0.05, -0.01, 0.05):
                    yield from self.travel(hand, "tip", goal + rg.Vec3(0, lift, lift))
            elif plan == "stick":
                hand.stick = choose([(0, 1), (1, 0), (-1, 0), self.offset(1)[:2]])
                yield from self.travel(hand, "position", hand.position + self.offset(0.1))
            elif plan != "rest":
                if plan == "ray":
                    hand.position = self.user.head.position + rg.Vec3(0, -0.3, 0) + self.offset(0.2)
                    hand.point_at(place_of(choose([thing, choose(self.widgets)])))
                    yield
                else:
                    yield from self.travel(hand, "position", self.near(thing, 0.03))
                setattr(hand, choose(["squeeze", "squeeze", "trigger"]), 1)
                for _ in range(2):
                    goal = choose([self.near(choose(self.sockets), 0.03), hand.position + self.offset(0.3)])
                    yield from self.travel(hand, "position", goal)
                    hand.trigger, hand.stick = chance(), self.offset(choose([0, 1]))[:2]
            if chance() < 0.9:
                hand.trigger, hand.squeeze, hand.stick = 0, 0, (0, 0)
            for _ in range(self.random.randint(1, 60 if plan == "rest" else 4)):
                yield

    def fate(self):
        """Takes tracking, focus or a thing away for a while, and puts the settings back now and then."""
        user, choose = self.user, self.random.choice
        while True:
            yield from range(self.random.randint(20, 200))
            hand = choose([user.left, user.right])
            victim, name, value = choose(
                [
                    (hand, "tracked", False),
                    (hand, "estimated", True),
                    (user, "focused", False),
                    (user.head, "tracked", False),
                    (choose([*self.things, *self.sockets, user.find("settings")]), "visible", False),
                ]
            )
            setattr(victim, name, value)
            yield from range(self.random.randint(1, 40))
            setattr(victim, name, not value)
            user.head.point_at(place_of(choose(self.things)))
            if self.random.random() < 0.3:
                user.app.origin.entity[rg.Transform].scale = 1
                user.app.world.resource(act.Locomotion).stand_at()
                user.app.world.resource(act.Access).one_handed = False


def test_a_random_user_leaves_nothing_stuck_or_non_finite_in_20_000_frames():
    with Driver(sample("playground")["build"]()) as user:
        world, counts, monkey = user.app.world, Counter(), Monkey(user, seed=1)

        def count(on):
            counts[type(on.event).__name__] += on.entity is on.original
            if isinstance(on.event, rg.Drop):
                assert np.isfinite([on.event.velocity, on.event.angular_velocity]).all()
                assert not (on.event.cancelled and on.event.velocity.length)
            elif isinstance(on.event, rg.Press) and on.entity is on.original:
                counts["poke"] += (
                    on.event.pointer[HandPointer].side and on.event.pointer[HandPointer].finger.pressing
                ) or 0

        for kind in COUNTED:
            world.observe(count, kind)
        world.observe(lambda on: counts.update(["Teleported"]), act.Teleported)
        for frame in range(20_000):
            monkey.step()
            counts["two hands"] += any(len(held.pointers) == 2 for held in world.query(act.Held))
            if frame % 500 == 0:
                assert all(np.isfinite(place.matrix).all() for place in world.query(rg.GlobalTransform))

        world.insert_resource(act.Access())
        user.focused = True
        for hand in (user.left, user.right):
            hand.tracked, hand.position, hand.trigger, hand.squeeze, hand.stick = (
                True,
                (0, 9, 0),
                0,
                0,
                (0, 0),
            )
        user.wait(1)
        assert [kind for kind in (act.Held, Grip, Pressed) if len(world.query(kind))] == []
        assert not any(source.busy or source.suspended for source in world.query(HandPointer))
        assert not any(button.depth for button in world.query(act.PushButton))
        assert not {"fade", "socket preview"} & {entity.name for entity in world.entities}
        assert all(np.isfinite(place.matrix).all() for place in world.query(rg.GlobalTransform))
        assert counts["Press"] == counts["Release"] + counts["Cancel"]
        assert (counts["Grab"], counts["DragStart"]) == (counts["Drop"], counts["DragEnd"])
        assert counts["SocketTake"] == counts["SocketRelease"] + len(world.query(act.Socketed))
        assert len(counts) == len(COUNTED) + 3
        assert min(counts.values()) > 0, counts


@pytest.mark.parametrize("physics", [True, False], ids=["with physics", "without"])
def test_a_key_sounds_and_a_dropped_block_falls_only_with_physics(monkeypatch, physics):
    if physics:
        pytest.importorskip("rapier3d")
    else:
        monkeypatch.setitem(sys.modules, "rapier3d", None)
    with Driver(sample("playground")["build"]()) as user:
        user.click("key E")
        assert [played.sound.name for played in user.sounds] == ["E"]
        block = user.find("block 2")
        grab_at(user, user.right, place_of(block))
        move(user, user.right, (0.3, 0.3, 0.2))
        user.wait(0.2)
        let_go(user, user.right)
        user.wait(1)
        assert (place_of(block).y < 1.1) == (user.sounds[-1].sound.name == "knock") == physics


def test_the_gizmo_the_joystick_the_world_and_the_palm_menu_work():
    with Driver(sample("playground")["build"]()) as user:
        user.adjust("part", "move", "y", 0.1)
        assert place_of(user.find("part")).y == pytest.approx(1.3)
        user.tilt("joystick", (0, 0.5))
        assert any(text.startswith("joystick") for text in user.texts())
        user.drop(), user.grab_world(factor=2), user.show_palm()
        assert user.app.origin.size == pytest.approx(0.5)
        user.click("Go home")
        assert user.app.origin.size == 1


def test_the_picture_of_the_docs_shows_a_hand_a_preview_and_an_arc():
    with Driver(sample("playground")["build"]()) as user:
        pose_in_playground(user)
        for name in ("bare hand", "socket preview", "teleport arc", "teleport marker"):
            assert user.find(name).visible


def test_the_soak_tool_passes_the_playground_and_finds_what_is_wrong():
    assert soak(sample("playground")["build"](), 600, seed=0)["Press"] > 5
    app = rg.App()
    lost = app.spawn(rg.Transform(scale=1e200), parent=app.spawn(rg.Transform(scale=1e200)))
    with pytest.raises(AssertionError, match=f"{lost} is nowhere"):
        soak(app, 100, seed=0)
