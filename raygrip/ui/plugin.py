"""Puts panels into a world."""

import logging
from typing import Annotated, Any

from raygrip.ecs import (
    Entity,
    Hidden,
    Insert,
    On,
    PostUpdate,
    PreUpdate,
    Query,
    Remove,
    Reparent,
    Res,
    Stage,
    Time,
    With,
    World,
    chain,
    group,
)
from raygrip.ecs.timing import slow_calls_of
from raygrip.picking import PICKING, Disabled, Hovered, PickingPlugin, Pointer, Pressed
from raygrip.picking.backends import add_when_needed
from raygrip.scene import VisibleTo
from raygrip.scripts.plugin import ScriptsPlugin
from raygrip.xr.following import Followers
from raygrip.xr.origin import XrPlugin

from .desktop import DesktopPanels
from .engine.backend import PanelBackend
from .engine.facing import Facing
from .engine.mounting import Ticking
from .engine.node import WidgetNode
from .engine.panel_state import PanelState
from .engine.panel_table import PanelTable
from .engine.preparations import Preparations
from .engine.sources import Sources
from .input import routing
from .input.focus import Focus
from .palm import Palms
from .placement import FaceUser, follow_head
from .theme import Theme
from .toasts import Toasts
from .tooltip import Tooltips
from .widgets.control import Control
from .widgets.dialog import OpenDialogs
from .widgets.keyboard import VirtualKeyboard, place_keyboards, reset_keyboard
from .widgets.rehearsal import rehearse_soon


class UiPlugin:
    def build(self, world: World) -> None:
        world.add_plugin(XrPlugin())
        world.add_plugin(PickingPlugin())
        world.add_plugin(ScriptsPlugin())
        for resource in (Theme(), Focus(world, VirtualKeyboard), OpenDialogs(), Facing(world)):
            world.insert_resource(resource)
        Preparations.of(world)
        Sources.of(world)
        world.insert_resource(routing.Gestures())
        world.insert_resource(Toasts(world))
        followers, facing = world.resource(Followers), world.resource(Facing)
        followers.add((palms := Palms(world)).stands, palms.update)
        followers.add((desktop := DesktopPanels(world)).pinned, desktop.update)
        followers.add(facing.entities, facing.turn_to_user)
        world.query(
            Entity, Pointer
        )  # for dialogs: a new query would empty the caches of the frame that opens one
        for on_top in (False, True):
            add_when_needed(world, PanelBackend(world, on_top), PanelState)
        world.observe(start_facing, Insert, components=[FaceUser])
        world.observe(stop_facing, Remove, components=[FaceUser])
        world.observe(doubt_viewers, Insert, components=[VisibleTo], filters=[With[WidgetNode]])
        world.observe(routing.route_pointer_event)
        world.observe(repaint_subtree, Reparent)
        world.observe(reset_keyboard, filters=[With[VirtualKeyboard]])
        for pattern in (Insert, Remove):
            world.observe(repaint_control, pattern, components=[Hovered, Pressed], filters=[With[WidgetNode]])
            world.observe(repaint_subtree, pattern, components=[Disabled])
            world.observe(show_or_hide, pattern, components=[Hidden], filters=[With[WidgetNode]])
        world.add_systems(
            PreUpdate,
            chain(routing.keep_in_bounds, routing.cancel_undisplayed).before(PICKING),
            group(routing.route_keys).after(PICKING),
        )
        world.add_systems(
            PostUpdate,
            chain(
                follow_theme,
                read_sources,
                tick_widgets,
                reread_sources,
                restore_places,
                follow_head,
                followers.settle,
                place_keyboards,
                Tooltips().update,
                prepare_ahead,
            ).in_set(Stage.PANELS),
            chain(Stage.SCRIPTS, Stage.PANELS),
        )


def start_facing(on: On[Any], facing: Res[Facing]) -> None:
    if wish := on.entity.get(FaceUser):
        facing.add(on.entity, bool(wish.upright))


def stop_facing(on: On[Any], facing: Res[Facing]) -> None:
    facing.remove(on.entity)


def doubt_viewers(on: On[Any]) -> None:
    if (node := on.entity[WidgetNode]).parent is not None:
        logging.getLogger("raygrip").warning(
            "raygrip: VisibleTo hides only whole panels, so everyone who sees its panel sees %s. "
            "Put it on a panel of its own.",
            node.widget,
        )


def repaint_control(on: On[Any]) -> None:
    if isinstance(widget := on.entity[WidgetNode].widget, Control):
        widget.repaint()


def repaint_subtree(on: On[Any]) -> None:
    """Being disabled is inherited, perhaps from above the panel."""
    for entity in (on.entity, *on.entity.descendants()):
        if node := entity.get(WidgetNode):
            node.widget.repaint()


def show_or_hide(on: On[Any]) -> None:
    """A whole panel that is hidden keeps what it would show."""
    if (panel := on.entity[WidgetNode].panel) and panel.entity is not on.entity:
        panel.reshow()
        if panel in (sources := on.world.resource(Sources)).panels:
            sources.forget(panel)


def follow_theme(panels: Query[PanelState], table: Res[PanelTable], theme: Res[Theme]) -> None:
    if table.theme is not theme:
        table.theme = theme
        for panel in panels:
            if panel.theme is not theme:
                panel.use_theme(theme)
                rehearse_soon(panel.root)


def read_sources(sources: Res[Sources]) -> None:
    if sources.panels:
        sources.read()


def tick_widgets(nodes: Annotated[Query[WidgetNode], With[Ticking]], world: World) -> None:
    for node in nodes:
        if node.panel is not None and node.widget.entity.visible:
            slow_calls_of(world).call_quietly("method", node.widget.tick, world.resource(Time).real_delta)


def reread_sources(sources: Res[Sources]) -> None:
    if sources.doubtful:
        sources.settle_doubts()


def restore_places(panels: Res[PanelTable]) -> None:
    for panel in panels.take_disturbed():
        panel.restore_places()


def prepare_ahead(preparations: Res[Preparations]) -> None:
    if preparations.jobs:
        preparations.advance()
