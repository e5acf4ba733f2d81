"""Pressing with a fingertip, or with the tip of a controller."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from raygrip.ecs import Entity
from raygrip.feel import Feel
from raygrip.picking import (
    Backends,
    Draggable,
    Hit,
    Modality,
    Pickable,
    Pointer,
    PointerButton,
    Ray,
    Sphere,
    Tip,
)
from raygrip.scene import GlobalTransform, Vec3
from raygrip.scene.user_space import UserSpace
from raygrip.ui.engine.panel_state import PanelState
from raygrip.ui.engine.shape import PanelShape
from raygrip.xr import Origin, Side
from raygrip.xr.foothold import Foothold

from ..push_button import Pokeable, PushButton

LONGEST_SWEEP = 0.25
"""A tip that moved further than this in one frame jumped, and touches nothing on the way."""
THROUGH = 0.025
"""A tip this far in has gone through, which ends a press as pulling back does, unless it could drag."""
SLANT = 1.2
"""A press may stray sideways by this much for each unit of depth, as few pokes come in straight."""
LEFT_BEHIND = 0.05
"""A press is cancelled once the user has been moved so far from what they poke."""
COVER, ARM = 0.1, 0.7
"""A solid thing this near before a spot covers it. As far as an arm is long, one that hides it does too."""


class _Lengths(NamedTuple):
    """Those of `Feel`, at the user's size."""

    size: float
    radius: float
    depth: float
    release: float
    near: float
    far: float


@dataclass
class _Touch:
    """A tip on a target. The spot is in the target's space, as a panel may ride on the other wrist."""

    target: Entity
    spot: Vec3
    normal: Vec3
    can_drag: bool
    foothold: Foothold
    pressed: bool = False
    sliding: bool = False
    spent: bool = False


class Finger:
    """One hand's tip. While it is near something to poke, it has the hand's pointer."""

    def __init__(self, entity: Entity, side: Side) -> None:
        self.tip: Vec3 | None = None
        """Where it is in world space, while it has the pointer."""
        self._entity, self._world = entity, (world := entity.world)
        self._side = side
        self._targets = world.query(PanelState), world.query(Pokeable)
        self._last: Vec3 | None = None  # in tracking space, so that moving the user pokes nothing
        self._touch: _Touch | None = None

    @property
    def touching(self) -> bool:
        return self._touch is not None

    @property
    def pressing(self) -> bool:
        return self._touch is not None and self._touch.pressed

    def withdraw(self, pointer: Pointer) -> None:
        if self.pressing:
            pointer.cancel(PointerButton.SELECT)
        self.tip = self._last = self._touch = None

    def drive(self, pointer: Pointer, tracked: Vec3 | None, feel: Feel, frozen: bool) -> bool:
        """Return whether it has the pointer. While `frozen` by a button, it neither takes nor yields it."""
        if frozen and (tracked is None or self.tip is None):
            self._last = None
            return self.tip is not None
        if tracked is None or not any(map(len, self._targets)):
            self.withdraw(pointer)
            return False
        origin, settings = (
            self._world.resource(Origin),
            (feel.poke_radius, feel.poke_depth, feel.poke_release),
        )
        to_world, size = origin.entity[GlobalTransform].to_world, origin.size
        lengths = _Lengths(size, *[length * size for length in (*settings, feel.poke_near, feel.poke_far)])
        last, self._last, tip = self._last, tracked, to_world(tracked)
        if self._touch is None:
            start = (
                tip if last is None or frozen or last.distance(tracked) > LONGEST_SWEEP else to_world(last)
            )
            reach = lengths.near if self.tip is None else lengths.far
            nearby = self._hits(Sphere(tip, max(reach, start.distance(tip) + lengths.radius)))
            if (nearby or self.tip is not None) and start != tip:
                self._touch = self._sweep(start, tip, lengths.radius)
            if self._touch is None:
                return self._hover(
                    pointer, [pair for pair in nearby if pair[0].distance <= reach], tip, lengths, frozen
                )
            self.tip = tip
            self._follow(self._touch, pointer, tip, lengths)
        else:
            touch, self.tip = self._touch, tip
            if correction := touch.foothold.correction():
                tip = correction.to_world(tip)
            if not self._can_poke(touch.target) or tip.distance(self.tip) > LEFT_BEHIND * size:
                self.withdraw(pointer)
                return False
            if self._is_near(touch.target, tip, lengths.far):
                self._follow(touch, pointer, tip, lengths)
            else:
                self._aim(pointer, touch.target, *self._place_of(touch, tip, lengths)[:2], lengths)
                self._release(touch, pointer)
                self._touch = None
        return True

    def _is_near(self, target: Entity, tip: Vec3, reach: float) -> bool:
        """A panel goes by its bounds, as a menu that hangs from it is not hit from behind or beside."""
        if shape := _shape_of(target):
            (x, y), (left, top, right, bottom) = shape.to_pixels(tip), target[PanelState].bounds()
            return tip.distance(shape.to_world(min(max(x, left), right), min(max(y, top), bottom))) <= reach
        return any(found is target for _, found in self._hits(Sphere(tip, reach)))

    def _hover(
        self, pointer: Pointer, nearby: list[tuple[Hit, Entity]], tip: Vec3, lengths: _Lengths, frozen: bool
    ) -> bool:
        for hit, target in nearby:
            normal = _front_of(target, hit)
            if (tip - hit.point).dot(normal) > 0.5 * hit.distance and not self._is_covered(
                target, hit.point, normal
            ):
                self.tip = tip
                self._aim(pointer, target, hit.point, normal, lengths)
                return True
        self.tip = tip if frozen else None
        if frozen:
            pointer.probe = Tip(tip, tip, lengths.radius)
        return frozen

    def _sweep(self, start: Vec3, end: Vec3, radius: float) -> _Touch | None:
        for hit, target in self._hits(Tip(start, end, radius))[:1]:
            normal = _front_of(target, hit)
            from_outside = (start - hit.point).dot(hit.normal) >= radius * (1 - 2e-4)
            if from_outside and hit.normal.dot(normal) > 0.5 and (end - start).dot(normal) < 0:
                if self._is_covered(target, hit.point, normal):
                    return None
                frame = target[GlobalTransform]
                can_drag = any(Draggable in entity for entity in hit.entity.lineage())
                spot, foothold = frame.to_local(hit.point), Foothold(self._entity, target)
                return _Touch(target, spot, frame.rotation.inverse() * normal, can_drag, foothold)
        return None

    def _follow(self, touch: _Touch, pointer: Pointer, tip: Vec3, lengths: _Lengths) -> None:
        point, normal, depth = self._place_of(touch, tip, lengths)
        self._aim(pointer, touch.target, point, normal, lengths)
        if button := touch.target.get(PushButton):
            unit = self._world.resource(UserSpace).unit_at(touch.target)
            depth += button._sunk * unit
            button._touch(depth / unit)
        if depth < lengths.depth - lengths.release:
            self._release(touch, pointer)
            touch.spent = False
        elif depth >= lengths.depth - 1e-9 and not (touch.pressed or touch.spent):
            touch.pressed = True
            pointer.press()
        if touch.pressed and depth > THROUGH * lengths.size + lengths.depth and not touch.can_drag:
            self._release(touch, pointer)
            touch.spent = True
        if depth < 0:
            self._touch = None

    def _place_of(self, touch: _Touch, tip: Vec3, lengths: _Lengths) -> tuple[Vec3, Vec3, float]:
        """The point that it acts on, the normal there, and how far the tip's ball has sunk in."""
        frame = touch.target[GlobalTransform]
        spot, normal = frame.to_world(touch.spot), frame.rotation * touch.normal
        if PushButton not in touch.target and (shape := _shape_of(touch.target)):
            normal, height = shape.normal_at(tip), shape.height_of(tip)
        else:
            height = (tip - spot).dot(normal)
        depth, under = lengths.radius - height, tip - normal * height
        if touch.pressed and depth < lengths.depth - lengths.release:
            return spot, normal, depth  # how it leaves is no part of the gesture
        if not touch.pressed:
            touch.sliding = False
        astray = under.distance(spot) > SLANT * max(depth, 0) + lengths.radius
        touch.sliding |= astray and touch.pressed
        if touch.sliding or astray:
            touch.spot, spot = frame.to_local(under), under
        return spot, normal, depth

    def _release(self, touch: _Touch, pointer: Pointer) -> None:
        if touch.pressed:
            touch.pressed = False
            pointer.release()

    def _aim(self, pointer: Pointer, target: Entity, point: Vec3, normal: Vec3, lengths: _Lengths) -> None:
        """The probe stays on the surface however deep the tip is, so that depth is never taken for a drag."""
        radius = lengths.radius
        pointer.probe = Tip(point + normal * (3 * radius), point + normal * (radius / 2), radius)
        pointer.accepts = lambda entity: _target_of(entity) is target

    def _hits(self, probe: Sphere | Tip) -> list[tuple[Hit, Entity]]:
        hits = ((hit, _target_of(hit.entity)) for hit in self._world.resource(Backends).cast(probe))
        return [(hit, target) for hit, target in hits if target is not None and self._can_poke(target)]

    def _is_covered(self, target: Entity, point: Vec3, normal: Vec3) -> bool:
        """A panel on top is drawn over any cover."""
        if PanelState in target and target[PanelState].on_top:
            return False
        origin = self._world.resource(Origin)
        point += normal * (1e-4 * origin.size)
        if (gap := self._free_before(point, point + normal * (ARM * origin.size), target)) is None:
            return False
        head = origin.head[GlobalTransform].position
        return gap < COVER * origin.size or self._free_before(point, head, target) is not None

    def _free_before(self, point: Vec3, start: Vec3, target: Entity) -> float | None:
        """How far from the point the way to it is last blocked, if it is. Meshes are met from outside."""
        length, hand = start.distance(point), self._world.resource(Origin).hand(self._side)
        hits = self._world.resource(Backends).cast(Ray(start, point - start, length)) if length else ()
        gaps = [
            length - hit.distance
            for hit in hits
            if hit.distance
            and (hit.entity.get(Pickable) or Pickable()).blocks
            and self._world.resource(Modality).allows(hit.entity)
            and _target_of(hit.entity) is not target
            and hand not in hit.entity.lineage()
        ]
        return min(gaps, default=None)

    def _can_poke(self, target: Entity) -> bool:
        """A hand cannot poke the panel on its own wrist."""
        return (
            target.visible
            and GlobalTransform in target
            and self._world.resource(Origin).hand(self._side) not in target.lineage()
            and self._world.resource(Modality).allows(target)
        )


def _target_of(entity: Entity) -> Entity | None:
    return next((e for e in entity.lineage() if PanelState in e or Pokeable in e), None)


def _front_of(target: Entity, hit: Hit) -> Vec3:
    if button := target.get(PushButton):
        inwards = button._inwards(target)
        return -inwards / inwards.length if inwards.length else hit.normal
    shape = _shape_of(target)
    return shape.normal_at(hit.point) if shape else hit.normal


def _shape_of(target: Entity) -> PanelShape | None:
    return target[PanelState].shape() if PanelState in target else None
