"""Puts the hands' pointers, grabbing and feedback into a world."""

from raygrip.ecs import Entity, PostUpdate, PreUpdate, World, group
from raygrip.picking import PICKING, Pointer
from raygrip.scene import Transform
from raygrip.ui.plugin import UiPlugin
from raygrip.xr import Origin, Side
from raygrip.xr.origin import XrPlugin

from . import feedback, grab, visuals
from .hands import Pointers, Source, drive_pointers


class InteractionPlugin:
    def build(self, world: World) -> None:
        world.add_plugin(XrPlugin())
        world.add_plugin(UiPlugin())
        pointers = world.insert_resource(
            Pointers(*(_spawn_pointer(world, side) for side in ("left", "right", None)))
        )
        pointers.mouse[Pointer].click_slack_deg = 0.0
        for observer in (
            grab.take,
            grab.let_go,
            grab.lose,
            grab.drop_with_grabbable,
            feedback.pulse,
            feedback.feel_grabbable,
            feedback.feel_grab,
            feedback.take_button_for_panel,
        ):
            world.observe(observer)
        world.add_systems(PreUpdate, group(drive_pointers).before(PICKING), group(grab.carry).after(PICKING))
        world.add_systems(
            PostUpdate, feedback.Highlighter().update, visuals.show_rays, visuals.OverlaySwitch().update
        )


def _spawn_pointer(world: World, side: Side | None) -> Entity:
    pointer = world.spawn(Pointer(), Source(side), Transform(), name=f"{side or 'mouse'} pointer")
    visuals.add_ray_visual(pointer, with_beam=side is not None)
    if side is not None:
        visuals.add_controller(world.resource(Origin).hand(side))
    return pointer
