"""Puts the hands' pointers, and all that they do, into a world."""

from raygrip.ecs import PostUpdate, PreUpdate, Stage, World, chain, group
from raygrip.picking import PICKING
from raygrip.ui.plugin import UiPlugin
from raygrip.xr.following import Followers
from raygrip.xr.input import SIDES
from raygrip.xr.origin import XrPlugin

from . import feedback, grab, home, sockets, visuals
from .access import Access
from .button_hints import HintKeeper
from .clutch import Clutches
from .gizmo.keeper import Gizmos
from .hand_models import HandModel
from .menu_gestures import MenuGestures
from .pointers import drive_pointers, spawn_pointers
from .pointing.hand_pointer import HandPointer, note_drag
from .push_button import move_push_buttons


class InteractionPlugin:
    def build(self, world: World) -> None:
        world.add_plugin(XrPlugin())
        world.add_plugin(UiPlugin())
        world.insert_resource(Access())
        overlay = world.insert_resource(visuals.OverlaySwitch(world))
        pointers = world.insert_resource(spawn_pointers(world))
        sources = {side: pointers.hand(side)[HandPointer] for side in SIDES}
        with_triggers = [
            (entity, entity[HandPointer]) for entity in (pointers.left, pointers.right, pointers.mouse)
        ]
        menus = MenuGestures(world)
        for observer in (
            grab.take,
            grab.let_go,
            grab.lose,
            grab.drop_with_grabbable,
            sockets.seat,
            sockets.unseat,
            sockets.free_when_grabbed,
            sockets.catch,
            home.take_off,  # after the sockets, which have the first choice
            home.stop_when_caught,
            note_drag,
            menus.begin,
            menus.note_release,
            menus.note_cancel,
            feedback.pulse,
            feedback.feel_hover,
            feedback.feel_push_button,
            feedback.take_button_for_panel,
        ):
            world.observe(observer)
        carrier, keeper, clutches = grab.Carrier(world), sockets.SocketKeeper(world), Clutches(world, sources)
        highlighter, models = feedback.Highlighter(), [HandModel(world, side) for side in SIDES]
        followers = world.resource(Followers)
        followers.add(carrier.held, carrier.carry)
        followers.add(keeper.seated, keeper.pin_items)
        followers.add(keeper.previews, keeper.pin_previews)
        followers.add((hints := HintKeeper(world)).hinted, hints.update)
        gizmos = world.insert_resource(Gizmos(world))
        followers.add(gizmos.rigs, gizmos.place)

        # Two systems in all, as each would cost every frame of an app that has no use for it.
        def move_things(world: World) -> None:
            for pointer, source in with_triggers:
                source.after_picking(pointer)
            clutches.update(world)
            if len(carrier.held):
                carrier.carry()
            if gizmos.gestures:
                gizmos.work()
            if menus.presses:
                menus.update()
            move_push_buttons(world)
            home.fly(world)

        def show_hands(world: World) -> None:
            keeper.preview(world)
            highlighter.update(world)
            visuals.show_rays(world)
            for model in models:
                model.update(world)
            overlay.update(world)
            followers.note_end_of_frame()

        world.add_systems(
            PreUpdate,
            group(drive_pointers).in_set(Stage.POINTERS),
            group(move_things).in_set(Stage.CARRYING),
            chain(Stage.POINTERS, PICKING, Stage.CARRYING),
        )
        world.add_systems(
            PostUpdate, group(show_hands).in_set(Stage.HAND_VISUALS), chain(Stage.PANELS, Stage.HAND_VISUALS)
        )
