"""What holds for every body of a world."""

from dataclasses import dataclass

from raygrip._base import checks
from raygrip.scene import Vec3, VecLike

from .install_check import require_engine

EXTENT = 1e5
"""The engine's 32-bit floats are a centimetre apart here. Nothing further out, or larger, is simulated."""


@dataclass(frozen=True, slots=True, init=False)
class Physics:
    """The resource with a world's gravity and floor. Insert another at any time to change them.

    `floor` is the height of an endless plane that bodies land on, or `None` for no floor.
    """

    gravity: Vec3
    floor: float | None

    def __init__(self, *, gravity: VecLike = (0, -9.81, 0), floor: float | None = 0.0) -> None:
        require_engine()
        if isinstance(floor, bool):
            raise TypeError(f"floor is a height, not {floor}. For no floor, write floor=None.")
        height = None if floor is None else checks.number(floor, "floor", -EXTENT, EXTENT)
        object.__setattr__(self, "gravity", as_bounded(gravity, "gravity"))
        object.__setattr__(self, "floor", height)


def as_bounded(value: VecLike, what: str) -> Vec3:
    vector = Vec3(*checks.three_floats(value, what))
    checks.number(vector.length, f"The size of {what}", 0, EXTENT)
    return vector
