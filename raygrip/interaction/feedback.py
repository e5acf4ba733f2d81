"""What the user feels and sees of hovering, pressing and grabbing."""

from __future__ import annotations

from typing import Annotated

from raygrip.ecs import Entity, On, Res, With, World
from raygrip.picking import Click, Enter, Hovered, PointerButton, Press, Pressed
from raygrip.picking.components import Disabled, is_disabled
from raygrip.scene import Highlight
from raygrip.scene.geometry import geometry_of
from raygrip.ui import Feedback
from raygrip.ui.engine.node import WidgetNode
from raygrip.xr import Haptics

from .grab import Grabbable, Held
from .pointing.hand_pointer import HandPointer
from .push_button import PushButton
from .teleport import Teleportable

PULSES = {"hover": (0.12, 0.01), "detent": (0.2, 0.01), "press": (0.45, 0.025), "grab": (0.55, 0.04)}
"""Amplitude and seconds."""

HOVER_GLOW, PRESS_GLOW = 0.5, 1.0


def pulse(on: On[Feedback], haptics: Res[Haptics]) -> None:
    source = on.event.pointer.get(HandPointer)
    if source and on.event.kind == "grab":
        source.taken.add(PointerButton.SQUEEZE)
    if source and source.side:
        haptics.vibrate(source.side, *PULSES[on.event.kind])


def feel_hover(on: On[Enter]) -> None:
    if (Grabbable in on.entity or PushButton in on.entity) and not is_disabled(on.entity):
        on.world.trigger(Feedback(on.event.pointer, "hover"))


def feel_push_button(on: Annotated[On[Press], With[PushButton]]) -> None:
    if on.event.button is PointerButton.SELECT:
        on.world.trigger(Feedback(on.event.pointer, "press"))


def take_button_for_panel(on: Annotated[On[Press], With[WidgetNode]]) -> None:
    if on.event.button is PointerButton.SELECT and (source := on.event.pointer.get(HandPointer)):
        source.taken.add(PointerButton.SELECT)


class Highlighter:
    """Lights up geometry that would answer a squeeze or a click, then puts back any highlight they had."""

    def __init__(self) -> None:
        self._lit: dict[Entity, tuple[Highlight, Highlight | None]] = {}  # ours, and what it replaced

    def update(self, world: World) -> None:
        covered: dict[Entity, float] = {}
        for entity, hovered in _enabled_outermost_first(world):
            if Grabbable in entity or PushButton in entity:
                glow = HOVER_GLOW if Grabbable in entity else _glow_of(entity)
                if covered.get(entity) != glow:
                    covered.update(dict.fromkeys((entity, *entity.descendants()), glow))
            elif (
                hovered.direct
                and geometry_of(entity)
                and Teleportable not in entity
                and any(e.is_observed(Click, Press) for e in entity.lineage())
            ):
                covered[entity] = _glow_of(entity)
        for entity, _ in world.query(Entity, Held):
            covered.update(dict.fromkeys((entity, *entity.descendants()), PRESS_GLOW))
        wanted = (
            {entity: glow for entity, glow in covered.items() if geometry_of(entity)} if covered else covered
        )

        for entity, (ours, theirs) in list(self._lit.items()):
            if wanted.get(entity) != ours.strength:
                del self._lit[entity]
                if entity.get(Highlight) is not ours:
                    continue
                if theirs:
                    entity.insert(theirs)
                else:
                    entity.remove(Highlight)
        for entity, strength in wanted.items():
            if entity not in self._lit:
                self._lit[entity] = Highlight(strength), entity.get(Highlight)
                entity.insert(self._lit[entity][0])


def _glow_of(entity: Entity) -> float:
    return PRESS_GLOW if Pressed in entity and entity[Pressed].selecting else HOVER_GLOW


def _enabled_outermost_first(world: World) -> list[tuple[Entity, Hovered]]:
    """Every ancestor of a hovered entity is hovered, so no chain of parents is walked twice."""
    below: dict[Entity | None, list[tuple[Entity, Hovered]]] = {}
    for entity, hovered in world.query(Entity, Hovered):
        if Disabled not in entity:
            parent = entity.parent
            if parent is None or Hovered in parent or not is_disabled(parent):  # it may just have been moved
                below.setdefault(parent if parent and Hovered in parent else None, []).append(
                    (entity, hovered)
                )
    found = below.get(None, [])
    for entity, _ in found:
        found += below.get(entity, ())
    return found
