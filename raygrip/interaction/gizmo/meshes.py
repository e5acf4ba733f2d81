"""The shapes of a gizmo's handles, in units of its radius.

They are unlit, so that they cast no shadow and show in the dark. Their shading is in their vertices.
"""

from __future__ import annotations

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from raygrip.scene import Mesh, shapes
from raygrip.scene.columns import Floats, Rows

HUB, CUBE_AT, PAST_CUBE, RING_RADIUS, HEAD_AT = 0.1, 0.42, 0.52, 0.66, 0.8
"""Where things are along an axis, which ends at 1."""
CORNER_AT, CORNER_ARM = 0.72, 0.15
LINE, CUBE, HEAD, OUTLINE = 0.012, 0.046, 0.058, 0.005
"""Half of each one's width."""
RING_FADES = 4
FAN_STEPS = 72
_LIGHT = np.array([0.48, 0.6, 0.64])

Solid = tuple[Floats, Rows, Floats]


class HandleShape(NamedTuple):
    mesh: Mesh
    spots: Floats
    """What is picked of it: points close together, each with the radius that is drawn there."""


def prepare() -> None:
    """Making them all would be most of the frame in which a first thing is selected."""
    for make in (cube, corners, hub, guide):
        make()
    for start in (HUB, PAST_CUBE):
        arrow(start)
    for fade in range(RING_FADES + 1):
        hoop(fade)


@functools.cache
def arrow(start: float) -> HandleShape:
    """Along Y."""

    def solid(more: float) -> Solid:
        rim, neck = (HEAD + 1.4 * more, HEAD_AT - more), (LINE + more, HEAD_AT - more)
        foot = LINE + more, start - more
        return shapes.lathe([(0, 1 + 3.5 * more), rim, rim, neck, neck, foot, foot, (0, foot[1])], 20)

    spots = _spots((0, start, 0, LINE), (0, HEAD_AT, 0, LINE)), _spots((0, HEAD_AT, 0, HEAD), (0, 1, 0, LINE))
    return HandleShape(_outlined([solid(0)], [solid(OUTLINE)]), np.vstack(spots))


@functools.cache
def cube() -> HandleShape:
    """On a stem along Y."""

    def solids(more: float) -> list[Solid]:
        stem = shapes.cylinder(LINE + more, CUBE_AT - HUB + 2 * more, 10)
        raised = np.add(stem.vertices, (0, (CUBE_AT + HUB) / 2, 0))
        return [(raised, stem.faces, stem.normals), _box((0, CUBE_AT, 0), CUBE + more)]

    spots = _spots((0, HUB, 0, LINE), (0, CUBE_AT, 0, LINE)), [(0, CUBE_AT, 0, 1.3 * CUBE)]
    return HandleShape(_outlined(solids(0), solids(OUTLINE)), np.vstack(spots))


@functools.cache
def corners() -> HandleShape:
    """Those of a frame that faces +Z."""
    ends = [
        np.array([(CORNER_AT, CORNER_AT, 0), (CORNER_AT - across, CORNER_AT - down, 0)]) * (x, y, 0)
        for x in (-1, 1)
        for y in (-1, 1)
        for across, down in ((CORNER_ARM, 0), (0, CORNER_ARM))
    ]

    def solids(more: float) -> list[Solid]:
        return [_box((a + b) / 2, abs(a - b) / 2 + LINE + more) for a, b in ends]

    spots = [_spots((*a, LINE), (*b, LINE)) for a, b in ends]
    return HandleShape(_outlined(solids(0), solids(OUTLINE)), np.vstack(spots))


@functools.cache
def hoop(fade: int) -> HandleShape:
    """Around Y. With more fade, up to `RING_FADES`, it thins out towards -Z, which is its far side."""
    vertices, faces, normals, _ = _torus()
    core = vertices - normals * LINE
    far = np.clip(0.25 - 1.6 * core[:, 2:] / RING_RADIUS, 0, 1) * (fade / RING_FADES)
    width = 1 - 0.72 * far
    body, hull = (core + normals * part for part in (LINE * width, LINE * width + OUTLINE * (1 - far)))
    angles = np.linspace(0, 2 * np.pi, 128, endpoint=False)
    across, along = np.sin(angles) * RING_RADIUS, np.cos(angles) * RING_RADIUS
    spots = np.column_stack([across, 0 * angles, along, np.full_like(angles, LINE)])
    return HandleShape(_outlined([(body, faces, normals)], [(hull, faces, normals)]), spots)


@functools.cache
def hub() -> Mesh:
    body, hull = (shapes.sphere(0.022 + more, 1)[:3] for more in (0, OUTLINE))
    return _outlined([body], [hull])


@functools.cache
def guide() -> Mesh:
    """A long line along Y, which fades towards its ends."""
    vertices, faces, _ = shapes.lathe([(0.005, y) for y in (5, 1.5, -1.5, -5)], 6)
    return Mesh(
        vertices, faces, colors=np.repeat([(1.0, 1, 1, alpha) for alpha in (0, 0.9, 0.9, 0)], 7, axis=0)
    )


def fan() -> Mesh:
    """A new one, as each gizmo reshapes its own with `fan_vertices`."""
    return Mesh(fan_vertices(1.0), [(0, step, step + 1) for step in range(1, FAN_STEPS + 1)])


def fan_vertices(angle_deg: float) -> Floats:
    """A sector about Y that starts at +Z."""
    angles = np.radians(np.linspace(0, np.clip(angle_deg, -360, 360), FAN_STEPS + 1))
    return np.vstack([(0, 0, 0), np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)]) * RING_RADIUS])


@functools.cache
def _torus() -> shapes.Shape:
    around = np.radians(np.arange(-45, 406, 45))  # a point too many at each end gives the seam true normals
    profile = np.column_stack([RING_RADIUS + LINE * np.sin(around), LINE * np.cos(around)])
    vertices, faces, normals = shapes.lathe(profile, 64)
    return shapes.Shape(vertices, faces[128:-128], normals)


def _box(middle: ArrayLike, half: ArrayLike) -> Solid:
    vertices, faces, normals, _ = _unit_box()
    return vertices * np.asarray(half) + np.asarray(middle), faces, normals


@functools.cache
def _unit_box() -> shapes.Shape:
    return shapes.box((2.0, 2.0, 2.0), 0)


def _spots(start: ArrayLike, end: ArrayLike) -> Floats:
    return np.linspace(np.asarray(start, float), np.asarray(end, float), 16)


def _outlined(bodies: list[Solid], hulls: list[Solid]) -> Mesh:
    """A dark hull that is inside out shows only at the edges, which sets a handle off against any colour."""
    solids = [*bodies, *((vertices, faces[:, ::-1], normals) for vertices, faces, normals in hulls)]
    starts = np.cumsum([0, *(len(solid[0]) for solid in solids)])
    shades = [0.76 + 0.26 * np.abs(normals @ _LIGHT) for _, _, normals in bodies]
    shade = np.concatenate([*shades, np.full(starts[-1] - starts[len(bodies)], 0.16)]).clip(0, 1)
    return Mesh(
        np.vstack([solid[0] for solid in solids]),
        np.vstack([solid[1] + start for solid, start in zip(solids, starts, strict=False)]),
        colors=np.repeat(shade[:, None], 3, axis=1),
    )
