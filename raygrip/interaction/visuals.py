"""Controllers, rays and reticles. They are ordinary meshes that nothing can hit."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

import numpy as np

from raygrip.ecs import Component, Entity, With, Without, World
from raygrip.picking import Intangible, OverMap, Pointer, Ray
from raygrip.scene import Material, Mesh, Quat, Transform, Vec3, shapes
from raygrip.scene.overlay import Overlay
from raygrip.ui.surface import Surface
from raygrip.xr import Input, Origin

from .grab import Holding
from .hands import Source

IDLE_LENGTH = 0.8
RETICLE_DEG = 0.75
_UP = Vec3(0, 1, 0)
_IDLE = Material("white", unlit=True)
_ACTIVE = Material("#6aa5ff", unlit=True)


@dataclass(frozen=True)
class HandVisual(Component):
    """Marks the meshes of this module."""

    requires = (Intangible,)


@dataclass(frozen=True)
class RayVisual:
    """The component of a pointer that is drawn. The mouse has no beam: it would be seen end on."""

    beam: Entity | None
    reticle: Entity


def add_ray_visual(pointer: Entity, with_beam: bool) -> None:
    def part(mesh: Mesh) -> Entity:
        entity = pointer.world.spawn(mesh, _IDLE, HandVisual())
        entity.visible = False
        return entity

    pointer.insert(RayVisual(part(_beam()) if with_beam else None, part(_reticle())))


def add_controller(hand: Entity) -> None:
    """In grip space the handle lies along Z, and the face leans back to be level with the aim."""
    handle, head, disc, bead = _controller_meshes()
    shell, face = Material("#e9ecf2", roughness=0.45), Material("#23272f", roughness=0.35)
    accent, key = Material("#3d7bf5", roughness=0.3), Material("#8d95a5", roughness=0.4)
    inwards = 0.008 if hand is hand.world.resource(Origin).left else -0.008
    model = hand.world.spawn(Transform(), name="controller", parent=hand)
    top = hand.world.spawn(
        Transform((0, -0.004, -0.038), Quat.from_euler(pitch_deg=-60), (1, 1, 1.2)), parent=model
    )
    for parent, mesh, material, place in (
        (model, handle, shell, Transform(rotation=Quat.from_euler(pitch_deg=-90), scale=(0.92, 1, 1.1))),
        (top, head, shell, Transform()),
        (top, disc, face, Transform((0, 0.0105, 0), scale=(0.0262, 0.002, 0.0262))),
        (top, disc, key, Transform((-inwards, 0.014, -0.008), scale=(0.0025, 0.008, 0.002))),
        (top, bead, accent, Transform((-inwards, 0.018, -0.008), scale=(0.008, 0.003, 0.0067))),
        (top, bead, key, Transform((inwards * 1.4, 0.0115, -0.003), scale=(0.0048, 0.002, 0.004))),
        (top, bead, key, Transform((inwards * 0.6, 0.0115, 0.009), scale=(0.0048, 0.002, 0.004))),
        (top, bead, face, Transform((0, -0.018, -0.02), scale=(0.008, 0.013, 0.008))),
    ):
        hand.world.spawn(mesh, material, place, HandVisual(), parent=parent)


def show_rays(world: World) -> None:
    over, given = world.resource(OverMap), world.resource(Input)
    head, _ = world.resource(Origin).to_world(given.head)
    for entity, pointer, source, visual in world.query(Entity, Pointer, Source, RayVisual):
        ray = pointer.probe if isinstance(pointer.probe, Ray) else None
        hit = over[entity][-1] if ray and over.get(entity) else None
        holding, material = entity.get(Holding), _ACTIVE if source._down else _IDLE
        if visual.beam and _show(visual.beam, ray is not None, material) and ray:
            length = holding.distance if holding else hit.distance if hit else min(IDLE_LENGTH, ray.length)
            _place(visual.beam, ray.origin, ray.direction, (1, length, 1))
        if _show(visual.reticle, hit is not None and not holding, material) and hit:
            distance = hit.point.distance(head)
            radius = distance * math.radians(RETICLE_DEG / 2)
            _place(visual.reticle, hit.point + hit.normal * (0.0015 * distance), hit.normal, (radius,) * 3)


class OverlaySwitch:
    """While a panel that can be pointed at is on top, the hands and their rays are too."""

    def __init__(self) -> None:
        self._on = False

    def update(self, world: World) -> None:
        panels = world.query(Surface, filters=[Without[Intangible]])
        if any(surface.on_top and surface.entity.visible for surface in panels) != self._on:
            self._on = not self._on
            for entity in world.query(Entity, filters=[With[HandVisual]]):
                entity.insert(Overlay()) if self._on else entity.remove(Overlay)


def _show(entity: Entity, shown: bool, material: Material) -> bool:
    if entity.visible != shown:
        entity.visible = shown
    if shown and entity[Material] is not material:
        entity.insert(material)
    return shown


def _place(entity: Entity, position: Vec3, up: Vec3, scale: tuple[float, float, float]) -> None:
    transform = entity[Transform]
    transform.position, transform.rotation, transform.scale = position, Quat.between(_UP, up), scale


def _tinted_lathe(rings: list[tuple[float, float, float, float]], segments: int) -> Mesh:
    """From rings of radius, height, brightness and opacity."""
    colors = np.repeat([(shade, shade, shade, alpha) for _, _, shade, alpha in rings], segments + 1, axis=0)
    return Mesh(*shapes.lathe([ring[:2] for ring in rings], segments), colors=colors)


@functools.cache
def _beam() -> Mesh:
    """One unit long, along Y. It fades in as it leaves the hand."""
    return _tinted_lathe(
        [(0.0012, 1, 1, 0.25), (0.0016, 0.6, 1, 0.7), (0.0016, 0.12, 1, 0.8), (0.0014, 0, 1, 0)], 8
    )


@functools.cache
def _reticle() -> Mesh:
    """A light dot with a dark rim, which shows on any surface."""
    return _tinted_lathe([(0, 0, 1, 1), (0.66, 0, 1, 1), (0.72, 0, 0.12, 1), (1, 0, 0.12, 1)], 24)


@functools.cache
def _controller_meshes() -> tuple[Mesh, ...]:
    """The handle and the head, turned from profiles in millimetres, and two unit shapes for the rest."""
    handle = np.column_stack([(0, 17, 19, 18.5, 16, 13.5, 8, 0), (42, 38, 18, -8, -38, -47, -53, -55)])
    head = np.column_stack([(0, 26, 28.5, 29, 26.5, 20, 0), (11, 11, 9, 4, -5, -17, -24)])
    turned = (Mesh(*shapes.lathe(profile / 1000, 32)) for profile in (handle, head))
    return *turned, Mesh.cylinder(1, 1, segments=32), Mesh.sphere(1, subdivisions=2)
