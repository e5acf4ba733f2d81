"""Immutable vectors and rotations. They are tuples, so numpy takes them as they are."""

from __future__ import annotations

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any, NamedTuple, TypeAlias, overload

from raygrip._base.checks import number, three_floats
from raygrip.ecs.mistakes import explain

VecLike: TypeAlias = Iterable[float]
"""A vector, given as three numbers in any sequence or array."""

QuatLike: TypeAlias = Iterable[float]
"""A quaternion, given as four numbers in xyzw order in any sequence or array."""

_make = tuple.__new__
_NUMBERS = (int, float)


def _spread(other: Any) -> Any:
    """The other side of an operator, as three numbers."""
    if type(other) is Vec3 or (type(other) is tuple and len(other) == 3):
        return other
    if isinstance(other, _NUMBERS):
        return other, other, other
    if isinstance(other, Quat):
        raise TypeError("A Quat turns a vector from the left: quat * vector.")
    try:
        x, y, z = (other,) * 3 if _is_single(other) else other
        return float(x), float(y), float(z)
    except (TypeError, ValueError):
        raise TypeError(
            f"A Vec3 combines with one number or three, not {other!r}. For many points, put the array first."
        ) from None


def _is_single(value: Any) -> bool:
    return getattr(value, "shape", None) == () or not hasattr(value, "__iter__")


def _show(parts: tuple[Any, ...]) -> str:
    """It must not fail on `Vec3((1, 2, 3))`, as it is a part of the error that says what is wrong there."""
    shown = (f"{part:.6g}" if isinstance(part, Real) else repr(part) for part in parts)
    return f"{type(parts).__name__}({', '.join(shown)})"


class Vec3(NamedTuple):
    """An immutable 3D point or direction. It is a tuple, so numpy accepts it as it is.

    Arithmetic works element by element, with one number or with any three numbers.

    ```python
    point = rg.Vec3(1, 2, 2)
    assert point.length == 3
    assert 2 * point + (0, 0, 1) == (2, 4, 5)
    ```
    """

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    @staticmethod
    def from_angles(*, azimuth_deg: float = 0.0, elevation_deg: float = 0.0) -> Vec3:
        """Create a unit vector from its angle to the right of -Z and its angle above the horizon."""
        azimuth = math.radians(number(azimuth_deg, "azimuth_deg"))
        elevation = math.radians(number(elevation_deg, "elevation_deg"))
        level = math.cos(elevation)
        return Vec3(level * math.sin(azimuth), math.sin(elevation), -level * math.cos(azimuth))

    def __add__(self, other: VecLike | float) -> Vec3:  # type: ignore[override]
        x, y, z = other if type(other) is Vec3 else _spread(other)
        return _make(Vec3, (self[0] + x, self[1] + y, self[2] + z))

    def __radd__(self, other: VecLike | float) -> Vec3:
        return self + other

    def __sub__(self, other: VecLike | float) -> Vec3:
        x, y, z = other if type(other) is Vec3 else _spread(other)
        return _make(Vec3, (self[0] - x, self[1] - y, self[2] - z))

    def __rsub__(self, other: VecLike | float) -> Vec3:
        return -self + other

    def __mul__(self, other: VecLike | float) -> Vec3:  # type: ignore[override]
        if type(other) is float:
            return _make(Vec3, (self[0] * other, self[1] * other, self[2] * other))
        x, y, z = _spread(other)
        return _make(Vec3, (self[0] * x, self[1] * y, self[2] * z))

    def __rmul__(self, other: VecLike | float) -> Vec3:  # type: ignore[override]
        return self * other

    def __truediv__(self, other: VecLike | float) -> Vec3:
        if type(other) is float:
            return _make(Vec3, (self[0] / other, self[1] / other, self[2] / other))
        x, y, z = _spread(other)
        return _make(Vec3, (self[0] / x, self[1] / y, self[2] / z))

    def __rtruediv__(self, other: VecLike | float) -> Vec3:
        x, y, z = _spread(other)
        return _make(Vec3, (x / self[0], y / self[1], z / self[2]))

    def __neg__(self) -> Vec3:
        return _make(Vec3, (-self[0], -self[1], -self[2]))

    def __repr__(self) -> str:
        return _show(self)

    @property
    def length(self) -> float:
        """The Euclidean length."""
        return math.hypot(self[0], self[1], self[2])

    @property
    def azimuth_deg(self) -> float:
        """The angle to the right of -Z, from -180 to 180. Yaw has the opposite sign."""
        return math.degrees(math.atan2(self[0], 0.0 - self[2]))

    @property
    def elevation_deg(self) -> float:
        """The angle above the horizon, from -90 to 90."""
        return math.degrees(math.atan2(self[1], math.hypot(self[0], self[2])))

    def normalized(self) -> Vec3:
        """Return the vector with the same direction and a length of 1."""
        length = math.hypot(self[0], self[1], self[2])
        if length == 0:
            raise ValueError("A zero vector has no direction. Check its length first.")
        return _make(Vec3, (self[0] / length, self[1] / length, self[2] / length))

    def dot(self, other: VecLike) -> float:
        """Return the dot product."""
        x, y, z = other
        return self[0] * x + self[1] * y + self[2] * z

    def cross(self, other: VecLike) -> Vec3:
        """Return the cross product."""
        a, b, c = self
        x, y, z = other
        return _make(Vec3, (b * z - c * y, c * x - a * z, a * y - b * x))

    def distance(self, other: VecLike) -> float:
        """Return the distance to another point."""
        return math.dist(self, other)

    def angle_deg(self, other: VecLike) -> float:
        """Return the angle between this direction and another."""
        (a, b, c), (x, y, z) = self, other
        across = math.hypot(b * z - c * y, c * x - a * z, a * y - b * x)
        return math.degrees(math.atan2(across, a * x + b * y + c * z))

    def lerp(self, other: VecLike, fraction: float) -> Vec3:
        """Interpolate linearly. A `fraction` of 0 gives this point, and 1 gives `other`."""
        (a, b, c), (x, y, z) = self, _spread(other)
        i, j, k = (fraction, fraction, fraction) if type(fraction) is float else _spread(fraction)
        return _make(Vec3, (a - (a - x) * i, b - (b - y) * j, c - (c - z) * k))


class Quat(NamedTuple):
    """An immutable rotation, stored as a unit quaternion in xyzw order.

    `rotation * vector` rotates a vector. `a * b` is the rotation that applies `b` first and then `a`.

    ```python
    left = rg.Quat.from_euler(yaw_deg=90)
    assert (left * (0, 0, -1)).distance((-1, 0, 0)) < 1e-9
    ```
    """

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    w: float = 1.0

    @staticmethod
    def from_axis_angle(axis: VecLike, angle_deg: float) -> Quat:
        """Create a rotation about an axis, by the right-hand rule."""
        half = math.radians(angle_deg) / 2
        (x, y, z), sine = as_direction(axis, "axis"), math.sin(half)
        return _make(Quat, (x * sine, y * sine, z * sine, math.cos(half)))

    @staticmethod
    def from_euler(*, yaw_deg: float = 0.0, pitch_deg: float = 0.0, roll_deg: float = 0.0) -> Quat:
        """Create a rotation from intrinsic Euler angles.

        Yaw turns left about Y. Pitch then tilts up about the new X, and roll turns about the new Z.
        """
        turn = Quat.from_axis_angle
        return turn((0, 1, 0), yaw_deg) * turn((1, 0, 0), pitch_deg) * turn((0, 0, 1), roll_deg)

    @staticmethod
    def between(start: VecLike, end: VecLike) -> Quat:
        """Create the shortest rotation that turns the direction `start` into `end`."""
        a, b = as_direction(start, "start"), as_direction(end, "end")
        if (cosine := a.dot(b)) < -1 + 1e-12:
            return Quat.from_axis_angle(_perpendicular(a), 180)
        return as_quat((*a.cross(b), 1 + cosine), "rotation")

    @staticmethod
    def looking(direction: VecLike, up: VecLike = (0, 1, 0)) -> Quat:
        """Create the rotation that points -Z along `direction`, with +Y as close to `up` as possible."""
        back = -as_direction(direction, "direction")
        right = as_direction(up, "up").cross(back)
        right = (right if right.length > 1e-9 else _perpendicular(back)).normalized()
        return _from_axes(right, back.cross(right), back)

    @staticmethod
    def from_matrix(matrix: Iterable[Iterable[float]]) -> Quat:
        """Create a rotation from a 3x3 matrix for column vectors, as SciPy uses."""
        rows = [as_vec3(row, "Each row of a rotation matrix") for row in matrix]
        if len(rows) != 3:
            raise ValueError(f"A rotation matrix has 3 rows, not {len(rows)}.")
        x, y, z = (Vec3(*column) for column in zip(*rows, strict=True))
        if max(x.cross(y).distance(z), y.cross(z).distance(x), abs(x.length - 1)) > 0.01:
            raise ValueError(
                "That matrix scales, shears or mirrors. Use Transform.from_matrix, with a 4x4 one."
            )
        return _from_axes(x, y, z)

    @overload  # type: ignore[override]
    def __mul__(self, other: Quat) -> Quat: ...  # type: ignore[overload-overlap]
    @overload
    def __mul__(self, other: VecLike) -> Vec3: ...
    def __mul__(self, other: Any) -> Quat | Vec3:
        x, y, z, w = self
        if isinstance(other, Quat):
            a, b, c, d = other
            return _make(
                Quat,
                (
                    w * a + x * d + y * c - z * b,
                    w * b - x * c + y * d + z * a,
                    w * c + x * b - y * a + z * d,
                    w * d - x * a - y * b - z * c,
                ),
            )
        try:
            a, b, c = other
        except (TypeError, ValueError):
            raise TypeError(f"A Quat multiplies a Quat or three numbers, not {other!r}.") from None
        i, j, k = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
        return _make(Vec3, (a + w * i + y * k - z * j, b + w * j + z * i - x * k, c + w * k + x * j - y * i))

    def __rmul__(self, other: object) -> Any:
        raise TypeError("Put the Quat first: quat * vector.")

    def __add__(self, other: object) -> Any:
        raise TypeError("Rotations are combined by multiplying them: a * b.")

    def __repr__(self) -> str:
        return _show(self)

    @property
    def forward(self) -> Vec3:
        """The forward direction after this rotation, which is the rotated -Z axis."""
        x, y, z, w = self
        return _make(Vec3, (0.0 - 2 * (w * y + z * x), 2 * (w * x - z * y) + 0.0, 2 * (x * x + y * y) - 1.0))

    def inverse(self) -> Quat:
        """Return the opposite rotation."""
        return _make(Quat, (-self[0], -self[1], -self[2], self[3]))

    def to_rotation_vector(self) -> Vec3:
        """Return the axis multiplied by the angle in radians. The angle is at most pi."""
        x, y, z, w = self
        sine = math.hypot(x, y, z)
        factor = math.copysign(2 * math.atan2(sine, abs(w)) / sine, w) if sine else 1.0
        return _make(Vec3, (x * factor, y * factor, z * factor))

    def slerp(self, other: QuatLike, fraction: float) -> Quat:
        """Interpolate along the shortest arc. A `fraction` of 0 gives this rotation, and 1 gives `other`."""
        turn = (as_quat(other, "other") * self.inverse()).to_rotation_vector()
        angle = turn.length
        return Quat.from_axis_angle(turn, math.degrees(angle) * fraction) * self if angle else self


explain(Vec3, Quat, as_component="Put it in a Transform.")
explain(Vec3, assigned="Make a new one, as in transform.position += (1, 0, 0).")
explain(Quat, assigned="Make a new one, as with Quat.from_euler(yaw_deg=90).")


def _from_axes(x: Vec3, y: Vec3, z: Vec3) -> Quat:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = x, y, z
    # Each row is the quaternion times one of its parts. The largest is the most exact.
    rows = (
        (1 + xx - yy - zz, xy + yx, xz + zx, yz - zy),
        (xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz),
        (xz + zx, yz + zy, 1 - xx - yy + zz, xy - yx),
        (yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz),
    )
    return as_quat(rows[max(range(4), key=lambda i: rows[i][i])], "rotation")


def _perpendicular(direction: Vec3) -> Vec3:
    return Vec3(0, 0, 1).cross(direction) if abs(direction.z) < 0.9 else Vec3(0, 1, 0).cross(direction)


def as_vec3(value: Any, what: str) -> Vec3:
    """Like `three_floats`, as a vector."""
    if type(value) is Vec3:
        x, y, z = value
        if type(x) is type(y) is type(z) is float and math.isfinite(x + y + z):
            return value
    return _make(Vec3, three_floats(value, what))


def as_size(value: Any, what: str) -> Vec3:
    """Like `as_vec3`, where one number stands for all three."""
    if type(value) is float:
        return as_vec3((value, value, value), what)
    return as_vec3((value,) * 3 if _is_single(value) and hasattr(value, "__float__") else value, what)


def as_direction(value: Any, what: str) -> Vec3:
    x, y, z = three_floats(value, what)
    length = math.hypot(x, y, z)
    if not 0 < length < math.inf:
        raise ValueError(f"{what} must point somewhere, but it is {value!r}.")
    return _make(Vec3, (x / length, y / length, z / length))


def as_quat(value: Any, what: str) -> Quat:
    try:
        x, y, z, w = value
        length = math.hypot(x, y, z, w)
    except (TypeError, ValueError):
        raise TypeError(
            f"{what} must be a quaternion (x, y, z, w), not {value!r}. "
            "Use Quat.from_euler() for angles, or Quat.from_matrix()."
        ) from None
    if 6 < length < math.inf and 0.9 < math.hypot(x, y, z) < 1.8:
        raise ValueError(
            f"{what} is {value!r}, which looks like an axis and an angle. Use Quat.from_axis_angle()."
        )
    if not 0 < length < math.inf:
        raise ValueError(
            f"{what} must be finite and not zero, but it is {value!r}. No rotation is (0, 0, 0, 1)."
        )
    if abs(length - 1) < 1e-14:  # so that one which is set reads back equal, and is not set again and again
        length = 1.0
    return _make(Quat, (float(x) / length, float(y) / length, float(z) / length, float(w) / length))


HALF_TURN_X = Quat(1.0, 0.0, 0.0, 0.0)
