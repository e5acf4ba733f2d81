"""What is drawn for a hand: a controller, or the skin of a bare one."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

import numpy as np

from raygrip.ecs import Entity, World
from raygrip.scene import Material, Mesh, Quat, Transform, Vec3, shapes
from raygrip.scene.columns import Floats
from raygrip.xr import Input, Origin, Side

from .hand_skin import faces, palette_of, skin
from .pointing.hand_gestures import bare_joints
from .visuals import AT_THE_EYES, HandVisual, show

_SKIN = Material("#dfe5ef", roughness=0.55)
_TOP = Transform((0, -0.004, -0.038), Quat.from_euler(pitch_deg=-60), (1, 1, 1.2))
# Of a left controller, on its top part and on its handle.
_ON_TOP = {
    "stick": Vec3(-0.008, 0.018, -0.008),
    "secondary": Vec3(0.0112, 0.0115, -0.003),
    "primary": Vec3(0.0048, 0.0115, 0.009),
    "menu": Vec3(-0.009, 0.0115, 0.012),
    "trigger": Vec3(0, -0.018, -0.02),
}
_SQUEEZE = Vec3(0.0135, -0.006, 0)


@dataclass(slots=True)
class HandBones:
    """The component of a hand's skin, for a painter that poses the skin itself."""

    side: Side
    palette: Floats


class HandModel:
    """It makes its meshes again if an app despawns them, as by clearing the scene."""

    def __init__(self, world: World, side: Side) -> None:
        self._side = side
        self._controller = _spawn_controller(world.resource(Origin).hand(side))
        self._bare: Entity | None = None

    def update(self, world: World) -> None:
        origin, given = world.resource(Origin), world.resource(Input)
        hand = given.hand(self._side)
        joints = bare_joints(hand)
        for part in self._controller:
            if not part.alive:
                self._controller[0].despawn()
                self._controller = _spawn_controller(origin.hand(self._side))
                break
        at_the_eyes = given.head.valid and math.dist(hand.aim.position, given.head.position) < AT_THE_EYES
        show(self._controller[0], joints is None and not at_the_eyes)
        if self._bare is not None and self._bare.alive:
            if show(self._bare, joints is not None) and joints is not None:
                palette = self._bare[HandBones].palette = palette_of(joints, self._side)
                vertices, normals = skin(palette)
                self._bare[Mesh].update(vertices, normals=normals)
        elif joints is not None:
            bare = HandBones(self._side, palette_of(joints, self._side))
            vertices, normals = skin(bare.palette)
            mesh = Mesh(vertices, faces(self._side), normals=normals)
            self._bare = world.spawn(mesh, _SKIN, bare, HandVisual(), name="bare hand", parent=origin.entity)


def button_places(side: Side) -> dict[str, Vec3]:
    """In grip space."""
    inwards = 1 if side == "left" else -1
    on_top = {
        name: _TOP.position + _TOP.rotation * (place * (inwards, 1, 1.2)) for name, place in _ON_TOP.items()
    }
    return {**on_top, "squeeze": _SQUEEZE * (inwards, 1, 1)}


def _spawn_controller(hand: Entity) -> list[Entity]:
    """In grip space the handle lies along Z, and the face leans back to be level with the aim."""
    handle, head, disc, bead = _controller_meshes()
    shell, face = Material("#e9ecf2", roughness=0.45), Material("#23272f", roughness=0.35)
    accent, key = Material("#3d7bf5", roughness=0.3), Material("#8d95a5", roughness=0.4)
    inwards = Vec3(1 if hand is hand.world.resource(Origin).left else -1, 1, 1)
    at = {name: place * inwards for name, place in _ON_TOP.items()}
    model = hand.world.spawn(Transform(), name="controller", parent=hand)
    top = hand.world.spawn(_TOP.copy(), parent=model)
    parts = (
        (model, handle, shell, Transform(rotation=Quat.from_euler(pitch_deg=-90), scale=(0.92, 1, 1.1))),
        (top, head, shell, Transform()),
        (top, disc, face, Transform((0, 0.0105, 0), scale=(0.0262, 0.002, 0.0262))),
        (top, disc, key, Transform(at["stick"] - (0, 0.004, 0), scale=(0.0025, 0.008, 0.002))),
        (top, bead, accent, Transform(at["stick"], scale=(0.008, 0.003, 0.0067))),
        (top, bead, key, Transform(at["secondary"], scale=(0.0048, 0.002, 0.004))),
        (top, bead, key, Transform(at["primary"], scale=(0.0048, 0.002, 0.004))),
        (top, bead, face, Transform(at["trigger"], scale=(0.008, 0.013, 0.008))),
        (model, bead, face, Transform(_SQUEEZE * inwards, scale=(0.006, 0.008, 0.014))),
    )
    return [model, *(hand.world.spawn(*part, HandVisual(), parent=parent) for parent, *part in parts)]


@functools.cache
def _controller_meshes() -> tuple[Mesh, ...]:
    """The handle and the head, turned from profiles in millimetres, and two unit shapes for the rest."""
    handle = np.column_stack([(0, 17, 19, 18.5, 16, 13.5, 8, 0), (42, 38, 18, -8, -38, -47, -53, -55)])
    head = np.column_stack([(0, 26, 28.5, 29, 26.5, 20, 0), (11, 11, 9, 4, -5, -17, -24)])
    turned = (Mesh(*shapes.lathe(profile / 1000, 32)) for profile in (handle, head))
    return *turned, Mesh.cylinder(1, 1, segments=32), Mesh.sphere(1, subdivisions=2)
