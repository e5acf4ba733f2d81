"""Rays, reticles and tips. They are ordinary meshes that nothing can hit."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from raygrip.ecs import Component, Entity, Hidden, With, World
from raygrip.picking import Intangible, OverMap, Pointer, Ray
from raygrip.picking.shapes import ShapeBackend
from raygrip.scene import GlobalTransform, Material, Mesh, Quat, Transform, Vec3, shapes
from raygrip.scene.material import Overlay, Slight
from raygrip.scene.user_space import UserSpace
from raygrip.scene.visible_to import is_desktop_only
from raygrip.ui.engine.panel_table import PanelTable
from raygrip.xr import Origin

from .hold import Grip
from .pointing.hand_pointer import HandPointer

IDLE_LENGTH = 0.8
AT_THE_EYES = 0.1
"""A controller that is nearer to the head than this would fill the view, and is not drawn."""
RETICLE_DEG = 0.75
DWELL_RING_DEG = 4.0
"""The gaze's ring closes in from this size as the dwell passes."""
IDLE = Material("white", unlit=True)
ACTIVE = Material("#6aa5ff", unlit=True)
_UP = Vec3(0, 1, 0)


@dataclass(frozen=True)
class HandVisual(Component):
    """Marks the meshes that stand for the user's hands and pointers."""

    requires = (Intangible,)

    def on_add(self, entity: Entity) -> None:
        if entity.world.resource(OverlaySwitch).on:
            entity.insert(Overlay())


class OverlaySwitch:
    """While something that can be pointed at is on top, the hands and their rays are too."""

    def __init__(self, world: World) -> None:
        self.on = False
        self.others: list[Entity] = []
        """What is on top while it is visible, besides panels."""
        self._panels = PanelTable.of(world).on_top
        self._shapes = world.resource(ShapeBackend)

    def update(self, world: World) -> None:
        on = any(
            Intangible not in panel.entity and panel.entity.visible and not is_desktop_only(panel.entity)
            for panel in self._panels
        )
        if self.others and not on:
            on = any(other.visible for other in self.others)
        if self._shapes.on_top and not on:
            on = any(each.alive and each.visible for each in self._shapes.on_top.members.values())
        if on != self.on:
            self.on = on
            for entity in world.query(Entity, filters=[With[HandVisual]]):
                if self.on:
                    entity.insert(Overlay())
                else:
                    entity.remove(Overlay)


class VisualPart:
    """A mesh in tracking space. It is hidden until it is shown, and spawned again if an app despawns it."""

    def __init__(self, world: World, mesh: Mesh, name: str | None = None) -> None:
        self._world, self._mesh, self._name = world, mesh, name
        self._where: object = None
        self._spawn()

    @property
    def visible(self) -> bool:
        return self.entity.visible

    def show(self, material: Material) -> Entity:
        if not self.entity.alive:
            self._spawn()
        if self.entity.get(Material) is not material:
            self.entity.insert(material)
        show(self.entity, True)
        return self.entity

    def place(self, material: Material, position: Vec3, up: Vec3, scale: tuple[float, float, float]) -> None:
        """Show it there. One that stays where it is sends nothing to the graphics card."""
        where = self.show(material), position, up, scale
        if where != self._where:
            self._where, transform = where, self.entity[Transform]
            transform.position, transform.rotation, transform.scale = position, Quat.between(_UP, up), scale

    def hide(self) -> None:
        if self.entity.alive:
            show(self.entity, False)

    def _spawn(self) -> None:
        origin = self._world.resource(Origin).entity
        self.entity = self._world.spawn(
            self._mesh, IDLE, HandVisual(), Slight(), Hidden(), name=self._name, parent=origin
        )


class RayVisual:
    """The component of a pointer that is drawn. Only hands have a beam: the others' would be seen end on."""

    def __init__(self, world: World, source: HandPointer) -> None:
        self.reticle = VisualPart(world, _reticle())
        self.beam, self.bead = (
            VisualPart(world, mesh) if source.side else None for mesh in (_beam(), _bead())
        )
        self.ring = VisualPart(world, ring()) if source.gaze else None

    def update(self, entity: Entity, source: HandPointer, head: Vec3, local: Callable[[Vec3], Vec3]) -> None:
        """The head is in tracking space, to which `local` takes the points of this frame's pointers."""
        probe, grip = entity[Pointer].probe, entity.get(Grip)
        ray = probe if isinstance(probe, Ray) and not (grip and grip.in_palm) else None
        tip = source.finger.tip if source.finger else None
        over = entity.world.resource(OverMap).get(entity) if (ray or tip) and not grip else None
        hit, material = over[-1] if over else None, ACTIVE if source.busy else IDLE
        start, direction, length = head, _UP, 0.0
        if ray:
            start = local(ray.origin)
            direction = local(ray.at(1)) - start
            direction, unit = (
                (ray.direction, 1) if local is _same else (direction.normalized(), direction.length)
            )
            length = unit * (grip.distance if grip else hit.distance if hit else ray.length)
        if self.beam and ray:
            self.beam.place(
                material, start, direction, (1, length if grip or hit else min(IDLE_LENGTH, length), 1)
            )
        elif self.beam:
            self.beam.hide()
        if hit and (self.beam or not is_desktop_only(hit.entity)):  # or the headset would show the cursor
            point = local(hit.point)
            normal = hit.normal if local is _same else (local(hit.point + hit.normal) - point).normalized()
            distance = point.distance(head)
            radius = distance * math.radians(RETICLE_DEG / 2)
            self.reticle.place(material, point + normal * (0.0015 * distance), normal, (radius,) * 3)
        else:
            self.reticle.hide()
        if self.bead and tip and source.kind == "controller" and math.dist(local(tip), head) > AT_THE_EYES:
            self.bead.place(material, local(tip), _UP, (1, 1, 1))
        elif self.bead:
            self.bead.hide()
        if self.ring and ray and source.gaze and source.gaze.progress:
            distance = 0.9 * (length if grip or hit else 1.0)
            size_deg = RETICLE_DEG + (DWELL_RING_DEG - RETICLE_DEG) * (1 - source.gaze.progress)
            radius = distance * math.radians(size_deg / 2)
            self.ring.place(ACTIVE, start + direction * distance, -direction, (radius,) * 3)
        elif self.ring:
            self.ring.hide()


def show_rays(world: World) -> None:
    origin, user = world.resource(Origin), world.resource(UserSpace)
    head, local = origin.head[Transform].position, _same
    if not (user.is_home() and user.at_picking == user.recentred):
        if not all(origin.entity[GlobalTransform].scale):
            return

        def local(point: Vec3) -> Vec3:
            return origin.entity[GlobalTransform].to_local(user.since_picking(point))

    for entity, source in world.query(Entity, HandPointer):
        entity[RayVisual].update(entity, source, head, local)


def _same(point: Vec3) -> Vec3:
    return point


def show(entity: Entity, shown: bool) -> bool:
    if (Hidden in entity) == shown:
        entity.visible = shown
    return shown


def tinted_lathe(rings: list[tuple[float, float, float, float]], segments: int) -> Mesh:
    """From rings of radius, height, brightness and opacity."""
    colors = np.repeat([(shade, shade, shade, alpha) for _, _, shade, alpha in rings], segments + 1, axis=0)
    return Mesh(*shapes.lathe([ring[:2] for ring in rings], segments), colors=colors)


@functools.cache
def _beam() -> Mesh:
    """One unit long, along Y. It fades in as it leaves the hand."""
    return tinted_lathe(
        [(0.0012, 1, 1, 0.25), (0.0016, 0.6, 1, 0.7), (0.0016, 0.12, 1, 0.8), (0.0014, 0, 1, 0)], 8
    )


@functools.cache
def _reticle() -> Mesh:
    """A light dot with a dark rim, which shows on any surface."""
    return tinted_lathe([(0, 0, 1, 1), (0.66, 0, 1, 1), (0.72, 0, 0.12, 1), (1, 0, 0.12, 1)], 24)


@functools.cache
def ring() -> Mesh:
    """Of radius 1, around Y, with a faint middle."""
    return tinted_lathe([(0, 0, 1, 0.1), (0.8, 0, 1, 0.3), (0.82, 0, 1, 1), (1, 0, 1, 1)], 48)


@functools.cache
def _bead() -> Mesh:
    return Mesh.sphere(0.005, subdivisions=2)
