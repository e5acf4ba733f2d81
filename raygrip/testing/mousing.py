"""The Driver's actions on panels that only the desktop shows, which it works with the mirror's mouse."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from raygrip._base import checks
from raygrip.devices.display import DESKTOP_SIZE, Fov
from raygrip.ecs import Entity
from raygrip.interaction import Pointers
from raygrip.picking import Hovered, OverMap
from raygrip.scene import GlobalTransform, Vec3, VecLike
from raygrip.scene.limits import Limits
from raygrip.scene.visible_to import is_desktop_only
from raygrip.xr import Side

from .aiming import check_available, missed
from .handling import Handling
from .naming import describe
from .targets import DriverError, Target, aim_points, points_for


class Mousing(Handling):
    __slots__ = ()

    def hover(
        self, target: Target, side: Side = "right", *, nth: int | None = None, timeout: float = 0.0
    ) -> None:
        if entity := self._on_desktop(target, nth=nth, timeout=timeout):
            self._put_cursor_on(entity, enabled=False, points=points_for(entity, target))
        else:
            super().hover(target, side, nth=nth, timeout=timeout)

    def click(
        self, target: Target | VecLike, side: Side = "right", *, nth: int | None = None, timeout: float = 0.0
    ) -> None:
        if isinstance(target, Target) and (entity := self._on_desktop(target, nth=nth, timeout=timeout)):
            self._click_mouse(entity, "left", target)
            self._await_sorting(entity)
        else:
            super().click(target, side, nth=nth, timeout=timeout)

    def open_menu(
        self, target: Target, side: Side = "right", *, nth: int | None = None, timeout: float = 0.0
    ) -> None:
        if entity := self._on_desktop(target, nth=nth, timeout=timeout):
            self._click_mouse(entity, "right", target)
        else:
            super().open_menu(target, side, nth=nth, timeout=timeout)

    def scroll(
        self,
        target: Target,
        notches: float,
        side: Side = "right",
        *,
        sideways: bool = False,
        nth: int | None = None,
        timeout: float = 0.0,
    ) -> None:
        if entity := self._on_desktop(target, nth=nth, timeout=timeout):
            notches = checks.number(notches, "notches")
            self._put_cursor_on(entity)
            self._device.wheel = (notches, 0.0) if sideways else (0.0, -notches)
            self.step()
        else:
            super().scroll(target, notches, side, sideways=sideways, nth=nth, timeout=timeout)

    def drag(
        self,
        target: Target | VecLike,
        to: Target | VecLike | float,
        side: Side = "right",
        *,
        seconds: float = 0.4,
        nth: int | None = None,
        timeout: float = 0.0,
    ) -> None:
        if not (isinstance(target, Target) and (entity := self._on_desktop(target, nth, timeout))):
            super().drag(target, to, side, seconds=seconds, nth=nth, timeout=timeout)
            return
        start, frames = self._put_cursor_on(entity), self._frames_in(seconds)
        end = self._in_window(self._end_of_drag(entity, self._keep(to)())) or start
        self._device.clicked = "left"
        for frame in range(frames + 1):
            self._device.cursor = start.lerp(end, frame / frames)
            self.step()
        self._device.clicked = None
        self.step()

    def _on_desktop(self, target: Target, nth: int | None, timeout: float) -> Entity | None:
        if self.app.world.get_resource(Limits) is None:
            return None
        self._check_live()
        try:
            entity = self._find(target, nth)
        except DriverError:
            self.step()  # what the test has set so far may make it show
            entity = self._find(target, nth, timeout)
        if not is_desktop_only(entity):
            return None
        self._await(target, nth, timeout, "right", partial(check_available, enabled=True))
        return self._find(target, nth)

    @contextmanager
    def _holding(self, entity: Entity, point: Vec3, side: Side) -> Iterator[Callable[[Vec3], None]]:
        if not is_desktop_only(entity):
            with super()._holding(entity, point, side) as move_hand_to:
                yield move_hand_to
            return

        def move_to(point: Vec3) -> None:
            self._device.cursor = self._in_window(point) or self._device.cursor
            self.step()

        self._put_cursor_on(entity, points=[point])
        self._device.clicked = "left"
        self.step()
        try:
            yield move_to
        finally:
            self._device.clicked = None
        self.step()

    def _click_mouse(self, entity: Entity, button: str, target: Target) -> None:
        self._put_cursor_on(entity, points=points_for(entity, target))
        for self._device.clicked in (button, None):
            self.step()

    def _put_cursor_on(self, entity: Entity, enabled: bool = True, points: list[Vec3] | None = None) -> Vec3:
        self.step()
        check_available(entity, enabled=enabled)
        world, fov = self.app.world, Fov.of_window(DESKTOP_SIZE)
        mouse, places = world.resource(Pointers).mouse, map(self._in_window, points or aim_points(entity))
        inside = [place for place in places if place and abs(place.x) < fov.right and abs(place.y) < fov.up]
        if not inside:
            raise DriverError(f"{describe(entity)} is outside the window. Give its panel ui.OnDesktop().")
        for place in inside:
            self._device.cursor = place
            self.step()
            if Hovered in entity and mouse in entity[Hovered].pointers:
                return place
        over = world.resource(OverMap)[mouse]
        raise missed(self.app, entity, over[-1] if over else None)

    def _in_window(self, point: Vec3) -> Vec3 | None:
        """Where a world point shows, a metre before the head."""
        local = self.app.origin.head[GlobalTransform].to_local(point)
        return local / -local.z if local.z < 0 else None
