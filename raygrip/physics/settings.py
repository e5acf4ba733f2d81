"""What holds for every body of a world."""

from dataclasses import dataclass

from raygrip._base import checks
from raygrip.scene import Vec3, VecLike

from .install_check import require_engine

EXTENT = 1e5
"""The engine's 32-bit floats are a centimetre apart here. Nothing further out, or larger, is simulated."""


@dataclass(frozen=True, slots=True, init=False)
class Physics:
    """A resource that sets the gravity and the floor. Insert a new one at any time to change them.

    ```python
    from raygrip.physics import Physics

    app.world.insert_resource(Physics(gravity=(0, -1.62, 0), floor=None))
    ```
    """

    gravity: Vec3
    """The acceleration of gravity in world space, in metres per second squared."""
    floor: float | None
    """The height of an infinite plane that bodies land on, or `None` for no floor."""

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
