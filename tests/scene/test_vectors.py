import math

import numpy as np
import pytest

from raygrip import Quat, Vec3


def test_operators_are_elementwise_and_take_any_three_numbers():
    v = Vec3(1, 2, 4)
    assert v + np.array([1, 1, 1]) == [1, 1, 1] + v == v + 1 == (2, 3, 5)  # noqa: RUF005
    assert 2 * v == v * (2, 2, 2) == (2, 4, 8)
    assert ((0, 0, 0) - v, 4 / v) == (-v, (4, 2, 1))
    assert np.asarray(v).tolist() == [1, 2, 4]


def test_a_part_of_a_vector_cannot_be_assigned():
    with pytest.raises(AttributeError):
        Vec3().x += 1


def test_yaw_turns_left_and_pitch_tips_up():
    assert Quat.from_euler(yaw_deg=90).forward == pytest.approx((-1, 0, 0))
    assert Quat.from_euler(yaw_deg=90, pitch_deg=45).forward == pytest.approx((-(0.5**0.5), 0.5**0.5, 0))


def test_looking_and_between_hold_for_every_direction():
    directions = [*np.random.default_rng(1).normal(size=(200, 3)), *np.eye(3), *-np.eye(3)]
    for direction in (Vec3(*d).normalized() for d in directions):
        look = Quat.looking(direction)
        assert look.forward == pytest.approx(direction, abs=1e-9)
        assert (look * (1, 0, 0)).y == pytest.approx(0, abs=1e-9)
        for other in (-direction, Vec3(0, 1, 0)):
            assert Quat.between(direction, other) * direction == pytest.approx(other, abs=1e-6)


def test_slerp_takes_the_short_way():
    half = Quat.from_euler(yaw_deg=170).slerp(Quat.from_euler(yaw_deg=-170), 0.5)
    assert half.to_rotation_vector().length == pytest.approx(math.pi)
