"""Puts panels into a world."""

from typing import Annotated, Any

from raygrip.ecs import Hidden, Insert, On, PostUpdate, Query, Remove, Res, With, World
from raygrip.picking import (
    Backends,
    Cancel,
    Disabled,
    Enter,
    Hovered,
    PickingPlugin,
    PointerButton,
    PointerEvent,
    Press,
    Pressed,
    Release,
)
from raygrip.picking.components import is_disabled

from .backend import PanelBackend
from .surface import Surface
from .theme import Theme
from .widget import Node
from .widgets.control import Control, Feedback


class UiPlugin:
    def build(self, world: World) -> None:
        world.add_plugin(PickingPlugin())
        world.insert_resource(Theme())
        for on_top in (False, True):
            world.resource(Backends).add(PanelBackend(world, on_top))
        world.observe(operate_controls)
        for pattern in (Insert, Remove):
            world.observe(repaint_control, pattern, components=[Hovered, Pressed], filters=[With[Node]])
            world.observe(repaint_subtree, pattern, components=[Hidden, Disabled])
        world.add_systems(PostUpdate, follow_theme)


def operate_controls(on: Annotated[On[PointerEvent], With[Node]]) -> None:
    widget, event = on.entity[Node].widget, on.event
    if not isinstance(widget, Control) or getattr(event, "button", None) is PointerButton.SQUEEZE:
        return
    if is_disabled(on.entity) and not isinstance(event, Release | Cancel):
        return
    if isinstance(event, Enter | Press):
        on.world.trigger(Feedback(event.pointer, "hover" if isinstance(event, Enter) else "press"))
    widget._handle(event)


def repaint_control(on: On[Any]) -> None:
    if isinstance(widget := on.entity[Node].widget, Control):
        widget._repaint()


def repaint_subtree(on: On[Any]) -> None:
    """Both marks are inherited, perhaps from above the panel."""
    for entity in (on.entity, *on.entity.descendants()):
        if node := entity.get(Node):
            node.widget._repaint()


def follow_theme(surfaces: Query[Surface], theme: Res[Theme]) -> None:
    for surface in surfaces:
        if surface.theme is not theme:
            surface.use_theme(theme)
