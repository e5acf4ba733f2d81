"""Where a material's map lies on a mesh."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from raygrip._base.checks import number

from .columns import Floats


@dataclass(frozen=True, slots=True, kw_only=True)
class UvTransform:
    """Scales, rotates and then shifts the texture coordinates of one map of a `Material`.

    ```python
    tiles = rg.Texture(np.eye(2), repeat=True, smooth=False)
    rg.Material(texture=tiles, uv_transforms={"texture": rg.UvTransform(scale=8)})
    ```
    """

    scale: float | tuple[float, float] = 1.0
    """One factor, or one each for u and v. A scale of 8 shows a repeating texture eight times a side."""
    angle_deg: float = 0.0
    """The angle by which the coordinates are rotated about (0, 0)."""
    offset: tuple[float, float] = (0.0, 0.0)
    """The amounts that are added to u and v."""
    uv_set: int = 0
    """Which coordinates of the mesh are used: 0 for `uvs`, or 1 for `second_uvs`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "scale", _pair(self.scale, "scale"))
        object.__setattr__(self, "angle_deg", number(self.angle_deg, "angle_deg"))
        object.__setattr__(self, "offset", _pair(self.offset, "offset"))
        if self.uv_set not in (0, 1):
            raise ValueError(f"uv_set is 0 or 1, as a mesh has two sets of uvs at most, not {self.uv_set!r}.")


def _pair(value: Any, what: str) -> tuple[float, ...]:
    if np.shape(value) not in ((), (2,)):
        raise ValueError(f"{what} is one number or two, not {value!r}.")
    return tuple(number(each, what) for each in np.broadcast_to(value, 2).tolist())


def matrix_of(transform: UvTransform) -> Floats:
    """Two rows of three, which take (u, v, 1) to the picture."""
    angle = math.radians(transform.angle_deg)
    cos, sin = math.cos(angle), math.sin(angle)
    return np.column_stack([np.array([[cos, sin], [-sin, cos]]) * transform.scale, transform.offset])
