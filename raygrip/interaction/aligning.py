"""Leads the user through touching a real thing's points, and aligns the scene with it."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from os import PathLike

from raygrip import ui
from raygrip._base import checks
from raygrip.ecs import Entity, Event, On, Running
from raygrip.picking import Intangible
from raygrip.scene import GlobalTransform, Material, Mesh, Transform, Vec3, VecLike
from raygrip.scene.user_space import UserSpace
from raygrip.scene.vectors import as_vec3
from raygrip.scripts.scheduler import Scripts
from raygrip.ui.toasts import Toasts
from raygrip.ui.widgets.dialog import OpenDialogs
from raygrip.xr import Alignment, ConnectionChanged, Haptics, Input, Origin, Recentered, Side
from raygrip.xr.alignment import checked_mover, checked_points, checked_target
from raygrip.xr.input import SIDES

from .pointers import Pointers
from .pointing.hand_pointer import HandPointer

CANCEL, AGAIN, APPLY = "Cancel", "Touch again", "Apply"
BEGIN_AGAIN = "Tracking space may have moved. Begin again."
_TIP, _TARGET = (Material(color, unlit=True, on_top=True) for color in ("#2ee66b", "#ffc857"))


class Aligner:
    """The arguments are checked as it is made, before the user has touched anything."""

    def __init__(
        self,
        entity: Entity,
        points: Mapping[str, VecLike | Entity],
        move: Entity | None,
        side: Side,
        tip: VecLike | None,
    ) -> None:
        self._moved = checked_mover(entity, move)
        checks.one_of(side, SIDES, "side")
        if not isinstance(points, Mapping):
            raise TypeError(f'points must be a dict such as {{"left bolt": (0.1, 0, 0)}}, not {points!r}.')
        self._world, self._entity, self._side = entity.world, entity, side
        self._tip = None if tip is None else as_vec3(tip, "tip")
        self._points = {
            str(name): point if isinstance(point, Entity) else as_vec3(point, f"The point {name!r}")
            for name, point in points.items()
        }
        checked_points([self._in_metres(name) for name in self._points], "points")

    async def run(self, file: str | PathLike[str] | None, again: bool) -> Alignment | None:
        path = None if file is None else checked_target(file)
        kept = Alignment.load(path) if path and path.exists() and not again else None
        fit = kept or await self._ask()
        if fit is not None:
            fit.apply(self._entity, move=self._moved)
            self._warn_at_recentre()
            if path and not (kept or self._world.resource(Running).replaying):
                fit.save(path)
        return fit

    def _warn_at_recentre(self) -> None:
        def warn(on: On[Recentered]) -> None:
            self._toast("Tracking space has moved, so the scene is no longer aligned.", 8)
            observer.remove()

        observer = self._world.observe(warn, Recentered)

    async def _ask(self) -> Alignment | None:
        while (pairs := await self._touch_all()) is not None:
            try:
                fit = Alignment(*zip(*pairs, strict=True))
            except ValueError as error:
                dialog = ui.Dialog("The points do not fit", str(error), buttons=[CANCEL, AGAIN])
            else:
                rows = [
                    ui.Row(ui.Label(name, flex_grow=1), ui.Label(_millimetres(error)))
                    for name, error in zip(self._points, fit.errors, strict=True)
                ]
                dialog = ui.Dialog(
                    f"The error is {_millimetres(fit.error)}", *rows, buttons=[CANCEL, AGAIN, APPLY]
                )
            if (answer := await self._answer_to(dialog)) != AGAIN:
                return fit if answer == APPLY else None
        return None

    async def _answer_to(self, dialog: ui.Dialog) -> object:
        def restart(on: On[Event]) -> None:
            self._toast(BEGIN_AGAIN, 4)
            dialog.close(AGAIN)

        with contextlib.ExitStack() as watching:
            for event in (Recentered, ConnectionChanged):
                watching.callback(self._world.observe(restart, event).remove)
            return await dialog

    async def _touch_all(self) -> list[tuple[Vec3, Vec3]] | None:
        """Each point in the entity's frame and in tracking space, or `None` if the user backs out."""
        world, names = self._world, list(self._points)
        pairs: list[tuple[Vec3, Vec3]] = []
        title = ui.Label("", font_size=32, font_weight="bold")
        advice = f"Hold the {self._side} hand's green dot on the real point, and pull either trigger."
        prompt = ui.Panel(
            title, ui.Label(advice), ui.Label("B or Y goes back."), width=620, pixel_size=0.0008, on_top=True
        )
        with contextlib.ExitStack() as shown:

            def spawn(*components: object, parent: Entity | None = None) -> Entity:
                entity = world.spawn(*components, Intangible(), parent=parent)
                shown.callback(lambda: entity.despawn() if entity.alive else None)
                return entity

            spawn(prompt, ui.FollowHead(0.9, height=-0.05))
            dot = spawn(Mesh.sphere(0.005), _TIP, Transform(), parent=world.resource(Origin).entity)
            target = spawn(Mesh.sphere(0.012), _TARGET, Transform())
            dialogs = world.resource(OpenDialogs)
            shown.callback(setattr, dialogs, "bars_pointers", False)
            dialogs.bars_pointers = True  # so that these pulls of the trigger click nothing
            while len(pairs) < len(names):
                name, tip = names[len(pairs)], self._find_tip()
                title.text = f"Touch {name} ({len(pairs) + 1} of {len(names)})"
                target[Transform].position = self._in_world(name)
                dot.visible, dot[Transform].position = tip is not None, tip or Vec3()
                await world.resource(Scripts).next_frame()
                given = world.resource(Input)
                if pairs and (given.recentered or not given.connected):
                    pairs.clear()
                    self._toast(BEGIN_AGAIN, 4)
                elif not dialogs.shown() and not self._follow_input(name, pairs):
                    return None
        return pairs

    def _follow_input(self, name: str, pairs: list[tuple[Vec3, Vec3]]) -> bool:
        """Returns whether to go on."""
        world = self._world
        given = world.resource(Input)
        if given.left.secondary.pressed or given.right.secondary.pressed:
            if not pairs:
                return False
            pairs.pop()
        elif any(self._source(side).reading.select.pressed for side in SIDES):
            if (tip := self._find_tip()) is None:
                self._toast(f"The {self._side} hand is not tracked. Bring it into view.", 3)
            else:
                pairs.append((self._in_metres(name), tip))
                world.resource(Haptics).vibrate(self._side)
        return True

    def _toast(self, text: str, seconds: float) -> None:
        toasts = self._world.resource(Toasts)
        toasts.add(text, seconds)
        toasts.show_waiting()

    def _source(self, side: Side) -> HandPointer:
        return self._world.resource(Pointers).hand(side)[HandPointer]

    def _find_tip(self) -> Vec3 | None:
        if self._tip is None:
            return self._source(self._side).reading.tip
        grip = self._world.resource(Input).hand(self._side).grip
        return grip.position + grip.rotation * self._tip if grip.tracked else None

    def _in_world(self, name: str) -> Vec3:
        if isinstance(point := self._points[name], Entity):
            return point[GlobalTransform].position
        return self._entity[GlobalTransform].to_world(point)

    def _in_metres(self, name: str) -> Vec3:
        """Along the entity's axes, without its scale or the user's."""
        frame, size = self._entity[GlobalTransform], self._world.resource(UserSpace).size
        return frame.rotation.inverse() * (self._in_world(name) - frame.position) / size


def _millimetres(metres: float) -> str:
    return f"{metres * 1000:.1f} mm"
