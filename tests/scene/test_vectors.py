import math

import numpy as np
import pytest

from raygrip import Quat, Transform, Vec3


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


def test_operators_and_slerp_take_every_form_that_their_types_allow():
    v = Vec3(1, 2, 4)
    for two in (np.array(2.0), np.float32(2), np.full(3, 2, np.uint8), iter((2, 2, 2))):
        assert [(part, type(part)) for part in v * two] == [(2, float), (4, float), (8, float)]
    assert Quat().slerp((0, 1, 0, 0), 0.5) == pytest.approx(Quat.from_euler(yaw_deg=90))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Transform(Vec3((1, 2, 3))), r"three numbers .* not Vec3\(\(1, 2, 3\), 0, 0\)"),
        (lambda: Transform(rotation=Quat(np.ones(4))), "must be a quaternion"),
        (lambda: Transform(scale=None), "not None"),
        (lambda: Vec3() * Quat(), r"quat \* vector"),
        (lambda: Vec3() + np.eye(3), "put the array first"),
        (lambda: Vec3() - (1, 2), "one number or three"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(TypeError, match=message):
        mistake()


def test_azimuth_goes_right_and_elevation_up():
    assert Vec3.from_angles(azimuth_deg=90) == pytest.approx((1, 0, 0))
    direction = Vec3.from_angles(azimuth_deg=-130, elevation_deg=25)
    assert direction == pytest.approx(Quat.from_euler(yaw_deg=130, pitch_deg=25).forward)
    assert ((direction * 3).azimuth_deg, (direction * 3).elevation_deg) == pytest.approx((-130, 25))
    assert Vec3(0, 1, 0).azimuth_deg == 0
