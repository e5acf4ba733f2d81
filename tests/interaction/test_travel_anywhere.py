"""A script of locomotion gives the same path, however the whole scene moves, turns, is scaled or mirrored."""

import functools

import numpy as np
import pytest

import raygrip as rg

from .grounds import block, moving_of, ramp, ride, traveller
from .moves import place_of

SCENES = {
    "riding": {"velocity": (10, 1, -3), "spin_deg": 40},
    "tilted": {"rotation": rg.Quat.from_euler(yaw_deg=50, pitch_deg=90, roll_deg=20)},
    "giant": {"scale": 10},
    "tiny": {"scale": 0.1},
    "mirrored": {"scale": (1, 1, -1)},
    "paused": {"paused": True},
    "all": {"velocity": (-7, 0, 7), "rotation": rg.Quat.from_euler(roll_deg=140), "scale": (-3, 3, 3)},
}
SWITCHES = dict.fromkeys(("smooth_move", "collide", "vignette", "pinch_sticks", "grab_world"), True)


def furnish(user, velocity=(0, 0, 0), spin_deg=0, rotation=(0, 0, 0, 1), scale=1, paused=False):
    app, cab = user.app, ride(user.app, velocity, spin_deg)
    cab[rg.Transform].rotation, cab[rg.Transform].scale = rotation, scale
    app.world.resource(rg.Time).paused = paused
    block(app, (-30, -0.1, -30), (30, 0, 30), rg.Teleportable(), parent=cab)
    block(app, (1.13, 0, -4), (1.2, 3, 1), parent=cab)
    block(app, (-4, 0, 0.71), (0.5, 0.21, 3), rg.Teleportable(), parent=cab)
    block(app, (-5, 1.3, -0.9), (-2, 1.9, 0.6), parent=cab)
    ramp(app, -1.03, -5, 20, parent=cab).insert(rg.Teleportable())
    return cab


def act(user, random, kind):
    """Yields after each change."""
    left, right = user.left, user.right
    left.bare = right.bare = kind in ("pinch", "fists")
    left.position, right.position = (-0.2, 1.2, -0.3), (0.2, 1.2, -0.3)
    user.head.rotation = rg.Quat.from_euler(yaw_deg=random.uniform(-180, 180), pitch_deg=-20)
    right.rotation = rg.Quat.from_euler(yaw_deg=random.uniform(-180, 180), pitch_deg=random.uniform(-60, -20))
    yield 2
    if kind == "walk":
        left.stick = random.uniform(-1, 1, 2)
        yield 30
    elif kind in ("teleport", "turn"):
        right.stick = (0, 1) if kind == "teleport" else (random.choice((-1, 1)), 0)
    elif kind == "raise":
        moving_of(user).set_eye_height(random.uniform(1.4, 1.8))
    else:
        for hand in (left, right):
            setattr(hand, "trigger" if kind == "pinch" else "squeeze", 1)
        yield 2
        for hand in (left, right):
            hand.position += random.uniform(-0.12, 0.12, 3).tolist()
    yield 5
    for hand in (left, right):
        hand.stick, hand.trigger, hand.squeeze = (0, 0), 0, 0
    yield 6


@functools.cache
def path_of(seed, scene):
    random, path = np.random.default_rng(seed), []
    with traveller(20, floor=False, **SWITCHES) as user:
        in_cab = furnish(user, **SCENES.get(scene, {}))[rg.GlobalTransform].to_local
        origin, marker = user.app.origin, user.app.world.find("teleport marker")
        for kind in random.permutation(
            ["walk", "walk", "teleport", "turn", "raise", "pinch", "fists", "grab"]
        ):
            for frames in act(user, random, kind):
                for _ in range(frames):
                    user.step()
                    places = place_of(origin.head), place_of(origin.right), place_of(marker)
                    path.append([in_cab(place) for place in places[: 2 + marker.visible]])
    return path


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("seed", range(3))
def test_the_path_is_the_same(seed, scene):
    at_rest = path_of(seed, "at rest")
    assert np.ptp([frame[0] for frame in at_rest], axis=0).max() > 1
    assert np.allclose(np.concatenate(path_of(seed, scene)), np.concatenate(at_rest), atol=1e-4)


@pytest.mark.parametrize("scene", ["riding", "all"])
@pytest.mark.parametrize("bare", [False, True])
def test_the_drivers_verbs_work_there(scene, bare):
    with traveller(45, floor=False, **SWITCHES) as user:
        user.left.bare = user.right.bare = bare
        frame, origin = (
            furnish(user, **SCENES[scene])[rg.GlobalTransform],
            user.app.origin.entity[rg.Transform],
        )
        user.teleport(frame.to_world((-1, 0.21, 2)))
        assert origin.position == pytest.approx((-1, 0.21, 2), abs=0.03)
        user.turn(90)
        user.walk(frame.to_world((0, 0, 0)))
        user.grab_world((0, 0, 0.2))
        assert origin.position == pytest.approx((-0.2, 0, 0), abs=0.02)


@pytest.mark.parametrize("scale", [10, 0.1, (-1, 1, 1), (1, 1, -1), (-2, -2, -2)], ids=str)
def test_an_origin_that_is_itself_scaled_turns_to_the_users_left_and_stands_where_it_is_told(scale):
    with traveller(floor=False) as user:
        user.head.position, user.app.origin.entity[rg.Transform].scale = (0.5, 1.6, 0.2), scale
        user.step()
        head = user.app.origin.head[rg.GlobalTransform]
        left = head.to_world((-1, 0, 0))
        user.turn(90)
        assert head.to_world((0, 0, -1)) == pytest.approx(left)
        moving_of(user).stand_at((1, 2, 3))
        assert head.to_world((0, -1.6, 0)) == pytest.approx((1, 2, 3))
        assert (head.to_world((0, 0, -1)) - head.position).normalized() == pytest.approx((0, 0, -1))
