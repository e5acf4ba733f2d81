"""The entities that show one gizmo. They are no children of its entity, so nothing takes them for a part."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

import numpy as np

from raygrip.ecs import BuiltIn, Entity, Hidden, World
from raygrip.picking import Draggable, Hovered, Intangible
from raygrip.scene import Color, GlobalTransform, Material, Mesh, Quat, Transform, Vec3, shapes
from raygrip.scene.columns import Floats
from raygrip.scene.material import Overlay
from raygrip.scene.transform import frame_above
from raygrip.scene.user_space import UserSpace
from raygrip.xr import Origin

from ..grab import Grabbable, Guided
from ..hold import Grip
from ..visuals import show
from . import meshes
from .component import AXES, Gizmo, Role, roles_of

NEAREST = 0.2
"""It shrinks no further for a head that is nearer than this."""
UNITS = Vec3(1.0, 0.0, 0.0), Vec3(0.0, 1.0, 0.0), Vec3(0.0, 0.0, 1.0)
_COLORS = dict(zip((*AXES, "even"), (*shapes.AXIS_COLORS, (0.9, 0.9, 0.92)), strict=True))
IDLE = {axis: Material(color, unlit=True) for axis, color in _COLORS.items()}
HOVERED, HELD = Material("#ffe340", unlit=True), Material("#ffb81a", unlit=True)
SWEPT = HELD.replace(color=Color(*HELD.color[:3], 0.35), double_sided=True)


class Progress(NamedTuple):
    """What a rig shows of a gesture."""

    role: Role
    amount: float
    start: Vec3
    """From the gizmo's middle, in world space: where a move began, or the way to where a ring was taken."""


class GizmoPiece:
    """A mesh that is written to only when it changes."""

    def __init__(self, parent: Entity) -> None:
        self.entity = parent.world.spawn(Transform(), Intangible(), Overlay(), Hidden(), parent=parent)
        self.turn = Quat()
        self._look: object = None
        self._pose: object = None

    def put(
        self, mesh: Mesh, material: Material, turn: Quat, position: Vec3 = Vec3(), size: float = 1
    ) -> None:
        if self._look != (look := (id(mesh), id(material))):
            self._look = look
            self.entity.insert(mesh, material)
        if self._pose != (pose := (position, turn, size)):
            self._pose, self.turn, transform = pose, turn, self.entity[Transform]
            transform.position, transform.rotation, transform.scale = pose
        show(self.entity, True)


class GizmoHandle:
    """Its entity is what pointers hover. That is a grabbable, so that a hand at it reaches for it."""

    def __init__(self, root: Entity, role: Role) -> None:
        name = f"gizmo {role.action} {role.axis}"
        self.role = role
        self.entity = root.world.spawn(role, Grabbable(), Guided(_Unmoved), name=name, parent=root)
        self.piece = GizmoPiece(self.entity)
        self.shape = meshes.cube()
        self._spots: tuple[object, Floats] = None, self.shape.spots

    def spots(self) -> Floats:
        """Its shape's, turned as it is."""
        if self._spots[0] != (key := (id(self.shape), self.piece.turn)):
            matrix = [*((*(self.piece.turn * unit), 0.0) for unit in UNITS), (0.0, 0.0, 0.0, 1.0)]
            self._spots = key, self.shape.spots @ np.array(matrix)
        return self._spots[1]


class _Unmoved:
    """The motion of a handle that is squeezed. The gesture does the moving, as it does for a trigger."""

    takes_two = False

    def regrip(self, grips: list[Grip]) -> None: ...

    def follow(self, grips: list[Grip]) -> None: ...

    def finish(self, pointer: Entity, cancelled: bool) -> None: ...

    def velocities(self) -> tuple[Vec3, Vec3]:
        return Vec3(), Vec3()


class GizmoRig:
    """Its root has the gizmo's middle and radius, and the world's axes."""

    def __init__(self, world: World) -> None:
        self._head, self._user = world.resource(Origin).head, world.resource(UserSpace)
        self.root = world.spawn(Transform(), Draggable(immediate=True), Hidden(), BuiltIn(), name="gizmo")
        self.handles = {role: GizmoHandle(self.root, role) for role in roles_of(Gizmo())}
        self._hub, self._start, self._guide, self._fan = (GizmoPiece(self.root) for _ in range(4))
        self._parts = list(self.root.descendants())
        self._sector, self._swept_deg = meshes.fan(), 0.0
        self.centre, self.radius = Vec3(), 1.0
        self.shown: list[GizmoHandle] = []
        self._placed: object = None
        self._spots: tuple[Floats, list[GizmoHandle]] | None = None

    @property
    def is_whole(self) -> bool:
        """An app may despawn any of it."""
        return all(part.alive for part in self._parts)

    def hide(self) -> None:
        self.shown, self._placed = [], None
        if self.root.alive:
            show(self.root, False)

    def place(self, target: Entity, progress: Progress | None) -> None:
        gizmo, centre, eye = (
            target[Gizmo],
            target[GlobalTransform].position,
            self._head[GlobalTransform].position,
        )
        user, turn, to_world = self._user.tracking(), target[Transform].rotation, directions_above(target)
        own = [to_world(turn * unit) for unit in UNITS]
        chosen = own if gizmo.axes == "own" else [to_world(unit) for unit in UNITS]
        hovered = [Hovered in handle.entity for handle in self.handles.values()]
        if self._placed == (placed := (gizmo, centre, eye, user, own, chosen, hovered, progress)):
            return
        radius = max(centre.distance(eye), NEAREST * abs(user.size)) * math.tan(
            math.radians(gizmo.size_deg / 2)
        )
        if not 0 < radius < math.inf:
            self.hide()
            return
        self._placed, self._spots, self.centre, self.radius = placed, None, centre, radius
        self.root[Transform].position, self.root[Transform].scale = centre, radius
        show(self.root, True)
        view = (eye - centre).normalized() if eye != centre else UNITS[2]
        roles = (progress.role,) if progress else roles_of(gizmo)
        self.shown = [self.handles[role] for role in roles]
        for role, handle in self.handles.items():
            if handle not in self.shown:
                show(handle.piece.entity, False)
                continue
            axes = own if role.action == "scale" else chosen
            handle.shape, turn = _posed(
                role, gizmo, axes, view, user.direction(UNITS[1]), progress is not None
            )
            material = HELD if progress else HOVERED if Hovered in handle.entity else IDLE[role.axis]
            size = progress.amount if progress and role.action == "scale" else 1.0
            if role.axis == "even":
                handle.piece.put(handle.shape.mesh, material, turn, size=size)
            else:  # a cube slides along its guide, and so stays under the hand
                handle.piece.put(
                    handle.shape.mesh, material, turn, turn * (0, meshes.CUBE_AT * (size - 1), 0)
                )
        self._hub.put(meshes.hub(), IDLE["even"], Quat())
        self._show_progress(progress)

    def spots(self) -> tuple[Floats, list[GizmoHandle]]:
        """Those of the handles that show, in the root's space, and the handle that each belongs to."""
        if self._spots is None:
            owners = list(chain.from_iterable([handle] * len(handle.shape.spots) for handle in self.shown))
            self._spots = np.concatenate([handle.spots() for handle in self.shown]), owners
        return self._spots

    def _show_progress(self, progress: Progress | None) -> None:
        unused = {self._start, self._guide, self._fan}
        if progress is not None:
            role, turn = progress.role, self.handles[progress.role].piece.turn
            if role.axis != "even":
                self._guide.put(meshes.guide(), IDLE[role.axis], turn)
                unused.remove(self._guide)
            if role.action == "move":
                self._start.put(meshes.hub(), IDLE[role.axis], turn, progress.start / self.radius)
                unused.remove(self._start)
            elif role.action == "turn":
                if progress.amount != self._swept_deg:
                    self._swept_deg = progress.amount
                    self._sector.update(meshes.fan_vertices(progress.amount))
                self._fan.put(self._sector, SWEPT, _about(turn * UNITS[1], progress.start))
                unused.remove(self._fan)
        for piece in unused:
            show(piece.entity, False)


def directions_above(entity: Entity) -> Callable[[Vec3], Vec3]:
    """What takes a direction from the space of the entity's Transform to the world's, stretched as it is."""
    if (frame := frame_above(entity)) is None:
        return lambda direction: direction
    x, y, z = (Vec3(*row) for row in frame.matrix[:3, :3].tolist())
    return lambda direction: Vec3(x.dot(direction), y.dot(direction), z.dot(direction))


def has_room(entity: Entity) -> bool:
    """Under a parent that is flat, or whose scale has overflowed, it has no three axes to show."""
    x, y, z = map(directions_above(entity), UNITS)
    return 1e-9 * x.length * y.length * z.length < abs(x.cross(y).dot(z)) < math.inf


def _posed(
    role: Role, gizmo: Gizmo, axes: list[Vec3], view: Vec3, up: Vec3, held: bool
) -> tuple[meshes.HandleShape, Quat]:
    if role.axis == "even":
        return meshes.corners(), Quat.looking(-view, up)
    along, second, third = (axes[(AXES.index(role.axis) + step) % 3] for step in range(3))
    if role.action == "scale":
        return meshes.cube(), _about(along, second)
    if role.action == "move":
        after_cube = Role("scale", role.axis) in roles_of(gizmo) and not held
        return meshes.arrow(meshes.PAST_CUBE if after_cube else meshes.HUB), _about(along, second)
    # It lies in the plane of the other two. Under a mirror or a shear, that does not face along the first.
    normal = second.cross(third).normalized()
    fade = (
        0 if held else min(meshes.RING_FADES, int(1.8 * meshes.RING_FADES * normal.cross(view).length ** 2))
    )
    return meshes.hoop(fade), _about(normal, view if fade else second)


@functools.lru_cache(64)  # while only the head moves, most handles keep their turns
def _about(axis: Vec3, front: Vec3) -> Quat:
    """The rotation that takes Y to the axis, and Z as near to `front` as it can be."""
    return Quat.looking(axis, front if front.length else axis) * _Y_AHEAD


_Y_AHEAD = Quat.from_euler(pitch_deg=-90)
