"""One press of one button, from its `Press` to its `Release` or `Cancel`, with its drag and click."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from raygrip.ecs import Entity
from raygrip.scene import GlobalTransform, Vec3
from raygrip.scene.geometry import geometry_of
from raygrip.scene.space import WORLD, Space
from raygrip.scene.user_space import UserSpace
from raygrip.scene.vectors import as_vec3

from . import events
from .claims import CatchesPresses, awaiting_direction, dragged_by
from .components import Compound, is_disabled
from .events import PointerEvent
from .pointer import PointerButton
from .probes import Hit, Probe, Ray, moved_by

Hover = Mapping[Entity, Hit]
Events = Iterator[PointerEvent]


@dataclass(eq=False)
class PressedEntity:
    """One entity under a press."""

    hit: Hit
    count: int
    depth: float
    anchor: Vec3  # where the pointer was at the press, which goes along with the user
    left_at: Vec3 | None = None  # the same, in the entity's own space
    spot: Vec3 | None = None  # where it last hit, in the entity's own space
    dragged_to: Vec3 | None = None  # None until a drag starts
    over: dict[Entity, Hit] = field(default_factory=dict)
    travelled: bool = False
    moved: Vec3 = Vec3()  # the sum of its drags, on the ground that it shares with the user

    @property
    def entity(self) -> Entity:
        return self.hit.entity

    def follow(self, hit: Hit) -> None:
        self.hit, self.spot = hit, _in_own_space(hit.entity, hit.point)

    def anchors(self) -> list[Vec3]:
        """A user who passes a thing may hold their hand still, or keep it on the spot. Neither drags."""
        frame = self.entity.get(GlobalTransform) if self.travelled else None
        return [self.anchor, frame.to_world(self.left_at)] if frame and self.left_at else [self.anchor]

    def offset_to(self, point: Vec3) -> Vec3:
        """Add a drag. What was dragged before a turn of the user does not turn with them."""
        user = self.entity.world.get_resource(UserSpace)
        ground = user.ground_shared_with(self.entity) if user and self.entity.alive else WORLD
        self.moved += ground.turn.inverse() * (point - (self.dragged_to or self.anchor)) / ground.size
        return ground.turn * self.moved * ground.size if self.travelled else point - self.anchor

    def way_to(self, probe: Probe) -> Vec3:
        """How far the pointer has moved along the surface that it pressed."""
        point, normal = probe.at(self.depth), self.hit.normal
        way = point - min(self.anchors(), key=point.distance)
        onto = probe.direction if isinstance(probe, Ray) else normal
        return way - onto * (way.dot(normal) / slant) if (slant := onto.dot(normal)) else way

    def last_point(self) -> Vec3:
        """The point that was last hit, wherever the entity has taken it since."""
        frame = self.entity.get(GlobalTransform)
        return frame.to_world(self.spot) if frame and self.spot else self.hit.point


class ActivePress:
    """Each method yields the events of one step, and must be run to its end."""

    def __init__(self, pointer: Entity, button: PointerButton, probe: Probe, time: float) -> None:
        self.pointer = pointer
        self.button = button
        self.time = time
        self.contacts: list[PressedEntity] = []
        self._probe = probe
        self._moved = self._spent = False  # the second once it can be no click

    def begin(self, hit: Hit, count: int) -> Events:
        anchor = self._probe.at(hit.distance)
        self.contacts.append(
            PressedEntity(hit, count, hit.distance, anchor, _in_own_space(hit.entity, anchor))
        )
        self.contacts[-1].follow(hit)
        self._spent |= CatchesPresses in hit.entity
        yield events.Press(hit.entity, self.pointer, hit, self.button, count)

    def carry(self, step: Space) -> None:
        """Take along what it has measured, as the user was moved by this much."""
        self._probe = moved_by(self._probe, step)
        for contact in self.contacts:
            contact.anchor, contact.depth = step.to_world(contact.anchor), contact.depth * abs(step.size)
            contact.dragged_to, contact.travelled = (
                contact.dragged_to and step.to_world(contact.dragged_to),
                True,
            )

    def leave_targets(self, hover: Hover) -> Events:
        for contact in self.contacts:
            if contact.entity in hover and hover[contact.entity] != contact.hit:
                contact.follow(hover[contact.entity])
            for entity in [entity for entity in contact.over if entity not in hover]:
                yield events.DragLeave(
                    entity, self.pointer, contact.over.pop(entity), self.button, contact.entity
                )

    def enter_targets(self, hover: Hover) -> Events:
        for contact in self.contacts:
            yield from self._enter_targets(contact, hover)

    def drop_unfit(self) -> Events:
        """Cancel on what was hidden or disabled. What only lets pointers through now can still be dragged."""
        for contact in list(self.contacts):
            if not contact.entity.visible or is_disabled(contact.entity):
                yield from self._end([contact], cancelled=True)

    def move(self, probe: Probe, hover: Hover, threshold_deg: float, threshold: float) -> Events:
        self._probe, self._moved = probe, True
        for contact in list(self.contacts):
            point = probe.at(contact.depth)
            if contact.dragged_to is None:
                if isinstance(probe, Ray):
                    far = (
                        min(probe.direction.angle_deg(at - probe.origin) for at in contact.anchors())
                        > threshold_deg
                    )
                else:
                    far = min(map(point.distance, contact.anchors())) > threshold
                if (dragged := dragged_by(contact.entity, far, partial(contact.way_to, probe))) is None:
                    continue
                if dragged is not contact.entity:
                    yield from self._end([contact], cancelled=True)
                    if any(other.entity is dragged for other in self.contacts):
                        continue
                    contact.follow(replace(contact.hit, entity=dragged))
                    self.contacts.append(contact)
                    yield events.Press(dragged, self.pointer, contact.hit, self.button, 1)
            yield from self._drag(contact, hover)

    def release(self, hover: Hover, slipped_off: Callable[[PressedEntity], bool], quick: bool) -> Events:
        for contact in self.contacts if self._moved else ():
            # An immediate drag that has been waiting for its direction was a short one.
            if contact.dragged_to is None and (waiting := awaiting_direction(contact.entity)):
                yield from self._drag(contact, hover) if waiting.immediate else ()
        clicks: dict[PressedEntity, events.Click] = {}
        if self.button is PointerButton.SELECT and not self._spent:
            for contact, entity, hit in self._clicked(hover, slipped_off):
                clicks[contact] = events.Click(
                    entity, self.pointer, hit, self.button, contact.count if quick else 1
                )
        yield from self._end(list(self.contacts), cancelled=False, clicks=clicks)

    def cancel(self) -> Events:
        yield from self._end(list(self.contacts), cancelled=True)

    def _drag(self, contact: PressedEntity, hover: Hover) -> Events:
        point = self._probe.at(contact.depth)
        about = (
            contact.entity,
            self.pointer,
            contact.hit,
            self.button,
            self._probe,
            point,
            contact.offset_to(point),
        )
        if contact.dragged_to is None:
            contact.dragged_to, self._spent = contact.anchor, True
            yield events.DragStart(*about)
            yield from self._enter_targets(contact, hover)
        yield events.Drag(*about, point - contact.dragged_to)
        contact.dragged_to = point
        for entity, hit in contact.over.items():
            yield events.DragOver(entity, self.pointer, hit, self.button, contact.entity)

    def _clicked(
        self, hover: Hover, slipped_off: Callable[[PressedEntity], bool]
    ) -> list[tuple[PressedEntity, Entity, Hit]]:
        direct = [contact for contact in self.contacts if contact.entity in hover]
        if direct := direct or [contact for contact in self.contacts if slipped_off(contact)]:
            return [(contact, contact.entity, contact.hit) for contact in direct]
        for contact in self.contacts:
            for entity, hit in hover.items():
                if not is_disabled(entity) and (whole := _common_object(contact.entity, entity)):
                    return [(contact, whole, hit)]
        return []

    def _enter_targets(self, contact: PressedEntity, hover: Hover) -> Events:
        if contact.dragged_to is None:
            return
        for entity, hit in hover.items():
            if entity is not contact.entity:
                if entity not in contact.over:
                    yield events.DragEnter(entity, self.pointer, hit, self.button, contact.entity)
                contact.over[entity] = hit

    def _end(
        self, ended: list[PressedEntity], cancelled: bool, clicks: Mapping[PressedEntity, events.Click] = {}
    ) -> Events:
        self.contacts = [contact for contact in self.contacts if contact not in ended]
        for contact in ended:
            if contact in clicks:
                yield clicks[contact]
            yield (events.Cancel if cancelled else events.Release)(
                contact.entity, self.pointer, contact.hit, self.button
            )
        for contact in ended:
            if (point := contact.dragged_to) is None:
                continue
            targets = [
                (entity, self.pointer, hit, self.button, contact.entity)
                for entity, hit in contact.over.items()
            ]
            if not cancelled:
                yield from (events.DragDrop(*target) for target in targets if not is_disabled(target[0]))
            yield events.DragEnd(
                contact.entity,
                self.pointer,
                contact.hit,
                self.button,
                self._probe,
                point,
                contact.offset_to(point),
                cancelled,
            )
            yield from (events.DragLeave(*target) for target in targets)


def _in_own_space(entity: Entity, point: Vec3) -> Vec3 | None:
    if frame := entity.get(GlobalTransform):
        with suppress(ValueError):  # its matrix overflowed
            return as_vec3(frame.to_local(point), "spot")
    return None


def _common_object(first: Entity, second: Entity) -> Entity | None:
    """Their nearest common ancestor, if that is one object and no mere container."""
    compound = _compound_of(first)
    if compound is not _compound_of(second):  # such as two buttons of a panel that can be grabbed
        return None
    lineage = set(first.lineage())
    common = next((ancestor for ancestor in second.lineage() if ancestor in lineage), None)
    return common if common and (compound or geometry_of(common)) else None


def _compound_of(entity: Entity) -> Entity | None:
    return next((ancestor for ancestor in entity.lineage() if Compound in ancestor), None)
