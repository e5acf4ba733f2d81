import math
import runpy
from pathlib import Path

import numpy as np
import pytest

import raygrip as rg
from raygrip import ui
from raygrip.picking import AimHelp, Click
from raygrip.testing import Driver

from .rig import turned
from .test_presses import pressing, release_at

FRAME = 1 / 90


def steadied(angles, pulls=None, **settings):
    """The angle of each frame's ray, after help."""
    aim, feel = AimHelp(), rg.Feel(**settings)
    pulls = [0] * len(angles) if pulls is None else pulls
    rays = (
        aim.steady(turned(a), pull, pull >= 0.6, FRAME, feel) for a, pull in zip(angles, pulls, strict=True)
    )
    return np.array([math.degrees(math.atan2(ray.direction.x, -ray.direction.z)) for ray in rays])


def test_tremor_is_damped():
    tremor = 0.2 * np.sin(math.tau * 10 * FRAME * np.arange(90))
    assert steadied(tremor)[45:].std() < tremor.std() / 4


def test_a_sweep_is_followed_closely_and_the_ray_comes_to_rest_on_the_hand():
    sweep = np.r_[np.linspace(0, 60, 30), [60] * 120]
    lag = sweep - steadied(sweep)
    assert 0 < lag.max() <= rg.Feel().smoothing_lag_deg + 1e-3
    assert lag[-1] == pytest.approx(0, abs=1e-9)


def test_switched_off_it_changes_nothing():
    angles = [0, 0.3, 1, 2]
    assert steadied(angles, [0, 0.2, 0.4, 0.8], aim_help=False) == pytest.approx(angles)


def test_a_press_aims_where_the_pull_began_and_then_moves_with_the_hand():
    angles = [0, 0, 1, 2, 3, 4, 4] + [4] * 60
    pulls = [0, 0, 0.2, 0.4, 0.6, 1, 1] + [0] * 60
    result = steadied(angles, pulls, smoothing_lag_deg=0)
    assert result[4:7] == pytest.approx([0, 1, 1], abs=1e-6)
    assert result[-1] == pytest.approx(4, abs=1e-3), "the correction fades after the release"


def test_a_slow_pull_is_undone_only_so_far_back():
    angles = np.arange(61) * 0.05
    result = steadied(angles, np.arange(61) / 100, smoothing_lag_deg=0)
    assert result[-1] == pytest.approx(angles[-1 - int(rg.Feel().pull_rewind / FRAME)])


@pytest.mark.parametrize(
    "angles, pulls",
    [
        ([0, 3, 6, 9], [0, 0.2, 0.4, 0.6]),
        ([0, 0, 2], [0, 0, 1]),
        ([0, 0, 0, 0, 0, 1, 1, 1, 1, 1], [0, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.4, 0.6]),
    ],
    ids=["a deliberate turn", "a button without travel", "a move with the finger at rest"],
)
def test_movement_that_the_pull_did_not_cause_is_kept(angles, pulls):
    assert steadied(angles, pulls, smoothing_lag_deg=0)[-1] == pytest.approx(angles[-1])


@pytest.mark.parametrize(
    "angle, aim_help, clicks", [(1.4, True, True), (1.6, True, False), (1.4, False, False)]
)
def test_a_release_just_beside_the_target_clicks(rig, angle, aim_help, clicks):
    rig.feel.aim_help = aim_help
    rig.square("dot", size=0.02)
    _, pointer = pressing(rig)
    assert ("Click dot" in release_at(rig, pointer, turned(angle))) == clicks


def test_slack_does_not_click_what_has_been_covered(rig):
    rig.square("dot", size=0.02)
    _, pointer = pressing(rig)
    rig.square("dialog", depth=1)
    assert release_at(rig, pointer, turned(1)) == ["Release dot"]


def test_slack_does_not_click_what_has_moved_away(rig):
    dot = rig.square("dot", size=0.02)
    _, pointer = pressing(rig)
    dot[rg.Transform].position = (1, 0, -2)
    assert release_at(rig, pointer, turned(1)) == ["Release dot"]


def test_slack_gives_the_click_to_the_pressed_one_of_two_neighbours(rig):
    dot = rig.square("dot", size=0.02)
    rig.square("neighbour", x=0.03, size=0.04)
    _, pointer = pressing(rig)
    release_at(rig, pointer, turned(1))
    assert rig.only(Click).entity is dot


@pytest.mark.parametrize("path, expected", [([0.03, 0], 1), ([0.03], 1), ([0.3], 0)])
def test_a_small_far_button_forgives_a_wobble_but_not_a_move_away(path, expected):
    app, clicks = rg.App(), []
    button = ui.Button("", lambda: clicks.append(1), width=40, height=40, padding=0, name="small")
    app.spawn(ui.Panel(button), rg.Transform((0, 1.5, -2)))
    with Driver(app) as user:
        user.right.position = (0, 1.5, 0)
        user.hover("small")
        user.step(30)
        user.right.trigger = 1
        user.step()
        for x in path:
            user.right.point_at((x, 1.5, -2))
            user.step(20)
            assert (rg.picking.Hovered in button.entity) == (x == 0)
        user.right.trigger = 0
        user.step()
    assert len(clicks) == expected


def test_help_lowers_the_miss_rate_of_a_simulated_hand():
    miss_rate = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "aim.py"))["miss_rate"]
    without, with_help = (miss_rate(1.0, aim_help, trials=12) for aim_help in (False, True))
    assert with_help < without / 2
