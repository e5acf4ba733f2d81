"""What lies along a pointer's probe, and what picking made of each thing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from raygrip import ui
from raygrip.ecs import BuiltIn, Entity, Hidden, World
from raygrip.picking import (
    Backends,
    Disabled,
    Hit,
    HoverMap,
    Intangible,
    Modality,
    OverMap,
    Pickable,
    Pointer,
    Pressed,
    Probe,
    Ray,
)
from raygrip.scene import GlobalTransform

from .outlines import local_box
from .parts import GREEN, GREY, ORANGE, Remark
from .subject import Subject, title_of, widget_of

MOST_HITS, PASSED_AT_ONCE = 8, 100
SAME_DEPTH = 1e-6


def hits_along(subject: Subject, probe: Probe, most: int = MOST_HITS) -> list[Hit]:
    """In picking's order, without the inspector and its tools."""
    tools, hits = subject.tools(), subject.world.resource(Backends).cast(probe)
    return list(islice((hit for hit in hits if tools.isdisjoint(hit.entity.lineage())), most))


def unpickable(subject: Subject, *, hidden: bool) -> Iterator[tuple[Entity, str] | None]:
    """What no backend reports, each with the reason, and `None` wherever a long search may pause.

    It uses no query, as the world would keep that up to date after the inspector has closed.
    """
    for index, entity in enumerate(subject.world.entities):
        if not index % PASSED_AT_ONCE:
            yield None
        if not (Intangible in entity or (hidden and Hidden in entity)):
            continue
        if any(BuiltIn in each or each in subject.own for each in entity.lineage()):
            yield None
        elif entity.visible:
            yield entity, "It is Intangible, so nothing hits it."
        elif hidden and Hidden in entity:
            yield entity, "It is hidden."
            why = f"It is in {title_of(entity)}, which is hidden."
            yield from ((below, why) for below in entity.descendants())


def distance_to_box(entity: Entity, ray: Ray) -> float | None:
    """Where the ray enters the box around the entity's geometry, if it does so from outside."""
    if (
        not entity.alive
        or (frame := entity.get(GlobalTransform)) is None
        or (box := local_box(entity)) is None
    ):
        return None
    start = frame.to_local(ray.origin)
    near, far = 0.0, ray.length
    steps = frame.to_local(ray.origin + ray.direction) - start
    for origin, step, low, high in zip(start, steps, *box.tolist(), strict=True):
        if step:
            one, other = sorted(((low - origin) / step, (high - origin) / step))
            near, far = max(near, one), min(far, other)
        elif not low <= origin <= high:
            return None
    return near if 0 < near <= far else None


def pressed_by(world: World, pointer: Entity) -> Entity | None:
    pressed = [entity for entity, mark in world.query(Entity, Pressed) if pointer in mark.pointers]
    return max(pressed, key=lambda entity: sum(1 for _ in entity.lineage()), default=None)


def explained(world: World, pointer: Entity, hits: list[Hit]) -> Iterator[Remark]:
    hover, over = world.resource(HoverMap).get(pointer, {}), world.resource(OverMap).get(pointer, ())
    accepts, pressed = pointer[Pointer].accepts, pressed_by(world, pointer)
    for index, hit in enumerate(hits):
        entity, color = hit.entity, ORANGE
        if entity in hover:
            why, color = (
                _why_hovered(hit, hits[:index], hits[index + 1 :], entity is next(iter(hover))),
                GREEN,
            )
        elif not world.resource(Modality).allows(entity):
            why = "A dialog or the inspector's Pick keeps pointers from it."
        elif accepts is not None and not accepts(entity):
            why = (
                f"The pointer is captured by {title_of(pressed)}."
                if pressed
                else "The pointer does not accept it."
            )
        elif any(each.entity is entity for each in over):
            blocks = (entity.get(Pickable) or Pickable()).blocks
            why = f"It is not hoverable, {'but blocks' if blocks else 'and lets the pointer through'}."
        elif over and hit.distance < over[-1].distance - SAME_DEPTH:
            why = f"It is nearer, but {title_of(over[-1].entity)} is on top."
        else:
            why, color = (
                f"It is behind {title_of(over[-1].entity)}." if over else "It has just come here.",
                GREY,
            )
        yield Remark(title_of(entity), why, f"{hit.distance:.2f} m", color, entity)


def _why_hovered(hit: Hit, before: list[Hit], after: list[Hit], is_first: bool) -> str:
    if not is_first:
        why = "It is hovered too, as nothing before it blocks"
    elif any(other.distance < hit.distance - SAME_DEPTH for other in after):
        why = "It wins, as it is on top of what is nearer"
    elif before:
        why = "It wins, as those before it are passed over"
    elif not isinstance(widget_of(hit.entity), ui.Panel | None):
        why = "It wins, as the top widget of the nearest panel"
    else:
        why = "It wins, as it is the nearest"
    return f"{why}, but is disabled." if any(Disabled in each for each in hit.entity.lineage()) else f"{why}."
